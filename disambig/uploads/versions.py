"""The ways to take in a sheet that overlaps a stored table: what each would change, and the version that it makes.

Rows and columns that were there keep their keys, and so their decisions.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import Any, NamedTuple

from disambig import models
from disambig.models.search import words
from disambig.store.tables import Keys
from disambig.table import NAME_ROLES, Column, Table
from disambig.uploads.match_columns import Cells
from disambig.uploads.match_rows import agreement, is_alike
from disambig.uploads.overlaps import Overlap

EXAMPLES, CHARACTERS = 8, 120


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


def appended(overlap: Overlap, table: Table, update: bool) -> Version:
    """The version in use, with the upload's other rows numbered as if they were pasted below it."""
    earlier, base = overlap.earlier, overlap.earlier.loaded
    added, updated = _appending(overlap, update)
    columns, column_keys = _appended_columns(overlap, table, added, updated)
    sources = (overlap.match.sources[new] for new in added)
    returning = [None if old is None or old < earlier.size else earlier.keys[old] for old in sources]
    last = base.table.row_numbers[-1]
    numbers = [*base.table.row_numbers, *range(last + 1, last + 1 + len(added))]
    whole = replace(base.table, columns=tuple(columns), row_numbers=numbers)
    change = f"{len(added):,} appended from {table.file}, {len(updated):,} changed"
    return Version(whole, [*base.row_keys, *returning], column_keys, earlier.base, change)


def _appended_columns(
    overlap: Overlap, table: Table, added: Sequence[int], updated: Mapping[int, int]
) -> tuple[list[Column], Keys]:
    """The stored table's columns, then those that only the upload has, and the keys of all."""
    earlier, base = overlap.earlier, overlap.earlier.loaded
    extra = [at for at in range(len(table.columns)) if at not in earlier.shared]
    places = {at: one.position for at, one in earlier.shared.items()}
    places |= {at: place for place, at in enumerate(extra, len(base.columns))}
    same = {old: new for old, new in overlap.kept.items() if old not in overlap.changed} | dict(updated)
    columns = [replace(column, cells=[*column.cells, *[""] * len(added)]) for column in base.table.columns]
    columns += [replace(table.columns[at], cells=[""] * earlier.size) for at in extra]
    for at, place in places.items():
        old, new, taken = columns[place], table.columns[at], updated if at in earlier.shared else same
        cells = [new.cells[taken[row]] if row in taken else old.cells[row] for row in range(earlier.size)]
        identifies = None if new.identifies is None else places[new.identifies]
        columns[place] = Column(old.header, cells + [new.cells[row] for row in added], new.role, identifies)
    returning = (earlier.columns[at] for at in extra)
    return columns, [one.key if one else None for one in (*base.columns, *returning)]


def _appending(overlap: Overlap, update: bool) -> tuple[list[int], dict[int, int]]:
    """The rows that appending adds, and those that it updates. Only a key column shows that a row is an update."""
    keyed = overlap.changed if update and overlap.match.key is not None else {}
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


def differences(overlap: Overlap) -> dict[str, Any]:
    """What the preview shows of an overlap: what is new, changed and gone, and the rows in doubt."""
    earlier, match, had = overlap.earlier, overlap.match, set(overlap.kept.values())
    new = [at for at in range(len(overlap.rows)) if at not in had]
    gone = [old for old in range(earlier.size) if old not in overlap.kept]
    headers = [overlap.table.columns[at].header for at in earlier.shared]
    return {
        "fingerprint": overlap.fingerprint,
        "table": str(earlier.base),
        "removed": not earlier.base.live,
        "ways": [way for way in Way if earlier.base.live or way != Way.APPEND],
        "way": _likely_way(overlap),
        "key": None if match.key is None else headers[match.key],
        "same": len(had) - len(overlap.changed),
        "new": len(new),
        "changed": len(overlap.changed),
        "gone": len(gone),
        "appended": len(_appending(overlap, update=False)[0]),
        "updates": len(_appending(overlap, update=True)[1]),
        "returned": sum(match.sources[at] is not None for at in new),
        "set_aside": sum(old in overlap.stakes and old not in match.doubts for old in gone),
        "headers": headers,
        **_columns(overlap),
        "examples": [
            *(_row(overlap, old, at) | {"kind": "changed"} for old, at in list(overlap.changed.items())[:EXAMPLES]),
            *(_row(overlap, None, at) | {"kind": "new"} for at in new[:EXAMPLES]),
            *(_row(overlap, old, None) | {"kind": "gone"} for old in gone[:EXAMPLES]),
        ],
        "doubts": [_doubt(overlap, old) for old in sorted(match.doubts)],
    }


def _likely_way(overlap: Overlap) -> Way:
    """Replace only if most rows are still there. A key alone does not show that: it may start again in each file."""
    people, rows = overlap.earlier.person_columns, overlap.earlier.rows
    rewritten = {old for old, new in overlap.changed.items() if _is_rewritten(rows[old], overlap.rows[new], people)}
    if 2 * len({*overlap.kept, *overlap.match.doubts} - rewritten) >= overlap.earlier.size:
        return Way.REPLACE
    return Way.APPEND if overlap.kept and overlap.earlier.base.live else Way.SEPARATE


def _is_rewritten(old: Cells, new: Cells, people: Collection[int]) -> bool:
    """Whether over a third of a row's cells differ, or every word of its names."""
    same, filled = agreement(old, new)
    before, now = ({word for at in people for word in words(row[at])} for row in (old, new))
    return 3 * same < 2 * filled or (bool(before and now) and before.isdisjoint(now))


def _columns(overlap: Overlap) -> dict[str, Any]:
    shared, columns = overlap.earlier.shared, overlap.table.columns
    pairs = [(column.header, columns[at].header) for at, column in shared.items()]
    kept = set(shared.values())
    gone = [column for column in overlap.earlier.loaded.columns if column not in kept]
    return {
        "renamed_columns": [(before, now) for before, now in pairs if before != now],
        "new_columns": [column.header for at, column in enumerate(columns) if at not in shared],
        "gone_columns": [column.header for column in gone],
        "gone_people": [column.header for column in gone if column.role in NAME_ROLES],
    }


def _doubt(overlap: Overlap, old: int) -> dict[str, Any]:
    return _row(overlap, old, None) | {
        "key": overlap.earlier.keys[old],
        "decisions": list(dict.fromkeys(map(str, overlap.stakes[old].values()))),
        "suggested": str(overlap.match.suggested.get(old, "none")),
        "options": [_row(overlap, old, at) | {"at": str(at)} for at in overlap.match.doubts[old]],
    }


def _row(overlap: Overlap, old: int | None, new: int | None) -> dict[str, Any]:
    """Each cell is a pair: what it was, if that differs, and what it is."""
    number = overlap.earlier.numbers[old or 0] if new is None else overlap.table.row_numbers[new]
    now = overlap.earlier.rows[old or 0] if new is None else overlap.rows[new]
    pairs = zip(now if old is None else overlap.earlier.rows[old], now, strict=True)
    return {"number": number, "cells": [(None if a == b else a[:CHARACTERS], b[:CHARACTERS]) for a, b in pairs]}
