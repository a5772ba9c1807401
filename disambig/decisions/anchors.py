"""How a decision says which mention it is about, and how that mention is found again."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from disambig.decisions.errors import Refused
from disambig.engine.names import Name
from disambig.models import Column, Generation, Group, Mention, Row, Status, ref
from disambig.models.queries import among, cell_at

CHANGED = "That cell has changed or gone since this page was shown."
REF = re.compile(r"([0-9]{1,18})-([0-9]{1,18})-([0-9]{1,9})-[0-9]+")


class Anchor(NamedTuple):
    row: int  # key
    column: int  # key
    cell: str
    start: int
    end: int
    name: Sequence[str] = Name()  # its parts at the time

    @property
    def text(self) -> str:
        return self.cell[self.start : self.end]

    @property
    def ref(self) -> str:
        return ref(self.row, self.column, self.start, self.text)

    def starts_in(self, cell: str) -> list[int]:
        """Where it may stand in a later version of its cell."""
        if cell == self.cell:
            return [self.start]
        word = re.compile(rf"(?<!\w){re.escape(self.text)}(?!\w)")
        then, now = ([found.start() for found in word.finditer(text)] for text in (self.cell, cell))
        if len(then) == len(now) and self.start in then:
            return [now[then.index(self.start)]]
        return now if len(then) == 1 else []

    def in_cell(self, cell: str) -> "Anchor | None":
        """The anchor in a later version of its cell, if its text stands there once and no new word has joined it."""
        if cell == self.cell:
            return self
        if len(starts := self.starts_in(cell)) != 1:
            return None
        moved = self._replace(cell=cell, start=starts[0], end=starts[0] + len(self.text))
        return moved if moved._neighbours() <= self._neighbours() else None

    def _neighbours(self) -> set[str]:
        before, after = self.cell[max(self.start - 40, 0) : self.start], self.cell[self.end : self.end + 40]
        return {*re.findall(r"(\w+)[ ,.-]*\Z", before), *re.findall(r"\A[ ,.-]*(\w+)", after)}


class Found(NamedTuple):
    """A stored mention, as far as decisions need it."""

    id: int
    start: int
    end: int
    decision: int | None
    status: str
    person: int | None
    text: str
    name: Name

    def given(self, status: str, person: int | None) -> "Found":
        return Found(self.id, self.start, self.end, self.decision, status, person, self.text, self.name)


class Cell(NamedTuple):
    row_id: int
    column_id: int
    text: str
    mentions: list[Found]

    def find(self, anchor: Anchor) -> Found | None:
        """By overlap in an unchanged cell. In an edited one only by the same spelling, and only if that is unique."""
        if self.text == anchor.cell:
            for mention in self.mentions:
                if mention.start == anchor.start and mention.end == anchor.end:
                    return mention
            best = max(self.mentions, key=lambda mention: overlap(mention, anchor), default=None)
            return best if best and overlap(best, anchor) > 0 else None
        starts = anchor.starts_in(self.text)
        alike = [mention for mention in self.mentions if mention.start in starts and mention.text == anchor.text]
        return alike[0] if len(alike) == 1 else None

    def room_for(self, anchor: Anchor) -> Anchor | None:
        """The anchor in this version of the cell, if it stands there outside every mention."""
        moved = anchor.in_cell(self.text)
        return None if moved and self.find(moved) else moved


def overlap(one: Found | Anchor, other: Found | Anchor) -> int:
    return min(one.end, other.end) - max(one.start, other.start)


def anchors_of(stored: Iterable[Sequence[Any]]) -> list[Anchor]:
    return [Anchor(*values) for values in stored]


def read_cells(generation: Generation, keys: Iterable[tuple[int, int]]) -> dict[tuple[int, int], Cell]:
    """The cells that the generation holds of these row and column keys."""
    wanted = set(keys)
    columns = defaultdict(list)
    for column in Column.objects.filter(table__in=generation.tables, key__in={key for _, key in wanted}):
        columns[column.table_id].append(column)
    positions = sorted({column.position for alike in columns.values() for column in alike})
    rows = Row.objects.filter(among("key", {key for key, _ in wanted}), table__in=columns)
    cells = {
        (row[1], column.key): Cell(row[0], column.pk, row[3 + positions.index(column.position)], [])
        for row in rows.values_list("id", "key", "table", *(cell_at(at, "cells") for at in positions))
        for column in columns[row[2]]
        if (row[1], column.key) in wanted
    }
    _fill(generation, {(cell.row_id, cell.column_id): cell.mentions for cell in cells.values()})
    return cells


def _fill(generation: Generation, cells: dict[tuple[int, int], list[Found]]) -> None:
    """Put their mentions into the cells with these row and column ids."""
    stored = Mention.objects.filter(among("row", {row for row, _ in cells}), generation=generation)
    fields = ("row", "column", "group", "id", "start", "end", "decision")
    mentions = list(stored.filter(column__in={column for _, column in cells}).values_list(*fields))
    groups = Group.objects.filter(among("id", {one[2] for one in mentions})).exclude(status=Status.ABSENT)
    of_group = {
        id: (status, person, text, Name._make(name))
        for id, status, person, text, *name in groups.values_list("id", "status", "person", "text", *Name._fields)
    }
    for one in mentions:
        if (found := cells.get(one[:2])) is not None and one[2] in of_group:
            found.append(Found._make(one[3:] + of_group[one[2]]))


def parse_ref(text: str) -> tuple[int, int, int]:
    """The row's key, the column's key and the start that a ref holds."""
    if not (parts := REF.fullmatch(text)):
        raise Refused(CHANGED)
    return int(parts[1]), int(parts[2]), int(parts[3])


def anchor_at(generation: Generation, row: int, column: int, start: int, end: int) -> tuple[Anchor, Cell]:
    """Any span of a cell, without the space at its ends."""
    cell = read_cells(generation, [(row, column)]).get((row, column))
    if not cell or not 0 <= start <= end <= len(cell.text):
        raise Refused(CHANGED)
    text = cell.text[start:end]
    if not text.strip():
        raise Refused("Select the text of the name first.")
    start += len(text) - len(text.lstrip())
    return Anchor(row, column, cell.text, start, start + len(text.strip())), cell


def resolve(generation: Generation, refs: Iterable[str]) -> Iterator[tuple[Anchor, Cell, Found]]:
    """The mentions that a page has named."""
    places = {text: parse_ref(text) for text in refs}
    cells = read_cells(generation, (place[:2] for place in places.values()))
    for text, (row, column, start) in places.items():
        cell = cells.get((row, column))
        there = cell.mentions if cell else []
        found = next((one for one in there if one.start == start and ref(row, column, start, one.text) == text), None)
        if not cell or not found:
            raise Refused(CHANGED)
        yield Anchor(row, column, cell.text, start, found.end, found.name), cell, found
