"""Find the mentions of tables. They are read twice: first by the word lists, then in the light of that reading."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from disambig.engine.constraints import Constraints
from disambig.engine.mentions.answers import Answers
from disambig.engine.mentions.found import Form
from disambig.engine.mentions.gazetteer import Gazetteer
from disambig.engine.mentions.habits import Habits
from disambig.engine.mentions.kinds import FileWords
from disambig.engine.mentions.learning import Readers
from disambig.engine.mentions.memo import Memo
from disambig.engine.mentions.parser import Shapes
from disambig.engine.mentions.pieces import Pieces, cut, expand
from disambig.engine.mentions.reader import Reader
from disambig.engine.mentions.sightings import Frame, Sighting, first_reading
from disambig.engine.mentions.spread import spread_names
from disambig.engine.mentions.tokens import is_garbled
from disambig.engine.names import Ints, Mentions, Name, Span, Spelling
from disambig.table import Role, Table

_LEFTOVER, _NOBODY = -1, -2  # in place of a spelling's position
_MOST_LEFTOVERS = 200

Columns = dict[tuple[int, int], Pieces]  # by table and column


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
    columns = {
        (t, c): cut(column.cells)
        for t, table in enumerate(tables)
        for c, column in enumerate(table.columns)
        if column.role is Role.PEOPLE
    }
    spread = [(t, *entry) for t, table in enumerate(tables) for entry in spread_names(table)]
    shapes = Shapes(FileWords())
    sightings = first_reading(columns.values(), shapes)
    if columns:
        sightings.update(Sighting(name, Form.COMMA, Frame(0)) for name in {entry[-1].name: 0 for entry in spread})
    gazetteer = Gazetteer(sightings, answers.names, answers.not_names)
    spellings = _Spellings(gazetteer, answers)
    readers = Readers(Shapes(gazetteer.words, shapes), gazetteer.not_other_names)
    first_letters = _first_letters(gazetteer)
    rows = [(t, row, c, start, start + len(s.text), spellings.number(s)) for t, row, c, start, s in spread]
    blocks = [np.array(rows, dtype=np.int32).reshape(-1, 6)]
    for place, pieces in columns.items():
        blocks.append(_second_reading(place, pieces, readers.of_column(pieces, first_letters), spellings))
    found = _in_reading_order(np.concatenate(blocks))
    leftovers = _leftovers(found[found[:, 5] == _LEFTOVER], answers)
    found = answers.enforced(found[found[:, 5] >= 0], spellings.all, readers.plain)
    table, row, column, start, end, spelling = np.ascontiguousarray(_in_reading_order(found).T)
    used, spelling = np.unique(spelling, return_inverse=True)
    return Mentions(
        table,
        row,
        column,
        start,
        end,
        spelling.astype(np.int32),
        [spellings.all[at] for at in used.tolist()],
        leftovers,
    )


def _first_letters(gazetteer: Gazetteer) -> dict[str, set[str]]:
    letters = defaultdict(set)
    for given, surname in gazetteer.names:
        if given and len(given[0]) > 1:
            letters["".join(surname)].add(given[0][0])
    return letters


class _Spellings:
    """Numbers the distinct spellings."""

    def __init__(self, gazetteer: Gazetteer, answers: Answers) -> None:
        self.all: list[Spelling] = []
        self._gazetteer = gazetteer
        self._answers = answers
        self.of_found = Memo(self._of_found).__getitem__
        self.number = cache(self._add)

    def _of_found(self, key: tuple[str, tuple[Any, ...]]) -> int:
        text, (name, form, certainty, other_names, address, life_dates) = key
        if form is Form.LEFTOVER:
            return _LEFTOVER
        if (name := self._gazetteer.revised(name, form)) is None:
            return _NOBODY
        return self._add(Spelling(text, name, other_names, address, life_dates, certainty, is_garbled(text)))

    def _add(self, spelling: Spelling) -> int:
        if (answered := self._answers.like_text(spelling)) is None:
            return _NOBODY
        self.all.append(answered)
        return len(self.all) - 1


def _second_reading(place: tuple[int, int], pieces: Pieces, reader: Reader, spellings: _Spellings) -> Ints:
    readings = list(map(reader.read, pieces.texts))
    number = spellings.of_found
    flat = [
        (found[0], found[1], number((text[found[0] : found[1]], found[2:])))
        for text, reading in zip(pieces.texts, readings, strict=True)
        for found in reading
    ]
    start, end, spelling = np.array(flat, dtype=np.int32).reshape(-1, 3).T
    piece, at = expand(pieces.text, np.fromiter(map(len, readings), np.int32, len(readings)))
    table, column = (np.full(len(at), value, dtype=np.int32) for value in place)
    offset = pieces.start[piece]
    return np.stack([table, pieces.row[piece], column, offset + start[at], offset + end[at], spelling[at]], axis=1)


def _in_reading_order(found: Ints) -> Ints:
    return found[np.lexsort(found[:, 3::-1].T)]


def _leftovers(found: Ints, answers: Answers) -> tuple[Span, ...]:
    """The first place of each text: an answer there is evidence for the others."""
    first: dict[str, Span] = {}
    for row in found[:, :5].tolist():
        first.setdefault(answers.text(span := Span(*row)), span)
    return tuple(span for text, span in first.items() if not answers.is_settled(text))[:_MOST_LEFTOVERS]
