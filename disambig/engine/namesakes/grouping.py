"""Both stages: ART1 gathers the contexts that nearly repeat one another, and merging joins its small pure groups."""

from itertools import groupby

import numpy as np

from disambig.engine.names import Floats
from disambig.engine.namesakes.art1 import Categories, feature_lists
from disambig.engine.namesakes.matrices import Index, paired, renumbered, with_values
from disambig.engine.namesakes.merging import FREE, Contexts, merge

VIGILANCE = 0.6
TELLING = 0.5  # ART1 knows no weights, so it sees only features with this share of the usual weight


def context_groups(contexts: Contexts, least: Floats, vigilance: float | None = VIGILANCE) -> Index:
    """Each context's group. No vigilance means no ART1 stage."""
    small = np.arange(len(contexts.name)) if vigilance is None else _categories(contexts, vigilance)
    return merge(contexts, small, np.full(len(small), FREE), least)


def _categories(contexts: Contexts, vigilance: float) -> Index:
    seen, weights = contexts.seen, contexts.weights[contexts.seen.indices]
    telling = with_values(seen, weights >= TELLING * weights.sum() / max(1, len(weights)))
    labels: list[int] = []
    for _, rows in groupby(zip(contexts.name.tolist(), feature_lists(telling), strict=True), key=lambda row: row[0]):
        learn = Categories(vigilance).learn
        labels += [learn(features) for _, features in rows]
    return renumbered(paired(contexts.name, np.array(labels, dtype=np.int64)))
