"""Find the mentions of tables. They are read twice: first by the word lists, then in the light of that reading."""

from collections.abc import Sequence
from functools import cache
from itertools import chain, compress
from typing import Any

import numpy as np

from disambig.engine.constraints import Constraints
from disambig.engine.mentions.answers import Answers, cell_numbers
from disambig.engine.mentions.found import DOUBTED, Form
from disambig.engine.mentions.gazetteer import Gazetteer
from disambig.engine.mentions.habits import Habits
from disambig.engine.mentions.kinds import FileWords
from disambig.engine.mentions.parser import Shapes
from disambig.engine.mentions.pieces import cut
from disambig.engine.mentions.reader import Reader
from disambig.engine.mentions.readings import Reading, first_readings, second_readings
from disambig.engine.mentions.revision import Reviser
from disambig.engine.mentions.spread import spread_names
from disambig.engine.mentions.tokens import is_garbled
from disambig.engine.names import Ints, Mentions, Name, Span, Spelling
from disambig.table import Column, Role, Table

_LEFTOVER, _NOBODY = -1, -2  # in place of a spelling's position
_MOST_LEFTOVERS = 200


def read_name(text: str) -> Name:
    """The parts of one name, as a user has typed it."""
    reader = plain_reader()
    for found in reader.read(text):
        opens = found.name.title or not any(map(str.isalpha, text[: found.start]))
        closes = not text[found.end :].strip(" .,")[:1].isalpha()
        if opens and closes and found.form in (Form.NATURAL, Form.COMMA, Form.RULER):
            return found.name
    return reader.read_name(text)


def plain_reader() -> Reader:
    """A reader that knows nothing of any file."""
    return Reader(Shapes(FileWords()), Habits())


def find_mentions(tables: Sequence[Table], constraints: Constraints) -> Mentions:
    answers = Answers(tables, constraints)
    readings = first_readings(
        cut(column.cells, t, c)
        for t, table in enumerate(tables)
        for c, column in enumerate(table.columns)
        if column.role is Role.PEOPLE
    )
    spread = [(t, *entry) for t, table in enumerate(tables) for entry in spread_names(table)]
    listed = dict.fromkeys(entry[-1].name for entry in spread) if readings else ()
    sightings = [sighting for reading in readings for sighting in reading.sightings()]
    gazetteer = Gazetteer(sightings, listed, answers.names, answers.not_names)
    spellings = _Spellings(gazetteer, answers)
    rows = [(t, row, c, start, start + len(s.text), spellings.number(s)) for t, row, c, start, s in spread]
    blocks = [_placed(reading, spellings) for reading in second_readings(readings, gazetteer)]
    found = _in_reading_order(np.concatenate([np.array(rows, dtype=np.int32).reshape(-1, 6), *blocks]))
    leftovers = _leftovers(found[found[:, 5] == _LEFTOVER], answers)
    found = answers.enforced(found[found[:, 5] >= 0], spellings.all, Reader(Shapes(gazetteer.words), Habits()))
    table, row, column, start, end, spelling = np.ascontiguousarray(found.T)
    used = np.bincount(spelling, minlength=len(spellings.all)) > 0
    spelling = np.cumsum(used, dtype=np.int32)[spelling] - 1
    return Mentions(table, row, column, start, end, spelling, list(compress(spellings.all, used)), leftovers)


class _Spellings:
    """Numbers the distinct spellings."""

    def __init__(self, gazetteer: Gazetteer, answers: Answers) -> None:
        self.all: list[Spelling] = []
        self._revised = Reviser(gazetteer).revised
        self._doubts = gazetteer.doubts
        self._answers = answers
        self.of_found = cache(self._of_found)
        self.number = cache(self._add)

    def _of_found(self, text: str, found: tuple[Any, ...]) -> int:
        """`found` is without its span."""
        name, form, certainty, other_names, address, life_dates = found
        if form is Form.LEFTOVER:
            return _LEFTOVER
        if (name := self._revised(name, form)) is None:
            return _NOBODY
        if self._doubts(name, form):
            certainty = DOUBTED
        return self._add(Spelling(text, name, other_names, address, life_dates, certainty, is_garbled(text)))

    def _add(self, spelling: Spelling) -> int:
        if (answered := self._answers.like_text(spelling)) is None:
            return _NOBODY
        self.all.append(answered)
        return len(self.all) - 1


def _placed(reading: Reading, spellings: _Spellings) -> Ints:
    """A row for each mention: its span and its spelling."""
    number = spellings.of_found
    flat = [
        (found[0], found[1], number(text[found[0] : found[1]], found[2:]))
        for text, names in zip(reading.pieces.texts, reading.names, strict=True)
        for found in names
    ]
    start, end, spelling = np.fromiter(chain.from_iterable(flat), np.int32).reshape(-1, 3).T
    place, at = reading.pieces.spread(reading.names, start)
    return np.column_stack([place, place[:, 3] + (end - start)[at], spelling[at]])


def _in_reading_order(found: Ints) -> Ints:
    """The mentions of a cell are in order already."""
    return found[np.argsort(cell_numbers(*found.T[:3]), kind="stable")]


def _leftovers(found: Ints, answers: Answers) -> tuple[Span, ...]:
    """The first place of each text: an answer there is evidence for the others."""
    first: dict[str, Span] = {}
    for row in found[:, :5].tolist():
        first.setdefault(answers.text(span := Span(*row)), span)
    return tuple(span for text, span in first.items() if not answers.is_settled(text))[:_MOST_LEFTOVERS]


def read_cells(cells: Sequence[str]) -> list[list[Spelling]]:
    """The names in each cell, when the cells are read as a column of their own."""
    table = Table("", "", (Column("", cells, Role.PEOPLE),), range(len(cells)))
    mentions = find_mentions([table], Constraints())
    found: list[list[Spelling]] = [[] for _ in cells]
    for row, at in zip(mentions.row.tolist(), mentions.spelling.tolist(), strict=True):
        found[row].append(mentions.spellings[at])
    return found
