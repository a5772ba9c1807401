"""Is a group beside a name's main one another person, or the same person somewhere else?

One person's contexts fall apart too, and the file's rare names show how often. For each class c of sizes, the number
of side groups of a name with n contexts is taken as Poisson with the mean

    namesakes · (how usual persons of size c are in the file)  +  versatility · strays_c · n / size_c

`strays`, and how widely `versatility` varies, are measured on the rare names. A name's own `namesakes` and
`versatility` are unknown, and are summed out. A group is another person with the first term's share of the mean,
in which the second term counts for more if the group nearly joined the main one.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from disambig.engine.names import Floats
from disambig.engine.namesakes.matrices import Index, Mask, totals

SMALLEST = np.array([1, 2, 3, 5, 10])  # of each class
TYPICAL = np.array([1, 2, 3.5, 7, 20])
ASSUMED_STRAYS, FEWEST_STRAYS = 0.7, 1.5  # among contexts of one feature
RARE = 0.01  # expected namesakes
ANY_NAME = 0.04  # expected namesakes of even the rarest name: relatives, and what the word lists do not know
NAMESAKES, NAMESAKES_SPREAD = np.geomspace(0.005, 150, 12), 1.25
VERSATILITY, VERSATILITY_PRIOR = np.array([0.5, 1, 2, 4, 10, 30]), np.array([0.11, 0.78, 0.11, 4e-4, 1e-4, 1e-4])
LEANING = 2.0
FALL = 5  # how much more slowly strays may thin out with size than they do from one context to two
MOST_SHARED = 0.06  # of the rare names
FREQUENT = 15  # contexts
FEW = 4  # namesakes that any name can have
MOST_NAMES = 3000  # to measure on
BATCH = 100  # names, whose arrays stay in the processor's cache


@dataclass(frozen=True)
class Partition:
    """The groups of all names."""

    name: Index
    size: Index
    is_main: Mask


def verdicts(
    groups: Partition, nearness: Floats, expected: Floats, breadth: float, wanted: Mask
) -> tuple[Floats, Floats]:
    """For each name the probability that it is several people, and for each group that it is then another person.

    `nearness` is each group's score with its name's largest, over the score that a join needed.
    `breadth` is how many features a context has. The fewer, the more easily two of one person share none.
    Only the `wanted` names get a verdict. The others are there to measure on.
    """
    model = _Model(groups, nearness, expected, breadth)
    model.learn_crowding()
    several, another = np.zeros(len(expected)), np.zeros(model.side.shape)
    scattered = np.flatnonzero(model.side.any(axis=1) & wanted)
    for names in _batches(scattered):
        several[names], another[names] = model.posterior(names)
    return several, np.where(groups.is_main, 1, another[groups.name, model.kind])


def _batches(names: Index) -> list[Index]:
    return np.array_split(names, 1 + len(names) // BATCH)


def _rates(seen: Floats, room: Floats, breadth: float) -> list[float]:
    """A class that few rare names are large enough for leans on the class below."""
    rates: list[float] = []
    assumed = min(0.3, ASSUMED_STRAYS / breadth)
    for count, chances, smallest in zip(seen.tolist(), room.tolist(), SMALLEST.tolist(), strict=True):
        weight = min(0.2 / assumed, 20)
        rate = (count + assumed * weight) / (chances + weight)
        rates.append(max(rate, min(0.15, FEWEST_STRAYS / breadth**2)) if smallest < 5 else rate)
        assumed = min(assumed, 3 * rate + 0.002)
    return rates


def _ceilings(seen: Floats, room: Floats, names: Floats) -> Floats:
    """Where strays hardly ever come in pairs, they do not come in dozens.

    Large side groups are then namesakes, which would else pass for the file's habit: unless too many names have one.
    """
    single, pair = (seen[:2] + 3) / (room[:2] + 1)
    falling = pair * (FALL * pair / single) ** np.arange(-1, len(seen) - 1)
    return np.where(SMALLEST > 2, np.maximum(falling, (seen - MOST_SHARED * names) / (room + 1)), np.inf)


def _leanings(groups: Partition, nearness: Floats, breadth: float) -> Floats:
    """For each side group, the log of how much likelier a stray is than a namesake to lie so near the main one.

    It says little of a small group, or among contexts of few features.
    """
    slope = LEANING * np.log(groups.size.clip(max=30)) * min(1, breadth / 10) ** 2
    return np.asarray(slope * nearness.clip(0, 0.8) * ~groups.is_main)


class _Model:
    """The arrays' axes are name, namesakes, versatility and class, as far as each is needed."""

    def __init__(self, groups: Partition, nearness: Floats, expected: Floats, breadth: float) -> None:
        names, classes = len(expected), len(SMALLEST)
        self.kind = np.searchsorted(SMALLEST, groups.size, side="right") - 1
        place = groups.name * classes + self.kind
        self.side = totals(place, ~groups.is_main, names * classes).reshape(names, classes)
        leaning = totals(place, _leanings(groups, nearness, breadth), names * classes).reshape(names, classes)
        self.leaning = np.exp(leaning / self.side.clip(1) ** 2)  # a class counts as one group, lest small biases add up
        self.contexts, self.rare = totals(groups.name, groups.size, names), expected < RARE
        self.expected = (
            (expected + ANY_NAME) * np.minimum(self.contexts, 100) / 10
        )  # a name that is written more is more
        # In a file where nearly everyone recurs there are not many more people than it shows.
        openness = np.mean(self.contexts[self.contexts > 0] == 1)
        self.most = FEW + 3000 * expected * max(openness, 0.03) ** 2
        possible = self.contexts[:, None] >= 2 * SMALLEST
        persons = totals(self.kind, groups.size**0.6 * groups.is_main, classes) + 1
        self.usual = possible * persons / persons.sum()
        room = possible * self.contexts[:, None] / TYPICAL
        seen = self.side[self.rare].sum(axis=0)
        unexplained = np.maximum(seen - ANY_NAME * self.usual[self.rare].sum(axis=0), 0.1 * seen)
        chances = room[self.rare].sum(axis=0)
        ceilings = _ceilings(seen, chances, possible[self.rare].sum(axis=0))
        self.strays = room * np.minimum(_rates(unexplained, chances, breadth), ceilings)

    def learn_crowding(self) -> None:
        """Where the frequent names have more bearers than expected, as in a search by name, expect more of each."""
        frequent = np.flatnonzero(self.contexts >= FREQUENT)
        names = frequent[:: len(frequent) // 200 + 1]
        for _ in range(3):
            weight = (self._likelihood(names)[0] * self._versatility).sum(axis=2)
            excess = weight @ np.log(NAMESAKES) / weight.sum(axis=1) - np.log(self.expected[names])
            self.expected[frequent] *= np.exp(max(0, excess.sum() / (len(names) + 5)))

    def posterior(self, names: Index) -> tuple[Floats, Floats]:
        weight, others = self._likelihood(names)
        weight *= self._versatility
        weight /= weight.sum(axis=(1, 2), keepdims=True)
        all_strays = ((1 - others) ** self.side[names, None, None, :]).prod(axis=3)
        several = 1 - (weight * all_strays).sum(axis=(1, 2))
        return several, np.minimum((weight[..., None] * others).sum(axis=(1, 2)) / (several[:, None] + 1e-12), 1)

    @cached_property
    def _versatility(self) -> Floats:
        """Where several rare names are each all over the file, as managers are, a common name may be so too."""
        rare = np.flatnonzero(self.rare & (self.contexts >= 6))[:MOST_NAMES]
        likelihood = np.concatenate([self._likelihood(batch)[0].sum(axis=1) for batch in _batches(rare)])
        shares = VERSATILITY_PRIOR
        for _ in range(8):
            names = (likelihood * shares / (likelihood @ shares)[:, None]).sum(axis=0)
            shares = VERSATILITY_PRIOR + np.maximum(names - 1, 0) / (len(likelihood) + 1)
        return shares

    def _likelihood(self, names: Index) -> tuple[Floats, Floats]:
        """With the prior of `namesakes` in it; and the first term's share of each mean."""
        others = NAMESAKES[:, None, None] * self.usual[names, None, None, :]
        strays = VERSATILITY[:, None] * self.strays[names, None, None, :]
        mean = others + strays * self.leaning[names, None, None, :] + 1e-12
        log = (self.side[names, None, None, :] * np.log(mean) - others - strays).sum(axis=3)
        log -= (np.log(NAMESAKES / self.expected[names, None])[:, :, None] / NAMESAKES_SPREAD) ** 2 / 2
        # More bearers than the name can have are one person who is everywhere.
        credible = self.most[names, None] >= NAMESAKES
        return np.exp(log - log.max(axis=(1, 2), keepdims=True)), others / mean * credible[:, :, None, None]
