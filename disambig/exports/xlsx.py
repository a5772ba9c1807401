"""Tables to a workbook. No cell is a formula, and what passes one of Excel's limits continues beyond it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from pathlib import PurePath

from disambig.exports.xlsx_parts import pack
from disambig.table import Column, Table

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL_LENGTH = 32_767  # in UTF-16 units
MAX_SHEET_NAME = 31
NOT_IN_SHEET_NAME = re.compile(r"[\[\]:*?/\\'\x00-\x1f]")


def tables_xlsx(tables: Iterable[Table]) -> bytes:
    names = {"history"}  # Excel keeps that name for itself
    return pack((_sheet_name(table, names), header, rows) for table in tables for header, rows in _pages(table))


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
