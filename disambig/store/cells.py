"""The stored cells and mentions that anchors and refs point to."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import Q

from disambig.decisions.anchors import Anchor, Cell, Member, TextSpan, is_spelt, ref
from disambig.engine.names import Name, whole
from disambig.models import Column, Generation, Group, Mention, Row, Status
from disambig.models.index import MentionQuerySet
from disambig.models.queries import among, cell_at
from disambig.models.tables import with_first_names
from disambig.store.errors import Refused
from disambig.table import PART_ROLES

CHANGED = "That cell has changed or gone since this page was shown."
REF = re.compile(r"([0-9]{1,18})-([0-9]{1,18})-([0-9]{1,9})-[0-9]+")
Place = tuple[int, int]  # the keys of a row and a column
_OWN = ("group", "id", "start", "end", "confidence", "decision", "reading")  # of a mention


class Found(NamedTuple):
    """A stored mention, as far as decisions need it. From `status` on, the fields are its group's."""

    id: int
    start: int
    end: int
    confidence: float = 0.0
    moved_by: int | None = None
    read_by: int | None = None
    status: str = Status.ABSENT
    origin: str | None = None  # the key of the person that it was given to, who may have been merged since
    vouched_by: int | None = None
    doubtful: bool = False
    text: str = ""
    name: Name = Name()

    @property
    def whole(self) -> str:
        return whole(self.text, self.name)


class StoredCell(NamedTuple):
    place: Place
    row_id: int
    column_id: int
    year: int
    cell: Cell
    mentions: list[Found]

    def overlapping(self, start: int, end: int) -> list[Found]:
        return [one for one in self.mentions if one.start < end and start < one.end]

    def find(self, anchor: Anchor | Member) -> Found | None:
        """The mention that has just the anchor's span."""
        if spot := anchor.spot(self.cell):
            for one in self.mentions:
                if one.start == spot.start and one.end == spot.end:
                    return one if not spot.edited or is_spelt(anchor, one) else None
        return None

    def anchor(self, start: int, end: int, name: Name = Name()) -> Anchor:  # noqa: B008 (immutable)
        return Anchor(*self.place, self.cell.text, start, end, name, self.cell.first)

    def member(self, found: Found) -> Member:
        row, column = self.place
        return Member(found.text, found.name, column, row, found.start, self.cell.checksum, found.confidence)


class Cells:
    """A generation's cells. Each is read once, so that the checks of a decision and its effect share the work."""

    def __init__(self, generation: Generation) -> None:
        self.generation = generation
        self._whole: dict[Place, StoredCell] = {}
        self._partial: dict[TextSpan, StoredCell] = {}  # with no mention but that of the span

    def at(self, places: Iterable[Place]) -> dict[Place, StoredCell]:
        """Those of these places that the generation holds, among others."""
        if unread := {place for place in places if place not in self._whole}:
            cells = read_texts(self.generation, unread)
            _fill(self.generation, {(cell.row_id, cell.column_id): cell.mentions for cell in cells.values()})
            self._whole |= cells
        return self._whole

    def of(self, mentions: MentionQuerySet) -> list[tuple[StoredCell, Found]]:
        """In reading order. Their neighbours are not read, so each cell holds just the one mention."""
        stored = list(mentions.of(self.generation.pk).values_list("row__key", "column__key", *_OWN))
        cells, located = read_texts(self.generation, {one[:2] for one in stored}), []
        for place, found in _found(stored):
            cell = self._partial[*place, found.start, found.end] = StoredCell(*cells[place][:-1], [found])
            located.append((cell, found))
        return sorted(located, key=lambda one: (one[0].row_id, one[0].column_id, one[1].start))

    def read_around(self, spans: Iterable[TextSpan]) -> None:
        self.at(span[:2] for span in spans if span not in self._partial)

    def around(self, span: TextSpan) -> StoredCell | None:
        """Its cell as it has been read, with at least the mention of that span, if there is one."""
        return self._partial.get(span) or self._whole.get(span[:2])

    def by_ref(self, refs: Iterable[str]) -> Iterator[tuple[StoredCell, Found]]:
        """The mentions that a page has named."""
        starts = {text: parse_ref(text) for text in refs}
        cells = self.at(start[:2] for start in starts.values())
        for text, (row, column, start) in starts.items():
            cell = cells.get((row, column))
            there = (one for one in (cell.mentions if cell else ()) if one.start == start)
            if not cell or not (
                found := next((one for one in there if ref(row, column, start, one.text) == text), None)
            ):
                raise Refused(CHANGED)
            yield cell, found

    def by_span(self, spans: Iterable[TextSpan]) -> Iterator[tuple[StoredCell, Anchor]]:
        """Any text of the cells, without the space at its ends."""
        spans = list(spans)
        cells = self.at(span[:2] for span in spans)
        for row, column, start, end in spans:
            if not (cell := cells.get((row, column))) or not 0 <= start <= end <= len(cell.cell.text):
                raise Refused(CHANGED)
            if not (text := cell.cell.text[start:end]).strip():
                raise Refused("Select the text of the name first.")
            start += len(text) - len(text.lstrip())
            yield cell, cell.anchor(start, start + len(text.strip()))

    def by_text(self, row: int, column: int, text: str, near: int) -> TextSpan:
        """Where some typed text stands. A form's field holds no line ends, so any space fits."""
        if not (cell := self.at([(row, column)]).get((row, column))):
            raise Refused(CHANGED)
        if not text.strip():
            raise Refused("Select or type the text of the name first.")
        pattern = r"\s+".join(map(re.escape, text.split()))
        if not (spans := [found.span(1) for found in re.finditer(f"(?=({pattern}))", cell.cell.text)]):
            raise Refused(f"The cell does not hold “{text}”. Select the name in it, or type it as it stands there.")
        return row, column, *min(spans, key=lambda span: abs(span[0] - near))


