"""A table: what `sheets` makes of a file, and what the engine reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    """What a column is to the engine."""

    PEOPLE = "people"
    # One name spread over several columns. Its mention stands under the last name's column.
    FIRST = "first"
    MIDDLE = "middle"
    LAST = "last"
    SUFFIX = "suffix"
    CONTEXT = "context"
    IGNORED = "ignored"


@dataclass(frozen=True)
class Column:
    header: str  # the header's text, or the column's letter where it has none
    cells: Sequence[str]
    role: Role = Role.CONTEXT


@dataclass(frozen=True)
class Table:
    file: str
    sheet: str  # empty for a text file
    columns: tuple[Column, ...]
    row_numbers: Sequence[int]  # as a spreadsheet program shows them; one for each cell of a column
