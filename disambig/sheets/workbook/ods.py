"""The looks of an ods workbook's sheets."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from disambig.sheets.workbook.looks import Looks
from disambig.sheets.workbook.values import changes_number

TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
PARAGRAPH = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}p"


def ods_looks(path: Path) -> Iterator[tuple[str, Looks]]:
    looks, row, column = Looks(), 0, 0
    with ZipFile(path) as archive, archive.open("content.xml") as file:
        for _, element in ElementTree.iterparse(file):
            if element.tag == TABLE + "table-row":
                rows = range(row, row + int(element.get(TABLE + "number-rows-repeated", 1)))
                if any(cell.get(VALUE_TYPE) for cell in element):
                    _note_rows(element, rows, looks)
                row = rows.stop
                element.clear()
            elif element.tag == TABLE + "table-column":
                columns = range(column, column + int(element.get(TABLE + "number-columns-repeated", 1)))
                if _is_hidden(element):
                    looks.hidden_columns.append(columns)
                column = columns.stop
            elif element.tag == TABLE + "table":
                yield element.get(TABLE + "name", ""), looks
                looks, row, column = Looks(), 0, 0


def _is_hidden(element: ElementTree.Element) -> bool:
    return element.get(TABLE + "visibility", "visible") != "visible"


def _note_rows(element: ElementTree.Element, rows: range, looks: Looks) -> None:
    if _is_hidden(element):
        looks.hidden_rows.update(rows)
    at = 0
    for cell in element:
        columns = range(at, at + int(cell.get(TABLE + "number-columns-repeated", 1)))
        if (height := int(cell.get(TABLE + "number-rows-spanned", 1))) > 1:
            looks.merged.append(((rows.start, at), (rows.start + height - 1, at)))
        if cell.get(VALUE_TYPE) in ("float", "percentage") and (code := _like(cell.findtext(PARAGRAPH, ""))):
            for row in rows:
                looks.formats[row].update(dict.fromkeys(columns, code))
        at = columns.stop


def _like(text: str) -> str:
    """The format that gives this text: ods stores a number as it is shown, too."""
    code = re.sub(r"\d", "0", text.lstrip("-"))
    if "." in code or "%" in code:
        code = "0" + code.lstrip("0")
    return code if changes_number(code) and (code.strip("0") or text.startswith("0")) else ""
