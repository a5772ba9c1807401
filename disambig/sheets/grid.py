"""A grid: the rows of one sheet as text, before it is known which of them is the header."""

from typing import NamedTuple

Row = list[str]


class Grid(NamedTuple):
    sheet: str
    rows: list[Row]  # those that hold something; they start in column A and may differ in length
    numbers: list[int]  # of these rows, as a spreadsheet program shows them
    hidden_rows: int = 0
    hidden_columns: int = 0
    hidden: bool = False


def is_empty(row: Row) -> bool:
    return not "".join(row).strip()


def filled(row: Row) -> dict[int, str]:
    """The cells that hold something, by position."""
    return {at: text for at, cell in enumerate(row) if (text := cell.strip())}


def column_letter(position: int) -> str:
    """A for 0, Z for 25, AA for 26."""
    before, last = divmod(position, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + last)


def column_position(letters: str) -> int:
    return (26 * (column_position(letters[:-1]) + 1) if len(letters) > 1 else 0) + ord(letters[-1]) - ord("A")
