"""Tables into the database and out again."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import orjson
from django.db import transaction
from django.db.models import TextField
from django.db.models.functions import Cast

from disambig import models
from disambig.decisions import anchors
from disambig.decisions.anchors import Anchor, Numbers, Places
from disambig.engine.dates import row_years
from disambig.engine.name_parts import spread_columns
from disambig.engine.names import Mentions, Span
from disambig.models import bulk
from disambig.models.tables import with_first_names
from disambig.table import Column, Role, Table

Keys = Sequence[int | None]


def save_table(
    project: models.Project, table: Table, row_keys: Keys = (), column_keys: Keys = (), **fields: Any
) -> models.Table:
    """Store a table, not yet live. Rows and columns that an earlier version had bring their keys along."""
    dated_by = _date_columns(table.columns)
    stored = project.tables.create(
        file=table.file, sheet=table.sheet, size=len(table.row_numbers), dated_by=dated_by, **fields
    )
    stored.lineage = stored.previous.lineage if stored.previous else stored.pk
    stored.save(update_fields=["lineage"])
    ids = bulk.block(stored.pk)
    models.Column.objects.bulk_create(
        models.Column(
            table=stored, key=key or id, position=at, header=one.header, role=one.role, identifies=one.identifies
        )
        for at, (id, key, one) in enumerate(zip(ids, column_keys or ids, table.columns, strict=False))
    )
    cells = zip(*(column.cells for column in table.columns), strict=True)
    rows = zip(ids, row_keys or ids, table.row_numbers, cells, row_years(table), strict=False)
    bulk.insert(
        models.Row,
        ("id", "table_id", "key", "number", "cells", "year"),
        ((id, stored.pk, key or id, number, texts, year) for id, key, number, texts, year in rows),
    )
    return stored


def refresh_years(stored: models.Table) -> None:
    """Read the rows' years again, if other columns are dates by now."""
    if (dated_by := _date_columns(stored.columns.all())) == stored.dated_by:
        return
    this = models.Table.objects.filter(pk=stored.pk)
    this.update(dated_by=[-1])  # no columns match this, so a job that is killed halfway starts again
    loaded = load_table(stored)
    for rows in bulk.chunks(zip(loaded.row_ids, row_years(loaded.table), strict=True)):
        with transaction.atomic():
            bulk.update(models.Row, ["year"], rows)
        bulk.let_others_write()
    this.update(dated_by=dated_by)


def _date_columns(columns: Iterable[Column | models.Column]) -> list[int]:
    return [at for at, column in enumerate(columns) if column.role == Role.DATE]


@dataclass(frozen=True)
class Loaded:
    """A stored table, with the ids and keys of its rows and columns in the order that `table` has them."""

    id: int
    table: Table
    columns: list[models.Column]
    row_ids: Sequence[int]
    row_keys: Sequence[int]


def load_table(stored: models.Table, by_key: bool = False) -> Loaded:
    """In the file's order, or else by key, so that a version that was only shuffled is the same to the engine."""
    ids = bulk.block(stored.pk)
    rows = models.Row.objects.filter(id__gte=ids.start, id__lt=ids.stop).order_by("id")
    values = list(rows.values_list("key", "id", "number", Cast("cells", TextField())))
    row_keys, row_ids, numbers, texts = (
        zip(*(sorted(values) if by_key else values), strict=True) if values else [()] * 4
    )
    cells = orjson.loads(f"[{','.join(texts)}]")  # several times faster than row by row
    stored_columns = list(stored.columns.all())
    # Where a row spreads several names over its columns, only their order tells which part is whose.
    if by_key and len(spread_columns(stored_columns)) < 2:
        stored_columns.sort(key=lambda one: one.key)
    table = Table(stored.file, stored.sheet, as_columns(stored_columns, cells), numbers)
    return Loaded(stored.pk, table, stored_columns, row_ids, row_keys)


def as_columns(stored: Sequence[models.Column], rows: Sequence[Sequence[str]]) -> tuple[Column, ...]:
    """The engine's columns, in the order given, with the cells of these stored rows."""
    places: dict[int | None, int] = {one.position: at for at, one in enumerate(stored)}
    return tuple(
        Column(one.header, [row[one.position] for row in rows], Role(one.role), places.get(one.identifies))
        for one in stored
    )


@dataclass(frozen=True)
class Source:
    """The tables of one run. It translates between the engine's positions and the keys that decisions hold."""

    loaded: list[Loaded]

    @classmethod
    def load(cls, stored: Iterable[models.Table]) -> "Source":
        return cls([load_table(table, by_key=True) for table in stored])

    @cached_property
    def tables(self) -> list[Table]:
        return [one.table for one in self.loaded]

    @cached_property
    def places(self) -> Places:
        return Places(self.tables, [_keys(one) for one in self.loaded])

    def span(self, anchor: Anchor) -> Span | None:
        """Where an anchor stands in these tables, unless its text may have become part of another name."""
        found = self.places.find(anchor)
        return found[0] if found and not found[1] else None

    def stored_span(self, span: Span) -> tuple[int, int, int, int]:
        """With the ids of its row and column."""
        one = self.loaded[span.table]
        return one.row_ids[span.row], one.columns[span.column].pk, span.start, span.end

    def stored_places(self, mentions: Mentions) -> tuple[Numbers, Numbers, Numbers]:
        """For each mention, the ids of its row and its column, and its row's year."""
        rows = np.cumsum([0, *(len(one.row_ids) for one in self.loaded)])[mentions.table] + mentions.row
        columns = np.cumsum([0, *(len(one.columns) for one in self.loaded)])[mentions.table] + mentions.column
        column_ids = np.array([column.pk for one in self.loaded for column in one.columns], np.int64)
        return self._rows[rows, 0], column_ids[columns], self._rows[rows, 1]

    @cached_property
    def _rows(self) -> Numbers:
        """The id and the year of each row of all tables."""
        rows = [row for one in self.loaded for row in zip(one.row_ids, row_years(one.table), strict=True)]
        return np.array(rows, np.int64).reshape(-1, 2)


def _keys(loaded: Loaded) -> anchors.Keys:
    firsts = [loaded.columns.index(first) if first else None for _, first in with_first_names(loaded.columns)]
    return anchors.Keys(loaded.row_keys, [column.key for column in loaded.columns], firsts)
