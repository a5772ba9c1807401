"""Rows that were edited and that no key names. They are found through their rare cells, never by trying all pairs."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from math import prod

from disambig.uploads.matching.pairing import Cells, Pairing, agreement

RARE = 8  # the most new rows that share a cell, for it to lead to them
LEADS = 4
MOST_BEARERS = 1000  # of a decided spelling, among the new rows
CHANCE = 0.05  # the most rows that may be expected to share as much by chance
WORD = re.compile(r"\w+")


def pair_edited(pairing: Pairing) -> None:
    key, news = pairing.match.key, pairing.new_left()
    olds = [old for old in pairing.old_left() if key is None or not pairing.old[old][key] or old in pairing.stakes]
    if not olds or not news:
        return
    heirs = dict(_heirs(pairing, olds, news))
    in_place = _in_place(pairing, news) if key is None else {}
    claims = Counter(new for options in heirs.values() for new in options)
    counts = [Counter(column) for column in zip(*pairing.old, strict=True)]
    for old, options in heirs.items():
        alone = len(options) == claims[options[0]] == 1 and old not in pairing.match.doubts
        if alone and _is_sure(pairing, old, options[0], counts):
            pairing.pair(old, options[0])
        elif old in pairing.stakes:
            pairing.doubt(old, options)
    for old, new in in_place.items():
        if old not in pairing.paired and pairing.match.sources[new] is None:
            pairing.doubt(old, [new])


def _in_place(pairing: Pairing, news: list[int]) -> dict[int, int]:
    """Decided rows in whose place stands a row with the same spelling, however much else differs."""
    sources = [-1, *pairing.match.sources]
    following = {before + 1: new for new in news if (before := sources[new]) is not None}
    return {
        old: new
        for old, new in following.items()
        if any(text in cell for text in pairing.stakes.get(old, ()) for cell in pairing.new[new])
    }


def _heirs(pairing: Pairing, olds: list[int], news: list[int]) -> Iterator[tuple[int, list[int]]]:
    """What each old row may have become, the most alike first."""
    holders = _holders(pairing, news)
    bearers = _bearers(pairing, news, {_word(text) for old in olds for text in pairing.stakes.get(old, ())})
    for old in olds:
        row, spellings = pairing.old[old], pairing.stakes.get(old, ())
        leads = Counter(new for rare, cell in zip(holders, row, strict=True) for new in rare.get(cell, ()))
        near = {new for new, _ in leads.most_common(LEADS)}.union(*(bearers[_word(text)] for text in spellings))
        scored = sorted((-_likeness(row, pairing.new[new], spellings, pairing.match.key), new) for new in near)
        if options := [new for score, new in scored if -score >= 0.5]:
            yield old, options


def _holders(pairing: Pairing, news: list[int]) -> list[dict[str, list[int]]]:
    """For each column, the new rows that hold each of its rare cells."""
    columns: list[dict[str, list[int]]] = [defaultdict(list) for _ in pairing.new[0]]
    for new in news:
        for column, cell in zip(columns, pairing.new[new], strict=True):
            column[cell].append(new)
    return [{cell: rows for cell, rows in column.items() if cell and len(rows) <= RARE} for column in columns]


def _bearers(pairing: Pairing, news: list[int], words: set[str]) -> dict[str, list[int]]:
    bearers = defaultdict(list)
    for new in news if words else ():
        for word in words.intersection(WORD.findall(" ".join(pairing.new[new]))):
            bearers[word].append(new)
    return {word: bearers[word][:MOST_BEARERS] for word in words}


def _word(spelling: str) -> str:
    return str(max(WORD.findall(spelling), key=len, default=""))


def _likeness(before: Cells, now: Cells, spellings: Collection[str], key: int | None) -> float:
    """The share of cells that are the same, or that still hold a decided spelling."""
    shared, filled = agreement(before, now)
    if key is not None and before[key] and now[key]:  # another key is another row, unless it was only corrected
        return float(shared == filled - 1)
    pairs = zip(before, now, strict=True)
    held = sum(was != cell and any(text in was and text in cell for text in spellings) for was, cell in pairs)
    return (shared + held) / (filled or 1)


def _is_sure(pairing: Pairing, old: int, new: int, counts: list[Counter[str]]) -> bool:
    """Most cells are the same, and together they are too rare for that to be chance."""
    before, now, key, size = pairing.old[old], pairing.new[new], pairing.match.key, len(pairing.old)
    shared, filled = agreement(before, now)
    if (key is not None and before[key] and now[key]) or 2 * shared < filled + (old in pairing.stakes):
        return False
    others = (count[was] - 1 for count, was, cell in zip(counts, before, now, strict=True) if was and was == cell)
    return size * prod((number + CHANCE / 2) / size for number in others) < CHANCE
