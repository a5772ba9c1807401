"""Where a person's mentions stood before they left the index, so that the person is known again if they return."""

from typing import NamedTuple
from zlib import crc32

from disambig.engine.names import Span
from disambig.store.tables import Source


class Trace(NamedTuple):
    row: int  # key
    column: int  # key
    start: int
    end: int
    checksum: int  # of the cell, which may be too long to keep for each of its persons
    spelling: str  # see `names.whole`
    size: int  # how many mentions it stands for

    @classmethod
    def at(cls, source: Source, span: Span, spelling: str, size: int = 1) -> "Trace":
        anchor = source.anchor(span)
        return cls(anchor.row, anchor.column, span.start, span.end, _checksum(source, span), spelling, size)

    def span(self, source: Source) -> Span | None:
        """Where it stands in these tables, if its cell is there as it was."""
        place = source.place(self.row, self.column)
        span = place and Span(*place, self.start, self.end)
        return span if span and _checksum(source, span) == self.checksum else None


def _checksum(source: Source, span: Span) -> int:
    anchor = source.anchor(span)
    return crc32(f"{anchor.first} {anchor.cell}".encode())
