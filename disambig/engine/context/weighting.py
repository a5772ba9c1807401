"""The weighted contexts of the pools, as the clustering takes them."""

from collections.abc import Sequence

import numpy as np

from disambig.engine.context.features import Features
from disambig.engine.context.pools import Pools
from disambig.engine.names import Floats
from disambig.engine.namesakes.matrices import row_of, unit, values_at, with_values
from disambig.engine.namesakes.merging import Contexts
from disambig.engine.proposal import Person

RARITY = 1.5  # the power of a feature's inverse frequency
COMPANY = 2.0  # how much more a person in the row counts than a word as rare
MANY_NAMES, ONE_NAME = (100, 1.0), (1000, 0.67)  # the fewest scenes to reckon with, and the weight of the average
SAMPLE = 5000


def contexts_of(pools: Pools, persons: Sequence[Person], features: Features, lift: Floats) -> Contexts:
    """What stands around each pool's mentions, without the name itself, which namesakes share."""
    scenes = features.seen.shape[0]
    # In a file about one name, what is frequent or average is largely its most frequent person.
    fewest, background = ONE_NAME if np.bincount(pools.pool).max() > 0.7 * scenes else MANY_NAMES
    rarity = np.log(max(scenes + 1, fewest) / np.maximum(features.scenes_with, 1)) ** RARITY
    weights = rarity * lift[features.kind] * np.where(features.kind == 0, COMPANY, 1)
    seen = features.seen[pools.scene]
    context = row_of(seen)
    foreign = (weights[seen.indices] > 0) & (seen.indices != pools.itself[context])
    if (naming := features.naming(persons)).nnz:
        foreign &= values_at(naming, pools.pool[context], seen.indices) == 0
    sample = features.seen[:: scenes // SAMPLE + 1]
    average = unit(with_values(sample, weights[sample.indices])).sum(axis=0)
    return Contexts(
        with_values(seen, foreign), pools.pool, weights, background * average / (np.linalg.norm(average) or 1)
    )
