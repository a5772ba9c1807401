"""The process that reads a workbook. It prints the grids, or the reason for a refusal, as JSON."""

import json
import sys
from contextlib import suppress
from pathlib import Path

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from disambig.errors import InputError
from disambig.sheets.grid import Grid, is_empty
from disambig.sheets.workbook import ENCRYPTED


def read(path: Path) -> list[Grid]:
    book = CalamineWorkbook.from_path(path)
    grids = []
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = book.get_sheet_by_name(about.name, load_merged_cells=path.suffix != ".ods")
        grid = Grid(about.name, [], [], 0, about.visible != SheetVisibleEnum.Visible)
        grids.append(grid)
        if sheet.start is None:
            continue
        top, left = sheet.start
        for number, values in enumerate(sheet.to_python(), top + 1):
            row = [""] * left + [shown(value) for value in values]
            if not is_empty(row):
                grid.rows.append(row)
                grid.numbers.append(number)
    return grids


def shown(value: object) -> str:
    if isinstance(value, str):
        return value.replace("\0", "")
    if isinstance(value, float):
        return f"{value:.15g}"
    return str(value)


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
