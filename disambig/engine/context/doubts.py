"""The questions that a split name leaves: which of its persons are one after all, and which are still two.

The probabilities are logistic fits to labelled bibliographies and web pages. `nearness` is a pair's score over the
score that a join needed.
"""

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from disambig.engine.context.marks import Described
from disambig.engine.names import Floats
from disambig.engine.namesakes.matrices import members
from disambig.engine.namesakes.telling import Told
from disambig.engine.proposal import Duplicate, Split

DISTINCT = 3  # contexts that make a group worth drawing
MOST_DOUBTS = 8
LEAST_DOUBT = 0.005


def doubtful_joins(told: Told, firm: Described, persons: Mapping[int, int]) -> Iterator[Split]:
    """The persons whose firm parts only weak scores joined. `persons` gives each final group's."""
    groups = told.contexts.groups(told.firm)
    size, whole = groups.sizes, np.zeros(len(groups.sizes), dtype=np.int64)
    whole[told.firm] = told.group
    parts = [own[np.argsort(-size[own], kind="stable")] for own in members(whole, 0)]
    largest = np.array([own[0] for own in parts])[whole]
    nearness = (groups.scores_with(largest) / told.least[groups.name]).clip(-1, 6)
    chance = _logistic(2.3 - 0.45 * nearness - 0.45 * np.log(size * size[largest]))
    for at, person in persons.items():
        others = parts[at][1:][size[parts[at][1:]] >= DISTINCT]
        if len(others):
            others = others[np.argsort(-chance[others] * size[others], kind="stable")]
            yield firm.split(person, np.append(parts[at][0], others), float(chance[others[0]]))


def doubtful_partings(told: Told, described: Described, persons: Mapping[int, int]) -> Iterator[Duplicate]:
    """For each person, the larger namesakes that it came nearest to joining."""
    groups = told.contexts.groups(told.group)
    size, is_person = groups.sizes, np.isin(np.arange(len(groups.sizes)), list(persons))
    share = size / np.bincount(groups.name, size)[groups.name]
    asked: Counter[int] = Counter()
    for part in groups.parts():
        group, other, score = groups.pairs(part)
        larger = (size[group] < size[other]) | ((size[group] == size[other]) & (group > other))
        group, other, score = (side[larger & is_person[group] & is_person[other]] for side in (group, other, score))
        nearness = (score / told.least[groups.name[group]]).clip(-1, 1.5)
        chance = _logistic(-2.4 + 2.7 * nearness + 0.2 * np.log(share[other]) - 0.55 * np.log(size[group]))
        for at in np.argsort(-chance, kind="stable")[: np.count_nonzero(chance >= LEAST_DOUBT)].tolist():
            one, two = persons[group[at]], persons[other[at]]
            if asked[one] < MOST_DOUBTS and one != two:
                asked[one] += 1
                common = (
                    f"in common: {mark.removeprefix('with ')}" for mark in described.in_common(group[at], other[at])
                )
                yield Duplicate(two, one, float(chance[at]), ("same name", *common))
    # Even a namesake with nothing in common is offered once, so that no split is beyond question.
    largest = {groups.name[at]: persons[at] for at in sorted(persons, key=lambda at: (size[at], -at))}
    for at, person in persons.items():
        if not asked[person] and person != (main := largest[groups.name[at]]):
            asked[person] += 1
            doubt = share[at] * (1 - told.several[groups.name[at]] * told.another[at])
            yield Duplicate(main, person, max(LEAST_DOUBT, float(doubt)), ("same name",))


def _logistic(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds)))
