"""A stored table as a new upload is matched against it: its rows, and those that only its other versions had."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from disambig import models
from disambig.models import bulk
from disambig.sheets.layout import header_key
from disambig.store.tables import Loaded, load_table
from disambig.table import Table
from disambig.uploads.choices import holds_people
from disambig.uploads.matching import Cells, match_columns

SAMPLE = 200  # rows


@dataclass(frozen=True)
class Earlier:
    """Its rows hold only the shared columns: those of `base` that the upload has too."""

    base: models.Table  # the version in use, or the last of a table that was removed
    loaded: Loaded
    columns: list[models.Column | None]  # for each of the upload's
    shared: dict[int, models.Column]  # by position in the upload
    rows: list[Cells]
    keys: list[int]
    numbers: list[int]

    @property
    def size(self) -> int:
        return self.base.size

    @property
    def person_columns(self) -> set[int]:
        return {at for at, column in enumerate(self.shared.values()) if holds_people(column.role)}

    def shared_cells(self, table: Table) -> list[Cells]:
        return list(zip(*(table.columns[at].cells for at in self.shared), strict=True))


def resemblance(stored: models.Table, table: Table, values: Collection[str]) -> float:
    """A quick look at a few rows, to spare loading the tables that an upload has nothing to do with."""
    ids = bulk.block(stored.pk)[: stored.size : stored.size // SAMPLE + 1]
    cells = {cell for row in models.Row.objects.filter(id__in=ids).values_list("cells", flat=True) for cell in row}
    share = sum(cell in values for cell in cells - {""}) / (len(cells) or 1)
    return (share if share > 0.05 else 0) + looks_alike(stored, table)


def looks_alike(stored: models.Table, table: Table) -> bool:
    """By its name or its headers."""
    headers = set(map(header_key, stored.columns.values_list("header", flat=True)))
    same_name = (stored.file, stored.sheet) == (table.file, table.sheet)
    return same_name or headers == {header_key(column.header) for column in table.columns}


def load_earlier(versions: Sequence[models.Table], table: Table) -> Earlier | None:
    """None if the two have no column in common."""
    base, *others = versions
    loaded = load_table(base)
    sources = match_columns(loaded.table.columns, table.columns)
    shared = {at: loaded.columns[source] for at, source in enumerate(sources) if source is not None}
    if not shared:
        return None
    rows = list(zip(*(loaded.table.columns[column.position].cells for column in shared.values()), strict=True))
    keys, numbers = list(loaded.row_keys), list(loaded.table.row_numbers)
    for key, number, cells in _gone_rows(versions, [column.key for column in shared.values()]):
        keys.append(key)
        numbers.append(number)
        rows.append(cells)
    absent = models.Column.objects.filter(table__in=others).exclude(key__in=[one.key for one in shared.values()])
    latest = {column.key: column for column in absent}
    returning = {header_key(column.header): column for column in latest.values()}
    columns = [shared.get(at) or returning.pop(header_key(one.header), None) for at, one in enumerate(table.columns)]
    return Earlier(base, loaded, columns, shared, rows, keys, numbers)


def _gone_rows(versions: Sequence[models.Table], column_keys: list[int]) -> Iterator[tuple[int, int, Cells]]:
    """Each as the last version that held it had it."""
    seen = set(_rows(versions[0]).values_list("key", flat=True)) if len(versions) > 1 else set()
    for version in versions[1:]:
        positions = dict(version.columns.values_list("key", "position"))
        places = [positions.get(key) for key in column_keys]
        gone = {id: key for id, key in _rows(version).values_list("id", "key") if key not in seen}
        seen.update(gone.values())
        for chunk in bulk.chunks(gone):
            stored = models.Row.objects.filter(id__in=chunk).order_by("id")
            for key, number, cells in stored.values_list("key", "number", "cells"):
                yield key, number, tuple("" if place is None else cells[place] for place in places)


def _rows(table: models.Table) -> QuerySet[models.Row]:
    ids = bulk.block(table.pk)
    return models.Row.objects.filter(id__gte=ids.start, id__lt=ids.stop).order_by("id")
