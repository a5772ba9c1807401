"""The span matcher: which mentions some spans stand on, and the mentions with some spans put in or left out."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from disambig.engine.names import Mentions, Span, Spelling, cell_numbers
from disambig.engine.numbering import order_of, used_of

Positions = NDArray[np.intp]
SpanTable = NDArray[np.int64]  # a row for each span
NOWHERE = -1
_ARRAYS = (*Span._fields, "spelling")


class Spans(Collection[Span]):
    """Very many spans, kept as a table."""

    def __init__(self, table: SpanTable) -> None:
        self.table = table

    def __len__(self) -> int:
        return len(self.table)

    def __iter__(self) -> Iterator[Span]:
        return map(Span._make, self.table.tolist())

    def __contains__(self, span: object) -> bool:
        return any(span == one for one in self)


def matching(mentions: Mentions, spans: Collection[Span] | SpanTable, exactly: bool = False) -> Positions:
    """For each span the mention that overlaps it most, or that has just that span; NOWHERE if there is none."""
    if not len(spans):
        return np.zeros(0, np.intp)
    table = spans if isinstance(spans, np.ndarray) else as_table(spans)
    order = order_of(cell_numbers(*table.T[:3]))  # a binary search for sorted values stays in the cache
    first, stop = np.empty((2, len(table)), np.intp)
    first[order], stop[order] = _overlapping(mentions, table.take(order, axis=0))
    best = np.where(stop > first, first, NOWHERE)
    for at in np.flatnonzero(stop > first + 1).tolist():
        near = slice(first[at], stop[at])
        shared = np.minimum(mentions.end[near], table[at, 4]) - np.maximum(mentions.start[near], table[at, 3])
        best[at] += shared.argmax()
    if exactly and len(mentions):
        best[(mentions.start[best] != table[:, 3]) | (mentions.end[best] != table[:, 4])] = NOWHERE
    return best


def owners(mentions: Mentions, spans: Sequence[Collection[Span]]) -> Positions:
    """For each mention, which of these collections has a span that stands on it, or NOWHERE."""
    found = np.full(len(mentions) + 1, NOWHERE)  # the last takes the spans that stand on none
    if tables := [as_table(own) for own in spans if own]:
        found[matching(mentions, np.concatenate(tables))] = np.repeat(np.arange(len(spans)), list(map(len, spans)))
    return found[:-1]


def span_of(mentions: Mentions, at: int) -> Span:
    return Span(*(int(getattr(mentions, field)[at]) for field in Span._fields))


def spans_of(mentions: Mentions, which: NDArray[np.integer]) -> list[Span]:
    return list(map(Span._make, zip(*(getattr(mentions, one)[which].tolist() for one in Span._fields), strict=True)))


def selected(mentions: Mentions, which: NDArray[np.integer]) -> Mentions:
    """The mentions at these positions, with only the spellings that they use."""
    arrays = {field: getattr(mentions, field)[which] for field in _ARRAYS}
    spellings, arrays["spelling"] = used_of(mentions.spellings, arrays["spelling"])
    return replace(mentions, **arrays, spellings=spellings)


def with_spans(mentions: Mentions, wanted: Mapping[Span, Spelling]) -> tuple[Mentions, Positions]:
    """These spans in place of the mentions that they overlap, and for each mention where it was, or NOWHERE."""
    table = as_table(wanted)
    kept = np.ones(len(mentions), bool)
    for first, stop in zip(*_overlapping(mentions, table), strict=True):
        kept[first:stop] = False
    added = (*table.T, len(mentions.spellings) + np.arange(len(wanted)))
    arrays: dict[str, Any] = {
        field: np.append(getattr(mentions, field)[kept], more).astype(np.int32)
        for field, more in zip(_ARRAYS, added, strict=True)
    }
    order = np.lexsort((arrays["start"], cell_numbers(arrays["table"], arrays["row"], arrays["column"])))
    joined = replace(mentions, **arrays, spellings=[*mentions.spellings, *wanted.values()])
    return selected(joined, order), np.append(np.flatnonzero(kept), matching(mentions, wanted))[order]


def as_table(spans: Collection[Span]) -> SpanTable:
    if isinstance(spans, Spans):
        return spans.table
    return np.fromiter(chain.from_iterable(spans), np.int64, 5 * len(spans)).reshape(-1, 5)


def _overlapping(mentions: Mentions, spans: NDArray[np.int64]) -> tuple[Positions, Positions]:
    """For each span, the range of the mentions that overlap it. They are in reading order, so it is a binary search."""
    (cells, starts, ends), wanted = mentions.search_keys, cell_numbers(*spans.T[:3])
    low = cells.searchsorted(wanted)
    own = low.astype(np.int64) << 32
    first, stop = ends.searchsorted(own | spans[:, 3], "right"), starts.searchsorted(own | spans[:, 4])
    return np.where(np.append(cells, NOWHERE)[low] == wanted, first, stop), stop
