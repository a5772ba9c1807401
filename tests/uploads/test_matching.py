from random import Random

import pytest

from disambig.table import Column
from disambig.uploads.match_columns import match_columns
from disambig.uploads.match_rows import match_rows
from tests.editing import SHAPES, Tracker


def match(old, new, stakes=(), gone=()):
    """Rows are written as "a,b,c", and the last cell is the name."""
    old, new, gone = ([tuple(row.split(",")) for row in rows] for rows in (old, new, gone))
    decided = {at: {(old + gone)[at][-1]: at} for at in stakes}
    return match_rows(old + gone, new, len(old), decided, {len(old[0]) - 1})


def test_columns_are_found_though_moved_and_renamed():
    old = [Column("From", ["Ann", "Ann", "Bob"]), Column("To", ["Bob", "Bob", "Ann"]), Column("Note", ["", "", ""])]
    new = [Column("Note", ["", "", "x"]), Column("Got", old[1].cells), Column("Sent", old[0].cells), Column("N", "123")]
    assert match_columns(old, new) == [2, 1, 0, None]


def test_a_columns_letter_does_not_outweigh_its_cells():
    one, other = ["Ann", "Ann", "Bob", "Cy", "Di"], ["Ann", "Bob", "Bob", "Cy", "Di"]
    assert match_columns([Column("A", one), Column("B", other)], [Column("A", other), Column("B", one)]) == [1, 0]


def test_a_key_follows_a_row_through_edits():
    found = match(["K7,a,x,Ann", "K3,b,y,Bob", "K5,c,z,Cy"], ["K3,q,r,Bob", "K5,c,z,Cy", "K7,a,x,Ann"])
    assert (found.key, found.sources) == (0, [1, 2, 0])


def test_another_key_is_another_row():
    found = match(["K7,a,x,Ann", "K3,b,y,Bob", "K5,c,z,Cy"], ["K9,a,w,Ann", "K3,b,y,Bob", "K5,c,z,Cy"], stakes=[0])
    assert (found.sources, found.doubts) == ([None, 1, 2], {})


def test_a_decided_row_whose_key_alone_differs_is_asked_about():
    found = match(["K7,a,Ann", "K3,b,Bob", "K5,c,Cy"], ["K9,a,Ann", "K3,b,Bob", "K5,c,Cy"], stakes=[0])
    assert (found.sources, found.doubts) == ([None, 1, 2], {0: [0]})


def test_running_numbers_are_no_key():
    old = [f"{at},s{at}x y z w,Ann" for at in range(1, 101)]
    new = [*old[:98], "99,other,Ann", "100,s99x y z w,Ann", "101,s100x y z w,Ann"]
    assert match(old, new, stakes=[98]).sources[98:] == [None, 98, 99]


def test_ages_that_happen_to_differ_are_no_key():
    assert match(["actor,61,Ann", "poet,47,Bob"], ["actor,61,Ann", "poet,47,Bob", "cook,52,Cy"]).key is None


def test_the_day_of_the_export_hides_no_row():
    assert match([f"May,{name}" for name in "ABC"], [f"June,{name}" for name in "CAB"]).sources == [2, 0, 1]


def test_twins_are_told_apart_by_their_neighbours():
    found = match(["Ann", "J", "Bob", "J", "Cy"], ["Ann", "Bob", "J", "Cy"], stakes=[1, 3])
    assert (found.sources, found.doubts) == ([0, 2, 3, 4], {})


def test_it_asks_which_twin_is_left():
    assert match(["Ann", "J", "J", "Cy"], ["Ann", "J", "Cy"], stakes=[2]).doubts == {2: [1]}


def test_it_asks_which_copy_is_the_row_and_suggests_the_first():
    found = match(["Ann", "J", "Cy"], ["Ann", "J", "J", "Cy"], stakes=[1])
    assert (found.doubts, found.suggested) == ({1: [1, 2]}, {1: 1})


def test_it_asks_nothing_where_no_decision_is_at_stake():
    assert match(["Ann", "J", "J", "Cy"], ["Ann", "J", "Cy"], stakes=[0, 3]).doubts == {}


def test_it_asks_nothing_about_twins_that_one_decision_covers():
    found = match_rows([("J",)] * 3, [("J",)] * 2, 3, {at: {"J": "the one decision"} for at in range(3)})
    assert (found.sources, found.doubts) == ([0, 1], {})


def test_a_row_that_returns_is_recognised():
    assert match(["a,Ann"], ["b,Bob", "a,Ann"], gone=["b,Bob"]).sources == [1, 0]


def test_an_edited_row_is_known_by_its_rare_cells():
    found = match(["rent,open,Ann", "keys,open,Ann"], ["keys,done,Ann", "rent,open,Ann"], stakes=[1])
    assert (found.sources, found.doubts) == ([1, 0], {})


def test_common_cells_alone_carry_no_decision():
    old = [f"{subject},open,Ann" for subject in ("rent", "keys", "roof")]
    found = match(old, [*old[:2], "boiler,open,Ann"], stakes=[2])
    assert (found.sources, found.doubts) == ([0, 1, None], {2: [2]})


@pytest.mark.parametrize("shape", SHAPES)
def test_a_shuffle_keeps_every_row_and_asks_nothing(shape):
    for seed in range(100):
        tracker = Tracker(Random(seed), shape, 20)
        old = tracker.rows()
        tracker.shuffle()
        found = match_rows(
            old, tracker.rows(), 20, {at: {row[-1]: at} for at, row in enumerate(old)}, {len(old[0]) - 1}
        )
        assert (sorted(map(str, found.sources)), found.doubts) == (sorted(map(str, range(20))), {}), seed


@pytest.mark.parametrize("shape", SHAPES)
def test_a_decided_row_is_found_or_asked_about_and_never_mistaken(shape):
    """What no reader could tell from the decided row counts as that row: its twin, or the heir of its very line."""
    for seed in range(300):
        tracker = Tracker(Random(seed), shape, 20)
        before, old = list(tracker.lines), tracker.rows()
        stakes = {at: {old[at][-1]: at} for at in tracker.random.sample(range(20), 8)}
        tracker.change()
        new, skip = tracker.rows(), tracker.header[0] == "No"
        found = match_rows(old, new, 20, stakes, {len(old[0]) - 1})
        for at in stakes:
            true = [place for place, line in enumerate(tracker.lines) if line.id == before[at].id]
            twins = [place for place, row in enumerate(new) if row[skip:] == old[at][skip:]]
            if at in found.sources:
                assert found.sources.index(at) in true + twins + [at] * skip, seed
            elif true:
                assert at in found.doubts, seed
