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
FEWEST = 100  # scenes: in fewer, half of the file may well be one person
SAMPLE = 5000


def contexts_of(pools: Pools, persons: Sequence[Person], features: Features, lift: Floats) -> Contexts:
    """What stands around each pool's mentions, without the name itself, which namesakes share."""
    rarity = np.log(max(features.seen.shape[0] + 1, FEWEST) / np.maximum(features.scenes_with, 1)) ** RARITY
    weights = rarity * lift[features.kind] * np.where(features.kind == 0, COMPANY, 1)
    seen = features.seen[pools.scene]
    context = row_of(seen)
    foreign = (weights[seen.indices] > 0) & (seen.indices != pools.itself[context])
    if (naming := features.naming(persons)).nnz:
        foreign &= values_at(naming, pools.pool[context], seen.indices) == 0
    sample = features.seen[:: features.seen.shape[0] // SAMPLE + 1]
    average = unit(with_values(sample, weights[sample.indices])).sum(axis=0)
    return Contexts(with_values(seen, foreign), pools.pool, weights, average / (np.linalg.norm(average) or 1))
