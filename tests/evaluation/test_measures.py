import pytest

from disambig.evaluation.measures import b_cubed, by_name, purity


def test_b_cubed_agrees_with_a_worked_case():
    # Found groups aab and bc. Precision: 2/3, 2/3, 1/3, 1/2, 1/2. Recall: 1, 1, 1/2, 1/2, 1.
    score = b_cubed("aabbc", "11122")
    assert (*score, score.f) == pytest.approx((8 / 15, 4 / 5, 16 / 25))


def test_b_cubed_gives_zero_to_missed_and_spurious_items():
    assert b_cubed("aaa", "1111", [(0, 0), (1, 1)]) == pytest.approx((1 / 4, 4 / 9))


def test_purity_agrees_with_a_worked_case():
    # The groups' majorities are 2 and 1; the persons' largest parts are 2, 1 and 1.
    score = purity("aabbc", "11122")
    assert (*score, score.f) == pytest.approx((3 / 5, 4 / 5, 24 / 35))


def test_nothing_scores_zero():
    assert b_cubed([], []).f == purity([], []).f == 0


def test_each_name_is_scored_apart_and_all_together():
    scores = by_name(["Li", "Li", "Wu", "Wu"], "abcc", "1122")
    assert {name: score["b3_p"] for name, score in scores.items()} == {"Li": 0.5, "Wu": 1, "overall": 0.75}
