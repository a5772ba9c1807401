"""ART1 (Carpenter and Grossberg, 1987): one pass that sorts Boolean rows into categories.

A category j has a prototype w_j, the features that all its rows share. For each row x, in order:

    choice          categories are tried by falling |x ∧ w_j| / (beta + |w_j|), the oldest first among equals
    vigilance test  j resonates if |x ∧ w_j| / |x| >= vigilance
    reset           otherwise the next one is tried
    fast learning   w_j becomes x ∧ w_j
    new category    if none resonates, x founds one

A category that shares nothing with a row never resonates, so an inverted index finds all that can.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

import numpy as np
from scipy import sparse

from disambig.engine.names import Ints

NO_CATEGORY = -1


class Categories:
    """What an ART1 network has learnt. It can take more rows at any time."""

    def __init__(self, vigilance: float, beta: float = 1.0) -> None:
        self.vigilance = vigilance
        self.beta = beta
        self.prototypes: list[set[int]] = []
        self._sizes = array("i")
        self._holders: defaultdict[int, array[int]] = defaultdict(partial(array, "i"))

    def resonating(self, features: Sequence[int]) -> int:
        """The search of choice, test and reset ends at the best choice among those that pass the test."""
        overlap = np.bincount(np.frombuffer(b"".join(map(self._holders.__getitem__, features)), dtype=np.intc))
        passing = (overlap >= max(1, self.vigilance * len(features) - 1e-9)).nonzero()[0]
        if len(passing) < 2:
            return passing.item() if len(passing) else NO_CATEGORY
        sizes = np.frombuffer(self._sizes, dtype=np.intc)[passing]
        return int(passing[(overlap[passing] / (self.beta + sizes)).argmax()])

    def learn(self, features: Sequence[int]) -> int:
        category = self.resonating(features)
        if category == NO_CATEGORY:
            return self._found(features)
        prototype = self.prototypes[category]
        for feature in prototype.difference(features):
            prototype.remove(feature)
            self._holders[feature].remove(category)
        self._sizes[category] = len(prototype)
        return category

    def _found(self, features: Sequence[int]) -> int:
        category = len(self.prototypes)
        self.prototypes.append(set(features))
        self._sizes.append(len(features))
        for feature in features:
            self._holders[feature].append(category)
        return category


def feature_lists(rows: sparse.sparray) -> Iterator[list[int]]:
    """For each row, the columns in which it is not zero."""
    present = sparse.csr_array(rows) != 0
    return (present.indices[start:end].tolist() for start, end in pairwise(present.indptr.tolist()))


def art1(rows: sparse.sparray, vigilance: float, beta: float = 1.0) -> Ints:
    """Each row's category, numbered in order of founding. A row without features stays alone."""
    return np.fromiter(map(Categories(vigilance, beta).learn, feature_lists(rows)), dtype=np.int32)
