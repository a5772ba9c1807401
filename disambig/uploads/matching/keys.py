"""A key column names each row for good. A running number, which is dealt out anew in each version, only seems to."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from disambig.uploads.matching.pairing import Cells, Pairing, grouped, is_alike, singles

CODE = re.compile(r"(?=.*\d)\S{1,200}|(?=.*\d)\S{1,12}( \S{1,12}){1,2}")
DATE_OR_AMOUNT = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[./]\d\d?[./]\d{2,4}.*|\d\d? \w+ \d{4}|\D?[-\d,. ]+[.,]\d\d?")
NUMBERED = re.compile(r"\D*(\d{1,18})\D*")
SAMPLE = 50
SHORT = 200  # rows
MOST_KEYS = 4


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


def pair_by_key(pairing: Pairing, key: int) -> None:
    arrived = grouped([row[key] for row in pairing.new], pairing.new_left())
    arrived.pop("", None)
    for value, olds in grouped([row[key] for row in pairing.old], pairing.old_left()).items():
        news = arrived.get(value, [])
        olds = [old for old in olds if old < pairing.size] or olds
        plain = len(olds) == len(news) == 1 and olds[0] not in pairing.match.doubts
        if plain and (olds[0] not in pairing.stakes or is_alike(pairing.old[olds[0]], pairing.new[news[0]])):
            pairing.pair(olds[0], news[0])
            continue
        for old in olds:
            if old in pairing.stakes:
                pairing.doubt(old, news)
        if plain and not (str(value).isdigit() and olds == news):  # a number in the same place may only count the lines
            pairing.match.suggested[olds[0]] = news[0]
        if len(olds) == len(news):
            for old, new in zip(olds, news, strict=True):
                if old not in pairing.stakes:
                    pairing.pair(old, new)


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
    """The witnesses are the rows that their other cells identify."""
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
