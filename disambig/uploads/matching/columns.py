"""Columns are known by their cells and their header, so that either may change."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from disambig.sheets.layout import header_key
from disambig.table import Column

SAME_HEADER = 0.3  # what that is worth, beside the share of cells in common; and the least that makes a match
CROWD = 30  # a value that stands in more columns than this tells none of them apart


def match_columns(old: Sequence[Column], new: Sequence[Column]) -> list[int | None]:
    """For each new column, the position of the old one."""
    scores = _shares(old, new)
    by_header = defaultdict(list)
    for at, column in enumerate(old):
        by_header[header_key(column.header)].append(at)
    for at, column in enumerate(new):
        for before in by_header[header_key(column.header)]:
            lettered = _is_letter(column.header)  # it says only where the column stands
            scores[before, at] += SAME_HEADER / 100 if lettered and scores[before, at] else SAME_HEADER
    sources: list[int | None] = [None] * len(new)
    taken = set()
    for before, at in sorted(scores, key=lambda pair: (-scores[pair], pair)):
        if scores[before, at] >= SAME_HEADER and before not in taken and sources[at] is None:
            sources[at] = before
            taken.add(before)
    return sources


def _shares(old: Sequence[Column], new: Sequence[Column]) -> dict[tuple[int, int], float]:
    """How many of their filled cells two columns have in common: mostly of the shorter, since tables grow."""
    before, now = ([_counts(column) for column in columns] for columns in (old, new))
    holders = defaultdict(list)
    for at, counts in enumerate(before):
        for value in counts:
            holders[value].append(at)
    shares: dict[tuple[int, int], float] = defaultdict(float)
    sizes = [counts.total() for counts in before]
    for at, counts in enumerate(now):
        common: dict[int, int] = defaultdict(int)
        for value, count in counts.items():
            if len(places := holders.get(value, ())) <= CROWD:
                for place in places:
                    common[place] += min(count, before[place][value])
        size = counts.total()
        for place, count in common.items():
            shares[place, at] = 0.8 * count / min(size, sizes[place]) + 0.2 * count / max(size, sizes[place])
    return shares


def _counts(column: Column) -> Counter[str]:
    counts = Counter(column.cells)
    del counts[""]
    return counts


def _is_letter(header: str) -> bool:
    return len(header) == 1 and "A" <= header <= "Z"
