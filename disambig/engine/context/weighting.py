"""The weighted contexts of the pools, as the clustering takes them."""

from collections.abc import Sequence

import numpy as np

from disambig.engine.context.features import Features
from disambig.engine.context.pools import Pools
from disambig.engine.names import Floats
from disambig.engine.namesakes.matrices import by_row, unit, values_at, with_values
from disambig.engine.namesakes.merging import Contexts
from disambig.engine.proposal import Person

RARITY = 1.5  # the power of a feature's inverse frequency
COMPANY, WORD = 2.0, 0.8  # what a person in the row and a word count, beside a whole cell that is as rare
MANY_NAMES, ONE_NAME = (100, 1.0), (1000, 0.67)  # the fewest scenes to reckon with, and the weight of the average
ONCE = 0.5  # a word that no other scene has is mostly a slip or debris, and would only dilute the rest
FULL_LIFT = 0.65  # clearly telling kinds count alike, so that an answer which shifts their lift moves no group
SAMPLE = 5000


def contexts_of(pools: Pools, persons: Sequence[Person], features: Features, lift: Floats) -> Contexts:
    """What stands around each pool's mentions, without the name itself, which namesakes share."""
    scenes = features.seen.shape[0]
    # In a file about one name, what is frequent or average is largely its most frequent person.
    fewest, background = ONE_NAME if np.bincount(pools.pool).max() > 0.7 * scenes else MANY_NAMES
    rarity = np.log(max(scenes + 1, fewest) / np.maximum(features.scenes_with, 1)) ** RARITY
    is_word = np.array([bool(kind.stems) for kind in features.kinds])
    worth = np.append(COMPANY, np.where(is_word[1:], WORD, 1))
    weights = rarity * (worth * np.minimum(lift / FULL_LIFT, 1))[features.kind]
    weights[is_word[features.kind] & (features.scenes_with == 1)] *= ONCE
    seen = features.seen[pools.scene]
    pool = by_row(seen, pools.pool)
    foreign = (weights > 0)[seen.indices] & (seen.indices != pool)
    if (naming := features.naming(persons)).nnz:
        foreign &= values_at(naming, pool, seen.indices) == 0
    sample = features.seen[:: scenes // SAMPLE + 1]
    average = unit(with_values(sample, weights[sample.indices])).sum(axis=0)
    return Contexts(
        with_values(seen, foreign), pools.pool, weights, background * average / (np.linalg.norm(average) or 1)
    )
