from statistics import fmean

import pytest

from benchmarks.audit import Index, simulated
from disambig.evaluation.audit import Check, Look, draw, estimate, sample


def test_a_longer_draw_continues_the_shorter_one_without_repeats():
    assert draw(1000, 50, seed=1)[:20] == draw(1000, 20, seed=1) != draw(1000, 20, seed=2)
    assert sorted(draw(7, 50, seed=1)) == list(range(7))


def test_a_sample_is_five_other_mentions_at_most():
    assert sorted(sample([3, 4, 5], drawn=4, seed=0)) == [3, 5]
    assert all(len(set(sample(range(7), drawn, seed=0)) - {drawn}) == 5 for drawn in range(7))


def test_checking_every_mention_gives_b_cubed_exactly():
    index = Index(["a", "a", "a", "b", "b", "c", None], [1, 1, 2, 2, 3, 3, 3])
    found = estimate([index.check(mention, seed=0) for mention in range(7)])
    assert (found.precision.value, found.recall.value) == pytest.approx(((2 + 1 + 2 / 3) / 7, (5 / 3 + 1 + 1) / 6))


def test_a_flawless_sample_still_leaves_room_for_error():
    precision, recall = estimate([Check(Look(20, 5, 5))] * 100)
    assert precision == pytest.approx((1, 0.9753, 1), abs=1e-4)  # the Jeffreys interval for 100 of 100
    assert recall.low < precision.low


def test_no_checks_tell_nothing():
    assert estimate([]).precision[1:] == (0, 1)


@pytest.mark.parametrize("faults", [{"mislinked": 0.005}, {"mislinked": 0.03, "split": 0.2, "merged": 0.2}])
def test_the_intervals_cover_the_truth_about_95_times_in_100(faults):
    coverage = simulated(**faults, mentions=4000, persons=200).coverage(size=60, audits=300)
    assert 0.92 <= fmean(covered for covered, _ in coverage) <= 0.99
