"""The process that reads a workbook. It prints the grids, or the reason for a refusal, as JSON."""

import json
import shutil
import sys
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, time, timedelta
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum, ZipError

from disambig.errors import InputError
from disambig.sheets import limits
from disambig.sheets.reading import Grid, Row, is_empty
from disambig.sheets.workbook import ENCRYPTED
from disambig.sheets.workbook.ooxml import xlsb_styles, xlsx_styles
from disambig.sheets.workbook.styles import Place, Styles, ods_styles, xls_styles
from disambig.sheets.workbook.values import shown

STYLES = {".xlsx": xlsx_styles, ".xlsb": xlsb_styles, ".xls": xls_styles, ".ods": ods_styles}


def read(path: Path) -> list[Grid]:
    book, grids, by_sheet = _open(path), [], _styles(path)
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=path.suffix != ".ods")
            styles = by_sheet.get(about.name) or Styles()
            hidden = about.visible != SheetVisibleEnum.Visible
            grid = _grid(sheet, styles)._replace(hidden=hidden, formats_unread=about.name not in by_sheet)
            grid = grid._replace(uncalculated=len(styles.uncalculated))
            _fill_down(grid, styles.merged if path.suffix == ".ods" else sheet.merged_cell_ranges)
            grids.append(grid)
            limits.check_shape(sum(len(grid.rows) for grid in grids), 1)
            del sheet  # or two would be in memory at once
    return grids


def _open(path: Path) -> CalamineWorkbook:
    try:
        return CalamineWorkbook.from_path(path)
    except ZipError:  # some report writers give a part two different times, which only calamine minds
        repacked = path.with_stem("repacked")
        with ZipFile(path) as old, ZipFile(repacked, "w", ZIP_DEFLATED, compresslevel=1) as new:
            for name in old.namelist():
                with old.open(name) as source, new.open(name, "w") as target:
                    shutil.copyfileobj(source, target)
        return CalamineWorkbook.from_path(repacked)


def _styles(path: Path) -> dict[str, Styles]:
    """calamine forgives flaws that the readers of styles do not. Such a sheet is read, and the user is told."""
    try:
        return dict(STYLES[path.suffix](path))
    except (ImportError, MemoryError):
        raise
    except Exception:
        return {}


def _grid(sheet: CalamineSheet, styles: Styles) -> Grid:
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
        for column, code in styles.formats.get(at, {}).items():
            if left <= column < len(row):
                row[column] = shown(values[column - left], code)
        for column, days in styles.negatives.get(at, {}).items():
            if left <= column < len(row) and isinstance(values[column - left], time) and days <= -1:
                row[column] = _old_date(styles.epoch, days)
        if is_empty(row):
            continue
        if max(map(len, row)) > limits.MAX_CELL_LENGTH:
            raise limits.cell_too_long(f"row {at + 1:,} of the sheet {sheet.name}")
        rows.append(row)
        numbers.append(at + 1)
    limits.check_shape(len(rows), left + sheet.width)
    hidden_rows = sum(number - 1 in styles.hidden_rows for number in numbers)
    hidden = {
        at for columns in styles.hidden_columns for at in columns[: left + sheet.width] if at < left + sheet.width
    }
    return Grid(sheet.name, rows, numbers, hidden_rows, sum(any(row[at] for row in rows) for at in hidden))


def _old_date(epoch: datetime, days: float) -> str:
    try:
        return shown(epoch + timedelta(seconds=round(days * 86400)))
    except OverflowError:  # before the year 1
        return shown(days)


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
