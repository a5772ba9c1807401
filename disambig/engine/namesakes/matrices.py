"""The few operations on sparse matrices and label arrays that context needs."""

from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from disambig.engine.names import Floats
from disambig.engine.numbering import Index as Index
from disambig.engine.numbering import distinct, distinct_pairs, order_of, paired, places_in_runs

Matrix: TypeAlias = sparse.csr_array
Mask = NDArray[np.bool_]


def incidence(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> Matrix:
    """A one wherever a pair is listed, however often."""
    places = np.asarray(rows, dtype=np.int32), np.asarray(columns, dtype=np.int32)
    matrix = Matrix((np.ones(len(places[0]), dtype=np.float32), places), shape=shape)
    matrix.data[:] = 1
    return matrix


def summed(rows: Matrix, labels: Index, count: int) -> Matrix:
    """For each label, the sum of its rows."""
    return incidence(labels, np.arange(len(labels)), (count, len(labels))) @ rows


def row_of(matrix: Matrix) -> Index:
    """The row of each stored value."""
    return by_row(matrix, np.arange(matrix.shape[0], dtype=np.int32))


def by_row(matrix: Matrix, labels: NDArray[Any]) -> NDArray[Any]:
    """For each stored value, its row's label."""
    return np.repeat(labels, np.diff(matrix.indptr))


def with_values(matrix: Matrix, values: ArrayLike) -> Matrix:
    """The matrix with other stored values, less those that are zero."""
    changed = Matrix((np.array(values, dtype=np.float32), matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)
    changed.eliminate_zeros()
    return changed


def unit(rows: Matrix) -> Matrix:
    at = row_of(rows)
    return with_values(rows, rows.data / np.sqrt(totals(at, rows.data**2, rows.shape[0]))[at])


def totals(labels: Index, values: ArrayLike, count: int) -> Floats:
    return np.bincount(labels, np.asarray(values), count).astype(np.float64, copy=False)


def values_at(matrix: Matrix, rows: Index, columns: Index) -> Floats:
    """SciPy scans a whole row for each place, and bisects only if it is asked for over a tenth of the entries."""
    if not len(rows):
        return np.zeros(0)
    asked, missing = len(rows), matrix.nnz // 10 + 1 - len(rows)
    if missing > 0 and np.diff(matrix.indptr)[rows].sum(dtype=np.int64) > 3 * matrix.nnz:
        rows, columns = np.pad(rows, (0, missing)), np.pad(columns, (0, missing))
    return np.asarray(matrix[rows, columns])[:asked]


def best_of(labels: Index, values: NDArray[Any]) -> Index:
    """For each run of equal labels, the position of its first largest value."""
    if not len(labels):
        return np.zeros(0, dtype=np.intp)
    starts = np.flatnonzero(np.diff(labels, prepend=labels[0] - 1))
    largest = np.repeat(np.maximum.reduceat(values, starts), np.diff(starts, append=len(labels)))
    hits = np.flatnonzero(values == largest)
    return hits[np.searchsorted(hits, starts)]


def grouped(items: Index, labels: Index) -> dict[int, Index]:
    """The items of each label that has any, in the labels' order."""
    order = order_of(labels)
    items, labels = items[order], labels[order]
    starts = np.flatnonzero(np.diff(labels, prepend=-1))
    ranges = pairwise([*starts.tolist(), len(items)])
    return {label: items[start:end] for label, (start, end) in zip(labels[starts].tolist(), ranges, strict=True)}


def commonest(labels: Index, values: Index, count: int) -> tuple[Index, Index]:
    """For each label its most frequent value, or -1, and how often that comes."""
    pairs, times = np.unique(paired(labels, values), return_counts=True)
    best, value, most = best_of(pairs >> 32, times), np.full(count, -1), np.zeros(count, dtype=np.intp)
    value[pairs[best] >> 32], most[pairs[best] >> 32] = pairs[best] & 0xFFFFFFFF, times[best]
    return value, most


def batches(costs: NDArray[Any], budget: int) -> list[slice]:
    """Consecutive slices that cost about the budget each, to bound memory."""
    starts = np.flatnonzero(np.diff((np.cumsum(costs) - costs) // budget, prepend=-1)).tolist()
    return [slice(start, end) for start, end in zip(starts, [*starts[1:], len(costs)], strict=False)]


def ranks(labels: Index) -> Index:
    """For sorted labels, how many equal ones stand before each."""
    return places_in_runs(np.bincount(labels))


def own_columns(matrix: Matrix, labels: Index) -> tuple[Matrix, Index, Index]:
    """The rows of each label get columns of their own, so that no product pairs two labels.

    With it come each new column's label and old column.
    """
    labels = by_row(matrix, labels)
    first, column = distinct_pairs(labels, matrix.indices)
    own = Matrix((matrix.data, column.astype(np.int32), matrix.indptr), (matrix.shape[0], len(first)))
    return own, labels[first], matrix.indices[first]


def distinct_counts(labels: Index, values: Index, count: int = 0) -> Index:
    """For each label, how many different values go with it."""
    return np.bincount(distinct(paired(labels, values)) >> 32, minlength=count)
