"""Where the table stands in a sheet: its header row, and the notes below it. A row in doubt is data."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from disambig.engine.dates import year
from disambig.sheets.cells import has_name, is_label, is_like_name, is_plain, is_prose, is_unlisted_word, is_value
from disambig.sheets.reading import NO_HEADER, Grid, Row, filled

SAMPLE_ROWS = 200
WIDE = 50  # columns, from which fewer rows say enough
HEADER_DEPTH = 30
TITLE_BLOCK = 6
COMPARED_ROWS = 50
REMARK = re.compile(r"#|[^\W\d]+( [^\W\d]+)?: ")  # "# exported by ...", "Compiled by: ..."
COMMENT = re.compile(r"# ?[^\W\d]+( [^\W\d]+)?: ")  # "# Source: ...", but not "#12 Ann Lee"
UNIT = re.compile(r"[-–=_:+| ]+|[(\[]([ckm]?[mg]|°[CF]?|%|-|years|[ymd./-]{4,})[)\]]")
RULE = re.compile(r"[-=_*`]{3,}")
NOTE_DEPTH = 20
NOTE = re.compile(
    r"[*#†©]+ |(sources?|notes?|quelle|stand|legend|key)\s*:|((grand |sub)?totals?|summe)\s*($|[:\d])|page \d"
    r"|end of (report|list|file|data)|(generated|exported|printed|last updated|copyright)\b|\(?\d+ (rows|records)\b",
    re.IGNORECASE,
)
Cells = dict[int, str]  # those of a row that hold something, by position


@dataclass(frozen=True)
class Body:
    """What the rows of data are like, against which a header or a note stands out."""

    rows: list[Cells]
    width: int  # how many cells a well-filled row has
    valued: frozenset[int]  # columns of numbers, dates or codes
    required: frozenset[int]  # columns that nearly every row fills

    def has_value(self, cells: Cells) -> bool:
        return any(is_value(cells[at]) for at in self.valued & cells.keys())

    def has_word_for_value(self, cells: Cells) -> bool:
        return any(not is_value(cells[at]) for at in self.valued & cells.keys())


def describe(grid_rows: Sequence[Row]) -> Body:
    is_wide = len(grid_rows[-1]) > WIDE
    rows = [filled(row) for row in grid_rows[: 2 * HEADER_DEPTH if is_wide else SAMPLE_ROWS]]
    width = sorted(map(len, rows))[len(rows) * 3 // 4]
    full = [cells for cells in rows if 2 * len(cells) > width]
    full = full[1:] or full  # the first may be the header
    counts = Counter(at for cells in full for at in cells)
    values = Counter(at for cells in full for at, cell in cells.items() if is_value(cell))
    valued = frozenset(at for at in values if values[at] >= 0.7 * counts[at])
    return Body(rows, width, valued, frozenset(at for at in counts if counts[at] >= 0.9 * len(full)))


def header_key(header: str) -> str:
    return " ".join(header.split()).casefold()


def find_header(grid: Grid, known_headers: Sequence[str] = ()) -> int:
    """The header's row number, or NO_HEADER."""
    body = describe(grid.rows)
    top = body.rows[:HEADER_DEPTH]
    known = {header_key(header) for header in known_headers if not re.fullmatch("[A-Za-z]", header)}  # not a letter
    named = [at for at, cells in enumerate(top) if known & set(map(header_key, cells.values()))]
    likeliest = _likeliest(top[: _last_candidate(top, grid.numbers, body) + 1], grid.numbers, body)
    for at in (likeliest,) if likeliest in named else (*named, likeliest, 0):
        if (at in named and at in (0, likeliest)) or _is_header(top[at], body.rows[at + 1 :], body):
            return grid.numbers[at]
    return NO_HEADER


def is_units(row: Row) -> bool:
    """Whether the row under a header gives its units, or only underlines it."""
    return all(map(UNIT.fullmatch, filled(row).values()))


def count_comments(grid: Grid) -> int:
    """The lines that an exporting program put above a list that has no header."""
    return next((at for at, row in enumerate(grid.rows) if not COMMENT.match(row[0])), 0)


def _last_candidate(top: list[Cells], numbers: Sequence[int], body: Body) -> int:
    """The position below which the header cannot be, because the table has surely begun."""
    wide_rows = 0
    for at in range(_title_block(top, numbers), len(top)):
        cells = top[at].values()
        if len(cells) < min(body.width, max(2, len(body.required))) or any(cell.endswith(":") for cell in cells):
            continue
        wide = len(cells) >= max(2, body.width)
        wide_rows += wide
        values = body.has_value(top[at]) and not body.has_word_for_value(top[at])
        names = any(map(is_like_name, cells)) and not any(is_label(cell) or REMARK.match(cell) for cell in cells)
        if values or (names and (at or body.width == 1)) or wide_rows == 2 or (wide and all(map(is_label, cells))):
            return at
    return len(top) - 1


