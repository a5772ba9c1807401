"""The looks of an xlsb workbook's sheets. Record numbers and layouts are those of [MS-XLSB]."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from disambig.sheets.workbook.looks import Looks
from disambig.sheets.workbook.package import Package
from disambig.sheets.workbook.values import heeded_formats

ROW, FORMAT, STYLE, COLUMNS, SHEET, CELL_STYLES = 0, 44, 47, 60, 156, 617
NUMBERS = (2, 5, 9)
HIDDEN_ROW, HIDDEN_COLUMNS = 0x10, 0x01


def xlsb_looks(path: Path) -> Iterator[tuple[str, Looks]]:
    with Package(path) as package:
        heeded = _formats(_records(package, "xl/styles.bin"))
        parts = package.related("workbook.bin")
        for kind, record in _records(package, "xl/workbook.bin"):
            if kind == SHEET:
                link, end = _string(record, 8)
                yield _string(record, end)[0], _sheet(_records(package, parts.get(link, "")), heeded)


def _formats(records: Iterable[tuple[int, bytes]]) -> dict[int, str]:
    codes, styles = {}, []
    for kind, record in records:
        if kind == FORMAT:
            codes[_number(record[:2])] = _string(record, 2)[0]
        elif kind == STYLE:
            styles.append(_number(record[2:4]))
        elif kind == CELL_STYLES:
            styles.clear()  # those before were the named styles
    return heeded_formats(codes, styles)


def _sheet(records: Iterable[tuple[int, bytes]], heeded: dict[int, str]) -> Looks:
    looks, row = Looks(), 0
    for kind, record in records:
        if kind == ROW:
            row = _number(record[:4])
            if record[11] & HIDDEN_ROW:
                looks.hidden_rows.add(row)
        elif kind == COLUMNS and record[16] & HIDDEN_COLUMNS:
            looks.hidden_columns.append(range(_number(record[:4]), _number(record[4:8]) + 1))
        elif kind in NUMBERS and (code := heeded.get(_number(record[4:7]))):
            looks.formats[row][_number(record[:4])] = code
    return looks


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
