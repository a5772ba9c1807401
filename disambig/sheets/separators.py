"""Which character stands between the cells of a text file. A list of `Smith, John` has none."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import filterfalse

from disambig.sheets.cells import is_label
from disambig.sheets.reading import ONE_COLUMN, Row, is_empty

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "vertical bar", ONE_COLUMN: "none"}
HEADER_DEPTH = 20
DITTO = re.compile(r'"(?<![^,;|\t]")(?![^,;|\t\r\n])')  # it would open a cell that swallows the next lines
NUMBER_OR_DATE = re.compile(r"\s*(\d+(\.\d+)?|\d+([-./])\d+\3\d+)\s*")


def find_separator(lines: Sequence[str]) -> str:
    merits = {separator: _merit(list(_cut(lines, separator)), separator) for separator in SEPARATORS if separator}
    best = max(merits, key=merits.__getitem__)
    return best if merits[best] else ONE_COLUMN


def is_padded(lines: Sequence[str], separator: str) -> bool:
    """Whether a space follows every separator, as in `Name, Year`."""
    padded = (cell.startswith(" ") for row in _cut(lines, separator) for cell in row[1:] if cell)
    return next(padded, False) and all(padded)


def _cut(lines: Sequence[str], separator: str) -> Iterator[Row]:
    with suppress(csv.Error):  # reading the whole file meets the fault again, and names its line
        yield from filterfalse(is_empty, csv.reader((DITTO.sub("x", line) for line in lines), delimiter=separator))


def _merit(rows: list[Row], separator: str) -> float:
    """The share of rows that have the usual width, plus 1 for a header. 0 if the character belongs to the text."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    width, count = widths.most_common(1)[0]
    cut = [row for row in rows if len(row) > 1]
    share = count / len(rows)
    if len(cut[0]) >= width and _is_header(cut[0]) and 2 * len(cut) >= min(len(rows), HEADER_DEPTH):
        return 1 + share
    if _is_header(rows[0]) and len(rows[0]) > 1:
        return 1 + share
    if 2 * len(cut) <= len(rows):
        return 0
    under_one_header = len(rows[0]) == 1 and is_label(rows[0][0]) and not any(map(is_label, cut[0]))
    punctuation = sum(row[1].startswith(" ") for row in cut) >= 0.5 * len(cut)
    uneven = count < 0.8 * len(cut) and len(cut[0]) < max(widths)
    if under_one_header and punctuation:
        return 0
    if separator == "\t" or _has_values(cut, width):
        return share
    return 0 if under_one_header or punctuation or uneven else share


def _is_header(row: Row) -> bool:
    labels = sum(is_label(cell.strip()) for cell in row)
    whole = all(cell.count("(") == cell.count(")") for cell in row)  # not "Name (Last" and "First)"
    return whole and labels > 1 and 3 * labels >= sum(map(bool, row))


def _has_values(rows: list[Row], width: int) -> bool:
    """Whether some column holds just numbers or dates. The year in `Smith, John, 1901` belongs to the name."""
    columns = list(zip(*(row for row in rows[1:] if len(row) == width), strict=True))
    if width == 3 and columns and columns[1][0].startswith(" "):
        del columns[2]
    return any(all(map(NUMBER_OR_DATE.fullmatch, cells)) and len(cells) >= 0.8 * (len(rows) - 1) for cells in columns)
