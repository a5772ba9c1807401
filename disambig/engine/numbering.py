"""Numbering and ordering arrays that have an entry for each mention or row."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count, pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from disambig.engine.names import Ints

Index = NDArray[np.integer[Any]]
Text = TypeVar("Text", bound=Hashable)
T = TypeVar("T")


def numbered(texts: Iterable[Text], first: Text | None = None) -> tuple[list[Text], Ints]:
    """The distinct texts in the order in which they come, and each text's position among them."""
    numbers: dict[Text, int] = defaultdict(count().__next__)
    if first is not None:
        numbers[first]
    number = np.fromiter(map(numbers.__getitem__, texts), np.int32)
    return list(numbers), number


def used_of(values: Sequence[T], numbers: Index) -> tuple[list[T], Ints]:
    """The values whose positions are among `numbers`, in their order, and each number's position among those."""
    is_used = np.bincount(numbers, minlength=len(values)) > 0
    return [values[at] for at in np.flatnonzero(is_used).tolist()], np.cumsum(is_used, dtype=np.int32)[numbers] - 1


def paired(first: Index, second: Index) -> Index:
    """One number for each pair, in the pairs' order. Neither may be negative."""
    return first.astype(np.int64) << 32 | second


def distinct(numbers: Index) -> Index:
    """As `np.unique`, whose hash table takes many times as long as a sort where most numbers differ."""
    ordered = np.sort(numbers, axis=None)
    return ordered.compress(np.diff(ordered, prepend=ordered[:1] - 1) != 0)


def order_of(labels: Index) -> Index:
    """As a stable `argsort`, which takes several times as long as sorting plain numbers."""
    bits = len(labels).bit_length()
    if int(labels.max(initial=0)).bit_length() + bits > 63:
        return np.argsort(labels, kind="stable")
    return np.sort(labels.astype(np.int64) << bits | np.arange(len(labels))) & (1 << bits) - 1


def by_label(items: NDArray[Any], labels: Index, count: int) -> list[NDArray[Any]]:
    """For each label below `count`, its items in their order."""
    ordered, ends = items.take(order_of(labels), axis=0), np.bincount(labels, minlength=count).cumsum().tolist()
    return [ordered[start:end] for start, end in pairwise([0, *ends])]


def ranges(starts: Index, sizes: Index) -> Index:
    """`range(start, start + size)` for each pair, laid end to end."""
    shifts: Index = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    return shifts + np.arange(len(shifts))


def places_in_runs(lengths: Index) -> Index:
    """0, 1, 2… within each of consecutive runs of these lengths."""
    return ranges(np.zeros_like(lengths), lengths)


def first_of(labels: Index, count: int) -> Index:
    """For each label its first position, or the number of positions if it has none."""
    first = np.full(count, len(labels))
    np.minimum.at(first, labels, np.arange(len(labels)))
    return first


def distinct_pairs(major: Index, minor: Index) -> tuple[Index, Index]:
    """The first position of each distinct pair, in the pairs' order, and for each position the number of its pair."""
    pairs = major.astype(np.int64) * (int(minor.max(initial=0)) + 1) + minor
    order = order_of(pairs)
    opens = np.diff(pairs[order], prepend=-1) != 0
    number = np.empty_like(order)
    number[order] = np.cumsum(opens) - 1
    return order[opens], number
