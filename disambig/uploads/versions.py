"""The version of a table that an overlapping upload makes. Rows and columns that were there keep their keys."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from disambig import models
from disambig.store.tables import Keys
from disambig.table import Column, Table
from disambig.uploads.matching import is_alike
from disambig.uploads.overlaps import Overlap


class Way(StrEnum):
    REPLACE = "replace"
    APPEND = "append"
    SEPARATE = "separate"


class Version(NamedTuple):
    """A table that is ready to be stored."""

    table: Table
    row_keys: Keys = ()
    column_keys: Keys = ()
    previous: models.Table | None = None
    change: str = ""


def replaced(overlap: Overlap, table: Table, answers: Mapping[int, int]) -> Version:
    """`table` is the upload with its chosen roles, and `answers` say at which position a row's key belongs."""
    earlier = overlap.earlier
    keys = [None if old is None else earlier.keys[old] for old in overlap.match.sources]
    for key, new in answers.items():
        keys[new] = key
    before = dict(zip(earlier.keys[: earlier.size], earlier.rows, strict=False))
    changed = [before[key] != row for key, row in zip(keys, overlap.rows, strict=True) if key in before]
    change = f"{len(keys) - len(changed):,} new, {sum(changed):,} changed, {earlier.size - len(changed):,} gone"
    return Version(table, keys, [one.key if one else None for one in earlier.columns], earlier.base, change)


def appended(overlap: Overlap, table: Table) -> Version:
    """The version in use, with the upload's other rows numbered as if they were pasted below it."""
    earlier, base = overlap.earlier, overlap.earlier.loaded
    added, updated = appending(overlap)
    arriving = {one.key: column for one, column in zip(earlier.columns, table.columns, strict=True) if one}
    keys: list[int | None] = [one.key for one in base.columns]
    columns = [
        _joined(column, arriving.pop(one.key, None), added, updated)
        for one, column in zip(base.columns, base.table.columns, strict=True)
    ]
    had = {old: new for old, new in overlap.kept.items() if old in updated or old not in overlap.changed}
    for one, column in zip(earlier.columns, table.columns, strict=True):
        if one is None or one.key in arriving:
            keys.append(one.key if one else None)
            columns.append(_joined(replace(column, cells=[""] * earlier.size), column, added, had))
    sources = (overlap.match.sources[new] for new in added)
    returning = [None if old is None or old < earlier.size else earlier.keys[old] for old in sources]
    last = base.table.row_numbers[-1]
    numbers = [*base.table.row_numbers, *range(last + 1, last + 1 + len(added))]
    whole = replace(base.table, columns=tuple(columns), row_numbers=numbers)
    change = f"{len(added):,} appended from {table.file}, {len(updated):,} changed"
    return Version(whole, [*base.row_keys, *returning], keys, earlier.base, change)


def appending(overlap: Overlap) -> tuple[list[int], dict[int, int]]:
    """The rows that appending adds, and those that it updates. Only a key column shows that a row is an update."""
    keyed = overlap.changed if overlap.match.key is not None else {}
    updated = {old: new for old, new in keyed.items() if is_alike(overlap.earlier.rows[old], overlap.rows[new])}
    updates = set(updated.values())
    spare = Counter(row for old, row in enumerate(overlap.earlier.rows[: overlap.earlier.size]) if old not in updated)
    added = []
    for new, row in enumerate(overlap.rows):
        if new not in updates:
            spare[row] -= 1
            if spare[row] < 0:
                added.append(new)
    return added, updated


def _joined(old: Column, new: Column | None, added: Sequence[int], updated: Mapping[int, int]) -> Column:
    if new is None:
        return replace(old, cells=[*old.cells, *[""] * len(added)])
    cells = [new.cells[updated[at]] if at in updated else cell for at, cell in enumerate(old.cells)]
    return Column(old.header, cells + [new.cells[at] for at in added], new.role)
