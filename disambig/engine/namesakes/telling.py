"""From every name's contexts to its groups, and to what each group is."""

from dataclasses import dataclass

import numpy as np

from disambig.engine.names import Floats
from disambig.engine.namesakes.grouping import VIGILANCE, context_groups
from disambig.engine.namesakes.matrices import Index, Mask, best_of, renumbered, row_of, totals
from disambig.engine.namesakes.merging import FREE, Contexts, absorbed, merge
from disambig.engine.namesakes.suspects import outside_main_circle
from disambig.engine.namesakes.verdicts import Partition, verdicts

BUDGET = 12_000  # contexts that are clustered without a suspicion
CROWDED = 1.0  # expected namesakes that are a suspicion in themselves
LEAST = 0.15
LEAST_BY_NAME = 0.3
ENOUGH, BROAD, FLOOR, CEIL = 50, 0.3, 0.05, 2
TIGHT = 2.5
RICH = 30  # features of a context that describes someone, rather than just naming them


@dataclass(frozen=True)
class Told:
    examined: Index  # the contexts that were clustered; the rest is about these
    contexts: Contexts
    least: Floats  # for each name: the score that a join needed
    tight: Index  # for each context: its group at a stricter level
    group: Index
    groups: Partition
    several: Floats  # for each name
    another: Floats  # for each group


def tell_apart(
    contexts: Contexts, known: Index, expected: Floats, share: Floats, vigilance: float | None = VIGILANCE
) -> Told:
    """`expected` has each name's expected namesakes, and `share` each feature's share of the file."""
    outside, wanted = _suspects(contexts, known, expected, share)
    examined = np.flatnonzero(wanted[contexts.name])
    chosen = Contexts(contexts.seen[examined], contexts.name[examined], contexts.weights, contexts.average)
    breadth = _breadth(chosen)
    sizes = np.bincount(contexts.name, minlength=len(expected)).clip(1, ENOUGH)
    least = LEAST * breadth**-BROAD * (np.clip(expected, FLOOR, CEIL) / sizes) ** LEAST_BY_NAME
    tight = context_groups(chosen, known[examined], least * TIGHT, vigilance)
    group = absorbed(chosen, merge(chosen, tight, known[examined], least), known[examined])

    # The other names count towards the file's habits, each as its main circle and single strays.
    rough = np.where(outside, len(expected) + np.arange(len(outside)), contexts.name) + len(examined)
    rough[examined] = group
    groups = _partition(renumbered(rough), contexts.name, known)
    several, another = verdicts(groups, expected, 0.03 if breadth >= RICH else 0.2)
    count = group.max(initial=-1) + 1
    groups = Partition(groups.name[:count], groups.size[:count], groups.is_main[:count])
    return Told(examined, chosen, least, tight, group, groups, several * wanted, another[:count])


def _suspects(contexts: Contexts, known: Index, expected: Floats, share: Floats) -> tuple[Mask, Mask]:
    sizes = np.bincount(contexts.name, minlength=len(expected))
    cost = np.where(sizes > 1, sizes, 0)
    if cost.sum() <= BUDGET:
        return np.zeros(len(known), dtype=bool), sizes > 1
    outside, wanted = outside_main_circle(contexts.seen, contexts.name, share, len(expected))
    wanted[contexts.name[known != FREE]] = True
    scattered = totals(contexts.name, outside, len(expected)) / np.maximum(sizes, 1)
    wanted |= (expected >= CROWDED) & (scattered > 0.5)
    order = np.argsort(np.where(wanted, -np.inf, -scattered * (expected + 0.04)), kind="stable")
    wanted[order[np.cumsum(cost[order]) <= BUDGET]] = True
    return outside, wanted & (sizes > 1)


def _breadth(contexts: Contexts) -> float:
    """How many features a context has in effect. Chance cosines fall with its root."""
    row, weights = row_of(contexts.seen), contexts.weights[contexts.seen.indices]
    if not len(row):
        return 1
    plain, squared = (totals(row, weights**power, 0) for power in (1, 2))
    return float(np.mean(plain[squared > 0] ** 2 / squared[squared > 0]))


def _partition(group: Index, name: Index, known: Index) -> Partition:
    """The main groups are those of known persons, and else the largest."""
    size = np.bincount(group)
    names, is_main = np.zeros(len(size), dtype=np.int64), np.zeros(len(size), dtype=bool)
    names[group], is_main[group[known != FREE]] = name, True
    order = np.argsort(names, kind="stable")
    largest = order[best_of(names[order], size[order])]
    is_led = totals(names, is_main * (1 + (size > 2)), 0) > 1  # by two known persons, or by one of some size
    is_main[largest[~is_led[names[largest]]]] = True
    return Partition(names, size, is_main)
