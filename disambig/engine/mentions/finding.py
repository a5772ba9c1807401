"""Find the mentions of tables: first the reading, which no decision changes, then a cheap step for the constraints."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np

from disambig.engine.constraints import Constraints
from disambig.engine.lexicon import fold, is_garbled, is_given_name
from disambig.engine.mentions.decoding import Other
from disambig.engine.mentions.gazetteer import Gazetteer, with_hyphens_parted
from disambig.engine.mentions.pieces import Pieces, cut
from disambig.engine.mentions.reading import INITIALS_ALONE, read_names, read_texts
from disambig.engine.mentions.spread import spread_names
from disambig.engine.mentions.tagger import Tagger
from disambig.engine.mentions.tokens import Flags
from disambig.engine.names import Ints, Mentions, Name, SetAside, Span, Spelling, cell_numbers
from disambig.engine.numbering import Index, numbered, ranges, used_of
from disambig.table import Column, Role, Table

_MOST_LEFTOVERS = 200


@dataclass(frozen=True)
class Reading:
    tables: Sequence[Table]
    found: Ints  # a row for each mention, in reading order: its span, and its position in `spellings`
    spellings: Sequence[Spelling]
    others: tuple[SetAside, ...]  # one without a kind might be a person after all

    def text(self, span: Span) -> str:
        return self.tables[span.table].columns[span.column].cells[span.row][span.start : span.end]


def find_mentions(tables: Sequence[Table], constraints: Constraints) -> Mentions:
    return mentions_of(read_tables(tables), constraints)


def read_cells(cells: Sequence[str]) -> list[list[Spelling]]:
    """The names in each cell, when the cells are read as a column of their own."""
    mentions = find_mentions([Table("", "", (Column("", cells, Role.PEOPLE),), range(len(cells)))], Constraints())
    found: list[list[Spelling]] = [[] for _ in cells]
    for row, at in zip(mentions.row.tolist(), mentions.spelling.tolist(), strict=True):
        found[row].append(mentions.spellings[at])
    return found


def read_tables(tables: Sequence[Table], tagger: Tagger | None = None) -> Reading:
    columns = {
        (t, c): cut(column.cells)
        for t, table in enumerate(tables)
        for c, column in enumerate(table.columns)
        if column.role is Role.PEOPLE
    }
    names, others = read_texts([pieces.texts for pieces in columns.values()], tagger or Tagger.load())
    spellings, number = used_of(names.spellings, names.spelling)
    spread = [(t, *entry) for t, table in enumerate(tables) for entry in spread_names(table)]
    listed, listed_number = numbered(entry[-1] for entry in spread)
    # Names of two words have been ordered already.
    sure = (s.name for s in spellings if "," in s.text and (s.name.middle or " " in s.name.last))
    gazetteer = Gazetteer(chain(sure, (s.name for s in listed)) if spellings else ())
    revised = with_hyphens_parted(list(map(gazetteer.revised, spellings)))
    spans, at = _placed(columns, names.text, names.start, names.end)
    in_parts = np.array([(t, row, c, start, start + len(s.text)) for t, row, c, start, s in spread], np.int32)
    spans = np.concatenate([spans, in_parts.reshape(-1, 5)])
    found = np.column_stack([spans, np.append(number[at], listed_number + len(revised))])
    found = found[np.argsort(_cells(found), kind="stable")]  # the mentions of a cell are in order already
    return Reading(tables, found, [*revised, *listed], _set_aside(columns, others))


def _placed(columns: dict[tuple[int, int], Pieces], text: Index, start: Index, end: Index) -> tuple[Ints, Index]:
    """Given stretches of the distinct texts, in their order: every span of a cell that is one, and which it is."""
    sizes = np.bincount(text, minlength=sum(len(pieces.texts) for pieces in columns.values()))
    firsts = np.cumsum(sizes) - sizes
    which: list[Index] = [np.empty(0, np.int64)]
    spans, offset = [np.empty((0, 5), np.int32)], 0
    for (table, column), pieces in columns.items():
        count = sizes[offset + pieces.text]
        which.append(at := ranges(firsts[offset + pieces.text], count))
        row, shift = np.repeat(pieces.row, count), np.repeat(pieces.start, count)
        fields = np.broadcast_arrays(table, row, column, shift + start[at], shift + end[at])
        spans.append(np.stack(fields, axis=1, dtype=np.int32))
        offset += len(pieces.texts)
    return np.concatenate(spans), np.concatenate(which)


def _set_aside(columns: dict[tuple[int, int], Pieces], others: dict[int, list[Other]]) -> tuple[SetAside, ...]:
    """The most frequent first. A text has the kind that it was read as most often."""
    texts = [text for pieces in columns.values() for text in pieces.texts]
    read = [(texts[at][start:end], kind) for at, found in others.items() for start, end, kind in found]
    stretches = np.array([(at, *other[:2]) for at, found in others.items() for other in found], int).reshape(-1, 3)
    spans, which = _placed(columns, *stretches.T)
    order = np.lexsort(spans.T[::-1])
    places: dict[str, list[Span]] = defaultdict(list)
    kinds: dict[str, list[str]] = defaultdict(list)
    for span, at in zip(spans[order].tolist(), which[order].tolist(), strict=True):
        places[read[at][0]].append(Span(*span))
        kinds[read[at][0]].append(read[at][1])
    ranked = sorted(places, key=lambda text: (-len(places[text]), text))
    return tuple(
        SetAside(text, max(sorted(set(kinds[text])), key=kinds[text].count), tuple(places[text])) for text in ranked
    )


def _cells(spans: Ints) -> Index:
    return cell_numbers(*spans.T[:3])


def mentions_of(reading: Reading, constraints: Constraints) -> Mentions:
    """What experts have added or answered for is a mention, and the names that they gave order like names."""
    spellings = _in_the_light_of(reading, constraints)
    found = _with_answered(reading, reading.found[~_nobodys_initials(reading, constraints)], spellings, constraints)
    table, row, column, start, end, spelling = np.ascontiguousarray(found.T)
    spellings, spelling = used_of(spellings, spelling)
    distinct, number = numbered(spellings)
    answered = {*constraints.not_persons, *constraints.readings, *_vouched(constraints)}
    others = [other for other in reading.others if answered.isdisjoint(other.spans)]
    leftovers = tuple(other.spans[0] for other in others if not other.kind)[:_MOST_LEFTOVERS]
    set_aside = tuple(other for other in others if other.kind)
    return Mentions(table, row, column, start, end, number[spelling], distinct, leftovers, set_aside)


def _nobodys_initials(reading: Reading, constraints: Constraints) -> Flags:
    """For each find, whether it is three capitals that no name of the file or of a known person begins with."""
    stray = np.array([one.pattern == INITIALS_ALONE for one in reading.spellings], bool)
    if stray.any():
        names = [one.name for one in compress(reading.spellings, ~stray)] + [one.name for one in constraints.persons]
        borne = {Name(name.first[:1], name.middle[0], name.last[:1]) for name in names if name.middle}
        stray[stray] = [one.name not in borne for one in compress(reading.spellings, stray)]
    return stray[reading.found[:, 5]]


def _vouched(constraints: Constraints) -> Iterator[Span]:
    return chain(constraints.unknowable, *(person.mentions for person in constraints.persons))


def _in_the_light_of(reading: Reading, constraints: Constraints) -> list[Spelling]:
    known = [name for person in constraints.persons for name in (person.name, *person.other_names)]
    corrected = {reading.text(span): name for span, name in constraints.readings.items()}
    if not (known or corrected):
        return list(reading.spellings)
    gazetteer = Gazetteer([*known, *corrected.values()])
    # A correction with words of its own says nothing of the same text elsewhere.
    corrected = {text: name for text, name in corrected.items() if is_garbled(text) or _is_in(name, text)}
    surnames = {name.last for name in corrected.values() if not is_given_name(name.last)}

    def revised(spelling: Spelling) -> Spelling:
        name = spelling.name
        if spelling.whole in corrected:
            return spelling._replace(name=corrected[spelling.whole], garbled=False)
        if name.first in surnames and spelling.text == f"{name.first} {name.last}":
            return spelling._replace(name=name._replace(first=name.last, last=name.first))
        return gazetteer.revised(spelling) if spelling.whole == spelling.text else spelling

    return list(map(revised, reading.spellings))


def _is_in(name: Name, text: str) -> bool:
    return all(fold(word) in fold(text) for word in " ".join(name[:3]).split())


def _with_answered(reading: Reading, found: Ints, spellings: list[Spelling], constraints: Constraints) -> Ints:
    """The mentions as experts have left them, at the very spans that they answered for. Adds to `spellings`."""
    cells, kept = _cells(found), np.ones(len(found), dtype=bool)

    def overlapping(spans: Sequence[Span]) -> Iterator[tuple[Span, list[int]]]:
        wanted = np.array(spans, np.int32).reshape(-1, 5)
        low, high = (np.searchsorted(cells, _cells(wanted), side) for side in ("left", "right"))
        span, at = np.repeat(np.arange(len(spans)), high - low), ranges(low, high - low)
        hit = (found[at, 3] < wanted[span, 4]) & (wanted[span, 3] < found[at, 4])
        hits = defaultdict(list)
        for which, position in zip(span[hit].tolist(), at[hit].tolist(), strict=True):
            hits[which].append(position)
        return ((span, hits.get(which, [])) for which, span in enumerate(spans))

    missing = [span for span, old in overlapping(list(_vouched(constraints))) if not old]
    texts = list(map(reading.text, missing))
    added = dict(zip(missing, map(Spelling, texts, read_names(texts)), strict=True))
    for span, old in overlapping(list(constraints.readings)):
        kept[old] = False
        was = spellings[found[old[0], 5]] if old else Spelling("", Name())
        name = constraints.readings[span]
        added[span] = was._replace(text=reading.text(span), name=name, certainty=1.0, garbled=False, pattern="")
    for span, old in overlapping(constraints.not_persons):
        kept[old] = False
        added.pop(span, None)
    if not added:
        return found[kept]
    rows = [(*span, len(spellings) + at) for at, span in enumerate(added)]
    spellings += added.values()
    found = np.concatenate([found[kept], np.array(rows, dtype=np.int32)])
    return found[np.lexsort((found[:, 3], _cells(found)))]
