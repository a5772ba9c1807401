"""Sheets to a workbook. No cell is a formula, and what passes one of Excel's limits continues beyond it."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import cache, partial
from itertools import count, islice
from pathlib import PurePath
from typing import Any, NamedTuple

from disambig.table import Column, Role, Table

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL_LENGTH = 32_767  # in UTF-16 units
MAX_SHEET_NAME = 31  # likewise
FIRST_DATE = datetime(1900, 3, 1)  # spreadsheet programs have no earlier dates, or disagree about them
CREATED = datetime(2000, 1, 1)  # the same bytes each time
WIDEST = 40  # characters
NOT_IN_SHEET_NAME = re.compile(r"[\[\]:*?/\\'\x00-\x1f]")
PLAIN_NUMBER = re.compile(r"(?=.{1,11}\Z)(?!-0\Z)-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?")  # a spreadsheet shows it unchanged
LIKE_A_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9:]{5,8})?|[0-9]{1,2}([./])[0-9]{1,2}\2[0-9]{4}")
# Each way to write a date, for strptime, with the number format that shows it alike.
YEAR_FIRST = {
    "%Y-%m-%d": "yyyy-mm-dd",
    "%Y-%m-%d %H:%M": "yyyy-mm-dd hh:mm",
    "%Y-%m-%d %H:%M:%S": "yyyy-mm-dd hh:mm:ss",
    "%Y-%m-%dT%H:%M:%S": 'yyyy-mm-dd"T"hh:mm:ss',
}
YEAR_LAST = {"%d.%m.%Y": r"dd\.mm\.yyyy", "%d/%m/%Y": r"dd\/mm\/yyyy", "%m/%d/%Y": r"mm\/dd\/yyyy"}


class Date(NamedTuple):
    value: datetime
    shown_as: str  # a number format


Cell = str | float | Date | None


class Sheet(NamedTuple):
    name: str
    columns: Sequence[Sequence[Cell]]  # each begins with its header
    frozen: int = 0  # the columns that stay in view


def tables_xlsx(tables: Iterable[Table]) -> bytes:
    """A number or a date becomes one where a spreadsheet shows it as it was written."""
    return write_xlsx(Sheet(one.sheet or PurePath(one.file).stem, list(map(_typed, one.columns))) for one in tables)


def write_xlsx(sheets: Iterable[Sheet]) -> bytes:
    import xlsxwriter  # type: ignore[import-untyped]

    file = io.BytesIO()
    names = {"history"}  # Excel keeps that name for itself
    with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        book.set_properties({"created": CREATED})
        style = cache(lambda **properties: book.add_format(properties))
        for sheet in sheets:
            for columns in _pages(sheet.columns):
                page = book.add_worksheet(_sheet_name(sheet.name, names))
                page.freeze_panes(1, sheet.frozen)
                _write_page(page, columns, style)
    return file.getvalue()


def excel_warning(rows: int, longest_cell: int = 0) -> str:
    """What to tell someone who gets a CSV file of that size, if Excel would cut it."""
    if rows >= MAX_ROWS:
        return f"The file is complete, but Excel shows only {MAX_ROWS - 1:,} of its {rows:,} rows."
    if longest_cell > MAX_CELL_LENGTH:
        return f"The file is complete, but Excel breaks up its cells of over {MAX_CELL_LENGTH:,} characters."
    return ""


def _typed(column: Column) -> list[Cell]:
    ways = YEAR_FIRST | (_year_last(column.cells) if column.role == Role.DATE else {})
    return [column.header, *map(cache(partial(_value, ways)), column.cells)]


def _value(ways: dict[str, str], text: str) -> Cell:
    if PLAIN_NUMBER.fullmatch(text):
        return float(text)
    for way in ways if LIKE_A_DATE.fullmatch(text) else ():
        if value := _date(text, way):
            return Date(value, ways[way]) if value >= FIRST_DATE else text
    return text


def _year_last(cells: Iterable[str]) -> dict[str, str]:
    """The one way that reads all of a column's dates. There is none where 03/04/2021 may be in March or April."""
    dates = [text for text in set(cells) if (found := LIKE_A_DATE.fullmatch(text)) and found[2]]
    readings = {way: {text for text in dates if _date(text, way)} for way in YEAR_LAST}
    valid = set().union(*readings.values())
    fitting = {way: YEAR_LAST[way] for way, read in readings.items() if read == valid}
    return fitting if len(fitting) == 1 else {}


