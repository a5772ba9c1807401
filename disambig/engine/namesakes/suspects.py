"""A quick look at every name at once, so that a large file clusters only the names that may hide two people."""

import numpy as np

from disambig.engine.names import Floats
from disambig.engine.namesakes.matrices import (
    Index,
    Mask,
    Matrix,
    best_of,
    by_row,
    row_of,
    summed,
    totals,
    values_at,
    with_values,
)
from disambig.engine.namesakes.merging import Contexts
from disambig.engine.namesakes.verdicts import ANY_NAME

BUDGET = 12_000  # contexts that are clustered without a suspicion
CROWDED = 0.3  # expected namesakes from which scattered rows are a suspicion
COMMON = 0.05  # a feature of more of the file than this binds nothing
CIRCLE = 3


def suspects(contexts: Contexts, is_known: Mask, expected: Floats, share: Floats) -> tuple[Mask, Mask]:
    """The contexts outside their name's main circle, and the names that are to be clustered."""
    sizes = np.bincount(contexts.name, minlength=len(expected))
    cost = np.where(sizes > 1, sizes, 0)
    if cost.sum() <= BUDGET:
        return np.zeros(len(is_known), dtype=bool), sizes > 1
    outside, wanted = _outside_main_circle(contexts.seen, contexts.name, share, len(expected))
    wanted[contexts.name[is_known]] = True
    scattered = totals(contexts.name, outside, len(expected)) / np.maximum(sizes, 1)
    wanted |= (expected >= CROWDED) & (scattered > 0.5)
    order = np.argsort(np.where(wanted, -np.inf, -scattered * (expected + ANY_NAME)), kind="stable")
    wanted[order[np.cumsum(cost[order]) <= BUDGET]] = True
    return outside, wanted & (sizes > 1)


def _outside_main_circle(seen: Matrix, name: Index, share: Floats, names: int) -> tuple[Mask, Mask]:
    """The contexts that share nothing with their name's main circle, and the names where those form a second one.

    The main circle is the contexts with the name's most frequent feature, and all that have a usual feature of those.
    """
    seen = with_values(seen, (share < COMMON)[seen.indices])
    row, counts = row_of(seen), summed(seen, name, names)
    best = best_of(row_of(counts), counts.data)
    leading = np.full(names, -1)
    leading[row_of(counts)[best]] = counts.indices[best]
    core = row[seen.indices == by_row(seen, leading[name])]
    usual = summed(seen[core], name[core], names)
    usual = with_values(usual, usual.data >= np.maximum(2, 0.05 * np.bincount(name[core]))[row_of(usual)])
    usual.sort_indices()
    outside = np.ones(len(name), dtype=bool)
    outside[row[values_at(usual, by_row(seen, name), seen.indices) > 0]] = False
    apart = summed(seen[outside], name[outside], names)
    return outside, np.bincount(row_of(apart)[apart.data >= CIRCLE], minlength=names) > 0
