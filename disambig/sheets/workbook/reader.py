"""The process that reads a workbook. It prints the grids, or the reason for a refusal, as JSON."""

import json
import sys
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from disambig.errors import InputError
from disambig.sheets import limits
from disambig.sheets.grid import Grid, Row, is_empty
from disambig.sheets.workbook.launch import ENCRYPTED
from disambig.sheets.workbook.looks import Looks, Place
from disambig.sheets.workbook.ods import ods_looks
from disambig.sheets.workbook.values import shown
from disambig.sheets.workbook.xls import xls_looks
from disambig.sheets.workbook.xlsb import xlsb_looks
from disambig.sheets.workbook.xlsx import xlsx_looks

LOOKS = {".xlsx": xlsx_looks, ".xlsb": xlsb_looks, ".xls": xls_looks, ".ods": ods_looks}


def read(path: Path) -> list[Grid]:
    book = CalamineWorkbook.from_path(path)
    grids, looks_by_sheet = [], {}
    with suppress(Exception):  # calamine forgives flaws that the readers of looks do not, and the cells matter most
        looks_by_sheet = dict(LOOKS[path.suffix](path))
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=path.suffix != ".ods")
            looks = looks_by_sheet.get(about.name) or Looks()
            grid = _grid(sheet, looks)._replace(hidden=about.visible != SheetVisibleEnum.Visible)
            _fill_down(grid, looks.merged if path.suffix == ".ods" else sheet.merged_cell_ranges)
            grids.append(grid)
            limits.check_shape(sum(len(grid.rows) for grid in grids), 1)
            del sheet  # or two would be in memory at once
    return grids


def _grid(sheet: CalamineSheet, looks: Looks) -> Grid:
    rows: list[Row] = []
    numbers = []
    if sheet.start is None:
        return Grid(sheet.name, [], [])
    left = sheet.start[1]
    sheet_rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)  # from row 1, but not column A
    for at, values in enumerate(sheet_rows):
        if values.count("") == len(values):
            continue
        row = [""] * left + [value if type(value) is str and "\0" not in value else shown(value) for value in values]
        for column, code in looks.formats.get(at, {}).items():
            if left <= column < len(row):
                row[column] = shown(values[column - left], code)
        if is_empty(row):
            continue
        if max(map(len, row)) > limits.MAX_CELL_LENGTH:
            raise limits.cell_too_long(f"row {at + 1:,} of the sheet {sheet.name}")
        rows.append(row)
        numbers.append(at + 1)
    limits.check_shape(len(rows), left + sheet.width)
    hidden_rows = sum(number - 1 in looks.hidden_rows for number in numbers)
    hidden = {at for columns in looks.hidden_columns for at in columns[: left + sheet.width] if at < left + sheet.width}
    return Grid(sheet.name, rows, numbers, hidden_rows, sum(any(row[at] for row in rows) for at in hidden))


def _fill_down(grid: Grid, merged: list[tuple[Place, Place]]) -> None:
    """A cell merged over several rows belongs to each of them. One merged across stays in its first column."""
    for (top, column), (bottom, _) in merged:
        start, stop = bisect_left(grid.numbers, top + 1), bisect_left(grid.numbers, bottom + 2)
        if start < stop and grid.numbers[start] == top + 1 and column < len(grid.rows[start]):
            for row in grid.rows[start + 1 : stop]:
                row[column] = row[column] or grid.rows[start][column]


def main(path: str, memory: str) -> None:
    with suppress(ImportError, ValueError, OSError):  # Windows and macOS offer no such cap
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (int(memory), int(memory)))
    answer: str | list[Grid]
    try:
        answer = read(Path(path))
    except PasswordError:
        answer = ENCRYPTED
    except InputError as error:
        answer = str(error)
    sys.stdout.buffer.write(json.dumps(answer, ensure_ascii=False).encode(errors="replace"))


if __name__ == "__main__":
    main(*sys.argv[1:])
