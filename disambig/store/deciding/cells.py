"""The stored cells and mentions that anchors and refs point to."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.db.models import Q

from disambig.decisions.anchors import Anchor
from disambig.engine.names import Name
from disambig.models import Column, Generation, Group, Mention, Row, Status, ref
from disambig.models.queries import among, cell_at
from disambig.models.tables import with_first_names
from disambig.store.deciding.errors import Refused
from disambig.table import PART_ROLES

CHANGED = "That cell has changed or gone since this page was shown."
REF = re.compile(r"([0-9]{1,18})-([0-9]{1,18})-([0-9]{1,9})-[0-9]+")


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
    first: str | None = None  # as in `Anchor`

    def find(self, anchor: Anchor) -> Found | None:
        """By overlap in an unchanged cell. In an edited one only by the same spelling, and only if that is unique."""
        if not anchor.fits(self.first):
            return None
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
        moved = anchor.in_cell(self.text) if anchor.fits(self.first) else None
        return None if moved and self.find(moved) else moved


def overlap(one: Found | Anchor, other: Found | Anchor) -> int:
    return min(one.end, other.end) - max(one.start, other.start)


def read_cells(generation: Generation, keys: Iterable[tuple[int, int]]) -> dict[tuple[int, int], Cell]:
    """The cells that the generation holds of these row and column keys."""
    wanted = set(keys)
    columns = _columns(generation, {key for _, key in wanted})
    positions = list(
        {
            at
            for alike in columns.values()
            for column, first in alike
            for at in (column.position, first)
            if at is not None
        }
    )
    rows = Row.objects.filter(among("key", {key for key, _ in wanted}), table__in=columns)
    cells = {}
    for id, key, table, *values in rows.values_list("id", "key", "table", *(cell_at(at, "cells") for at in positions)):
        texts: dict[int | None, str] = dict(zip(positions, values, strict=True))
        for column, first in columns[table]:
            if (key, column.key) in wanted:
                cells[key, column.key] = Cell(id, column.pk, texts[column.position], [], texts.get(first))
    _fill(generation, {(cell.row_id, cell.column_id): cell.mentions for cell in cells.values()})
    return cells


def _columns(generation: Generation, keys: set[int]) -> dict[int, list[tuple[Column, int | None]]]:
    """For each table, its columns with these keys, each with the position of its first name's column."""
    tables = defaultdict(list)
    stored = Column.objects.filter(Q(key__in=keys) | Q(role__in=PART_ROLES), table__in=generation.tables)
    for column in stored:
        tables[column.table_id].append(column)
    return {
        table: [
            (column, first.position if first else None)
            for column, first in with_first_names(columns)
            if column.key in keys
        ]
        for table, columns in tables.items()
    }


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
    return Anchor(row, column, cell.text, start, start + len(text.strip()), first=cell.first), cell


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
        yield Anchor(row, column, cell.text, start, found.end, found.name, cell.first), cell, found
