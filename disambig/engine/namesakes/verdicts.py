"""Is a group beside a name's main one another person, or the same person somewhere else?

One person's contexts fall apart too, and the file's rare names show how often. For each class c of sizes, the number
of side groups of a name with n contexts is taken as Poisson with the mean

    namesakes · (share of the file's contexts that belong to persons of size c)  +  versatility · strays_c · n / size_c

`strays` is measured on the rare names. A name's own `namesakes` and `versatility` are unknown, and are summed out
over wide priors. A group is another person with the first term's share of the mean.
"""

from dataclasses import dataclass

import numpy as np

from disambig.engine.names import Floats
from disambig.engine.namesakes.matrices import Index, Mask, totals

SMALLEST = np.array([1, 2, 3, 5, 10])  # of each class
TYPICAL = np.array([1, 2, 3.5, 7, 20])
RARE = 0.1  # expected namesakes
ANY_NAME = 0.04  # expected namesakes of even the rarest name: relatives, and what the word lists do not know
NAMESAKES, NAMESAKES_SPREAD = np.geomspace(0.005, 150, 16), 1.5
VERSATILITY, VERSATILITY_SPREAD = np.geomspace(0.25, 8, 6), 0.6
FEWEST_STRAYS = 0.1


@dataclass(frozen=True)
class Partition:
    """The groups of all names."""

    name: Index
    size: Index
    is_main: Mask


def verdicts(groups: Partition, expected: Floats, usual_strays: float) -> tuple[Floats, Floats]:
    """For each name the probability that it is several people, and for each group that it is then another person.

    `usual_strays` is what to assume of a file with too few rare names to measure.
    """
    shape = len(expected), len(SMALLEST)
    kind = np.searchsorted(SMALLEST, groups.size, side="right") - 1
    side = totals(groups.name * shape[1] + kind, ~groups.is_main, shape[0] * shape[1]).reshape(shape)
    contexts = totals(groups.name, groups.size, shape[0])[:, None]
    possible = contexts >= 2 * SMALLEST
    room = possible * contexts / TYPICAL
    persons = totals(kind, groups.size * groups.is_main, shape[1]) + 1
    share = possible * persons / persons.sum()
    rare = expected < RARE
    unexplained = np.maximum(side[rare].sum(0) - ANY_NAME * share[rare].sum(0), FEWEST_STRAYS * side[rare].sum(0))
    strays = (unexplained + 1) / (room[rare].sum(0) + 1 / usual_strays)

    several, another = np.zeros(shape[0]), np.zeros(shape)
    for part in np.array_split(np.flatnonzero(side.any(axis=1)), 1 + shape[0] // 2000):
        several[part], another[part] = _posterior(side[part], share[part], strays * room[part], expected[part])
    return several, np.where(groups.is_main, 1, another[groups.name, kind])


def _posterior(side: Floats, share: Floats, strays: Floats, expected: Floats) -> tuple[Floats, Floats]:
    """The axes are name, namesakes, versatility and class."""
    others = NAMESAKES[None, :, None, None] * share[:, None, None, :]
    mean = others + VERSATILITY[None, None, :, None] * strays[:, None, None, :] + 1e-12
    log = (side[:, None, None, :] * np.log(mean) - mean).sum(axis=3)
    log -= (np.log(NAMESAKES / (expected[:, None] + ANY_NAME))[:, :, None] / NAMESAKES_SPREAD) ** 2 / 2
    log -= (np.log(VERSATILITY) / VERSATILITY_SPREAD) ** 2 / 2
    weight = np.exp(log - log.max(axis=(1, 2), keepdims=True))
    weight /= weight.sum(axis=(1, 2), keepdims=True)
    several = 1 - (weight * ((1 - others / mean) ** side[:, None, None, :]).prod(axis=3)).sum(axis=(1, 2))
    another = (weight[..., None] * others / mean).sum(axis=(1, 2))
    return several, np.minimum(another / (several[:, None] + 1e-12), 1)
