"""Rows that have not changed. Twins are told apart by their neighbours, if the file has kept its order."""

from itertools import pairwise

from disambig.uploads.matching.pairing import OPTIONS, Pairing, grouped, singles

IN_ORDER = 0.9  # of the unique rows follow the one before, in a file that has not been sorted or shuffled


def pair_identical(pairing: Pairing) -> None:
    before = singles(pairing.old[: pairing.size])
    anchors = [(before[row], new) for row, new in singles(pairing.new).items() if row in before]
    for old, new in anchors:
        pairing.pair(old, new)
    if len(anchors) < pairing.size and _in_order(anchors):
        _pair_between(pairing, anchors)
    arrived = grouped(pairing.new, pairing.new_left())
    for row, olds in grouped(pairing.old, pairing.old_left()).items():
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
    """As many as before are the same rows, since nothing could tell otherwise. More or fewer raise a doubt."""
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