def parse_ref(text: str) -> tuple[int, int, int]:
    """The row's key, the column's key and the start that a ref holds."""
    if not (parts := REF.fullmatch(text)):
        raise Refused(CHANGED)
    return int(parts[1]), int(parts[2]), int(parts[3])


def read_texts(generation: Generation, places: set[Place]) -> dict[Place, StoredCell]:
    """The cells without their mentions."""
    columns = _columns(generation, {key for _, key in places})
    positions = list({at for own in columns.values() for column, first in own for at in (column.position, first)})
    texts = [cell_at(at, "cells") if at is not None else "id" for at in positions]
    rows = Row.objects.filter(among("key", {key for key, _ in places}), table__in=columns)
    cells = {}
    for id, key, table, year, *values in rows.values_list("pk", "key", "table", "year", *texts):
        text = dict(zip(positions, values, strict=True))
        for column, first in columns[table]:
            if (place := (key, column.key)) in places:
                cell = Cell(text[column.position], None if first is None else text[first])
                cells[place] = StoredCell(place, id, column.pk, year, cell, [])
    return cells


def _columns(generation: Generation, keys: set[int]) -> dict[int, list[tuple[Column, int | None]]]:
    """For each table, its columns with these keys, each with the position of its first name's column."""
    tables = defaultdict(list)
    for column in Column.objects.filter(Q(key__in=keys) | Q(role__in=PART_ROLES), table__in=generation.tables):
        tables[column.table_id].append(column)
    return {
        table: [(one, first.position if first else None) for one, first in with_first_names(columns) if one.key in keys]
        for table, columns in tables.items()
    }


def _fill(generation: Generation, cells: dict[tuple[int, int], list[Found]]) -> None:
    """Put their mentions into the cells with these row and column ids."""
    stored = Mention.objects.filter(among("row", {row for row, _ in cells}), generation=generation)
    stored = stored.filter(column__in={column for _, column in cells})
    for cell, found in _found([one for one in stored.values_list("row", "column", *_OWN) if one[:2] in cells]):
        cells[cell].append(found)


def _found(mentions: Sequence[Any]) -> list[tuple[tuple[int, int], Found]]:
    """From two values that tell each mention's cell, and those of `_OWN`."""
    groups = Group.objects.filter(among("id", {one[2] for one in mentions})).exclude(status=Status.ABSENT)
    shared = ("id", "status", "proposed_person__key", "decision", "doubtful", "text")
    of_group = {one[0]: (*one[1:6], Name(*one[6:])) for one in groups.values_list(*shared, *Name._fields)}
    return [(one[:2], Found._make(one[3:] + of_group[one[2]])) for one in mentions if one[2] in of_group]
