"""Tables to a workbook. No cell is a formula, and what passes one of Excel's limits continues beyond it."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, count, islice
from pathlib import PurePath
from typing import Any

from disambig.table import Column, Table

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL_LENGTH = 32_767  # in UTF-16 units
MAX_SHEET_NAME = 31
NOT_IN_SHEET_NAME = re.compile(r"[\[\]:*?/\\'\x00-\x1f]")
PLAIN_NUMBER = re.compile(r"(?=.{1,11}\Z)(?!-0\Z)-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?")  # a spreadsheet shows it unchanged


def tables_xlsx(tables: Iterable[Table]) -> bytes:
    import xlsxwriter  # type: ignore[import-untyped]

    file = io.BytesIO()
    names = {"history"}  # Excel keeps that name for itself
    with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same bytes each time
        bold, wrapped = book.add_format({"bold": True}), book.add_format({"text_wrap": True})
        for table in tables:
            for header, rows in _pages(table):
                sheet = book.add_worksheet(_sheet_name(table, names))
                sheet.freeze_panes(1, 0)
                sheet.set_column(0, len(header) - 1, 22)
                sheet.set_row(0, None, bold)
                for number, row in enumerate(chain([header], rows)):
                    _write_row(sheet, number, row, wrapped)
    return file.getvalue()


def _write_row(sheet: Any, number: int, row: Sequence[str], wrapped: object) -> None:
    for at, cell in enumerate(row):
        if PLAIN_NUMBER.fullmatch(cell):
            sheet.write_number(number, at, float(cell))
        elif cell.startswith("<r>") and cell.endswith("</r>"):  # XlsxWriter would pass it on as markup
            sheet.write_rich_string(number, at, cell[:1], cell[1:2], cell[2:])
        elif cell:
            sheet.write_string(number, at, cell, wrapped if "\n" in cell else None)


def excel_warning(rows: int, longest_cell: int = 0) -> str:
    """What to tell someone who gets a CSV file of that size, if Excel would cut it."""
    if rows >= MAX_ROWS:
        return f"The file is complete, but Excel shows only {MAX_ROWS - 1:,} of its {rows:,} rows."
    if longest_cell > MAX_CELL_LENGTH:
        return f"The file is complete, but Excel breaks up its cells of over {MAX_CELL_LENGTH:,} characters."
    return ""


def _pages(table: Table) -> Iterator[tuple[Sequence[str], Iterable[Sequence[str]]]]:
    columns = [part for column in table.columns for part in _within_cell_limit(column)]
    for left in range(0, len(columns), MAX_COLUMNS):
        page = columns[left : left + MAX_COLUMNS]
        rows = zip(*(column.cells for column in page), strict=True)
        for _ in range(0, len(table.row_numbers) or 1, MAX_ROWS - 1):
            yield [column.header for column in page], islice(rows, MAX_ROWS - 1)


def _within_cell_limit(column: Column) -> Iterator[Column]:
    texts = [column.header, *column.cells]
    long = [text for text in texts if 2 * len(text) > MAX_CELL_LENGTH]
    if all(len(text.encode("utf-16-le", "replace")) <= 2 * MAX_CELL_LENGTH for text in long):
        yield column
        return
    step = MAX_CELL_LENGTH // 2  # a character may take two units
    for start in range(0, max(map(len, long)), step):
        header, *cells = (text[start : start + step] for text in texts)
        yield Column(header or f"{column.header[:200]} (continued)", cells)


def _sheet_name(table: Table, taken: set[str]) -> str:
    wanted = NOT_IN_SHEET_NAME.sub(" ", table.sheet or PurePath(table.file).stem).strip() or "Sheet"
    endings = chain([""], (f" ({number})" for number in count(2)))
    names = (wanted[: MAX_SHEET_NAME - len(ending)] + ending for ending in endings)
    name = next(name for name in names if name.lower() not in taken)
    taken.add(name.lower())
    return name
