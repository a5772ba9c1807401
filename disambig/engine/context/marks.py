"""Groups of contexts as an expert sees them: their mentions, and in plain words what sets each apart."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from disambig.engine.context.features import Features
from disambig.engine.context.pools import Pools
from disambig.engine.names import Floats
from disambig.engine.namesakes.matrices import Index, Matrix, members, summed, totals, with_values
from disambig.engine.namesakes.telling import Told
from disambig.engine.proposal import ContextGroup, Split

MOST_MARKS = 4
MOST_GROUPS = 8


@dataclass(frozen=True)
class Described:
    pools: Pools
    told: Told
    group: Index  # for each examined context
    features: Features

    def split(self, person: int, groups: Index, probability: float) -> Split:
        shown = (ContextGroup(self.mentions[at].tolist(), self.marks(at)) for at in groups[:MOST_GROUPS].tolist())
        return Split(person, tuple(shown), probability)

    @cached_property
    def mentions(self) -> list[Index]:
        group = np.full(len(self.pools.pool), -1)
        group[self.told.examined] = self.group
        group = group[self.pools.context]
        examined = self.pools.mentions[group >= 0]
        return [examined[own] for own in members(group[group >= 0], 0)]

    def has_features(self, group: int) -> bool:
        return bool(self._counts.indptr[group + 1] > self._counts.indptr[group])

    def marks(self, group: int) -> tuple[str, ...]:
        own = slice(*self._telling.indptr[group : group + 2])
        return self._worded(self._telling.indices[own], self._telling.data[own], MOST_MARKS)

    def in_common(self, group: int, other: int) -> tuple[str, ...]:
        ours, theirs = (self._counts.indices[slice(*self._counts.indptr[at : at + 2])] for at in (group, other))
        both = np.intersect1d(ours, theirs, assume_unique=True)
        return self._worded(both, self._weights[both], 2)

    def _worded(self, columns: Index, strength: Floats, most: int) -> tuple[str, ...]:
        best = self.told.contexts.own[1][columns[np.argsort(-strength, kind="stable")[:most]]]
        return tuple(map(self.features.describe, best.tolist()))

    @cached_property
    def _counts(self) -> Matrix:
        return summed(self.told.contexts.own[0], self.group, self.group.max() + 1)

    @cached_property
    def _weights(self) -> Floats:
        return self.told.contexts.weights[self.told.contexts.own[1]]

    @cached_property
    def _telling(self) -> Matrix:
        """A mark is rare in the file, frequent in the group, and mostly the group's among its name's contexts."""
        counts = self._counts
        own = counts.data / totals(counts.indices, counts.data, 0)[counts.indices]
        return with_values(counts, (counts.data - 0.5) * np.sqrt(self._weights[counts.indices]) * own * (own > 0.5))
