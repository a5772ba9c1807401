"""A table: what `sheets` makes of a file, and what the engine reads."""

from collections.abc import Iterable, Sequence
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
    IDENTIFIER = "identifier"  # of the people in another column: see `Column.identifies`
    DATE = "date"
    REFERENCE = "reference"  # the shelfmark, catalogue number or ticket by which users cite a row
    CONTEXT = "context"
    IGNORED = "ignored"


PART_ROLES = (Role.FIRST, Role.MIDDLE, Role.LAST, Role.SUFFIX)
NAME_ROLES = (Role.PEOPLE, *PART_ROLES)


def spread_columns(roles: Iterable[str]) -> list[dict[Role, int]]:
    """The positions of the columns of each spread name. A part that comes again begins the next name."""
    names: list[dict[Role, int]] = []
    for at, role in enumerate(map(Role, roles)):
        if role in PART_ROLES:
            if not names or role in names[-1]:
                names.append({})
            names[-1][role] = at
    return names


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
