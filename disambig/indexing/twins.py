"""Tables that come together and hold the same rows, whose mentions would count twice."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from disambig.table import Table


class Twin(NamedTuple):
    other: str  # the earlier table
    rows: int  # that stand there too
    copy: bool  # the two have the same rows

    def __str__(self) -> str:
        if self.copy:
            return f"the same rows as {self.other}"
        return f"shares {self.rows:,} row{'s' * (self.rows > 1)} with {self.other}"


def find_twins(tables: Sequence[Table], files: Sequence[object]) -> dict[int, Twin]:
    """By position, each table that shares most rows with an earlier one. `files` tells each table's file."""
    if len(set(files)) < 2:
        return {}
    held = [_rows(table) for table in tables]
    twins = {}
    for at, file in enumerate(files):
        shared = {to: len(held[at].keys() & held[to].keys()) for to in range(at) if files[to] != file}
        if alike := [to for to in shared if 2 * shared[to] > min(len(held[at]), len(held[to]))]:
            to = max(alike, key=lambda to: (held[at] == held[to], shared[to]))
            other = ", ".join(filter(None, (tables[to].file, tables[to].sheet)))
            twins[at] = Twin(other, (held[at] & held[to]).total(), held[at] == held[to])
    return twins


def _rows(table: Table) -> Counter[int]:
    """Whatever the order of rows and columns."""
    return Counter(hash(tuple(sorted(row))) for row in zip(*(one.cells for one in table.columns), strict=True))
