"""Which rows of a grid are titles, the header, data and notes. A row in doubt is data."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from disambig.sheets.cells import has_name, is_label, is_like_name, is_plain, is_prose, is_value
from disambig.sheets.grid import Grid, Row, filled

HEADER_DEPTH = 30
TITLE_BLOCK = 6
NOTE_DEPTH = 20
SAMPLE_ROWS = 200
COMPARED_ROWS = 50
NOTE = re.compile(
    r"[*#†©]+ |(sources?|notes?|quelle|stand|legend|key)\s*:|((grand |sub)?totals?|summe)\s*($|[:\d])|page \d"
    r"|end of (report|list|file|data)|(generated|exported|printed|last updated|copyright)\b|\(?\d+ (rows|records)\b",
    re.IGNORECASE,
)
REMARK = re.compile(r"#|[^\W\d]+( [^\W\d]+)?: ")  # "# exported by ...", "Compiled by: ..."
Cells = dict[int, str]


@dataclass(frozen=True)
class Body:
    """What the rows of data are like."""

    rows: list[Cells]
    width: int  # how many cells a well-filled row has
    valued: frozenset[int]  # columns of numbers, dates or codes
    required: frozenset[int]  # columns that nearly every row fills

    def has_value(self, cells: Cells) -> bool:
        return any(is_value(cells[at]) for at in self.valued & cells.keys())

    def has_word_for_value(self, cells: Cells) -> bool:
        return any(not is_value(cells[at]) for at in self.valued & cells.keys())


def find_header(grid: Grid, known_headers: Sequence[str] = ()) -> tuple[int, bool]:
    """The position of the table's first row, and whether that is a header."""
    top = [filled(row) for row in grid.rows[:HEADER_DEPTH]]
    body = _describe(grid.rows[:SAMPLE_ROWS])
    known = {header_key(header) for header in known_headers if not re.fullmatch("[A-Za-z]", header)}
    named = [at for at, cells in enumerate(top) if known & set(map(header_key, cells.values()))]
    likeliest = _first_row(top, grid.numbers, body)
    if likeliest in named:
        return likeliest, True
    for at in (*named, likeliest, 0):
        if (at == 0 and at in named) or _is_header(top[at], body.rows[at + 1 :], body):
            return at, True
    return 0, False


def count_notes(rows: Sequence[Row], numbers: Sequence[int]) -> int:
    """How many rows at the end of the data are notes: sparse, unlike the data, and with a sign of being apart."""
    body = _describe(rows[:SAMPLE_ROWS])
    start = len(rows)
    while start > max(1, len(rows) - NOTE_DEPTH) and _may_be_note(filled(rows[start - 1]), body):
        start -= 1
    if body.width == 1:  # every row of a plain list is sparse
        apart = (at for at in range(start, len(rows)) if all(NOTE.match("".join(row)) for row in rows[at:]))
        return next((len(rows) - at for at in apart if numbers[at] > numbers[at - 1] + 1), 0)
    notes = [filled(row) for row in rows[start:]]
    if sum(map(body.has_word_for_value, notes)) and any(min(body.required, default=0) not in cells for cells in notes):
        return len(notes)
    for at, cells in enumerate(notes, start):
        text = cells[min(cells)]
        if NOTE.match(text) or (numbers[at] > numbers[at - 1] + 1 and len(text.split()) > 3):
            return len(rows) - at
    return 0


def header_key(header: str) -> str:
    return " ".join(header.split()).casefold()


