"""From every name's contexts to its groups, and to what each group is."""

from dataclasses import dataclass

import numpy as np

from disambig.engine.names import Floats
from disambig.engine.namesakes.grouping import VIGILANCE, context_groups
from disambig.engine.namesakes.matrices import Index, Mask, best_of, renumbered, row_of, totals
from disambig.engine.namesakes.merging import FREE, Contexts, Groups, owners
from disambig.engine.namesakes.suspects import suspects
from disambig.engine.namesakes.verdicts import Partition, verdicts

LEAST = 0.13


@dataclass(frozen=True)
class Told:
    examined: Index  # the contexts that were clustered; the rest is about these
    contexts: Contexts
    least: Floats  # for each name: the score that a join needed
    firm: Index  # for each context: its group at a stricter level
    group: Index
    groups: Partition
    several: Floats  # for each name: the probability that it is several people
    another: Floats  # for each group: that it is then a person of its own


def tell_apart(
    contexts: Contexts,
    known: Index,
    complete: Mask,
    expected: Floats,
    share: Floats,
    vigilance: float | None = VIGILANCE,
) -> Told:
    """`expected` has each name's expected namesakes, and `share` each feature's share of the file."""
    outside, wanted = suspects(contexts, known != FREE, expected, share)
    examined = np.flatnonzero(wanted[contexts.name])
    chosen = Contexts(contexts.seen[examined], contexts.name[examined], contexts.weights, contexts.average)
    least = _least_scores(np.bincount(contexts.name, minlength=len(expected)), expected)
    group, firm = context_groups(chosen, known[examined], complete[examined], least, vigilance)

    # The other names count towards the file's habits, each as its main circle and single strays.
    rough = np.where(outside, len(expected) + np.arange(len(outside)), contexts.name) + len(examined)
    rough[examined] = group
    groups = _partition(renumbered(rough), contexts.name, known != FREE)
    count = group.max(initial=-1) + 1
    nearness = np.pad(_nearness(chosen.groups(group), least), (0, len(groups.size) - count))
    several, another = verdicts(groups, nearness, expected, _breadth(chosen), wanted)
    groups = Partition(groups.name[:count], groups.size[:count], groups.is_main[:count])
    groups = _led_by_the_known(groups, owners(group, known[examined]) != FREE)
    return Told(examined, chosen, least, firm, group, groups, several, another[:count])


def _least_scores(sizes: Index, expected: Floats) -> Floats:
    """A join needs more for a crowded name, and in a small file, where even the rarest feature is not very rare."""
    crowding = expected.clip(0.015, 0.6) / sizes.clip(1, 100)
    return np.asarray(LEAST * crowding**0.3 * np.sqrt(np.clip(1000 / sizes.sum(), 1, 9)))


def _nearness(groups: Groups, least: Floats) -> Floats:
    order = np.lexsort((-groups.sizes, groups.name))
    largest = order[np.searchsorted(groups.name[order], groups.name)]
    return np.asarray(groups.scores_with(largest) / least[groups.name])


def _breadth(contexts: Contexts) -> float:
    """How many features of equal weight a context has in effect."""
    row, weights = row_of(contexts.seen), contexts.weights[contexts.seen.indices]
    if not len(row):
        return 1
    plain, squared = (totals(row, weights**power, 0) for power in (1, 2))
    return float(np.mean(plain[squared > 0] ** 2 / squared[squared > 0]))


def _partition(group: Index, name: Index, is_known: Mask) -> Partition:
    """A name's main group is its largest. Known persons are side groups like any other, and evidence for the rest."""
    size = np.bincount(group)
    names, is_main = np.zeros(len(size), dtype=np.int64), np.zeros(len(size), dtype=bool)
    names[group] = name
    order = np.argsort(names, kind="stable")
    rank = 2 * size + (totals(group, is_known, 0) > 0)
    is_main[order[best_of(names[order], rank[order])]] = True
    return Partition(names, size, is_main)


def _led_by_the_known(groups: Partition, is_known: Mask) -> Partition:
    """Two known persons, or one of some size, take the largest group's place."""
    is_led = totals(groups.name, is_known * (1 + (groups.size > 2)), 0) > 1
    return Partition(groups.name, groups.size, is_known | (groups.is_main & ~is_led[groups.name]))
