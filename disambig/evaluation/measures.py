"""Measures of a grouping against the true one. Both are given as one label for each item."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

Grouping = Sequence[Hashable]


class Score(NamedTuple):
    precision: float
    recall: float

    @property
    def f(self) -> float:
        return share(2 * self.precision * self.recall, self.precision + self.recall)

    def named(self, precision: str, recall: str, f: str) -> dict[str, float]:
        return {precision: self.precision, recall: self.recall, f: self.f}


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def counted(right: int, found: int, true: int) -> Score:
    return Score(share(right, found), share(right, true))


def mean(scores: Sequence[Score]) -> Score:
    return Score(
        share(sum(score.precision for score in scores), len(scores)),
        share(sum(score.recall for score in scores), len(scores)),
    )


def b_cubed(true: Grouping, found: Grouping, pairs: Iterable[tuple[int, int]] | None = None) -> Score:
    """For each item, the share of its found group that is in its true group, and the reverse; then the means.

    Where the two sides list different items, `pairs` gives the positions of the common ones. The rest score zero.
    """
    both = zip(true, found, strict=True) if pairs is None else ((true[i], found[j]) for i, j in pairs)
    true_sizes, found_sizes = Counter(true), Counter(found)
    precision = recall = 0.0
    for (true_group, found_group), common in Counter(both).items():
        precision += common * common / found_sizes[found_group]
        recall += common * common / true_sizes[true_group]
    return Score(share(precision, len(found)), share(recall, len(true)))


def majorities(groups: Iterable[Hashable], kinds: Iterable[Hashable]) -> dict[Hashable, tuple[Hashable, int]]:
    """For each group, its most frequent kind and the count. Of equals, the one seen first."""
    best: dict[Hashable, tuple[Hashable, int]] = {}
    for (group, kind), count in Counter(zip(groups, kinds, strict=True)).most_common():
        best.setdefault(group, (kind, count))
    return best


def purity(true: Grouping, found: Grouping) -> Score:
    """Purity as the precision, and inverse purity as the recall."""
    pure = sum(count for _, count in majorities(found, true).values())
    whole = sum(count for _, count in majorities(true, found).values())
    return Score(share(pure, len(found)), share(whole, len(true)))


def by_name(names: Sequence[str], true: Grouping, found: Grouping) -> dict[str, dict[str, float]]:
    """B-cubed and the purities for the items of each name, and then under "overall" for all items together."""
    items: dict[str, list[int]] = {}
    for item, name in enumerate(names):
        items.setdefault(name, []).append(item)
    scores = {}
    for name, chosen in (*items.items(), ("overall", list(range(len(names))))):
        groupings = [true[item] for item in chosen], [found[item] for item in chosen]
        scores[name] = b_cubed(*groupings).named("b3_p", "b3_r", "b3_f")
        scores[name] |= purity(*groupings).named("purity", "inverse_purity", "purity_f")
    return scores