def _describe(sample: Sequence[Row]) -> Body:
    rows = [filled(row) for row in sample]
    width = sorted(map(len, rows))[len(rows) * 3 // 4]
    full = [cells for cells in rows if 2 * len(cells) > width]
    full = full[1:] or full  # the first may be the header
    counts = Counter(at for cells in full for at in cells)
    values = Counter(at for cells in full for at, cell in cells.items() if is_value(cell))
    valued = frozenset(at for at in values if values[at] >= 0.7 * counts[at])
    return Body(rows, width, valued, frozenset(at for at in counts if counts[at] >= 0.9 * len(full)))


def _first_row(top: list[Cells], numbers: Sequence[int], body: Body) -> int:
    """The row most like a header, of those down to the first that is surely data."""

    def is_apart(at: int) -> bool:
        return at + 1 < len(numbers) and numbers[at + 1] > numbers[at] + 1

    def is_in_title_block(at: int) -> bool:
        """Whether an empty row soon follows, and what stands before that is not just names."""
        end = next(filter(is_apart, range(min(len(top), TITLE_BLOCK))), -1)
        names = all(any(map(is_like_name, cells.values())) for cells in top[: end + 1])
        return at <= end and (end == 0 or not names)

    def merit(at: int) -> tuple[float, bool]:
        cells = top[at].values()
        labels = sum(is_label(cell) and not cell.endswith(":") for cell in cells)
        exact = sum(is_label(cell) and len(cell.split()) == 1 for cell in cells)
        unlike = sum(is_value(cell) or is_like_name(cell) for cell in cells)
        return min(len(cells), body.width) + labels + exact / 4 - unlike / 2, not is_apart(at)

    wide_rows = 0
    for end, cells in enumerate(top):
        full = len(cells) >= min(body.width, max(2, len(body.required)))
        labelled = any(map(is_label, cells.values()))
        if full and not is_in_title_block(end) and not any(cell.endswith(":") for cell in cells.values()):
            if body.has_value(cells) and not body.has_word_for_value(cells):
                break
            wide = len(cells) >= max(2, body.width)
            wide_rows += wide
            if wide_rows == 2 or (wide and all(map(is_label, cells.values()))):
                break
            remark = REMARK.match(cells[min(cells)])
            if not (labelled or remark) and (end or body.width == 1) and any(map(is_like_name, cells.values())):
                break
    best = max(range(end + 1), key=merit)
    sparse_titles = all(2 * len(cells) <= len(top[best]) for cells in top[:best])
    convincing = any(map(is_label, top[best].values())) or body.has_word_for_value(top[best]) or sparse_titles
    return best if convincing else 0


def _is_header(cells: Cells, below: list[Cells], body: Body) -> bool:
    rows = [row for row in below if row != cells][:COMPARED_ROWS]
    columns = {at: [row[at] for row in rows if at in row] for at in cells}
    return sum(_vote(cell, columns[at], at in body.valued, len(cells) == 1) for at, cell in cells.items()) > 0


def _vote(cell: str, column: list[str], valued: bool, alone: bool) -> float:
    """How far a cell speaks for its row being the header, by how it compares with the cells below it."""

    def mostly(test: Callable[[str], bool]) -> bool:
        return 2 * sum(map(test, column)) > len(column)

    if is_label(cell):
        return 2 if alone or not (cell in column or mostly(is_label)) else 0
    if is_value(cell):
        # Years and quarters head the columns of a cross table.
        return -2 if mostly(lambda other: _shape(other) == _shape(cell)) else -0.25
    if valued:
        return 2
    if cell in column or "@" in cell:
        return -1
    if is_like_name(cell):
        return -4 if has_name(cell) and mostly(is_like_name) else -1
    one_word_over_several = not alone and " " not in cell and mostly(lambda other: " " in other)
    return mostly(is_like_name) and (is_plain(cell) or one_word_over_several)


def _shape(value: str) -> str:
    return re.sub(r"(?<!\d)\d{1,3}(?!\d)", "0", re.sub(r"\d{4,}", "9999", re.sub(r"[^\W\d]+", "a", value)))


def _may_be_note(cells: Cells, body: Body) -> bool:
    first, *others = cells.values()
    if NOTE.match(first) and not others:
        return first[0].isalpha() or not has_name(first)
    if any(map(has_name, cells.values())):
        return False
    if NOTE.match(first):
        return len(cells) < body.width and all(map(is_value, others))
    sparse = 2 * len(cells) <= len(body.required)
    return sparse and not body.has_value(cells) and all(map(is_prose, cells.values()))
