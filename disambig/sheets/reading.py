"""How a file is to be read, and how it was."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from disambig.table import Table

NO_HEADER = 0
ONE_COLUMN = ""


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

    @property
    def remarks(self) -> list[str]:
        counts = (
            (self.title_rows, "row", f"above the {'header' if self.header_row else 'data'} left out"),
            (self.note_rows, "row", "of notes below the data left out"),
            (self.repeated_headers, "row", "repeating the header left out"),
            (self.hidden_rows, "row", "hidden, and read like the rest"),
            (self.hidden_columns, "column", "hidden, and read like the rest"),
        )
        said = [f"{count:,} {noun}{'s' * (count > 1)} {words}" for count, noun, words in counts if count]
        return [*said, "a hidden sheet, read like the rest"] if self.hidden else said


@dataclass(frozen=True)
class Reading:
    tables: tuple[Table, ...]  # at least one
    layouts: tuple[Layout, ...]  # one for each table
    encoding: str | None = None  # None for a workbook
    separator: str | None = None  # None for a workbook
    empty_sheets: tuple[str, ...] = ()  # sheets with no row of data
