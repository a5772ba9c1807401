"""How a decision says which mention it is about, and how that mention is found again."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from disambig.decisions.errors import Refused
from disambig.engine.names import Name
from disambig.models import Column, Generation, Mention, Row, Status, ref
from disambig.models.bulk import chunks

CHANGED = "That cell has changed or gone since this page was shown."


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


class Cell(NamedTuple):
    row_id: int
    column_id: int
    text: str
    mentions: list[Found]

    def find(self, anchor: Anchor) -> Found | None:
        """By overlap in an unchanged cell. In an edited one only by the same spelling, and only if that is unique."""
        if self.text == anchor.cell:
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
    wanted: dict[int, set[int]] = defaultdict(set)
    for row_key, column_key in keys:
        wanted[row_key].add(column_key)
    columns = {(column.table_id, column.key): column for column in Column.objects.filter(table__in=generation.tables)}
    cells = {}
    for chunk in chunks(wanted):
        rows = list(
            Row.objects.filter(key__in=chunk, table__in=generation.tables).values_list("id", "key", "table", "cells")
        )
        mentions = _mentions_in(generation, [row[0] for row in rows])
        for row_id, row_key, table_id, texts in rows:
            for column in filter(None, (columns.get((table_id, key)) for key in wanted[row_key])):
                cells[row_key, column.key] = Cell(
                    row_id, column.pk, texts[column.position], mentions[row_id, column.pk]
                )
    return cells


def _mentions_in(generation: Generation, row_ids: list[int]) -> dict[tuple[int, int], list[Found]]:
    of_group = (f"group__{field}" for field in ("status", "person", "text", *Name._fields))
    stored = Mention.objects.filter(row__in=row_ids, generation=generation).exclude(group__status=Status.ABSENT)
    found = defaultdict(list)
    for values in stored.values_list("row", "column", "id", "start", "end", "decision", *of_group):
        found[values[:2]].append(Found._make((*values[2:9], Name(*values[9:]))))
    return found


def parse_ref(text: str) -> tuple[int, int, int]:
    """The row's key, the column's key and the start that a ref holds."""
    if not (parts := re.fullmatch(r"([0-9]{1,18})-([0-9]{1,18})-([0-9]{1,9})-[0-9]+", text)):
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
