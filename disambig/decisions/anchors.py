"""How a decision says which mention it is about, so that it is found again in a later version of its cell."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from disambig.engine.names import Name
from disambig.models import ref


class Anchor(NamedTuple):
    row: int  # key
    column: int  # key
    cell: str
    start: int
    end: int
    name: Sequence[str] = Name()  # its parts at the time
    first: str | None = None  # the cell of its first name, where the name is spread over columns

    @property
    def text(self) -> str:
        return self.cell[self.start : self.end]

    @property
    def ref(self) -> str:
        return ref(self.row, self.column, self.start, self.text)

    def fits(self, first: str | None) -> bool:
        """With another first name beside it, the same last name is another mention."""
        return self.first is None or first is None or self.first.strip().casefold() == first.strip().casefold()

    def starts_in(self, cell: str) -> list[int]:
        """Where it may stand in a later version of its cell."""
        if cell == self.cell:
            return [self.start]
        word = re.compile(rf"(?<!\w){re.escape(self.text)}(?!\w)")
        then, now = ([found.start() for found in word.finditer(text)] for text in (self.cell, cell))
        if len(then) == len(now) and self.start in then:
            return [now[then.index(self.start)]]
        return now if len(then) == 1 else []

    def in_cell(self, cell: str) -> "Anchor | None":
        """The anchor in a later version of its cell, if its text stands there once and no new word has joined it."""
        if cell == self.cell:
            return self
        if len(starts := self.starts_in(cell)) != 1:
            return None
        moved = self._replace(cell=cell, start=starts[0], end=starts[0] + len(self.text))
        return moved if moved._neighbours() <= self._neighbours() else None

    def _neighbours(self) -> set[str]:
        before, after = self.cell[max(self.start - 40, 0) : self.start], self.cell[self.end : self.end + 40]
        return {*re.findall(r"(\w+)[ ,.-]*\Z", before), *re.findall(r"\A[ ,.-]*(\w+)", after)}


def anchors_of(stored: Iterable[Sequence[Any]]) -> list[Anchor]:
    return [Anchor(*values) for values in stored]
