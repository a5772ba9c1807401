"""Namesake clustering: ART1 collapses each name's bursts, and agglomeration joins them into groups.

A burst is observations that nearly repeat one another, as those of one trip or one folder do. It counts as one.

A group is the unit vector of its features' weights, each times log(1 + count). In each round every group finds the
larger one of its block with the highest cosine, and a fitted model gives the probability that the two are one person.
The likeliest joins are made first (Monath et al., "Scalable Hierarchical Agglomerative Clustering", 2021). All blocks
go through a round together, and a feature pairs a group only with its few largest holders, so a round is linear.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from disambig.engine.names import Floats
from disambig.engine.namesakes.art1 import Categories, feature_lists
from disambig.engine.namesakes.blocks import Blocks
from disambig.engine.namesakes.draft import FREE
from disambig.engine.namesakes.matrices import (
    Index,
    Mask,
    Matrix,
    batches,
    best_of,
    by_row,
    distinct_counts,
    row_of,
    totals,
    unit,
    values_at,
    with_values,
)
from disambig.engine.namesakes.models import Models
from disambig.engine.numbering import distinct_pairs, places_in_runs
from disambig.engine.weights import Features, by_hand, logistic
from disambig.forking import meanwhile

HOLDERS = 12  # the largest groups that a feature offers as partners
PAIRS = 2_000_000  # about the most that are held at once
SHARED_OUT = 20_000  # observations from which a second core takes every other name
ROUNDS = 25
NEAREST = 8  # groups that are offered as each one's possible duplicates
FARTHEST = -4.0  # the log-odds of a join between groups that share nothing
FIRST_LEVEL, FALL, STEP = 4.0, 0.75, 0.5  # in log-odds: the level falls each round, and trails a block's best join


def bursts(blocks: Blocks, at: Index, vigilance: float) -> Index:
    """For each observation the first of its burst, if it is among `at`. ART1 knows no weights: faint features go."""
    weights = blocks.weights[blocks.seen.indices]
    telling = with_values(blocks.seen, weights >= by_hand.BURST_FEATURE * weights.sum() / max(1, len(weights)))
    may_mislead = (blocks.sizes >= by_hand.BURST_ROWS) & (blocks.bearers < by_hand.BURST_BEARERS)
    at = at[(may_mislead[blocks.block] & (np.diff(telling.indptr) > 0))[at]]
    labels: list[int] = []
    for _, rows in groupby(zip(blocks.block[at].tolist(), feature_lists(telling[at]), strict=True), lambda row: row[0]):
        learn = cache(Categories(vigilance).learn)  # a row that is repeated exactly has nothing to teach
        labels += [learn(tuple(features)) for _, features in rows]
    burst, (first, category) = np.arange(len(blocks.block)), distinct_pairs(blocks.block[at], np.array(labels, int))
    burst[at] = at[first[category]]
    return burst


class Pairs(NamedTuple):
    """Groups, each with a group before it that it might join."""

    group: Index
    other: Index


@dataclass(frozen=True)
class Groups:
    """A partition of some observations. In each block the pinned groups come first, and then the larger ones."""

    blocks: Blocks
    observations: Index
    group: Index  # for each of `observations`
    worth: Floats  # for each of `observations`: its share of its burst
    block: Index  # for each group
    size: Floats  # in bursts
    pinned: Index

    @classmethod
    def of(cls, blocks: Blocks, at: Index, label: Index, worth: Floats, pinned: Index) -> "Groups":
        """The observations `at`, by their labels. The other arrays have an entry for every observation."""
        _, first, group = np.unique(label[at], return_index=True, return_inverse=True)
        block, size, owner = blocks.block[at[first]], totals(group, worth[at], 0), np.full(len(first), FREE)
        np.maximum.at(owner, group, pinned[at])
        order = np.lexsort((-size, owner == FREE, block))
        return cls(blocks, at, np.argsort(order)[group], worth[at], block[order], size[order], owner[order])

    @cached_property
    def first(self) -> Index:
        """For each group, the first of its block."""
        return np.searchsorted(self.block, self.block)

    @cached_property
    def is_side(self) -> Mask:
        return np.asarray(np.arange(len(self.size)) != self.first)

    @cached_property
    def block_size(self) -> Floats:
        return totals(self.first, self.size, 0)[self.first]

    @cached_property
    def counts(self) -> Matrix:
        places = self.group.astype(np.int32), self.observations.astype(np.int32)
        return (
            Matrix((self.worth.astype(np.float32), places), (len(self.size), len(self.blocks.block))) @ self.blocks.seen
        )

    @cached_property
    def vectors(self) -> Matrix:
        return unit(with_values(self.counts, np.log1p(self.counts.data) * self.blocks.weights[self.counts.indices]))

    def nearest(self, most: int = 1) -> Pairs:
        """For each group, the `most` groups before it that are most like it."""
        costs = totals(row_of(self.vectors), np.diff(self._holders.indptr)[self.vectors.indices], len(self.size))
        found = [pairs for part in batches(costs, PAIRS) for pairs in self._nearest(part, most)]
        return Pairs(*map(np.concatenate, zip(*found, strict=True)))

    def _nearest(self, part: slice, most: int) -> Iterator[Pairs]:
        cosines = self.vectors[part] @ self._holders
        group = row_of(cosines) + part.start
        at = np.flatnonzero(cosines.indices < group)
        group, other = group[at], cosines.indices[at]
        score = (cosines.data[at] - self._usual[group] * self._usual[other]) * (self.size**by_hand.PARTNER_PULL)[other]
        for _ in range(most):
            best = best_of(group, score)
            best = best[np.isfinite(score[best])]
            score[best] = -np.inf
            yield Pairs(group[best], other[best])

    def compared(self, pairs: Pairs) -> Features:
        """The comparison vector of each pair."""
        group, other = pairs
        ours = self.vectors[group]
        products = ours.data * values_at(self._holders, ours.indices, by_row(ours, other))
        cosine = (totals(row_of(ours), products, len(group)) - self._usual[group] * self._usual[other]).clip(0)
        size, others = np.log(self.size[group]), np.log(self.size[other])
        return {
            "likeness": np.log(cosine + 0.01),
            "other's size": others,
            "both are large": size * others,
            "common name": self.blocks.commonness[self.block[group]],
        }

    @cached_property
    def _usual(self) -> Floats:
        """Each group's cosine with the file's average window, which explains some likeness."""
        parts = self.vectors.data * self.blocks.background[self.vectors.indices]
        own = by_hand.OWN_BACKGROUND * self.blocks.filling[self.block]
        return totals(row_of(self.vectors), parts, len(self.size)) * (1 - own)

    @cached_property
    def _holders(self) -> Matrix:
        """Features by the first groups that have them."""
        holders = self.vectors.T.tocsr()
        lengths = np.diff(holders.indptr)
        if lengths.max(initial=0) <= HOLDERS:
            return holders
        return with_values(holders, holders.data * (places_in_runs(lengths) < HOLDERS))


class Joins(NamedTuple):
    """For each observation: its group, its firmly joined part of that, and the probability of its joins."""

    label: Index
    firm: Index
    sureness: Floats


@dataclass(frozen=True)
class Clustering:
    """The groups of all blocks after the last round."""

    groups: Groups
    joins: Joins
    models: Models

    @classmethod
    def of(cls, blocks: Blocks, models: Models, vigilance: float | None) -> "Clustering":
        """Without regard to pins, so that an answer leaves the other groups as they were."""
        everything, unpinned = np.arange(len(blocks.block)), np.full(len(blocks.block), FREE)

        def clustered(at: Index) -> tuple[NDArray[Any], ...]:
            burst = bursts(blocks, at, vigilance) if vigilance else everything
            worth = 1 / np.bincount(burst)[burst]
            return worth, *_merged(blocks, Joins(burst, burst, np.ones(len(burst))), at, worth, unpinned, models)

        if len(everything) < SHARED_OUT:
            worth, *found = clustered(everything)
        else:
            is_odd = blocks.block % 2 == 1
            with meanwhile(lambda: clustered(everything[is_odd])) as odd:
                even = clustered(everything[~is_odd])
                worth, *found = (np.where(is_odd, *both) for both in zip(odd(), even, strict=True))
        joins = Joins(*found)
        return cls(Groups.of(blocks, everything, joins.label, worth, unpinned), joins, models)

    def with_pins(self) -> "Clustering":
        """A group goes to the person who is pinned in it. One with several such persons is merged anew between them."""
        blocks, worth, (label, firm, sureness) = self.groups.blocks, self.groups.worth, self.joins
        is_pinned, everything = blocks.pinned != FREE, self.groups.observations
        if not is_pinned.any():
            return self
        is_mixed = distinct_counts(label[is_pinned], blocks.pinned[is_pinned], label.max() + 1)[label] > 1
        owner = np.full(label.max() + 1, FREE)
        owner[label[is_pinned]] = blocks.pinned[is_pinned]
        owner = np.where(is_mixed, blocks.pinned, owner[label])
        label = np.where(is_mixed, len(label) + everything, label)
        label = np.where(owner == FREE, label, 2 * len(label) + owner)
        start = Joins(label, np.where(is_mixed, label, firm), np.where(is_mixed | is_pinned, 1, sureness))
        touched = np.flatnonzero(totals(blocks.block, is_pinned, 0)[blocks.block])
        joins = _merged(blocks, start, touched, worth, blocks.pinned, self.models)
        return Clustering(Groups.of(blocks, everything, joins.label, worth, blocks.pinned), joins, self.models)

    @cached_property
    def partings(self) -> tuple[Pairs, Floats]:
        """Each group with those that it came nearest to joining, and the log-odds of these joins."""
        pairs = self.groups.nearest(NEAREST)
        return pairs, self.models["join"].log_odds(self.groups.compared(pairs))

    @cached_property
    def nearness(self) -> Floats:
        """For each group, the log-odds of its likeliest join."""
        nearness, (pairs, odds) = np.full(len(self.groups.size), FARTHEST), self.partings
        np.maximum.at(nearness, pairs.group, odds)
        return nearness


def _merged(blocks: Blocks, start: Joins, at: Index, worth: Floats, pinned: Index, models: Models) -> Joins:
    """Go on joining the groups of the observations `at`. A pinned group joins no other, so two never meet."""
    label, firm, sureness = start.label.copy(), start.firm.copy(), start.sureness.copy()
    for level in (FIRST_LEVEL * FALL ** np.arange(ROUNDS)).tolist():
        if not len(at):
            break
        groups = Groups.of(blocks, at, label, worth, pinned)
        root, probability, goes_on = _round(groups, level, models)
        name = np.zeros(len(root), dtype=label.dtype)
        name[groups.group] = label[at]
        is_firm = (probability[groups.group] >= by_hand.FIRM_JOIN) & (firm[at] == label[at])
        label[at] = name[root[groups.group]]
        firm[at[is_firm]] = label[at[is_firm]]
        sureness[at] *= probability[groups.group]
        at = at[goes_on[groups.group]]
    return Joins(label, firm, sureness)


def _round(groups: Groups, level: float, models: Models) -> tuple[Index, Floats, Mask]:
    """For each group: the one that it ends in, the least probability on the way, and whether its block goes on."""
    pairs, count = groups.nearest(), len(groups.size)
    features = groups.compared(pairs)
    models.witness("join", features, groups=groups, pairs=pairs)
    odds, best, partner = np.full(count, -np.inf), np.full(count, -np.inf), np.arange(count)
    odds[pairs.group], partner[pairs.group] = models["join"].log_odds(features), pairs.other
    odds[groups.pinned != FREE] = -np.inf
    np.maximum.at(best, groups.first, odds)
    joins = odds > np.clip(best[groups.first] - STEP, 0, level)
    root, probability = np.where(joins, partner, np.arange(count)), np.where(joins, logistic(odds), 1)
    while (root[root] != root).any():
        root, probability = root[root], np.minimum(probability, probability[root])
    return root, probability, best[groups.first] > 0
