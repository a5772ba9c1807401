"""The questions that a split name leaves: which of its persons are one after all, and which are still two."""

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from disambig.engine.context.marks import Described
from disambig.engine.names import Floats
from disambig.engine.namesakes.matrices import Index, members
from disambig.engine.namesakes.telling import Told
from disambig.engine.proposal import Duplicate, Split

DISTINCT = 3  # contexts that make a group worth drawing
MOST_DOUBTS = 3
LEAST_DOUBT = 0.05


def doubtful_joins(told: Told, tight: Described, persons: Mapping[int, int]) -> Iterator[Split]:
    """The persons whose tight groups only weak scores joined. `persons` gives each final group's."""
    sizes = np.bincount(told.tight)
    group = np.zeros(len(sizes), dtype=np.int64)
    group[told.tight] = told.group
    for whole, own in enumerate(members(group, 0)):
        own = own[np.argsort(-sizes[own], kind="stable")]
        shown = own[sizes[own] >= DISTINCT]
        if len(shown) > 1 and whole in persons:
            yield tight.split(persons[whole], shown, 0.3)


def doubtful_partings(told: Told, described: Described, persons: Mapping[int, int]) -> Iterator[Duplicate]:
    """For each person, the larger namesakes that it came nearest to joining."""
    groups = told.contexts.groups(told.group)
    size, is_person = groups.sizes, np.isin(np.arange(len(groups.sizes)), list(persons))
    contexts = np.bincount(groups.name, size)[groups.name]
    asked: Counter[int] = Counter()
    for part in groups.parts():
        group, other, score = groups.pairs(part)
        larger = (size[group] < size[other]) | ((size[group] == size[other]) & (group > other))
        group, other, score = (side[larger & is_person[group] & is_person[other]] for side in (group, other, score))
        chance = _same(score / told.least[groups.name[group]], size[other] / contexts[other], size[group])
        for at in np.argsort(-chance, kind="stable")[: np.count_nonzero(chance >= LEAST_DOUBT)].tolist():
            one, two = persons[group[at]], persons[other[at]]
            if asked[one] < MOST_DOUBTS and one != two:
                asked[one] += 1
                reasons = (
                    f"both {mark}" if mark[:5] == "with " else mark
                    for mark in described.in_common(group[at], other[at])
                )
                yield Duplicate(two, one, float(chance[at]), ("same name", *reasons))


def _same(nearness: Floats, share: Floats, smaller: Index) -> Floats:
    return np.asarray(1 / (1 + np.exp(3 - 3 * nearness)))
