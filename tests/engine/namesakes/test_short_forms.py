import random

from tests.teams import known, run, staff, team_rows, tracker

SULLIVANS = [*team_rows(1, "Arthur Sullivan"), *team_rows(2, "Logan Sullivan", rows=12)]


def test_the_rows_other_people_settle_a_surname():
    result = run([("Sullivan", "; ".join(staff(1)[:3]), ""), *SULLIVANS, *tracker()])
    assert result.person(0).display == "Arthur Sullivan"
    assert any(result.reason(0).startswith(f"with {colleague} in ") for colleague in staff(1))


def test_another_column_settles_a_surname():
    rows = [(owner, "", unit) for owner, _, unit in [("Sullivan", "", "Unit 1"), *SULLIVANS, *tracker()]]
    result = run(rows)
    assert result.person(0).display == "Arthur Sullivan"
    assert result.reason(0) == "Unit: Unit 1 in 8 other rows"


def test_a_row_that_says_nothing_leaves_it_ambiguous():
    result = run([("Sullivan", "", ""), *SULLIVANS, *tracker()])
    assert {person.display for person in result.candidates(0)} == {"Arthur Sullivan", "Logan Sullivan"}


def test_a_row_that_fits_two_only_puts_them_first():
    rows = [("Sullivan", "", "Unit 1"), *team_rows(1, "Maud Sullivan"), *SULLIVANS, *tracker()]
    result = run(rows)
    assert result.candidates(0)[-1].display == "Logan Sullivan"
    assert result.proposal.candidates[result.at(0)][0].reasons[0] == "Unit: Unit 1 in 8 other rows"


def test_nothing_is_guessed_where_context_predicts_nothing():
    draw = random.Random(0)
    everyone = [name for team in range(10) for name in staff(team)] + ["Arthur Sullivan", "Logan Sullivan"]
    present = [draw.sample(everyone, 3) for _ in range(300)]
    rows = [(owner, "; ".join(others), f"Unit {draw.randrange(20)}") for owner, *others in present]
    result = run([("Sullivan", *row[1:]) for row in rows[:50]] + rows[50:])
    assert result.ids(range(50)) == {None}
    assert not result.proposal.splits


def test_faint_context_leaves_the_candidates_in_the_order_of_their_names():
    draw = random.Random(0)
    everyone = [name for team in range(10) for name in staff(team)]
    units = [(name, at % 4 if draw.random() < 0.8 else draw.randrange(4)) for at, name in enumerate(everyone * 12)]
    units = [("Sullivan", 1), *[("Arthur Sullivan", 0)] * 9, *[("Logan Sullivan", 1)] * 6, *units]
    result = run([(name, "", f"Unit {unit}") for name, unit in units])
    assert [person.display for person in result.candidates(0)] == ["Arthur Sullivan", "Logan Sullivan"]


def test_answers_settle_the_mentions_like_them():
    rows = [*team_rows(3, "Sullivan", rows=6), *SULLIVANS, *tracker()]
    assert run(rows).person(5) is None
    assert run(rows, known("arthur", "Arthur Sullivan", answered=range(4))).person(5).id == "arthur"


def test_what_cannot_be_known_stays_ambiguous():
    assert run([*team_rows(1, "Sullivan", rows=1), *SULLIVANS, *tracker()], unknowable=[0]).person(0) is None
