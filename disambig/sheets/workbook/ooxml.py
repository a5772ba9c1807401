"""The styles of xlsx and xlsb workbooks, which are the same zip with its parts in XML or in binary."""

import io
import posixpath
import re
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile

from disambig.sheets.reading import column_letter, column_position
from disambig.sheets.workbook.styles import EPOCHS, Styles
from disambig.sheets.workbook.values import heeded_formats


class Package(ZipFile):
    """The zip that xlsx and xlsb share. Some programs write a part's name in another case, or with backslashes."""

    def names(self) -> dict[str, str]:
        return {name.replace("\\", "/").lower(): name for name in self.namelist()}

    def part(self, name: str) -> IO[bytes]:
        """Empty if it is missing."""
        stored = self.names().get(name.lower())
        return self.open(stored) if stored else io.BytesIO()

    def elements(self, name: str, query: str) -> list[ElementTree.Element]:
        with self.part(name) as file:
            return ElementTree.fromstring(file.read() or b"<none/>").findall(query)

    def parts(self, workbook: str) -> dict[str, str]:
        """The names of the parts, by the workbook's ids for them and by their kind: "workbook", "styles"."""
        main = next(name for name in self.names() if posixpath.basename(name) == workbook)
        folder = posixpath.dirname(main)
        found = {"workbook": main, "styles": posixpath.join(folder, workbook.replace("workbook", "styles"))}
        for link in self.elements(posixpath.join(folder, "_rels", workbook + ".rels"), "*"):
            target = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
            found |= {link.get("Id", ""): target, posixpath.basename(link.get("Type", "")): target}
        return found


RELATION_ID = re.compile(r"\{.*relationships\}id")
HIDDEN = re.compile(rb"""hidden=["'](?:1|true)""")
ROW_TAG = re.compile(rb"""<(?:\w+:)?row\s(?:[^>]*\s)?r=["'](\d+)""")
COLUMNS_TAG = re.compile(rb"""<(?:\w+:)?col(?=[^<>]*\smin=["'](\d+))[^<>]*\smax=["'](\d+)""")
STYLED_CELL = r"""<(?:\w+:)?c(?=[^<>]*\ss=["']({})["'])[^<>]*\sr=["']([A-Z]+)(\d+)[^<>]*(?<!/)>"""
NEGATIVE = re.compile(rb"<(?:\w+:)?v>(-[\d.]+(?:[Ee][-+]?\d+)?)<")
CELL_TAG = re.compile(rb"""<(?:\w+:)?c\s(?:[^<>]*\s)?r=["']([A-Z]+)(\d+)""")
ROW_OR_CELL = re.compile(rb"<(?:\w+:)?(row|c)(?=[\s/>])(?:(?=[^<>]*\sr=.([A-Z]*)(\d+)))?")
UNADDRESSED = re.compile(rb"<(?:\w+:)?c(?=[\s/>])(?![^<>]*\sr=)")
# A result of the type "str" may be the empty text.
UNCALCULATED = re.compile(rb"""<c(?![^<>]*\st=["']str)[^<>]*><f[^<>]*>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>""")
CHUNK_BYTES = 1 << 22


def xlsx_styles(path: Path) -> Iterator[tuple[str, Styles]]:
    with Package(path) as package:
        parts = package.parts("workbook.xml")
        custom = package.elements(parts["styles"], "{*}numFmts/{*}numFmt")
        codes = {int(code.get("numFmtId", 0)): code.get("formatCode", "") for code in custom}
        styles = package.elements(parts["styles"], "{*}cellXfs/{*}xf")
        heeded = heeded_formats(codes, (int(style.get("numFmtId", 0)) for style in styles))
        settings = package.elements(parts["workbook"], "{*}workbookPr")
        epoch = EPOCHS[any(one.get("date1904") in ("1", "true") for one in settings)]
        for sheet in package.elements(parts["workbook"], "{*}sheets/{*}sheet"):
            link = next((value for key, value in sheet.items() if RELATION_ID.fullmatch(key)), "")
            with package.part(parts.get(link, "")) as file:
                yield sheet.get("name", ""), _xlsx_sheet(_addressed(_whole_rows(file)), heeded, Styles(epoch))


def _whole_rows(file: IO[bytes]) -> Iterator[bytes]:
    pending: list[bytes] = []
    while chunk := file.read(CHUNK_BYTES):
        rows, end, rest = chunk.rpartition(b"row>")
        if end:
            yield b"".join([*pending, rows, end])
            pending.clear()
        pending.append(rest)
    yield b"".join(pending)


