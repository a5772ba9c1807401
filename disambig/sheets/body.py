"""What a sheet's rows of data are like: the measure for its header and its notes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from disambig.sheets.cells import is_value
from disambig.sheets.grid import Row, filled

SAMPLE_ROWS = 200
Cells = dict[int, str]


@dataclass(frozen=True)
class Body:
    rows: list[Cells]
    width: int  # how many cells a well-filled row has
    valued: frozenset[int]  # columns of numbers, dates or codes
    required: frozenset[int]  # columns that nearly every row fills

    def has_value(self, cells: Cells) -> bool:
        return any(is_value(cells[at]) for at in self.valued & cells.keys())

    def has_word_for_value(self, cells: Cells) -> bool:
        return any(not is_value(cells[at]) for at in self.valued & cells.keys())


def describe(grid_rows: Sequence[Row]) -> Body:
    rows = [filled(row) for row in grid_rows[:SAMPLE_ROWS]]
    width = sorted(map(len, rows))[len(rows) * 3 // 4]
    full = [cells for cells in rows if 2 * len(cells) > width]
    full = full[1:] or full  # the first may be the header
    counts = Counter(at for cells in full for at in cells)
    values = Counter(at for cells in full for at, cell in cells.items() if is_value(cell))
    valued = frozenset(at for at in values if values[at] >= 0.7 * counts[at])
    return Body(rows, width, valued, frozenset(at for at in counts if counts[at] >= 0.9 * len(full)))
