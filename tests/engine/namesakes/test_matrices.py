import numpy as np
import pytest

from disambig.engine.namesakes.matrices import Matrix, values_at


@pytest.mark.parametrize("places", [0, 5, 100, 5000])
def test_values_are_the_same_however_many_are_asked_for(places):
    random = np.random.default_rng(0)
    dense = random.integers(0, 3, (4, 1000)).astype(float)
    rows, columns = random.integers(0, 4, places), random.integers(0, 1000, places)
    assert values_at(Matrix(dense), rows, columns).tolist() == dense[rows, columns].tolist()
