"""Which rows of a new version are those of the old one: identical rows first, then by a key column, then edited rows.

A row with a decision on it is asked about rather than guessed. No Django, and near linear in the cells.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import prod

from disambig.uploads.match_columns import Cells, find_key, singles, without

Stakes = Mapping[int, Mapping[str, object]]  # by row: each spelling that was decided on, and its decision
OPTIONS = 6  # the most rows that a question offers
IN_ORDER = 0.9  # of the unique rows follow the one before, in a file that has not been sorted or shuffled
RARE = 8  # the most new rows that share a cell, for it to lead to them
LEADS = 4
MOST_BEARERS = 1000  # of a decided spelling, among the new rows
CHANCE = 0.05  # the most rows that may be expected to share as much by chance
WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Match:
    """Rows are named by their position."""

    sources: list[int | None]  # for each new row, the old one
    key: int | None = None  # the column that identifies rows
    doubts: dict[int, list[int]] = field(default_factory=dict)  # old rows to ask about, and what they may have become
    suggested: dict[int, int] = field(default_factory=dict)  # the likely answers to some of the doubts


@dataclass
class Pairing:
    """The state that the stages work on."""

    old: Sequence[Cells]  # the rows of the version in use, then those that only earlier versions had
    new: Sequence[Cells]
    size: int  # of the version in use
    stakes: Stakes
    match: Match
    paired: set[int] = field(default_factory=set)

    def pair(self, old: int, new: int) -> None:
        self.match.sources[new] = old
        self.paired.add(old)

    def doubt(self, old: int, options: Iterable[int]) -> None:
        if offered := list(dict.fromkeys([*self.match.doubts.get(old, ()), *options]))[:OPTIONS]:
            self.match.doubts[old] = offered

    def old_left(self) -> list[int]:
        return [at for at in range(len(self.old)) if at not in self.paired]

    def new_left(self) -> list[int]:
        return [at for at, source in enumerate(self.match.sources) if source is None]


def match_rows(
    old: Sequence[Cells],
    new: Sequence[Cells],
    size: int,
    stakes: Stakes,
    person_columns: Collection[int] = (),
) -> Match:
    """Both have the same columns. The first `size` old rows are the version in use; the others may return."""
    key, unsteady = find_key(old[:size], new, person_columns)
    pairing = Pairing(without(old, unsteady), without(new, unsteady), size, stakes, Match([None] * len(new), key))
    _pair_identical(pairing)
    if key is not None:
        _pair_by_key(pairing, key)
    _pair_edited(pairing)
    return pairing.match


def _pair_identical(pairing: Pairing) -> None:
    """Rows that repeat are told apart by their neighbours, if the file has kept its order."""
    before = singles(pairing.old[: pairing.size])
    anchors = [(before[row], new) for row, new in singles(pairing.new).items() if row in before]
    for old, new in anchors:
        pairing.pair(old, new)
    if len(anchors) < pairing.size and _in_order(anchors):
        _pair_between(pairing, anchors)
    arrived = _grouped(pairing.new, pairing.new_left())
    for row, olds in _grouped(pairing.old, pairing.old_left()).items():
        if row in arrived:
            _pair_twins(pairing, olds, arrived[row])


def _in_order(anchors: list[tuple[int, int]]) -> bool:
    rising = sum(first[0] < second[0] for first, second in pairwise(anchors))
    return rising >= IN_ORDER * (len(anchors) - 1)


def _pair_between(pairing: Pairing, anchors: list[tuple[int, int]]) -> None:
    """Pair the stretches between unique rows that are the same on both sides. The last may have grown."""
    end = (pairing.size, len(pairing.new))
    for (old, new), (next_old, next_new) in pairwise([(-1, -1), *anchors, end]):
        length, room = next_old - old - 1, next_new - new - 1
        if length > 0 and (length == room or (length < room and (next_old, next_new) == end)):
            steps = [(old + step, new + step) for step in range(1, length + 1)]
            if all(one not in pairing.paired and pairing.old[one] == pairing.new[other] for one, other in steps):
                for one, other in steps:
                    pairing.pair(one, other)


def _pair_twins(pairing: Pairing, olds: list[int], news: list[int]) -> None:
    """Pair copies of one row in order. If their number has changed, ask about those with a decision."""
    present = [old for old in olds if old < pairing.size]
    olds = present if len(present) >= len(news) else olds
    decided_alike = len(olds) > 1 and all(pairing.stakes.get(old) == pairing.stakes.get(olds[0]) for old in olds)
    if len(olds) == len(news) or decided_alike:  # where one decision covers them all, it matters not which is which
        for old, new in zip(olds, news, strict=False):
            pairing.pair(old, new)
        return
    free = iter(news)
    for at, old in enumerate(olds):
        twin = next(free, None) if old not in pairing.stakes or len(olds) < len(news) else None
        if old in pairing.stakes:
            start = max(0, min(at - OPTIONS // 2, len(news) - OPTIONS))
            pairing.doubt(old, news[start : start + OPTIONS])
            if twin is not None:
                pairing.match.suggested[old] = twin
        elif twin is not None:
            pairing.pair(old, twin)


def _pair_by_key(pairing: Pairing, key: int) -> None:
    arrived = _grouped([row[key] for row in pairing.new], pairing.new_left())
    arrived.pop("", None)
    for value, olds in _grouped([row[key] for row in pairing.old], pairing.old_left()).items():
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


def _pair_edited(pairing: Pairing) -> None:
    """Edited rows are found through their rare cells, never by trying all pairs."""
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


def _grouped(values: Sequence[Hashable], positions: Iterable[int]) -> dict[Hashable, list[int]]:
    groups = defaultdict(list)
    for at in positions:
        groups[values[at]].append(at)
    return dict(groups)


def agreement(one: Cells, other: Cells) -> tuple[int, int]:
    """How many filled cells two rows share, and how many are filled in either."""
    filled = [a == b for a, b in zip(one, other, strict=True) if a or b]
    return sum(filled), len(filled)


def is_alike(one: Cells, other: Cells) -> bool:
    """Whether at least half their cells agree. If not, a key that they share may have been reused."""
    shared, filled = agreement(one, other)
    return 2 * shared >= filled
