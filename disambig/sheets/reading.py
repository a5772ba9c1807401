"""What goes into the reading of a file, and what comes out of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from disambig.table import Table

NO_HEADER = 0
ONE_COLUMN = ""
FORMATS_UNREAD = (
    "its number formats are damaged, so leading zeros and dates before 1900 may be missing: "
    "open it in a spreadsheet program and save it again"
)
Row = list[str]


@dataclass(frozen=True)
class ReadOptions:
    """What the user has fixed. Whatever is None or missing is found from the content."""

    encoding: str | None = None
    separator: str | None = None  # one character, or ONE_COLUMN
    header_rows: Mapping[str, int] = field(default_factory=dict)  # by sheet ("" in a text file): a row, or NO_HEADER
    header_row: int | None = None  # for every sheet that `header_rows` does not name
    known_headers: tuple[str, ...] = ()  # a row near the top that holds one of these is the header


@dataclass(frozen=True)
class Layout:
    """Where a table stands in its sheet. What is hidden is read like the rest; the other counts are left out."""

    header_row: int  # as a spreadsheet program shows it, or NO_HEADER
    title_rows: int = 0
    note_rows: int = 0
    repeated_headers: int = 0
    hidden_rows: int = 0
    hidden_columns: int = 0
    hidden: bool = False
    dittos: int = 0
    formats_unread: bool = False
    unit_rows: int = 0

    @property
    def remarks(self) -> list[str]:
        counts = (
            (self.title_rows, "row", f"above the {'header' if self.header_row else 'data'} left out"),
            (self.unit_rows, "row", "of units or dashes under the header left out"),
            (self.note_rows, "row", "of notes below the data left out"),
            (self.repeated_headers, "row", "repeating the header left out"),
            (self.hidden_rows, "row", "hidden, and read like the rest"),
            (self.hidden_columns, "column", "hidden, and read like the rest"),
            (self.dittos, "ditto mark", "read as the cell above"),
        )
        facts = (
            (self.hidden, "a hidden sheet, read like the rest"),
            (self.formats_unread, FORMATS_UNREAD),
        )
        said = [f"{count:,} {noun}{'s' * (count > 1)} {words}" for count, noun, words in counts if count]
        return said + [words for holds, words in facts if holds]


@dataclass(frozen=True)
class Reading:
    tables: tuple[Table, ...]  # at least one
    layouts: tuple[Layout, ...]  # one for each table
    encoding: str | None = None  # None for a workbook
    separator: str | None = None  # None for a workbook or a zip
    empty_sheets: tuple[str, ...] = ()  # sheets with no row of data


class Grid(NamedTuple):
    """The rows of one sheet as text, before it is known which of them is the header."""

    sheet: str
    rows: list[Row]  # those that hold something; they start in column A and may differ in length
    numbers: list[int]  # of these rows, as a spreadsheet program shows them
    hidden_rows: int = 0
    hidden_columns: int = 0
    hidden: bool = False
    formats_unread: bool = False
    header: Row | None = None  # where the file declares it, as a Darwin Core Archive does
    header_row: int = NO_HEADER  # the row that such a header takes the place of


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
