import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone

from disambig.engine.namesakes.estimator import ART1

ROWS = np.array([[1, 1, 1, 0, 0], [0, 0, 0, 1, 1], [1, 1, 0, 0, 0], [0, 0, 1, 1, 1]])


@pytest.mark.parametrize("kind", [np.array, sparse.csr_array, sparse.coo_matrix])
def test_it_clusters_dense_and_sparse_rows(kind):
    assert ART1(vigilance=0.6).fit_predict(kind(ROWS)).tolist() == [0, 1, 0, 1]


def test_partial_fit_goes_on_where_a_stored_network_stopped():
    stored = pickle.dumps(ART1(vigilance=0.6).partial_fit(ROWS[:2]))
    network = pickle.loads(stored).partial_fit(ROWS[2:][::-1])
    assert network.labels_.tolist() == [1, 0]
    assert network.categories_.prototypes == [{0, 1}, {3, 4}]


def test_fit_forgets_earlier_rows():
    assert ART1().fit(ROWS).fit(ROWS[1:2]).categories_.prototypes == [{3, 4}]


def test_predict_learns_nothing():
    network = ART1(vigilance=1).fit(ROWS[:2])
    assert network.predict(ROWS[2:]).tolist() == [0, -1]
    assert network.categories_.prototypes == [{0, 1, 2}, {3, 4}]


def test_it_rejects_a_vigilance_above_one():
    with pytest.raises(ValueError, match="vigilance"):
        clone(ART1(vigilance=2)).fit(ROWS)