def _date(text: str, way: str) -> datetime | None:
    try:
        return datetime.strptime(text, way)
    except ValueError:
        return None


def _write_page(page: Any, columns: Sequence[Sequence[Cell]], style: Callable[..., object]) -> None:
    page.autofilter(0, 0, len(columns[0]) - 1, len(columns) - 1)
    for at, column in enumerate(columns):
        has_text = any(isinstance(cell, str) and cell for cell in islice(column, 1, None))
        centred = {} if has_text else {"align": "center"}  # or a number would seem to stand under the next header
        page.set_column(at, at, _width(column), style(**centred))
        _write_text(page, 0, at, str(column[0]), style(bold=True, **centred))
    for number, row in islice(enumerate(zip(*columns, strict=True)), 1, None):
        for at, cell in enumerate(row):
            if isinstance(cell, str):
                _write_text(page, number, at, cell, style(text_wrap=True) if "\n" in cell else None)
            elif isinstance(cell, Date):
                page.write_datetime(number, at, cell.value, style(num_format=cell.shown_as, align="center"))
            elif cell is not None:
                page.write_number(number, at, cell)


def _write_text(page: Any, row: int, column: int, text: str, style: object) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would pass it on as markup
        page.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    elif text:
        page.write_string(row, column, text, style)


def _width(column: Sequence[Cell]) -> int:
    """A number or date that does not fit would show as ###, so all of those are measured."""
    header, *cells = column
    texts = {cell.shown_as if isinstance(cell, Date) else str(cell or "") for cell in set(cells)}
    return min(WIDEST, max(len(str(header)) + 4, max(map(len, texts), default=0) + 1))  # the filter's button takes 3


def _pages(whole: Iterable[Sequence[Cell]]) -> Iterator[list[Sequence[Cell]]]:
    columns = [part for column in whole for part in _within_cell_limit(column)]
    for left in range(0, len(columns), MAX_COLUMNS):
        for top in range(1, max(2, len(columns[0])), MAX_ROWS - 1):
            yield [[column[0], *column[top : top + MAX_ROWS - 1]] for column in columns[left : left + MAX_COLUMNS]]


def _within_cell_limit(column: Sequence[Cell]) -> Iterator[Sequence[Cell]]:
    step = MAX_CELL_LENGTH // 2  # a character may take two units
    long = [cell for cell in column if isinstance(cell, str) and len(cell) > step]
    if all(_units(text) <= MAX_CELL_LENGTH for text in long):
        yield column
        return
    yield [cell[:step] if isinstance(cell, str) else cell for cell in column]
    for start in range(step, max(map(len, long)), step):
        header, *cells = (cell[start : start + step] if isinstance(cell, str) else "" for cell in column)
        yield [header or f"{str(column[0])[:200]} (continued)", *cells]


def _sheet_name(wanted: str, taken: set[str]) -> str:
    wanted = NOT_IN_SHEET_NAME.sub(" ", wanted).strip() or "Sheet"
    endings = (f" ({number})" if number > 1 else "" for number in count(1))
    names = (_cut(wanted, MAX_SHEET_NAME - len(ending)) + ending for ending in endings)
    name = next(name for name in names if name.lower() not in taken)
    taken.add(name.lower())
    return name


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def _cut(text: str, units: int) -> str:
    return text.encode("utf-16-le", "replace")[: 2 * units].decode("utf-16-le", "ignore")
