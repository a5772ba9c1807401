"""The looks of an xls workbook's sheets."""

import io
from collections.abc import Iterator
from pathlib import Path

from disambig.sheets.workbook.looks import Looks
from disambig.sheets.workbook.values import heeded_formats


def xls_looks(path: Path) -> Iterator[tuple[str, Looks]]:
    import xlrd  # type: ignore[import-untyped]

    book = xlrd.open_workbook(path, logfile=io.StringIO(), formatting_info=True, ragged_rows=True)
    codes = {key: code.format_str or "" for key, code in book.format_map.items()}
    heeded = heeded_formats(codes, (style.format_key for style in book.xf_list))
    for sheet in book.sheets():
        looks = Looks({row for row, about in sheet.rowinfo_map.items() if about.hidden})
        looks.hidden_columns.extend(range(at, at + 1) for at, about in sheet.colinfo_map.items() if about.hidden)
        for row in range(sheet.nrows):
            for at, cell in enumerate(sheet.row(row)):
                if cell.xf_index in heeded:
                    looks.formats[row][at] = heeded[cell.xf_index]
        yield sheet.name, looks
