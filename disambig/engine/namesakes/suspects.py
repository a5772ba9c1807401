"""A quick look at every name at once, so that a large file clusters only the names that may hide two people."""

import numpy as np

from disambig.engine.names import Floats
from disambig.engine.namesakes.matrices import Index, Mask, Matrix, best_of, row_of, summed, values_at, with_values

COMMON = 0.05  # a feature of more of the file than this binds nothing
CIRCLE = 3


def outside_main_circle(seen: Matrix, name: Index, share: Floats, names: int) -> tuple[Mask, Mask]:
    """The contexts that share nothing with their name's main circle, and the names where those form a second one.

    The main circle is the contexts with the name's most frequent feature, and all that have a usual feature of those.
    """
    seen = with_values(seen, share[seen.indices] < COMMON)
    row, counts = row_of(seen), summed(seen, name, names)
    best = best_of(row_of(counts), counts.data)
    leading = np.full(names, -1)
    leading[row_of(counts)[best]] = counts.indices[best]
    core = row[seen.indices == leading[name[row]]]
    usual = summed(seen[core], name[core], names)
    usual = with_values(usual, usual.data >= np.maximum(2, 0.05 * np.bincount(name[core]))[row_of(usual)])
    usual.sort_indices()
    outside = np.ones(len(name), dtype=bool)
    outside[row[values_at(usual, name[row], seen.indices) > 0]] = False
    apart = summed(seen[outside], name[outside], names)
    return outside, np.bincount(row_of(apart)[apart.data >= CIRCLE], minlength=names) > 0
