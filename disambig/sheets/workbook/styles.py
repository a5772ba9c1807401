"""What calamine does not tell about a sheet: hidden rows and columns, number formats, and dates before 1900."""

import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from disambig.sheets.workbook.values import format_like, heeded_formats

Place = tuple[int, int]  # row and column, from 0
EPOCHS = {False: datetime(1899, 12, 30), True: datetime(1904, 1, 1)}  # by whether the workbook counts from 1904


@dataclass(frozen=True)
class Styles:
    epoch: datetime = EPOCHS[False]
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: list[range] = field(default_factory=list)
    formats: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))  # by row and column
    # Likewise. A date before the epoch is a negative number, of which calamine gives only the time of day.
    negatives: dict[int, dict[int, float]] = field(default_factory=lambda: defaultdict(dict))
    merged: list[tuple[Place, Place]] = field(default_factory=list)  # only in ods
    uncalculated: list[bytes] = field(default_factory=list)  # the formulas that were saved with no result


def xls_styles(path: Path) -> Iterator[tuple[str, Styles]]:
    import xlrd  # type: ignore[import-untyped]

    book = xlrd.open_workbook(path, logfile=io.StringIO(), formatting_info=True, ragged_rows=True)
    codes = {key: code.format_str or "" for key, code in book.format_map.items()}
    heeded = heeded_formats(codes, (style.format_key for style in book.xf_list))
    for sheet in book.sheets():
        styles = Styles(EPOCHS[bool(book.datemode)], {row for row, about in sheet.rowinfo_map.items() if about.hidden})
        styles.hidden_columns.extend(range(at, at + 1) for at, about in sheet.colinfo_map.items() if about.hidden)
        for row in range(sheet.nrows):
            for at, cell in enumerate(sheet.row(row)):
                if cell.xf_index in heeded:
                    styles.formats[row][at] = heeded[cell.xf_index]
                if cell.ctype == xlrd.XL_CELL_DATE and cell.value < 0:
                    styles.negatives[row][at] = cell.value
        yield sheet.name, styles


TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
VALUE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value"
PARAGRAPH = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}p"


def ods_styles(path: Path) -> Iterator[tuple[str, Styles]]:
    styles, row, column = Styles(), 0, 0
    with ZipFile(path) as archive, archive.open("content.xml") as file:
        for _, element in ElementTree.iterparse(file):
            if element.tag == TABLE + "table-row":
                rows = range(row, row + int(element.get(TABLE + "number-rows-repeated", 1)))
                if any(cell.get(VALUE_TYPE) for cell in element):
                    _note_rows(element, rows, styles)
                row = rows.stop
                element.clear()
            elif element.tag == TABLE + "table-column":
                columns = range(column, column + int(element.get(TABLE + "number-columns-repeated", 1)))
                if _is_hidden(element):
                    styles.hidden_columns.append(columns)
                column = columns.stop
            elif element.tag == TABLE + "table":
                yield element.get(TABLE + "name", ""), styles
                styles, row, column = Styles(), 0, 0


def _is_hidden(element: ElementTree.Element) -> bool:
    return element.get(TABLE + "visibility", "visible") != "visible"


def _note_rows(element: ElementTree.Element, rows: range, styles: Styles) -> None:
    if _is_hidden(element):
        styles.hidden_rows.update(rows)
    at = 0
    for cell in element:
        columns = range(at, at + int(cell.get(TABLE + "number-columns-repeated", 1)))
        if (height := int(cell.get(TABLE + "number-rows-spanned", 1))) > 1:
            styles.merged.append(((rows.start, at), (rows.start + height - 1, at)))
        if cell.get(VALUE_TYPE) in ("float", "percentage") and (code := _ods_format(cell)):
            for row in rows:
                styles.formats[row].update(dict.fromkeys(columns, code))
        at = columns.stop


def _ods_format(cell: ElementTree.Element) -> str:
    return format_like(cell.findtext(PARAGRAPH, ""), float(cell.get(VALUE, 0)))
