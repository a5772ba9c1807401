"""Which mentions a constraint's spans stand on."""

from collections.abc import Iterable

import numpy as np

from disambig.engine.names import Mentions, Span

TABLE, ROW = 1 << 48, 1 << 20


class Locator:
    def __init__(self, mentions: Mentions) -> None:
        self._mentions = mentions
        self._cells = mentions.table.astype(np.int64) * TABLE + mentions.row.astype(np.int64) * ROW + mentions.column

    def locate(self, spans: Iterable[Span]) -> list[int]:
        """The position of the mention that each span overlaps most, for those that overlap any."""
        return [at for span in spans if (at := self._nearest(span)) is not None]

    def _nearest(self, span: Span) -> int | None:
        cell = span.table * TABLE + span.row * ROW + span.column
        low, high = self._cells.searchsorted((cell, cell + 1))
        starts, ends = self._mentions.start[low:high], self._mentions.end[low:high]
        overlaps = np.minimum(ends, span.end) - np.maximum(starts, span.start)
        return int(low + overlaps.argmax()) if high > low and overlaps.max() > 0 else None
