"""Fit the linker: the usual m-probabilities, the usual edits, and the weights of the scorer.

Each entry of a labelled file chooses among the earlier entries that it fits, and someone new. So the model is a
conditional logit: P(b) = exp(s_b) / (1 + sum of exp(s)). It starts from the plain Fellegi-Sunter odds.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from random import Random
from string import ascii_lowercase
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize

from benchmarks import office, shapes
from disambig.engine.columns import detect_roles
from disambig.engine.constraints import Constraints
from disambig.engine.lexicon.given_names import related_names
from disambig.engine.linking.arrays import Forms
from disambig.engine.linking.differences import CONTRADICTION, DIFFERENCES, RESPELT
from disambig.engine.linking.features import gather_evidence
from disambig.engine.linking.normalise import normalise
from disambig.engine.linking.score import Model, cases, expectation_maximisation, features, log_odds, open_to
from disambig.engine.mentions import find_mentions
from disambig.engine.names import Floats, Mentions, Name, Spelling
from disambig.engine.numbering import Index, numbered, paired
from disambig.engine.weights import FOLDER, Scorer
from disambig.engine.weights.by_hand import PLAIN_WEIGHTS
from disambig.evaluation.comparison import compare
from disambig.evaluation.folders import read_truth
from disambig.evaluation.generator import Catalogue, Recipe, generate
from disambig.evaluation.truth import Truth
from disambig.exports.records import MentionRecord
from disambig.sheets import ReadOptions, read_path
from disambig.table import NAME_ROLES, Role, Table

START = {
    "usual m-probability": 1.0,
    "the file shortens so": 1.0,
    "the file varies so": 1.0,
    "agreement of full names": 1.0,
    "agreement of a short form": 1.0,
    "agreement in spite of a doubt": 1.0,
    "usual edits": 0.5,
} | PLAIN_WEIGHTS
PENALTY = 1.0
MOST_LINKS = 300  # a sample counts as at most so many true links, so that the largest does not decide alone
EXCERPTS = (20, 200)  # mentions; a small file must be served as well as a large one
CITED = ("acl-authors", "met-credits", "us-inventors")  # their names are also cut to initials, as citations do
SHAPES = {"bibliography": 1000, "family": 500, "donors": 20_000}  # rows
SEED = 77
MOST_NOISE = 0.15  # the share of true links that labels made by people may lack
RAREST_EDIT = 2e-4

Labelled = list[tuple[Spelling, str]]  # mentions in reading order, each with its true person


def fit(data: Path) -> None:
    model = train(samples(data))
    model.scorer.save("linking")
    tables = {"m_probabilities": model.m_probabilities, "edits": model.edits}
    rounded = {name: {key: float(f"{value:.2g}") for key, value in table.items()} for name, table in tables.items()}
    (FOLDER / "variation.json").write_text(json.dumps(rounded, indent=1) + "\n", encoding="utf-8")


def samples(data: Path) -> dict[str, list["Sample"]]:
    """What is made of each labelled dataset, and of generated ones."""
    found = {}
    for folder in sorted(path.parent for path in data.glob("real/*/gold.csv")):
        if read_truth(folder).has_identity:
            found[folder.name] = list(samples_of(folder.name, _read(folder)))
    made = [generate(Recipe(seed, first_names=names, last_names=names)) for seed, names in enumerate(Catalogue)]
    found["challenge"] = [Sample(labelled(each.table, each.truth)) for each in made]
    with TemporaryDirectory() as scratch:
        office.write(Path(scratch, "office"), rows=4000, persons=1000, seed=SEED)
        for shape, rows in SHAPES.items():
            shapes.chance.seed(SEED)
            shapes.write(shapes.SHAPES[shape](rows), Path(scratch, shape))
        made = {name: _read(Path(scratch, name)) for name in ("office", *SHAPES)}
    found |= {name: [Sample(mentions)] for name, mentions in made.items()}
    found["donors"] += entered_twice(made["donors"])
    return found | {"syllables": list(syllabic_registers()), "teams": list(teams(made["donors"]))}


def _read(folder: Path) -> Labelled:
    truth = read_truth(folder)
    return labelled(sheet(folder, truth), truth)


def sheet(folder: Path, truth: Truth) -> Table:
    table = detect_roles(read_path(folder / "sheet.csv", ReadOptions(header_row=1)).tables[0])
    unseen = {column.header for column in table.columns if column.role not in NAME_ROLES} & set(truth.columns)
    columns = (replace(column, role=Role.PEOPLE) if column.header in unseen else column for column in table.columns)
    return replace(table, columns=tuple(columns))


def labelled(table: Table, truth: Truth, mentions: Mentions | None = None) -> Labelled:
    """The reader's mentions that have a label."""
    mentions = mentions or find_mentions([table], Constraints())
    found = true_persons(table, truth, mentions)
    return [(mentions.spellings[mentions.spelling[at]], person) for at, person in found.items()]


