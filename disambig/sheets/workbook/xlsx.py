"""The looks of an xlsx workbook's sheets."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from disambig.sheets.grid import column_position
from disambig.sheets.workbook.looks import Looks
from disambig.sheets.workbook.package import Package
from disambig.sheets.workbook.values import heeded_formats

RELATION_ID = re.compile(r"\{.*relationships\}id")
HIDDEN = re.compile(rb"""hidden=["'](?:1|true)""")
ROW_TAG = re.compile(rb"""<(?:\w+:)?row\s(?:[^>]*\s)?r=["'](\d+)""")
COLUMNS_TAG = re.compile(rb"""<(?:\w+:)?col(?=[^<>]*\smin=["'](\d+))[^<>]*\smax=["'](\d+)""")
STYLED_CELL = r"""<(?:\w+:)?c(?=[^<>]*\ss=["']({})["'])[^<>]*\sr=["']([A-Z]+)(\d+)[^<>]*(?<!/)>"""
CHUNK_BYTES = 1 << 22


def xlsx_looks(path: Path) -> Iterator[tuple[str, Looks]]:
    with Package(path) as package:
        custom = package.elements("xl/styles.xml", "{*}numFmts/{*}numFmt")
        codes = {int(code.get("numFmtId", 0)): code.get("formatCode", "") for code in custom}
        styles = package.elements("xl/styles.xml", "{*}cellXfs/{*}xf")
        heeded = heeded_formats(codes, (int(style.get("numFmtId", 0)) for style in styles))
        parts = package.related("workbook.xml")
        for sheet in package.elements("xl/workbook.xml", "{*}sheets/{*}sheet"):
            link = next((value for key, value in sheet.items() if RELATION_ID.fullmatch(key)), "")
            with package.part(parts.get(link, "")) as file:
                yield sheet.get("name", ""), _sheet(_whole_tags(file), heeded)


def _whole_tags(file: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while chunk := file.read(CHUNK_BYTES):
        tags, end, after = chunk.rpartition(b">")
        yield rest + tags + end
        rest = after


def _sheet(chunks: Iterator[bytes], heeded: dict[int, str]) -> Looks:
    """Searched, not parsed: parsing the XML in Python would take ten times as long as reading the cells."""
    looks = Looks()
    styled = re.compile(STYLED_CELL.format("|".join(map(str, heeded))).encode())
    for chunk in chunks:
        for mark in HIDDEN.finditer(chunk):
            tag = max(0, chunk.rfind(b"<", 0, mark.start()))
            if row := ROW_TAG.match(chunk, tag):
                looks.hidden_rows.add(int(row[1]) - 1)
            elif columns := COLUMNS_TAG.match(chunk, tag):
                looks.hidden_columns.append(range(int(columns[1]) - 1, int(columns[2])))
        for style, letters, number in styled.findall(chunk) if heeded else ():
            looks.formats[int(number) - 1][column_position(letters.decode())] = heeded[int(style)]
    return looks
