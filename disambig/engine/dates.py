"""The years that cells give."""

import re
from functools import cache

from disambig.table import Role, Table

_YEAR = re.compile(r"(?<![\d.])(?:1[0-9]|20)\d\d(?!\d)")


def year(text: str) -> int:
    """The year of a date in any format, or 0."""
    found = _YEAR.search(text) if len(text) < 40 else None
    return int(found[0]) if found else 0


def row_years(table: Table) -> list[int]:
    """Each row's year, from the first of its date columns that gives one, or 0."""
    years, year_of = [0] * len(table.row_numbers), cache(year)
    for column in table.columns:
        if column.role == Role.DATE:
            years = [known or year_of(cell) for known, cell in zip(years, column.cells, strict=True)]
    return years
