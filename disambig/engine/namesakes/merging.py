"""The agglomerative stage: join the groups of each name, in rounds of falling similarity.

A group is the vector of its features' weights, each times 1 + log(count). Two groups of sizes a <= b score

    (their cosine, less what the file's average context explains) · b^PULL / a^PROOF

so that a stray row joins a large group on little, while two large groups need much. In each round a group joins its
best partner if that is no smaller and scores above the round's level (Monath et al., "Scalable Hierarchical
Agglomerative Clustering", 2021). All names go through a round together, and only pairs that share a feature are formed.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from disambig.engine.names import Floats
from disambig.engine.namesakes.matrices import (
    Index,
    Matrix,
    batches,
    best_of,
    renumbered,
    row_of,
    summed,
    totals,
    unit,
    values_at,
    with_values,
)
from disambig.engine.numbering import paired

FREE = -1
PULL, PROOF = 0.1, 0.18
FIRST_LEVEL, STEP = 0.5, 0.8
USUAL = 0.5
PAIRS = 2_000_000  # about the most that are held at once


@dataclass(frozen=True)
class Contexts:
    """The contexts of several names, sorted by name."""

    seen: Matrix  # contexts by features, Boolean
    name: Index
    weights: Floats  # for each feature
    average: Floats  # the direction of the file's average context, of length one at most

    @cached_property
    def own(self) -> tuple[Matrix, Index]:
        """Each name gets columns of its own, so that no product pairs two names."""
        keys, column = np.unique(paired(self.name[row_of(self.seen)], self.seen.indices), return_inverse=True)
        own = Matrix((self.seen.data, column.astype(np.int32), self.seen.indptr), (len(self.name), len(keys)))
        return own, keys & 0xFFFFFFFF

    def groups(self, group: Index) -> "Groups":
        own, feature = self.own
        sizes = np.bincount(group)
        counts = summed(own, group, len(sizes))
        vectors = unit(with_values(counts, (1 + np.log(counts.data)) * self.weights[feature[counts.indices]]))
        name = np.zeros(len(sizes), dtype=np.int64)
        name[group] = self.name
        usual = vectors @ self.average[feature]
        # In a name with very many groups, features that many of them have wait for a later round.
        holders = np.bincount(vectors.indices, minlength=len(feature))[vectors.indices]
        most = np.maximum(PAIRS // np.bincount(name)[name], 50)[row_of(vectors)]
        return Groups(with_values(vectors, vectors.data * ((holders > 1) & (holders <= most))), usual, sizes, name)


@dataclass(frozen=True)
class Groups:
    shared: Matrix  # their vectors, as far as another group has the feature
    usual: Floats  # each one's cosine with the average context
    sizes: Index
    name: Index

    def parts(self) -> list[slice]:
        costs = totals(row_of(self.shared), np.diff(self._holders.indptr)[self.shared.indices], len(self.sizes))
        return batches(costs, PAIRS)

    def pairs(self, part: slice) -> tuple[Index, Index, Floats]:
        """These groups, each with every other that shares a feature, and the scores."""
        cosines = self.shared[part] @ self._holders
        group, other = row_of(cosines) + part.start, cosines.indices
        return group, other, np.where(group == other, -1, self._scores(group, other, cosines.data))

    def scores_with(self, other: Index) -> Floats:
        """Each group's score with the one given for it."""
        row, vectors = row_of(self.shared), self.shared.sorted_indices()
        products = self.shared.data * values_at(vectors, other[row], self.shared.indices)
        return self._scores(np.arange(len(other)), other, totals(row, products, len(other)))

    def partners(self, known: Index) -> tuple[Index, Floats]:
        """Each group's best partner among those that it may join, and their score."""
        partner, best = np.arange(len(self.sizes)), np.zeros(len(self.sizes))
        for part in self.parts():
            group, other, scores = self.pairs(part)
            if known.max() != FREE:
                scores[(known[group] != FREE) & (known[other] != FREE)] = -1
            at = best_of(group, scores)
            partner[group[at]], best[group[at]] = other[at], scores[at]
        return partner, best

    def _scores(self, group: Index, other: Index, cosines: Floats) -> Floats:
        pull, proof = self.sizes**PULL, self.sizes**-PROOF
        scale = np.maximum(pull[group], pull[other]) * np.maximum(proof[group], proof[other])
        return np.asarray((cosines - self.usual[group] * self.usual[other]) * scale)

    @cached_property
    def _holders(self) -> Matrix:
        return self.shared.T.tocsr()


def merge(contexts: Contexts, group: Index, known: Index, least: Floats) -> Index:
    """Each context's group after the last round."""
    return deque(rounds(contexts, group, known, least), maxlen=1)[0][1]


def rounds(contexts: Contexts, group: Index, known: Index, least: Floats) -> Iterator[tuple[float, Index]]:
    """Each round's level, and each context's group after it.

    `known` gives a context's known person or FREE: one person's contexts end in one group, and two persons' never do.
    `least` gives each name the score that a join needs.
    """
    group = gathered(group, known)
    level = FIRST_LEVEL
    yield np.inf, group
    while len(group):
        groups, owner = contexts.groups(group), owners(group, known)
        partner, score = groups.partners(owner)
        mutual = partner[partner] == np.arange(len(partner))
        willing = (score > least[groups.name]) & ((groups.sizes <= groups.sizes[partner]) | mutual)
        if not willing.any():
            break
        level = min(level, score[willing].max()) * STEP
        joining = np.flatnonzero(willing & (score > level))
        group = _joined(joining[np.argsort(-score[joining], kind="stable")], partner, owner)[group]
        yield level, group


def absorbed(contexts: Contexts, group: Index) -> Index:
    """Join each group to the largest that usually has what holds it together: it is no circle of its own."""
    sizes = np.bincount(group)
    own, feature = contexts.own
    counts = summed(own, group, len(sizes))
    row = row_of(counts)
    bond = best_of(row, (counts.data - 1) * contexts.weights[feature[counts.indices]])
    bond = bond[counts.data[bond] > 1]
    usual = np.flatnonzero(counts.data > USUAL * sizes[row])
    usual = usual[np.argsort(sizes[row[usual]], kind="stable")]
    largest = np.full(len(feature), -1)
    largest[counts.indices[usual]] = row[usual]
    partner = np.arange(len(sizes))
    partner[row[bond]] = np.where(largest[counts.indices[bond]] < 0, row[bond], largest[counts.indices[bond]])
    return _joined(np.flatnonzero(sizes[partner] > sizes), partner, np.full(len(sizes), FREE))[group]


def owners(group: Index, known: Index) -> Index:
    """Each group's known person, or FREE."""
    owner = np.full(group.max(initial=-1) + 1, FREE)
    owner[group[known != FREE]] = known[known != FREE]
    return owner


def gathered(group: Index, known: Index) -> Index:
    """The groups, with each known person's contexts in one of their own."""
    return renumbered(np.where(known == FREE, group, group.max(initial=0) + 1 + known))


def _joined(joining: Index, partner: Index, owner: Index) -> Index:
    """Union-find, in the given order, that refuses to chain two known persons together."""
    parent, known = list(range(len(partner))), (owner != FREE).tolist()

    def root(at: int) -> int:
        while parent[at] != at:
            parent[at] = at = parent[parent[at]]
        return at

    for group, other in zip(joining.tolist(), partner[joining].tolist(), strict=True):
        group, other = root(group), root(other)
        if not (known[group] and known[other]):
            parent[group] = other
            known[other] |= known[group]
    roots = np.array(parent, dtype=np.intp)
    while (roots[roots] != roots).any():
        roots = roots[roots]
    return renumbered(roots)
