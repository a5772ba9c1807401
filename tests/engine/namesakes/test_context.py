import numpy as np

from disambig.engine.constraints import Constraints
from disambig.engine.namesakes.context import PeopleKind, RowContext, TextKind, stems, whole
from disambig.engine.propose import Kept, propose
from disambig.engine.weights import by_hand
from tests.teams import known, table, team_rows, tracker


def test_words_lose_their_endings_and_chinese_comes_in_pairs():
    assert stems("Crystallised crystals, 1999") == ["crysta", "crysta", "1999"]
    assert stems("工程师") == ["工程", "程师"]


def test_a_phrase_skips_function_words_and_years_and_is_shown_in_full():
    *_, phrases = RowContext([table([("Ann Lee", "", "Crystallisation of 1999 minerals at sea")])]).kinds
    assert [phrases.describe(at) for at in phrases.seen.indices] == [
        "“crystallisation minerals” in Unit",
        "“minerals sea” in Unit",
    ]


def test_a_small_number_is_no_reason():
    kind = TextKind("day", ["11", "CC-11"], whole)
    assert [kind.describe(feature) for feature in kind.seen.indices] == ["", "day: CC-11"]


def test_a_word_is_shown_in_full():
    assert TextKind("Title", ["Crystallised salts"], stems).describe(0) == "“crystallised” in Title"


def test_a_crowded_row_keeps_its_rarest_recurring_people():
    rows = [range(500), range(499), range(450), [499]]
    window, person = np.repeat(range(4), list(map(len, rows))), np.concatenate(rows)
    kept = PeopleKind.of(window, person, (4, 500), str).seen[[0]].indices
    assert len(kept) == by_hand.MOST_COMPANY
    assert kept.min() >= 450


def test_a_kept_context_gives_the_same_proposal():
    tables, kept = (
        [
            table(
                [
                    *team_rows(3, "Sullivan"),
                    *team_rows(1, "Arthur Sullivan"),
                    *team_rows(2, "Logan Sullivan"),
                    *tracker(),
                ]
            )
        ],
        Kept(),
    )
    answered = Constraints((known("arthur", "Arthur Sullivan", answered=range(4)),))
    propose(tables, kept=kept)
    again, afresh = propose(tables, answered, kept=kept), propose(tables, answered)
    assert again.persons == afresh.persons
    assert np.array_equal(again.confidence, afresh.confidence)


def test_a_table_that_names_nobody_is_no_context():
    named, pictures = table(tracker(2)), table([("a.jpg", "Unit 0")] * 500, ("File", "Unit"), people=0)
    assert len(RowContext([pictures, named])) == len(named.row_numbers)
