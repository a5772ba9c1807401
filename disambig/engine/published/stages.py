"""The two stages: ART1, and then single link over its categories."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from disambig.engine.names import Ints
from disambig.engine.namesakes.art1 import art1

VIGILANCE = 0.75
COSINE = 0.2
BLOCK = 256  # rows compared with all the others at a time, which bounds the memory


def two_stages(rows: sparse.csr_array, vigilance: float = VIGILANCE, cosine: float = COSINE) -> Ints:
    return single_link(rows, cosine, art1(rows, vigilance))


def single_link(rows: sparse.csr_array, cosine: float = COSINE, clusters: Ints | None = None) -> Ints:
    """Merge two clusters whenever a row of one is this close to a row of the other. Rows start alone by default."""
    count = rows.shape[0]
    labels = np.arange(count, dtype=np.int32) if clusters is None else clusters
    sizes = np.diff(rows.indptr).astype(np.float64)
    for start in range(0, count, BLOCK):
        shared = (rows[start : start + BLOCK] @ rows.T).tocoo()
        one, other = shared.row + start, shared.col
        near = shared.data >= cosine * np.sqrt(sizes[one] * sizes[other]) - 1e-9
        edges = sparse.coo_array((shared.data[near], (labels[one[near]], labels[other[near]])), shape=(count, count))
        labels = connected_components(edges, directed=False)[1][labels]
    return labels
