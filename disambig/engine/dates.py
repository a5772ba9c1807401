"""The years that cells give."""

import re
from collections.abc import Sequence
from functools import cache

from disambig.engine.lexicon.headers import means
from disambig.table import Column, Role, Table

_YEAR = re.compile(r"(?<!\d)(?:1[0-9]|20)\d\d(?!\d)|^(?:1[5-9]|20)\d\d(?=[01]\d[0-3]\d$)")
_DECIMAL = re.compile(r"[-+]?\d+[.,]\d+")
_LIFE_YEAR = re.compile(r"\d{3,4}")
_OTHER_YEAR = re.compile(r"[\d\s-]*(?:AH)?/(?=\d{4})|(?:\s+or\s+|/)\d{1,4}")  # 937/1530, 1533 or 1534
_DIED = re.compile(r"\W*(d\b|died|gest|ob\b|†|\+)|[^\w-]*[-–]", re.IGNORECASE)
_ACTIVE = re.compile(r"\b(fl|active|tätig)\b", re.IGNORECASE)


def year(text: str) -> int:
    """The year of a date in any format, or 0."""
    found = _YEAR.search(text) if len(text) < 40 and not _DECIMAL.fullmatch(text) else None
    return int(found[0]) if found else 0


def years(cells: Sequence[str]) -> list[int]:
    return list(map(cache(year), cells))


def life_years(text: str) -> tuple[int, int]:
    """The years of birth and of death in "1144-1213" or "d. 926?". 0 stands for one that is not given."""
    found = [] if _ACTIVE.search(text) else list(map(int, _LIFE_YEAR.findall(_OTHER_YEAR.sub("", text))))
    if len(found) == 1:
        return (0, found[0]) if _DIED.match(text) else (found[0], 0)
    return (found[0], found[-1]) if found else (0, 0)


def date_columns(table: Table) -> list[Column]:
    """Those that date the row. A birth or a death does so only in a register, which names the relatives too."""
    dates = [column for column in table.columns if column.role == Role.DATE]
    events = [column for column in dates if not means(column.header, "birth", "death")]
    people = sum(column.role in (Role.PEOPLE, Role.FIRST) for column in table.columns)
    return events or (dates if people > 1 else [])


def row_years(table: Table) -> list[int]:
    """Each row's year, from the first of its date columns that gives one, or 0."""
    first, *others = [years(column.cells) for column in date_columns(table)] or [[0] * len(table.row_numbers)]
    for other in others:
        first = [known or year for known, year in zip(first, other, strict=True)]
    return first
