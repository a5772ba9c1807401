"""What sets a group of contexts apart from its name's other groups, in plain words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from disambig.engine.context.features import Features
from disambig.engine.namesakes.matrices import Index, Matrix, row_of, summed, values_at, with_values
from disambig.engine.namesakes.merging import Contexts

MOST = 4


@dataclass(frozen=True)
class Marks:
    """Indexed by group. Each is worded when it is read."""

    contexts: Contexts
    group: Index
    features: Features

    def __getitem__(self, group: int) -> tuple[str, ...]:
        own = slice(*self._telling.indptr[group : group + 2])
        best = self._telling.indices[own][np.argsort(-self._telling.data[own], kind="stable")[:MOST]]
        return tuple(map(self.features.describe, best.tolist()))

    @cached_property
    def _telling(self) -> Matrix:
        """A mark is rare in the file, frequent in the group, and mostly the group's among its name's contexts."""
        seen, name = self.contexts.seen, self.contexts.name
        counts = summed(seen, self.group, self.group.max() + 1)
        counts.sort_indices()
        names = np.zeros(counts.shape[0], dtype=np.int32)
        names[self.group] = name
        in_name = summed(seen, name, name.max() + 1)
        in_name.sort_indices()
        own = counts.data / values_at(in_name, names[row_of(counts)], counts.indices)
        return with_values(
            counts, (counts.data - 0.5) * np.sqrt(self.contexts.weights[counts.indices]) * own * (own > 0.5)
        )
