"""A file's bytes to tables."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import chain, compress, repeat
from pathlib import Path

from disambig.errors import InputError
from disambig.sheets import limits
from disambig.sheets.archive import is_archive, read_archive
from disambig.sheets.layout import count_comments, count_notes, find_header, is_units
from disambig.sheets.reading import DITTO_MARKS, Grid, Layout, Reading, ReadOptions, Row, Rows, column_letter
from disambig.sheets.text import read_text
from disambig.sheets.workbook import is_workbook, read_workbook
from disambig.table import Column, Table

AUTOMATIC = ReadOptions()


def read_file(data: bytes, name: str, options: ReadOptions = AUTOMATIC) -> Reading:
    """Read a text file, a workbook or a zip of them, told apart by content. The columns have no roles yet."""
    try:
        return _read(data, name, options)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def read_path(path: Path, options: ReadOptions = AUTOMATIC, name: str = "") -> Reading:
    try:
        with path.open("rb") as file:
            limits.check_size(path.stat().st_size)
            data = file.read(limits.MAX_BYTES + 1)  # a pipe tells no size
    except (InputError, OSError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    return read_file(data, (name or path.name).encode(errors="replace").decode(), options)


def read_files(paths: Sequence[Path], options: ReadOptions) -> list[Reading]:
    """A file goes by its name, or by its whole path where two share a name."""
    paths = list({path.resolve(): path for path in paths}.values())
    names = Counter(path.name for path in paths)
    return [read_path(path, options, path.name if names[path.name] == 1 else str(path)) for path in paths]


def _read(data: bytes, name: str, options: ReadOptions) -> Reading:
    limits.check_size(len(data))
    encoding = separator = None
    if not data:
        raise InputError("the file is empty.")
    if is_archive(data, name):
        grids, encoding = read_archive(data, options)
    elif is_workbook(data, name):
        grids = read_workbook(data)
    else:
        grid, encoding, separator = read_text(data, options)
        grids = [grid]
    found = [_table(grid, name, options) for grid in grids if grid.rows]
    if not found:
        raise InputError("the file is empty.")
    filled = [(table, layout) for table, layout in found if table.row_numbers]
    if not filled:
        raise InputError(f"the file has no rows below its header in row {found[0][1].header_row}.")
    tables, layouts = zip(*filled, strict=True)
    read = {table.sheet for table in tables}
    return Reading(tables, layouts, encoding, separator, tuple(grid.sheet for grid in grids if grid.sheet not in read))


def _table(grid: Grid, name: str, options: ReadOptions) -> tuple[Table, Layout]:
    declared = grid.header is not None and grid.sheet not in options.header_rows
    header_row = grid.header_row if declared else _header_row(grid, options)
    titles = bisect_left(grid.numbers, header_row) if header_row else count_comments(grid)
    rows = grid.rows if isinstance(grid.rows, Rows) else Rows(grid.rows)
    header = rows[titles] if grid.numbers[titles : titles + 1] == [header_row] else []
    numbers = grid.numbers[titles + bool(header) :]
    del rows[: titles + bool(header)]
    if kept := rows.drop(header):
        numbers = list(compress(numbers, kept))
    repeats, units = kept.count(False), int(bool(header and rows) and is_units(rows[0]))
    del rows[:units], numbers[:units]
    notes = count_notes(rows, numbers) if rows and not declared else 0
    end = len(rows) - notes
    del rows[end:]
    columns = _columns((declared and grid.header) or header, rows)
    dittos = sum(_fill_dittos(cells) for _, cells in columns) if rows.may_hold_dittos else 0
    table = Table(name, grid.sheet, tuple(Column(*column) for column in columns), numbers[:end])
    hidden = grid.hidden_rows, grid.hidden_columns, grid.hidden
    return table, Layout(
        header_row, titles, notes, repeats, *hidden, dittos, grid.formats_unread, units, grid.uncalculated
    )


def _header_row(grid: Grid, options: ReadOptions) -> int:
    chosen = options.header_rows.get(grid.sheet, options.header_row)
    if chosen is None:
        return find_header(grid, options.known_headers)
    if chosen < 0 or (chosen >= grid.numbers[-1] and grid.sheet in options.header_rows):
        raise InputError(f"row {chosen} cannot be the header: the rows run from 1 to {grid.numbers[-1]:,}.")
    return chosen


def _columns(header: Row, rows: Rows) -> list[tuple[str, list[str]]]:
    """Every column that has a header or a cell."""
    lacking = ([""] * len(rows) for _ in header[len(rows.columns) :])
    titled = enumerate(zip(chain(map(str.strip, header), repeat("")), [*rows.columns, *lacking], strict=False))
    return [(title or column_letter(at), cells) for at, (title, cells) in titled if title or any(map(str.strip, cells))]


def _fill_dittos(cells: list[str]) -> int:
    """Put the cell above in place of each ditto mark, and count them."""
    if DITTO_MARKS.isdisjoint(cells):
        return 0
    count = 0
    for at in range(1, len(cells)):
        if cells[at] in DITTO_MARKS and cells[at - 1].strip() and cells[at - 1] not in DITTO_MARKS:
            cells[at] = cells[at - 1]
            count += 1
    return count
