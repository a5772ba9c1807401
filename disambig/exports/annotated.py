"""The user's own table, with person ids and clean names beside each person column."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath

from disambig.exports.csv_files import BETWEEN_VALUES
from disambig.exports.records import Link
from disambig.table import Column, Role, Table

UNSETTLED = "?"  # keeps an ambiguous mention's place among the others of its cell


def annotate(table: Table, links: Iterable[Link]) -> Table:
    """The links come in reading order."""
    added: dict[int, tuple[list[str], list[str]]] = defaultdict(
        lambda: ([""] * len(table.row_numbers), [""] * len(table.row_numbers))
    )
    for row, at, person_id, name in links:
        ids, names = added[at]
        between = BETWEEN_VALUES if ids[row] else ""
        ids[row] += between + (person_id or UNSETTLED)
        names[row] += between + (name or UNSETTLED)
    columns = []
    for at, column in enumerate(table.columns):
        columns.append(column)
        if at in added or column.role in (Role.PEOPLE, Role.LAST):
            ids, names = added[at]
            columns.append(Column(f"{column.header}: person_id", ids, Role.IGNORED))
            columns.append(Column(f"{column.header}: person name", names, Role.IGNORED))
    return replace(table, columns=tuple(columns))


def file_names(tables: Iterable[Table]) -> list[str]:
    """A CSV file's name for each table: safe on any system, and no two alike."""
    seen: Counter[str] = Counter()
    names = []
    for table in tables:
        stem = re.sub(r"[\W_]+", "-", f"{PurePath(table.file).stem} {table.sheet}").strip("-")[:50] or "table"
        seen[stem.lower()] += 1
        number = f"_{seen[stem.lower()]}" if seen[stem.lower()] > 1 else ""
        names.append(f"{stem}{number}-with-persons.csv")
    return names
