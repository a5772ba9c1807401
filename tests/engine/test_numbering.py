import numpy as np
import pytest

from disambig.engine.numbering import distinct_pairs, first_of, numbered, order_of, paired


def test_texts_are_numbered_in_the_order_in_which_they_come():
    texts, number = numbered(["b", "a", "b", ""], first="")
    assert (texts, number.tolist()) == (["", "b", "a"], [1, 2, 1, 0])


def test_a_label_that_is_absent_comes_first_after_the_end():
    assert first_of(np.array([2, 0, 2, 0]), 3).tolist() == [1, 4, 0]


@pytest.mark.parametrize("scale", [1, 2**27])
@pytest.mark.parametrize("size", [0, 1, 500])
def test_orders_and_distinct_pairs_are_those_of_a_stable_sort(size, scale):
    major, minor = np.random.default_rng(size).integers(0, 9, (2, size), dtype=np.int32) * scale
    _, first, number = np.unique(paired(major, minor), return_index=True, return_inverse=True)
    assert order_of(major).tolist() == np.argsort(major, kind="stable").tolist()
    assert [found.tolist() for found in distinct_pairs(major, minor)] == [first.tolist(), number.tolist()]