def true_persons(table: Table, truth: Truth, mentions: Mentions) -> dict[int, str]:
    """By the position of each mention that has a label, in reading order."""
    spellings = [mentions.spellings[at] for at in mentions.spelling]
    blank = MentionRecord._make([""] * len(MentionRecord._fields))
    records = [
        blank._replace(
            row=table.row_numbers[row],
            column=table.columns[column].header,
            text=one.text,
            start=at,
            **one.name._asdict(),
        )
        for at, (row, column, one) in enumerate(zip(mentions.row, mentions.column, spellings, strict=True))
    ]
    found = compare(truth, records)
    return dict(sorted((found.mentions[j].start, found.true[i]) for i, j in found.pairs))


def samples_of(name: str, mentions: Labelled) -> Iterator["Sample"]:
    random = Random(name)
    yield Sample(mentions)
    persons = sorted({person for _, person in mentions})
    for size in EXCERPTS:
        for _ in range(3):
            start = random.randrange(max(len(mentions) - size, 1))
            yield Sample(mentions[start : start + size])
            some = set(random.sample(persons, min(size // 2, len(persons))))
            yield Sample([mention for mention in mentions if mention[1] in some])
    if name in CITED:
        yield Sample([(_by_initials(one) if random.random() < 0.3 else one, person) for one, person in mentions])
        for size in (*EXCERPTS, len(mentions)):
            start = random.randrange(len(mentions) - size + 1)
            yield Sample([(_now_and_then_lone(one, random), person) for one, person in mentions[start : start + size]])
        in_full = {person: one for one, person in mentions if len(one.name.first) > 2}
        staff = [(in_full[person], person) for person in random.sample(sorted(in_full), 150)]
        cited = [(_by_initials(one), person) for one, person in mentions]
        yield Sample(cited, staff)
        yield Sample(cited, [(_as_listed(one, random), person) for one, person in staff])


def entered_twice(register: Labelled) -> Iterator["Sample"]:
    """Tidy registers, each with a few people who were entered again in another way."""
    random = Random(SEED)
    for size in (100, 300, 1000, 3000, 10_000):
        for share in (0.003, 0.02):
            some = random.sample(register, size)
            yield Sample(some + [(_mistyped(one, random), person) for one, person in some[: round(share * size)]])


def teams(register: Labelled) -> Iterator["Sample"]:
    """Small files of colleagues, who also go by nicknames and monograms."""
    random = Random(SEED)
    nicknames = defaultdict(list)
    for long, short, free in related_names():
        if free and len(short) < len(long):
            nicknames[long].append(short)

    def familiar(name: Name) -> Name:
        nickname = name._replace(first=random.choice(nicknames[name.first.lower()] or [name.first]), middle="")
        monogram = Name(name.first[:1], name.middle[:1], name.last[:1])
        return random.choices([name, nickname, monogram], [4, 3, 1])[0]

    for size in (100, *[30] * 6, *[10] * 20, *[3] * 60):
        team = random.sample(register, size)
        strangers = team[: size // 5]  # they are never written in full
        yield Sample(team[len(strangers) :] + [(Spelling("", familiar(one.name)), person) for one, person in team])


def syllabic_registers() -> Iterator["Sample"]:
    """Few surnames, and given names of two syllables, as in Korea: names one letter apart are different people's."""
    random = Random(SEED)
    syllables = ["".join(parts) for parts in product("bdghjkmnsy", ["a", "e", "i", "o", "u", "eo"], ["", "n"])]
    for size in (300, 3000):
        for surnames in (3, 30):
            lasts = random.sample(syllables, surnames)
            names = sorted({Name("".join(random.sample(syllables, 2)), "", random.choice(lasts)) for _ in range(size)})
            yield Sample([(Spelling("", name), " ".join(name)) for name in names])


def _mistyped(spelling: Spelling, random: Random) -> Spelling:
    name = spelling.name
    if name.middle and random.random() < 0.5:
        return spelling._replace(name=name._replace(middle=name.middle[: random.randrange(2)]))
    part = random.choice(["first", "last", "last"])
    word = getattr(name, part)
    at = random.randrange(1, max(len(word) - 1, 2))
    one, other = word[at : at + 1], word[at + 1 : at + 2]
    typed = random.choice([other + one, other, one + one + other, random.choice(ascii_lowercase) + other])
    return spelling._replace(name=name._replace(**{part: word[:at] + typed + word[at + 2 :]}))


def _by_initials(spelling: Spelling) -> Spelling:
    first, *middle = [f"{word[0]}." for word in f"{spelling.name.first} {spelling.name.middle}".split()] or [""]
    return Spelling(spelling.text, Name(first, " ".join(middle), spelling.name.last))


def _as_listed(spelling: Spelling, random: Random) -> Spelling:
    """A staff list leaves out middle names, and puts some surnames first."""
    first, middle, last, *_ = spelling.name
    reversed_name = Name(last, first, middle) if len(middle) > 2 else Name(last, "", first)
    return Spelling(spelling.text, reversed_name if random.random() < 0.1 else Name(first, "", last))


def _now_and_then_lone(spelling: Spelling, random: Random) -> Spelling:
    first, _, last, *_ = spelling.name
    (name,) = random.choices([spelling.name, Name(first), Name(last=last)], [18, len(first) > 2, 1])
    return Spelling(spelling.text, name)


class Sample:
    """A file's comparisons, with the truth of each. `listed` are the names of a list of people."""

    def __init__(self, mentions: Labelled, listed: Labelled = ()) -> None:
        spellings, persons = zip(*mentions, *listed, strict=True)
        entries = normalise(spellings)
        entry, count = entries.of_spelling, len(entries.entries)
        forms = Forms(entries.entries, np.bincount(entry[: len(mentions)], minlength=count))
        self.evidence = evidence = gather_evidence(forms)[0]
        bearers = sparse.csr_array((np.ones(len(entry)), (entry, numbered(persons)[1])))
        shared = (bearers[evidence.a] * (bearers[evidence.b] > 0)).sum(axis=1)
        self.truth = shared / bearers.sum(axis=1)[evidence.a]  # the share of a's mentions that are b's
        self.person = bearers.argmax(axis=1)[evidence.b]
        differences = evidence.found.differences
        has_joined = np.bincount(evidence.a, self.truth > 0.5, count) > 0
        has_same_name = np.bincount(evidence.a, differences == 0, count) > 0
        is_offered = (forms.is_anchor[evidence.b] | ~has_joined[evidence.b]) & (differences & CONTRADICTION == 0)
        self.usable = np.flatnonzero(is_offered & ~has_same_name[evidence.a])

    def offers(self, scores: Floats) -> Index:
        """For each entry and each true person, the comparison that speaks best for them."""
        at = self.usable[np.argsort(-scores[self.usable], kind="stable")]
        return at[np.unique(paired(self.evidence.a[at], self.person[at]), return_index=True)[1]]

    def links(self) -> Floats:
        """For each comparison, how far it is the plainest way from an entry to its true person."""
        found = np.zeros(len(self.truth))
        at = self.offers(-self.evidence.shows.sum(axis=1)[self.evidence.vector].astype(float))
        found[at] = (
            self.truth[at] / np.maximum(np.bincount(self.evidence.a[at], self.truth[at]), 1)[self.evidence.a[at]]
        )
        return found


class Choices(NamedTuple):
    features: NDArray[np.float64]
    chooser: Index
    truth: Floats
    weight: Floats  # for each chooser


def train(datasets: Mapping[str, Sequence[Sample]]) -> Model:
    wholes = [own[0] for own in datasets.values()]
    model = Model(Scorer(defaultdict(float, START)), _m_probabilities(wholes), _edits(wholes))
    for _ in range(2):  # which of a person's names speaks best rests on the weights
        found = [[choices(sample, model) for sample in own if len(sample.usable)] for own in datasets.values()]
        model = replace(
            model,
            scorer=_fit_choices(
                sorted(model.scorer.weights),
                found,
                [
                    MOST_NOISE if name not in ("challenge", "office", "syllables", "teams", *SHAPES) else 0.001
                    for name in datasets
                ],
            ),
        )
    return model


def _m_probabilities(wholes: Sequence[Sample]) -> dict[str, float]:
    """The mean of the files, each counting as far as it has names that are open to the difference."""
    seen = np.array([cases(sample.evidence, sample.links()) for sample in wholes])
    opportunities = np.array([open_to(sample.evidence.ours) for sample in wholes])
    weights = np.minimum(opportunities, 100)
    total = (weights * np.minimum(seen / np.maximum(opportunities, 1), 1)).sum(axis=0)
    return dict(zip(DIFFERENCES, ((total + 1) / (weights.sum(axis=0) + 10)).tolist(), strict=True))


def _edits(wholes: Sequence[Sample]) -> dict[str, float]:
    counts: Counter[str] = Counter()
    for sample in wholes:
        own = sample.evidence.edits.counts(sample.links() * sample.evidence.found.showing(RESPELT))
        weight = min(1, MOST_LINKS / max(own.sum(), 1))
        counts.update(
            {edit: weight * count for edit, count in zip(sample.evidence.edits.names, own.tolist(), strict=True)}
        )
    total = counts.total()
    return {"": RAREST_EDIT} | {edit: count / total for edit, count in counts.most_common() if count > 1}


def choices(sample: Sample, model: Model) -> Choices:
    evidence = sample.evidence
    estimates = expectation_maximisation(evidence, model)
    at = sample.offers(log_odds(evidence, model, estimates))
    of_vectors, of_pairs = features(evidence, model, estimates)
    columns = {name: np.asarray(values)[evidence.vector[at]] for name, values in of_vectors.items()}
    columns |= {name: np.asarray(values)[at] for name, values in of_pairs.items()}
    chooser = np.unique(evidence.a[at], return_inverse=True)[1]
    truth = sample.truth[at] / np.maximum(np.bincount(chooser, sample.truth[at]), 1)[chooser]
    weight = np.sqrt(np.maximum(evidence.ours.mentions[np.unique(evidence.a[at])], 1))
    weight *= min(1 / weight.mean(), MOST_LINKS / max(weight[chooser] @ truth, 1))
    return Choices(np.column_stack([columns[name] for name in sorted(columns)]).astype(float), chooser, truth, weight)


def _fit_choices(names: list[str], datasets: Sequence[Sequence[Choices]], most_noise: Sequence[float]) -> Scorer:
    """Labels often give one person two ids. How often is fitted for each dataset, or it would blunt the weights."""
    found = [each for own in datasets for each in own]
    firsts = np.cumsum([0, *(len(each.weight) for each in found)])
    chooser = np.concatenate([each.chooser + first for each, first in zip(found, firsts, strict=False)])
    dataset = np.repeat(np.arange(len(datasets)), [sum(len(each.weight) for each in own) for own in datasets])
    matrix = sparse.vstack([sparse.csr_array(each.features) for each in found], "csr")
    truth, weight = np.concatenate([each.truth for each in found]), np.concatenate([each.weight for each in found])
    linked = np.bincount(chooser, truth).clip(0, 1)
    start = np.array([START.get(name, 0.0) for name in names])
    scale = 1 / np.sqrt(PENALTY + 0.02 * (matrix**2).T @ weight[chooser])  # the search is faster in like units

    def loss(point: Floats) -> tuple[float, Floats]:
        moved, noise = point[: len(names)] * scale, point[len(names) :][dataset] / 30
        scores = np.minimum(matrix @ (start + moved), 50)
        odds = np.bincount(chooser, np.exp(scores))
        unlinked = np.log1p(noise * odds)
        value = weight @ (np.log1p(odds) - linked * np.log1p(-noise) - (1 - linked) * unlinked)
        value += PENALTY * moved @ moved / 2 - (weight[chooser] * truth) @ scores
        by_odds = weight * (1 / (1 + odds) - (1 - linked) * noise / (1 + noise * odds))
        by_scores = by_odds[chooser] * np.exp(scores) - weight[chooser] * truth
        by_noise = np.bincount(
            dataset, weight * (linked / (1 - noise) - (1 - linked) * odds / (1 + noise * odds)), len(datasets)
        )
        return value, np.append((matrix.T @ by_scores + PENALTY * moved) * scale, by_noise / 30)

    bounds = [(None, None)] * len(names) + [(0.03, 30 * most) for most in most_noise]
    point = np.append(np.zeros(len(names)), np.ones(len(datasets)))
    point = minimize(loss, point, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-7}).x
    return Scorer(dict(zip(names, (start + point[: len(names)] * scale).tolist(), strict=True)))
