"""Both stages: ART1 gathers the contexts that nearly repeat one another, and merging joins its small pure groups."""

from functools import cache
from itertools import groupby

import numpy as np

from disambig.engine.names import Floats
from disambig.engine.namesakes.art1 import Categories, feature_lists
from disambig.engine.namesakes.matrices import Index, Mask, renumbered, with_values
from disambig.engine.namesakes.merging import FREE, Contexts, absorbed, gathered, merge, owners, rounds
from disambig.engine.numbering import paired

VIGILANCE = 0.6
TELLING = 0.5  # ART1 knows no weights, so it sees only features with this share of the usual weight
TIGHT, FIRM = 4, 2  # times the least score


def context_groups(
    contexts: Contexts, known: Index, complete: Mask, least: Floats, vigilance: float | None
) -> tuple[Index, Index]:
    """Each context's group, and its firmly joined part of that. No vigilance means no ART1 stage.

    The answers are laid over groups that were formed without them, so that one answer leaves the others as they were.
    `complete` marks the contexts of known persons whose mentions are all listed.
    """
    free = np.full(len(known), FREE)
    small = np.arange(len(known)) if vigilance is None else _categories(contexts, vigilance)
    tight = merge(contexts, small, free, least * TIGHT)
    firm = tight
    for level, group in rounds(contexts, tight, free, least):
        firm = np.where(level > FIRM * least[contexts.name], group, firm)
    group = _obeying(contexts, _carved(absorbed(contexts, group), tight, np.where(complete, known, FREE)), tight, known)
    return group, renumbered(paired(group, firm))


def _categories(contexts: Contexts, vigilance: float) -> Index:
    seen, weights = contexts.seen, contexts.weights[contexts.seen.indices]
    telling = with_values(seen, weights >= TELLING * weights.sum() / max(1, len(weights)))
    labels: list[int] = []
    for _, rows in groupby(zip(contexts.name.tolist(), feature_lists(telling), strict=True), key=lambda row: row[0]):
        learn = cache(Categories(vigilance).learn)  # a row that is repeated exactly has nothing to teach
        labels += [learn(tuple(features)) for _, features in rows]
    return renumbered(paired(contexts.name, np.array(labels, dtype=np.int64)))


def _carved(group: Index, tight: Index, known: Index) -> Index:
    """These persons take only the tight groups that are mostly theirs, lest a few rows drag in a namesake."""
    is_theirs = 2 * np.bincount(tight, known != FREE) > np.bincount(tight)
    return gathered(group, np.where((known == FREE) & is_theirs[tight], owners(tight, known)[tight], known))


def _obeying(contexts: Contexts, group: Index, tight: Index, known: Index) -> Index:
    """A group with several known persons is merged anew between them. Then each person's groups become one."""
    mixed = np.flatnonzero(np.isin(group, group[(known != FREE) & (owners(group, known)[group] != known)]))
    if len(mixed):
        within = Contexts(contexts.seen[mixed], group[mixed], contexts.weights, contexts.average)
        seeds = np.where(known[mixed] == FREE, FREE, renumbered(paired(group[mixed], known[mixed] + 1)))
        anew = merge(within, tight[mixed], seeds, np.zeros(group.max() + 1))
        group = group.copy()
        group[mixed] = group.max() + 1 + anew
    return gathered(group, owners(group, known)[group])
