"""The split posterior: whether the groups of a name are several people, or one person in different company.

One person's rows fall apart too, and the file's rare names show how often, and into groups of what size. Fitted models
weigh that against the number of bearers that the name can have. A name's largest group is its *main* one, and the
others are its *side* groups. Sizes are counted in bursts.
"""

from functools import cached_property

import numpy as np

from disambig.engine.names import Floats
from disambig.engine.namesakes.draft import Draft
from disambig.engine.namesakes.matrices import Index, Mask, totals
from disambig.engine.namesakes.merging import Clustering
from disambig.engine.namesakes.models import logit
from disambig.engine.weights import Features, by_hand, logistic

SIZES = np.array([1, 2, 3, 5, 10, 20]) - 0.01  # the least of each class of side groups


class Posterior:
    """It is reckoned on a clustering without pins, so that no answer changes the verdict on a name."""

    def __init__(self, clustering: Clustering) -> None:
        self.clustering, self.models = clustering, clustering.models
        self.groups, self.blocks = clustering.groups, clustering.groups.blocks
        self._second = np.flatnonzero(np.arange(len(self.groups.size)) == self.groups.first + 1)
        self._block = self.groups.block[self._second]  # of the names that have side groups

    @cached_property
    def several(self) -> Floats:
        """For each block, the log-odds that it is several people."""
        features = {"by itself": self._by_itself, "other names": (logit(self._others) + 1).clip(0, 1.5)}
        self.models.witness("crowded", features, groups=self.groups, second=self._second)
        odds, several = self.models["crowded"].log_odds(features), np.full(len(self.blocks.sizes), -np.inf)
        several[self._block] = np.minimum(odds, self._most_in_a_list())
        return several

    @cached_property
    def is_several(self) -> Mask:
        """For each block, whether that is sure enough to act on."""
        least = np.ones(len(self.several))
        least[self._block] = np.interp(self._others, by_hand.SPLITS_USUAL, by_hand.SPLIT_NAME)
        return np.asarray(logistic(self.several) >= least)

    @cached_property
    def _by_itself(self) -> Floats:
        features = self._of_names()
        self.models.witness("several", features, groups=self.groups, second=self._second)
        return self.models["several"].log_odds(features)

    @cached_property
    def _others(self) -> Floats:
        """The share of the other names that fall apart which are several people. In a search by name it is high."""
        several = self._weights * logistic(self._by_itself)
        return np.asarray((several.sum() - several + 3) / (self._weights.sum() - self._weights + 20))

    @cached_property
    def _shared_names(self) -> float:
        """That share in the whole file. Where it is low, few rows of an unsplit name are someone else's."""
        return float((self._weights @ logistic(self._by_itself) + 1) / (self._weights.sum() + 20))

    @cached_property
    def _weights(self) -> Floats:
        """How much each name that falls apart says about the file."""
        return np.asarray(self.groups.block_size[self._second].clip(max=30) * self.blocks.stands_for[self._block])

    def _of_names(self) -> Features:
        blocks, groups, second, block = self.blocks, self.groups, self._second, self._block
        in_rows = blocks.filling[block] * (blocks.sizes[block] >= 10)
        circles = totals(groups.first, groups.size > np.maximum(SIZES[2], groups.size[groups.first] / 4), 0)[second - 1]
        most = 2 + by_hand.CLUSTERED * blocks.bearers[block]
        fullness = max(np.log1p(blocks.breadth) - 2, 0)  # two long texts on one person are seldom unlike
        return {
            "bearers": np.log(blocks.bearers[block] + 0.005),
            "side groups": np.log(np.bincount(groups.first)[second - 1] - 1),
            "side groups expected": np.log(self._expected[0, block] + 0.01),
            "main group's size": np.log(groups.size[second - 1]),
            "second's size": np.log(groups.size[second]),
            "just two unrelated circles": self._two_circles(),
            "more circles than bearers": np.log((circles / most).clip(1)),  # a director is copied on everything
            "second's nearness in full rows": self.clustering.nearness[second] * fullness,
            "in most rows": (in_rows - 0.25).clip(0),
            "a row a person": np.clip(np.log(by_hand.LIST_RECURRENCE / self._recurring), 0, 1),
        }

    @cached_property
    def _recurring(self) -> float:
        """The share of the rare names that have more than one row."""
        rare = (self.blocks.sizes > 0) * self.blocks.rareness
        return float((rare @ (self.blocks.sizes > 1) + 3) / (rare.sum() + 6))

    def _most_in_a_list(self) -> Floats:
        """Where few people recur, a few rows show no habit: the odds are those of a namesake against a return."""
        blocks, block = self.blocks, self._block
        applies = (self._recurring < by_hand.LIST_RECURRENCE) & (blocks.sizes[block] < by_hand.BURST_ROWS)
        return np.where(applies, np.log(blocks.bearers[block] / self._recurring + 0.01), np.inf)

    def _two_circles(self) -> Floats:
        """How unheard-of the second group's size is, how far it exceeds the third's, and how alien it is."""
        groups, second = self.groups, self._second
        third = np.append(groups.size * groups.is_side, 0)[second + 1]
        unusual = -np.log(self._expected[_class_of(groups.size[second]), self._block] + 0.003)
        ahead = np.log(groups.size[second] / third.clip(2)).clip(0, 1.5)
        return np.asarray((unusual - 1.5).clip(0) * ahead * (1 - 2 * logistic(self.clustering.nearness[second])))

    def another(self, pinned: Clustering) -> Floats:
        """For each group, the probability that it is a person of its own, if its name is several people's."""
        groups, count = pinned.groups, np.bincount(pinned.groups.first)[pinned.groups.first]
        features = {
            "size": np.log(groups.size),
            "size is unusual": -np.log(self._expected[_class_of(groups.size), groups.block] + 0.003),
            "nearness": pinned.nearness,
            "as many as expected": (self._expected[0, groups.block] / count).clip(max=1),
            "shared names": np.log(self._shared_names),
        }
        self.models.witness("another", features, groups=groups)
        return self.models["another"].probability(features)

    @property
    def least_another(self) -> float:
        """The probability from which a group is a person. Among many namesakes, a small one is the easier question."""
        return float(np.interp(self._shared_names, by_hand.STRAYS_ARE_PERSONS, (by_hand.ANOTHER_PERSON, 0)))

    def placed(self, pinned: Clustering, is_split: Mask, draft: Draft) -> Floats:
        """For each observation, the probability that it is with its own person."""
        blocks, group, doubt = self.blocks, pinned.groups.group, np.log(1.002 - pinned.joins.sureness)
        several, is_left = self.several[blocks.block].clip(-8, 4), pinned.groups.is_side[group] & ~is_split
        features = {
            "doubt of its joins": doubt,
            "doubt of its joins, if split": doubt * is_split,
            "bearers": np.log(blocks.bearers[blocks.block] + 0.001),
            "split": is_split,
            "unsplit among shared names": np.log(self._shared_names) * ~is_split,
            "names recur": np.log(self._recurring),
            "rows a burst": np.log(blocks.sizes[blocks.block] / pinned.groups.block_size[group]),
            "left with the main group": is_left,
            "left though several": (several + 8) * is_left,
            "size": np.log(pinned.groups.size[group]),
        }
        self.models.witness("placed", features, blocks=blocks, draft=draft)
        return self.models["placed"].probability(features)

    @cached_property
    def _expected(self) -> Floats:
        """For each class of sizes and each block: how many side groups of at least that size one person would have.

        The rate is that of the file's other rare names. A class that few are large enough for leans on the one below.
        """
        blocks, groups, worth = self.blocks, self.groups, by_hand.STRAYS_WORTH
        bursts, expected = totals(groups.block, groups.size, len(blocks.sizes)), []
        assumed: Floats = np.asarray(min(0.3, by_hand.STRAYS / (blocks.breadth + 1e-9)))
        for least in SIZES.tolist():
            seen = totals(groups.block, groups.is_side & (groups.size > least), len(bursts))
            room = (bursts - least) / least * (bursts > 2 * least)
            weight = blocks.stands_for * blocks.rareness / np.sqrt(1 + room / 10)  # no one name sets the rate
            rate = (weight @ seen - weight * seen + worth * assumed) / (weight @ room - weight * room + worth)
            expected.append(rate * room.clip(0.5))
            assumed = by_hand.STRAYS_THINNING * rate
        return np.array(expected)


def _class_of(size: Floats) -> Index:
    return np.searchsorted(SIZES, size) - 1
