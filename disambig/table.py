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
    SECOND = "second"  # surname, as in Spanish names
    BIRTH = "birth"  # surname, which gives the person another name
    SUFFIX = "suffix"
    IDENTIFIER = "identifier"  # of the people in another column: see `Column.identifies`
    DATE = "date"
    REFERENCE = "reference"  # the shelfmark, catalogue number or ticket by which users cite a row
    CONTEXT = "context"
    IGNORED = "ignored"


PART_ROLES = (Role.FIRST, Role.MIDDLE, Role.LAST, Role.SECOND, Role.BIRTH, Role.SUFFIX)
NAME_ROLES = (Role.PEOPLE, *PART_ROLES)


@dataclass(frozen=True)
class Column:
    header: str  # the header's text, or the column's letter where it has none
    cells: Sequence[str]
    role: Role = Role.CONTEXT
    identifies: int | None = None  # for an identifier: the position of the column that its people's mentions stand in


@dataclass(frozen=True)
class Table:
    file: str
    sheet: str  # empty for a text file
    columns: tuple[Column, ...]
    row_numbers: Sequence[int]  # as a spreadsheet program shows them; one for each cell of a column
