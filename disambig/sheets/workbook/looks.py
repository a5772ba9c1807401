"""What calamine does not tell about a sheet: its hidden rows, its number formats and, in ods, its merged cells."""

import io
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from disambig.sheets.grid import column_position
from disambig.sheets.workbook.values import changes_number

Place = tuple[int, int]  # row and column, from 0

BUILT_IN_FORMATS = {"2": "0.00", "4": "#,##0.00", "9": "0%", "10": "0.00%"}
RELATION_ID = re.compile(r"\{.*relationships\}id")
HIDDEN = re.compile(rb"""hidden=["'](?:1|true)""")
ROW_TAG = re.compile(rb"""<(?:\w+:)?row\s(?:[^>]*\s)?r=["'](\d+)""")
STYLED_CELL = r"""<(?:\w+:)?c(?=[^<>]*\ss=["']({})["'])[^<>]*\sr=["']([A-Z]+)(\d+)[^<>]*(?<!/)>"""
CHUNK_BYTES = 1 << 22
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
PARAGRAPH = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}p"


@dataclass(frozen=True)
class Looks:
    hidden_rows: set[int] = field(default_factory=set)
    formats: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))  # by row and column
    merged: list[tuple[Place, Place]] = field(default_factory=list)


def read_looks(path: Path) -> dict[str, Looks]:
    """By the sheet's name."""
    readers = {".xlsx": _xlsx, ".xls": _xls, ".ods": _ods}
    return dict(readers[path.suffix](path)) if path.suffix in readers else {}


def _xlsx(path: Path) -> Iterator[tuple[str, Looks]]:
    with ZipFile(path) as archive:
        parts = {name.replace("\\", "/").lower(): name for name in archive.namelist()}

        def elements(part: str, query: str) -> list[ElementTree.Element]:
            return ElementTree.fromstring(archive.read(parts[part])).findall(query) if part in parts else []

        custom = elements("xl/styles.xml", "{*}numFmts/{*}numFmt")
        codes = BUILT_IN_FORMATS | {code.get("numFmtId", ""): code.get("formatCode", "") for code in custom}
        styles = [codes.get(style.get("numFmtId", ""), "") for style in elements("xl/styles.xml", "{*}cellXfs/{*}xf")]
        heeded = {at: code for at, code in enumerate(styles) if changes_number(code)}
        targets = {link.get("Id"): link.get("Target", "") for link in elements("xl/_rels/workbook.xml.rels", "*")}
        for sheet in elements("xl/workbook.xml", "{*}sheets/{*}sheet"):
            link = next((value for key, value in sheet.items() if RELATION_ID.fullmatch(key)), "")
            if part := parts.get(posixpath.join("xl", targets.get(link, "")).lstrip("/").lower()):
                yield sheet.get("name", ""), _xlsx_sheet(_whole_tags(archive, part), heeded)


def _whole_tags(archive: ZipFile, part: str) -> Iterator[bytes]:
    with archive.open(part) as file:
        rest = b""
        while chunk := file.read(CHUNK_BYTES):
            tags, end, after = chunk.rpartition(b">")
            yield rest + tags + end
            rest = after


def _xlsx_sheet(chunks: Iterator[bytes], heeded: dict[int, str]) -> Looks:
    """Searched, not parsed: parsing the XML in Python would take ten times as long as reading the cells."""
    looks = Looks()
    styled = re.compile(STYLED_CELL.format("|".join(map(str, heeded))).encode())
    for chunk in chunks:
        for mark in HIDDEN.finditer(chunk):
            if row := ROW_TAG.match(chunk, max(0, chunk.rfind(b"<", 0, mark.start()))):
                looks.hidden_rows.add(int(row[1]) - 1)
        for style, letters, number in styled.findall(chunk) if heeded else ():
            looks.formats[int(number) - 1][column_position(letters.decode())] = heeded[int(style)]
    return looks


def _xls(path: Path) -> Iterator[tuple[str, Looks]]:
    import xlrd  # type: ignore[import-untyped]

    book = xlrd.open_workbook(path, logfile=io.StringIO(), formatting_info=True, ragged_rows=True)
    codes = [getattr(book.format_map.get(style.format_key), "format_str", "") or "" for style in book.xf_list]
    heeded = {at: code for at, code in enumerate(codes) if changes_number(code)}
    for sheet in book.sheets():
        looks = Looks({row for row, about in sheet.rowinfo_map.items() if about.hidden})
        for row in range(sheet.nrows):
            for at, cell in enumerate(sheet.row(row)):
                if cell.xf_index in heeded:
                    looks.formats[row][at] = heeded[cell.xf_index]
        yield sheet.name, looks


def _ods(path: Path) -> Iterator[tuple[str, Looks]]:
    looks, row = Looks(), 0
    with ZipFile(path) as archive, archive.open("content.xml") as file:
        for _, element in ElementTree.iterparse(file):
            if element.tag == TABLE + "table-row":
                rows = range(row, row + int(element.get(TABLE + "number-rows-repeated", 1)))
                if any(cell.get(VALUE_TYPE) for cell in element):
                    _ods_rows(element, rows, looks)
                row = rows.stop
                element.clear()
            elif element.tag == TABLE + "table":
                yield element.get(TABLE + "name", ""), looks
                looks, row = Looks(), 0


def _ods_rows(element: ElementTree.Element, rows: range, looks: Looks) -> None:
    if element.get(TABLE + "visibility", "visible") != "visible":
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
