"""The labelled files on which the last stage is fitted, and variants of them that have more or fewer namesakes.

A variant keeps the real rows and changes the names, so the truth is still known:

    initials   everyone is written as initial and surname, and so many names collide
    renamed    each true person has a name of its own, drawn from the word lists: nearly every split is wrong
    hubs       as renamed, but three people each take the rows of 10 to 100 others, as a director is in every team
    owner      one person with a common name takes the first mention of each row, as in someone's papers
    list       one row of each person is kept, as in a list of members
    few        only the rows of a few frequent names are kept, as in a small search by name
    strangers  about one row of each labelled person is kept, so that nearly every row of a name is someone else
"""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from benchmarks import office
from disambig.engine.constraints import Constraints
from disambig.engine.lexicon import log_shares
from disambig.engine.linking import display, link
from disambig.engine.mentions import find_mentions
from disambig.engine.names import Mentions, Name, Spelling
from disambig.engine.namesakes import RowContext
from disambig.engine.numbering import Index
from disambig.engine.proposal import AMBIGUOUS, Person, Proposal
from disambig.engine.propose import likely
from disambig.evaluation.folders import read_truth
from disambig.evaluation.truth import Truth
from disambig.indexing.roles import assign_roles
from disambig.sheets import ReadOptions, read_path
from disambig.table import Table
from scripts.fit.linking import true_persons

UNLABELLED = -1
OF_A_SEARCH = ("renamed", "few", "few renamed", "few strangers")
SETS = {
    "namesakes/dblp-han": OF_A_SEARCH,
    "namesakes/aminer": OF_A_SEARCH,
    "namesakes/weps1": OF_A_SEARCH,
    "namesakes/zh-officers": (),
    "real/acl-authors": ("initials", "hubs", "owner"),
    "real/amsterdam-deeds": ("list", "list of initials"),
    "real/correspsearch": ("hubs", "owner", "few renamed"),
    "real/edison-letters": ("renamed", "owner", "few renamed"),
    "real/fihrist-authors": (),
    "real/india-candidates": ("initials", "list", "list of initials"),
    "real/mailmap": ("list",),
    "real/met-credits": ("initials", "hubs", "owner", "few renamed"),
    "real/moritz-letters": (),
    "real/russian-news": ("renamed", "few renamed"),
    "real/us-inventors": ("list",),
}
OFFICES = ((6000, 400, 1), (8000, 3000, 2))  # rows, persons and seed


@dataclass(frozen=True)
class Labelled:
    table: Table
    by_name: Proposal
    true: Index  # for each mention: its true person, or UNLABELLED

    @cached_property
    def context(self) -> RowContext:
        return RowContext([self.table])


def dataset(folder: Path) -> tuple[Table, Truth]:
    """With the roles that the command gives when it is told the columns of people."""
    truth = read_truth(folder)
    return assign_roles(read_path(folder / "sheet.csv", ReadOptions(header_row=1)).tables, truth.columns)[0], truth


def by_names(table: Table) -> Proposal:
    return link([table], likely(find_mentions([table], Constraints()), Constraints()), Constraints())


def labelled(folder: Path) -> Labelled:
    table, truth = dataset(folder)
    by_name = by_names(table)
    found, numbers = true_persons(table, truth, by_name.mentions), sorted({label.person for label in truth.labels})
    true = np.full(len(by_name.mentions), UNLABELLED)
    true[list(found)] = np.searchsorted(numbers, list(found.values()))
    return Labelled(table, by_name, true)


def all_sets(data: Path, load: Callable[[Path], Labelled] = labelled) -> dict[str, Labelled]:
    """By name. A variant's is that of its source, a slash and its own."""
    sets = {}
    for path, variants in SETS.items():
        sets[Path(path).name] = source = load(data / path)
        sets |= {f"{Path(path).name}/{variant}": VARIANTS[variant](source) for variant in variants}
    for rows, persons, seed in OFFICES:
        with tempfile.TemporaryDirectory() as scratch:
            office.write(folder := Path(scratch, f"office-{seed}"), rows, persons, seed)
            sets[f"office/{persons}"] = load(folder)
    small, large = (sets[f"office/{persons}"] for _, persons, _ in OFFICES)
    return sets | {"office/hubs": _hubs(small), "office/initials": _initials(large)}


def _names(source: Labelled) -> list[Name]:
    persons, mentions = source.by_name.persons, source.by_name.mentions
    links = zip(source.by_name.person.tolist(), mentions.spelling.tolist(), strict=True)
    return [mentions.spellings[spelling].name if at == AMBIGUOUS else persons[at].name for at, spelling in links]


