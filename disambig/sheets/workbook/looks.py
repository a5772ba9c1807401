"""What calamine does not tell about a sheet: what is hidden, its number formats and, in ods, its merged cells."""

from collections import defaultdict
from dataclasses import dataclass, field

Place = tuple[int, int]  # row and column, from 0


@dataclass(frozen=True)
class Looks:
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: list[range] = field(default_factory=list)
    formats: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))  # by row and column
    merged: list[tuple[Place, Place]] = field(default_factory=list)
