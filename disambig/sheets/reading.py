"""What goes into the reading of a file, and what comes out of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, compress
from typing import Any, NamedTuple

from disambig.table import Table

NO_HEADER = 0
ONE_COLUMN = ""
SAVE_AGAIN = "open it in a spreadsheet program and save it again"
FORMATS_UNREAD = f"its number formats are damaged, so leading zeros and dates before 1900 may be missing: {SAVE_AGAIN}"
REMEMBERED_CELLS = 20_000
DITTO_MARKS = frozenset(['"', '" ', "''", "”", "“", "„", "〃", '-"-', "ditto", "Ditto", "do.", "Do."])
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
    uncalculated: int = 0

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
            (self.uncalculated, "formula", f"with no saved result, and so empty: {SAVE_AGAIN}"),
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


class Rows(Sequence[Row]):
    """Rows that are held by column, as a table needs them. Short ones are filled up with empty cells."""

    def __init__(self, rows: Sequence[Row] = ()) -> None:
        self.columns: list[list[str]] = []
        self._seen: dict[str, str] = {}  # most cells repeat, and take neither room nor time if they are one object
        self.extend(rows)

    def extend(self, rows: Sequence[Row]) -> None:
        widths = {len(self.columns), *map(len, rows)}
        width, size = max(widths), len(self)
        self.columns += ([""] * size for _ in range(len(self.columns), width))
        cells = list(
            chain.from_iterable(rows if len(widths) == 1 else (row + [""] * (width - len(row)) for row in rows))
        )
        if len(self._seen) > REMEMBERED_CELLS:
            self._seen = {mark: mark for mark in DITTO_MARKS if mark in self._seen}
        cells = list(map(self._seen.setdefault, cells, cells))
        for at, column in enumerate(self.columns):
            column += cells[at::width]

    @property
    def may_hold_dittos(self) -> bool:
        """Told without another look at the cells, since those marks are never forgotten."""
        return not DITTO_MARKS.isdisjoint(self._seen)

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def __getitem__(self, at: Any) -> Any:
        cells = [column[at] for column in self.columns]
        return list(map(list, zip(*cells, strict=True))) if isinstance(at, slice) else cells

    def __iter__(self) -> Iterator[Row]:
        return map(list, zip(*self.columns, strict=True))

    def __delitem__(self, at: slice) -> None:
        for column in self.columns:
            del column[at]

    def drop(self, row: Row) -> list[bool]:
        """Take out every row that equals this one, and tell which were kept; or nothing, if all were."""
        telling = max(row, key=len, default="")
        if not telling or telling not in (column := self.columns[row.index(telling)]):
            return []
        kept = [cell != telling or self[at] != row for at, cell in enumerate(column)]
        self.columns = [list(compress(column, kept)) for column in self.columns]
        return kept


class Grid(NamedTuple):
    """The rows of one sheet as text, before it is known which of them is the header."""

    sheet: str
    rows: Sequence[Row]  # those that hold something; they start in column A and may differ in length
    numbers: list[int]  # of these rows, as a spreadsheet program shows them
    hidden_rows: int = 0
    hidden_columns: int = 0
    hidden: bool = False
    formats_unread: bool = False
    uncalculated: int = 0  # formulas that were saved with no result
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
