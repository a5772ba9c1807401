"""The xlsx container (ECMA-376), as little of it as sheets of plain values need.

Written here because XlsxWriter takes longer over a large table than the whole index takes to make.
"""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import chain
from zipfile import ZIP_DEFLATED, ZipFile

from disambig.sheets import column_letter

Sheet = tuple[str, Sequence[str], Iterable[Sequence[str]]]  # its name, header and rows

DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
MEDIA = "application/vnd.openxmlformats"
STYLES = (
    f'<styleSheet {MAIN}><fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts><fills count="2">'
    '<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>'
    '<cellXfs count="3"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>'
    '<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/>'
    '<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0" applyAlignment="1"><alignment wrapText="1"/></xf>'
    "</cellXfs>"
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)
FROZEN_HEADER = (
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
)
PLAIN_NUMBER = re.compile(r"(?=.{1,11}\Z)(?!-0\Z)-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?")  # a spreadsheet shows it unchanged
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def pack(sheets: Iterable[Sheet]) -> bytes:
    file = io.BytesIO()
    names = []
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for number, (name, header, rows) in enumerate(sheets, 1):
            names.append(name)
            _add(archive, f"xl/worksheets/sheet{number}.xml", _sheet(header, rows))
        for part, text in _frame(names).items():
            _add(archive, part, [text])
    return file.getvalue()


def _add(archive: ZipFile, part: str, pieces: Iterable[str]) -> None:
    with io.TextIOWrapper(archive.open(part, "w"), "utf-8", newline="") as file:
        file.writelines(chain([DECLARATION], pieces))


def _sheet(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    letters = [column_letter(at) for at in range(len(header))]
    content = lru_cache(100_000)(_content)
    widths = f'<cols><col min="1" max="{len(header)}" width="22" customWidth="1"/></cols>'
    yield f'<worksheet {MAIN}>{FROZEN_HEADER}{widths}<sheetData><row r="1">'
    yield from (f'<c r="{letter}1" s="1"{_text(cell)}' for letter, cell in zip(letters, header, strict=True))
    for number, row in enumerate(rows, 2):
        cells = [f'<c r="{letter}{number}"{content(cell)}' for letter, cell in zip(letters, row, strict=True) if cell]
        yield f'</row><row r="{number}">{"".join(cells)}'
    yield "</row></sheetData></worksheet>"


def _content(cell: str) -> str:
    if PLAIN_NUMBER.fullmatch(cell):
        return f"><v>{cell}</v></c>"
    return ' s="2"' + _text(cell) if "\n" in cell else _text(cell)  # a line break shows only in wrapped text


def _text(cell: str) -> str:
    return f' t="inlineStr"><is><t xml:space="preserve">{_escaped(cell)}</t></is></c>'


def _escaped(text: str) -> str:
    return escape(NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text))


def _frame(names: Sequence[str]) -> dict[str, str]:
    """The parts around the sheets."""
    sheets = "".join(f'<sheet name="{_escaped(name)}" sheetId="{n}" r:id="rId{n}"/>' for n, name in enumerate(names, 1))
    parts = [*(("worksheet", f"worksheets/sheet{n + 1}.xml") for n in range(len(names))), ("styles", "styles.xml")]
    types = "".join(
        f'<Override PartName="/xl/{part}" ContentType="{MEDIA}-officedocument.spreadsheetml.{kind}+xml"/>'
        for kind, part in [("sheet.main", "workbook.xml"), *parts]
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{MEDIA}-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
        "_rels/.rels": _relations([("officeDocument", "xl/workbook.xml")]),
        "xl/_rels/workbook.xml.rels": _relations(parts),
        "xl/workbook.xml": f'<workbook {MAIN} xmlns:r="{RELATIONS}">'
        f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>",
        "xl/styles.xml": STYLES,
    }


def _relations(parts: Sequence[tuple[str, str]]) -> str:
    links = (
        f'<Relationship Id="rId{n}" Type="{RELATIONS}/{kind}" Target="{part}"/>'
        for n, (kind, part) in enumerate(parts, 1)
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{"".join(links)}</Relationships>'
