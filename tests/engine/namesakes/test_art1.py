import numpy as np
import pytest
from scipy import sparse

from disambig.engine.namesakes.art1 import art1


def labels(*rows, vigilance):
    return art1(sparse.csr_array([[int(bit) for bit in row] for row in rows]), vigilance).tolist()


def test_a_row_joins_when_its_share_equals_the_vigilance():
    assert labels("11100", "11110", vigilance=0.75) == [0, 0]  # 3 of 4


def test_a_row_founds_a_category_when_none_resonates():
    assert labels("11100", "11110", vigilance=0.8) == [0, 1]


def test_the_choice_prefers_the_prototype_that_the_row_covers_best():
    # Both pass with 2 of 4. The choices are 2 / (1 + 4) and 2 / (1 + 2).
    assert labels("111100", "000011", "001111", vigilance=0.5) == [0, 1, 1]


def test_a_reset_passes_the_row_to_the_next_choice():
    # The first choice, 1 / (1 + 1), fails with 1 of 4. The second, 3 / (1 + 7), passes with 3 of 4.
    assert labels("10000000", "01111111", "11110000", vigilance=0.7) == [0, 1, 1]


def test_fast_learning_keeps_only_the_shared_features():
    assert labels("1111", "0011", vigilance=1) == [0, 0]
    assert labels("1111", "1100", "0011", vigilance=1) == [0, 0, 1]


def test_rows_without_features_stay_alone():
    assert labels("00", "00", "11", vigilance=0) == [0, 1, 2]


def textbook_art1(rows, vigilance):
    prototypes = []
    for row in rows:
        by_choice = sorted(
            range(len(prototypes)), key=lambda j: -(row & prototypes[j]).sum() / (1 + prototypes[j].sum())
        )
        winner = next((j for j in by_choice if (row & prototypes[j]).sum() / row.sum() >= vigilance), len(prototypes))
        if winner == len(prototypes):
            prototypes.append(row)
        prototypes[winner] = prototypes[winner] & row
        yield winner


@pytest.mark.parametrize("vigilance", [0.1, 0.3, 0.5, 0.75])
def test_it_agrees_with_the_search_as_the_textbook_has_it(vigilance):
    rows = np.random.default_rng(0).random((120, 30)) < 0.3
    assert art1(sparse.csr_array(rows), vigilance).tolist() == list(textbook_art1(rows, vigilance))
