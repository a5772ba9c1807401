"""Which columns of a new version are those of the old one, and which of them is a key that identifies rows.

Columns are matched by their cells and their headers, so that either may change. No Django.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Sequence
from itertools import pairwise

from disambig.sheets.layout import header_key
from disambig.table import Column

Cells = tuple[str, ...]
SAME_HEADER = 0.3  # what that is worth, beside the share of cells in common; and the least that makes a match
CROWD = 30  # a value that stands in more columns than this tells none of them apart
CODE = re.compile(r"(?=.*\d)\S{1,200}|(?=.*\d)\S{1,12}( \S{1,12}){1,2}")
DATE_OR_AMOUNT = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[./]\d\d?[./]\d{2,4}.*|\d\d? \w+ \d{4}|\D?[-\d,. ]+[.,]\d\d?")
NUMBERED = re.compile(r"\D*(\d{1,18})\D*")
SAMPLE = 50
SHORT = 200  # rows
MOST_KEYS = 4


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


def find_key(
    old: Sequence[Cells], new: Sequence[Cells], person_columns: Collection[int]
) -> tuple[int | None, set[int]]:
    """The key column, if there is one, and the columns that change whether or not a row does."""
    columns = list(enumerate(zip(zip(*old, strict=True), zip(*new, strict=True), strict=True)))
    columns = [(at, pair) for at, pair in columns if at not in person_columns]
    unsteady = {at for at, (before, now) in columns if _is_stamp(before, now)}
    codes = [(at, pair) for at, pair in columns if all(_is_codes(cells, leading=at == 0) for cells in pair)][:MOST_KEYS]
    common = {at: len({*before} & {*now}) for at, (before, now) in codes}
    key = None
    for at, (before, now) in sorted(codes, key=lambda one: -common[one[0]]):
        if _is_dealt_anew(before, now, without(old, unsteady | {at}), without(new, unsteady | {at})):
            unsteady.add(at)
        elif key is None:
            key = at
    return key, unsteady


def without(rows: Sequence[Cells], columns: Collection[int]) -> Sequence[Cells]:
    """The rows with these columns blank."""
    if not columns or not rows:
        return rows
    kept = (("",) * len(rows) if at in columns else cells for at, cells in enumerate(zip(*rows, strict=True)))
    return list(zip(*kept, strict=True))


def _is_stamp(before: Cells, now: Cells) -> bool:
    """One value in each version, such as the day of the export."""
    return min(len(before), len(now)) > 2 and before[0] != now[0] and len({*before}) == len({*now}) == 1


def _is_codes(cells: Cells, leading: bool) -> bool:
    """In a short table, ages and years are distinct by chance. There a bare number must lead the row, or count up."""
    sample = [cell for cell in cells[:: len(cells) // SAMPLE + 1] if cell]
    bare = 2 * sum(not any(map(str.isalpha, cell)) for cell in sample) > len(sample)
    if bare and len(cells) < SHORT and not leading and not _is_running(cells):
        return False
    codes = sum(bool(CODE.fullmatch(cell[:201])) and not DATE_OR_AMOUNT.fullmatch(cell) for cell in sample)
    return 0 < 0.9 * len(sample) <= codes and len({*cells} - {""}) >= min(0.9 * len(cells), len(cells) - 1)


def _is_dealt_anew(before: Cells, now: Cells, old: Sequence[Cells], new: Sequence[Cells]) -> bool:
    """Whether a column only numbers the rows anew in each version, judged by rows that their other cells identify."""
    earlier = singles(old)
    witnesses = [(before[earlier[row]], now[at]) for row, at in singles(new).items() if row in earlier]
    differing = [(was, value) for was, value in witnesses if was != value]
    if 4 * len(differing) > max(len(now), 2 * len(witnesses)) and len(differing) > 1:
        return True
    had, has = {*before}, {*now}
    shifted = any(was in has or value in had for was, value in differing)
    return (shifted or not witnesses) and bool(had & has) and (_is_running(before) or _is_running(now))


def _is_running(cells: Cells) -> bool:
    numbers = (int(found[1]) if (found := NUMBERED.fullmatch(cell[:50])) else 0 for cell in cells)
    return all(second == first + 1 for first, second in pairwise(numbers))


def singles(values: Sequence[Hashable]) -> dict[Hashable, int]:
    """The position of each value that stands once."""
    last = {value: at for at, value in enumerate(values)}
    if len(last) < len(values):
        for value in [value for at, value in enumerate(values) if last[value] != at]:
            last.pop(value, None)
    return last