def _title_block(top: list[Cells], numbers: Sequence[int]) -> int:
    """How many rows stand before an early empty one, unless they are several and all hold names."""
    size = next((at + 1 for at in range(min(len(top), TITLE_BLOCK)) if _is_before_gap(at, numbers)), 0)
    return 0 if size > 1 and all(any(map(is_like_name, cells.values())) for cells in top[:size]) else size


def _is_before_gap(at: int, numbers: Sequence[int]) -> bool:
    return at + 1 < len(numbers) and numbers[at + 1] > numbers[at] + 1


def _likeliest(rows: list[Cells], numbers: Sequence[int], body: Body) -> int:
    """The fullest and most label-like row. One below the first needs a good reason, since all above it is left out."""

    def merit(at: int) -> tuple[float, bool]:
        cells = rows[at].values()
        labels = sum(1 if " " in cell else 1.25 for cell in cells if is_label(cell) and not cell.endswith(":"))
        unlike = sum(is_value(cell) or is_like_name(cell) for cell in cells)
        return min(len(cells), body.width) + labels - unlike / 2, not _is_before_gap(at, numbers)

    best = max(range(len(rows)), key=merit)
    sparse_titles = all(2 * len(cells) <= len(rows[best]) for cells in rows[:best])
    convincing = sparse_titles or any(map(is_label, rows[best].values())) or body.has_word_for_value(rows[best])
    return best if convincing else 0


def _is_header(cells: Cells, below: list[Cells], body: Body) -> bool:
    rows = [row for row in below if row != cells][:COMPARED_ROWS]
    if (periods := _periods(cells)) and not any(periods & _periods(row) for row in rows):
        cells = {at: cell for at, cell in cells.items() if at not in periods}  # they head the columns of a cross table
    columns = {at: [row[at] for row in rows if at in row] for at in cells}
    return sum(_vote(cell, columns[at], at in body.valued, len(cells) == 1) for at, cell in cells.items()) > 0


def _periods(cells: Cells) -> set[int]:
    """The positions of three or more years or dates that run in order."""
    dated = {at: year(cell) for at, cell in cells.items() if is_value(cell) and year(cell)}
    years = list(dated.values())
    return set(dated) if len(years) >= 3 and sorted(years) in (years, years[::-1]) else set()


def _vote(cell: str, column: list[str], valued: bool, alone: bool) -> float:
    """How far a cell speaks for its row being the header, by how it compares with the cells below it."""

    def mostly(test: Callable[[str], bool]) -> bool:
        return 2 * sum(map(test, column)) > len(column)

    if is_label(cell):
        return 2 if alone or not (cell in column or mostly(is_label)) else 0
    if is_value(cell):
        # "Q12" heads the answers of a survey.
        shape, shapes = _shape(cell), list(map(_shape, column))
        if cell[0].isalpha() and not any(other.startswith("a") and "0" in other.replace("9", "0") for other in shapes):
            return 0.25 * bool(column)
        return -2 if 2 * shapes.count(shape) > len(shapes) else -0.25
    if valued:
        return 2
    if cell in column or "@" in cell:
        return -1
    if alone and len(column) >= 8 and is_unlisted_word(cell) and all(" " in other for other in column):
        return 1  # one word of any language, over nothing but full names
    if is_like_name(cell):
        return -4 if has_name(cell) and mostly(is_like_name) else -1
    one_word_over_several = not alone and " " not in cell and mostly(lambda other: " " in other)
    return mostly(is_like_name) and (is_plain(cell) or one_word_over_several)


@lru_cache(1024)
def _shape(value: str) -> str:
    """ "a0" for "Q12", and "9999-0-0" for a date."""
    return re.sub(r"(?<!\d)\d{1,3}(?!\d)", "0", re.sub(r"\d{4,}", "9999", re.sub(r"[^\W\d]+", "a", value)))


def count_notes(rows: Sequence[Row], numbers: Sequence[int]) -> int:
    """How many rows at the end of the data are notes: sparse, unlike the data, and with a sign of being apart."""
    if len(rows) > 1 and RULE.fullmatch("".join(rows[-1]).strip()):
        return 1
    body = describe(rows)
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