def _variant(source: Labelled, names: list[Name], rows: Index | None = None) -> Labelled:
    """These rows, with these names for the mentions. One name is one person."""
    table, old = source.table, source.by_name.mentions
    rows = np.arange(len(table.row_numbers)) if rows is None else np.unique(rows)
    at, numbers = np.flatnonzero(np.isin(old.row, rows)), dict[Name, int]()
    person = np.array([numbers.setdefault(names[one], len(numbers)) for one in at.tolist()], dtype=np.int32)
    row, spellings = np.searchsorted(rows, old.row[at]).astype(np.int32), [Spelling(display(n), n) for n in numbers]
    mentions = Mentions(old.table[at], row, old.column[at], old.start[at], old.end[at], person, spellings)
    persons = [Person(one.name, one.text) for one in spellings]
    columns = tuple(replace(column, cells=[column.cells[row] for row in rows.tolist()]) for column in table.columns)
    table = replace(table, columns=columns, row_numbers=range(len(rows)))
    return Labelled(table, Proposal(mentions, persons, person, np.ones(len(at)), [""] * len(at), {}), source.true[at])


def _initials(source: Labelled) -> Labelled:
    return _variant(source, [Name(name.first[:1], "", name.last) for name in _names(source)])


def _renamed(source: Labelled) -> Labelled:
    random = np.random.default_rng(0)

    def drawn(file: str, commonest: int) -> list[str]:
        words, logs = zip(*sorted(log_shares(file).items(), key=lambda entry: -entry[1])[:commonest], strict=True)
        return [
            str(one).title() for one in random.choice(words, source.true.max() + 1, p=np.exp(logs) / np.exp(logs).sum())
        ]

    new = [
        Name(first, "", last)
        for first, last in zip(drawn("given.txt", 300), drawn("surnames.txt", 20_000), strict=True)
    ]
    names = zip(source.true.tolist(), _names(source), strict=True)
    return _variant(source, [name if true == UNLABELLED else new[true] for true, name in names])


def _hubs(source: Labelled) -> Labelled:
    true, persons = source.true.copy(), np.random.default_rng(1).permutation(source.true.max() + 1)
    for taken in np.split(persons[:140], [10, 40]):
        true[np.isin(source.true, taken)] = taken[0]
    return _renamed(replace(source, true=true))


def _owner(source: Labelled) -> Labelled:
    source = _variant(source, _names(source), source.by_name.mentions.row[:: len(source.true) // 600 + 1])
    is_first = np.diff(source.by_name.mentions.row, prepend=-1) > 0
    names = [
        Name("Mary", "", "Walker") if first else name for first, name in zip(is_first, _names(source), strict=True)
    ]
    return _variant(replace(source, true=np.where(is_first, source.true.max() + 1, source.true)), names)


def _list(source: Labelled) -> Labelled:
    """A few people are entered twice."""
    row = source.by_name.mentions.row
    kept = np.random.default_rng(0).random(len(row)) < 0.005
    kept[np.unique(source.true, return_index=True)[1]] = True
    return _variant(source, _names(source), row[kept & (np.bincount(row)[row] == 1)])


def _strangers(source: Labelled) -> Labelled:
    at = np.random.default_rng(0).permutation(np.flatnonzero(source.true != UNLABELLED))
    first = at[np.unique(source.true[at], return_index=True)[1]]
    return _variant(source, _names(source), source.by_name.mentions.row[np.append(first, at[: len(first) // 10])])


def _few(source: Labelled, most: int = 250) -> Labelled:
    person = np.where(source.true == UNLABELLED, AMBIGUOUS, source.by_name.person)
    sizes = np.bincount(person + 1)[1:]
    chosen = np.random.default_rng(0).permutation(np.flatnonzero(sizes >= 8))
    rows = source.by_name.mentions.row[np.isin(person, chosen[np.cumsum(sizes[chosen]) - sizes[chosen] < most])]
    return _variant(source, _names(source), rows[:: len(rows) // (2 * most) + 1])


VARIANTS = {
    "initials": _initials,
    "renamed": _renamed,
    "hubs": _hubs,
    "owner": _owner,
    "list": _list,
    "list of initials": lambda source: _initials(_list(source)),
    "few": _few,
    "few renamed": lambda source: _few(_renamed(source), most=150),
    "few strangers": lambda source: _few(_strangers(source), most=150),
}