def _addressed(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """A row or a cell need not say where it is, and then follows the one before. Give each its address."""
    row = column = 0

    def with_address(tag: re.Match[bytes]) -> bytes:
        nonlocal row, column
        if tag[1] == b"row":
            row, column = int(tag[3] or row + 1), -1
        else:
            column = column_position(tag[2].decode()) if tag[2] else column + 1
        address = f"{column_letter(column) if tag[1] == b'c' else ''}{row}"
        return tag[0] if tag[3] else tag[0] + f' r="{address}"'.encode()

    for chunk in chunks:
        yield ROW_OR_CELL.sub(with_address, chunk) if UNADDRESSED.search(chunk, 0, 100_000) else chunk


def _xlsx_sheet(chunks: Iterator[bytes], heeded: dict[int, str], styles: Styles) -> Styles:
    """Searched, not parsed: parsing the XML in Python would take ten times as long as reading the cells."""
    styled = re.compile(STYLED_CELL.format("|".join(map(str, heeded))).encode())
    for chunk in chunks:
        for mark in HIDDEN.finditer(chunk):
            tag = max(0, chunk.rfind(b"<", 0, mark.start()))
            if row := ROW_TAG.match(chunk, tag):
                styles.hidden_rows.add(int(row[1]) - 1)
            elif columns := COLUMNS_TAG.match(chunk, tag):
                styles.hidden_columns.append(range(int(columns[1]) - 1, int(columns[2])))
        for style, letters, number in styled.findall(chunk) if heeded else ():
            styles.formats[int(number) - 1][column_position(letters.decode())] = heeded[int(style)]
        styles.uncalculated.extend(UNCALCULATED.findall(chunk) if b"</f>" in chunk else ())
        for number in NEGATIVE.finditer(chunk) if b"v>-" in chunk else ():
            if cell := _cell_before(chunk, number.start()):
                styles.negatives[int(cell[2]) - 1][column_position(cell[1].decode())] = float(number[1])
    return styles


def _cell_before(chunk: bytes, at: int) -> re.Match[bytes] | None:
    """The cell of the value at this position. The two tags of a formula may stand between them."""
    for _ in range(3):
        at = max(0, chunk.rfind(b"<", 0, at))
        if cell := CELL_TAG.match(chunk, at):
            return cell
    return None


# xlsb, whose record numbers and layouts are those of [MS-XLSB]

ROW, FORMAT, STYLE, COLUMNS, SETTINGS, SHEET, CELL_STYLES = 0, 44, 47, 60, 153, 156, 617
SHORT_NUMBER, NUMBERS = 2, (2, 5, 9)
HIDDEN_ROW, HIDDEN_COLUMNS, FROM_1904 = 0x10, 0x01, 0x01


def xlsb_styles(path: Path) -> Iterator[tuple[str, Styles]]:
    with Package(path) as package:
        parts, epoch = package.parts("workbook.bin"), EPOCHS[False]
        heeded = _xlsb_formats(_records(package, parts["styles"]))
        for kind, record in _records(package, parts["workbook"]):
            if kind == SETTINGS:
                epoch = EPOCHS[bool(record[0] & FROM_1904)]
            elif kind == SHEET:
                link, end = _string(record, 8)
                yield (
                    _string(record, end)[0],
                    _xlsb_sheet(_records(package, parts.get(link, "")), heeded, Styles(epoch)),
                )


def _xlsb_formats(records: Iterable[tuple[int, bytes]]) -> dict[int, str]:
    codes, styles = {}, []
    for kind, record in records:
        if kind == FORMAT:
            codes[_number(record[:2])] = _string(record, 2)[0]
        elif kind == STYLE:
            styles.append(_number(record[2:4]))
        elif kind == CELL_STYLES:
            styles.clear()  # those before were the named styles
    return heeded_formats(codes, styles)


def _xlsb_sheet(records: Iterable[tuple[int, bytes]], heeded: dict[int, str], styles: Styles) -> Styles:
    row = 0
    for kind, record in records:
        if kind == ROW:
            row = _number(record[:4])
            if record[11] & HIDDEN_ROW:
                styles.hidden_rows.add(row)
        elif kind == COLUMNS and record[16] & HIDDEN_COLUMNS:
            styles.hidden_columns.append(range(_number(record[:4]), _number(record[4:8]) + 1))
        elif kind in NUMBERS:
            if code := heeded.get(_number(record[4:7])):
                styles.formats[row][_number(record[:4])] = code
            if (value := _short_number(record[8:12]) if kind == SHORT_NUMBER else _real(record[8:16])) < 0:
                styles.negatives[row][_number(record[:4])] = value
    return styles


def _short_number(data: bytes) -> float:
    """An RkNumber: an integer or the upper bits of a real, and whether it stands for hundredths."""
    bits = int.from_bytes(data, "little", signed=True)
    value = bits >> 2 if bits & 2 else _real(bytes(4) + bytes([data[0] & 0xFC]) + data[1:])
    return value / 100 if bits & 1 else value


def _real(data: bytes) -> float:
    return float(struct.unpack("<d", data)[0])


def _records(package: Package, part: str) -> Iterator[tuple[int, bytes]]:
    with package.part(part) as file:
        data, at = file.read(), 0
    while at < len(data):
        kind, at = _seven_bit_number(data, at)
        size, at = _seven_bit_number(data, at)
        yield kind, data[at : at + size]
        at += size


def _seven_bit_number(data: bytes, at: int) -> tuple[int, int]:
    if data[at] < 0x80:
        return data[at], at + 1
    rest, end = _seven_bit_number(data, at + 1)
    return data[at] & 0x7F | rest << 7, end


def _number(data: bytes) -> int:
    return int.from_bytes(data, "little")


def _string(record: bytes, at: int) -> tuple[str, int]:
    end = at + 4 + 2 * _number(record[at : at + 4])
    return record[at + 4 : end].decode("utf-16-le", "replace"), end
