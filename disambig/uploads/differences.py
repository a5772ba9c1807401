"""What the preview shows of an overlap, as plain data: what is new, changed and gone, and the rows in doubt."""

from typing import Any

from disambig.uploads.choices import holds_people
from disambig.uploads.overlaps import Overlap
from disambig.uploads.versions import Way, appending

EXAMPLES, CHARACTERS = 8, 120


def differences(overlap: Overlap) -> dict[str, Any]:
    earlier, match, had = overlap.earlier, overlap.match, set(overlap.kept.values())
    new = [at for at in range(len(overlap.rows)) if at not in had]
    gone = [old for old in range(earlier.size) if old not in overlap.kept]
    headers = [overlap.table.columns[at].header for at in earlier.shared]
    added, updated = appending(overlap)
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
        "appended": len(added),
        "updated": len(updated),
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
    if 2 * len({*overlap.kept, *overlap.match.doubts}) >= overlap.earlier.size:
        return Way.REPLACE
    return Way.APPEND if overlap.kept and overlap.earlier.base.live else Way.SEPARATE


def _columns(overlap: Overlap) -> dict[str, Any]:
    shared, columns = overlap.earlier.shared, overlap.table.columns
    pairs = [(column.header, columns[at].header) for at, column in shared.items()]
    kept = set(shared.values())
    gone = [column for column in overlap.earlier.loaded.columns if column not in kept]
    return {
        "renamed_columns": [(before, now) for before, now in pairs if before != now],
        "new_columns": [column.header for at, column in enumerate(columns) if at not in shared],
        "gone_columns": [column.header for column in gone],
        "gone_people": [column.header for column in gone if holds_people(column.role)],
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
