import random

import numpy as np

from disambig.engine.constraints import Namesakes
from disambig.engine.namesakes import merging
from tests.teams import indexed, known, run, staff, team_rows, tracker

NAME = "Maud Halloran"
TWINS = [*team_rows(1, NAME, rows=14), *team_rows(2, NAME, rows=12)]
FIRST, SECOND = range(14), range(14, 26)


def movers():
    """Sixty people who each work in two teams."""
    return [
        row for at in range(60) for team in (3, 20) for row in team_rows(team + at % 17, staff(100 + at)[0], rows=12)
    ]


def test_one_name_in_two_teams_is_two_people_where_nobody_else_is_in_two():
    result = run(TWINS + tracker())
    assert len(result.ids(FIRST)) == len(result.ids(SECOND)) == 1
    assert len(result.ids([0, 14]) - {None}) == 2
    assert "Unit 2" in result.reason(14) or "with " in result.reason(14)


def test_it_stays_one_person_where_many_are_in_two_teams_and_its_groups_are_kept():
    result = run(TWINS + movers() + tracker())
    assert len(result.ids(range(26))) == 1
    (split,) = result.splits(0)
    assert [len(group.mentions) for group in split.groups] == [14, 12]
    assert "Unit: Unit 2" in split.groups[1].marks


def test_a_stray_row_is_no_namesake():
    result = run([*team_rows(1, NAME, rows=14), *team_rows(2, NAME, rows=1), *tracker()])
    assert len(result.ids(range(15))) == 1


def test_a_stray_row_of_a_split_name_is_a_question():
    result = run([*TWINS, (NAME, "", ""), *tracker()])
    assert {person.id for person in result.candidates(26)} == result.ids([0, 14])


def test_visits_to_other_teams_make_no_further_namesakes_where_everyone_pays_them():
    visits = [row for team in range(40) for name in staff(team) for row in team_rows((team + 7) % 40, name, rows=1)]
    rows = [row for team, count in ((1, 30), (2, 30), (9, 1), (11, 1)) for row in team_rows(team, "J Smith", count)]
    result = run(rows + visits + tracker())
    assert len(result.ids(range(60))) == 2
    assert result.ids([60, 61]) == {None}


def test_a_short_form_goes_to_the_right_namesake():
    result = run([*TWINS, *team_rows(2, "M. Halloran", rows=1), *tracker()])
    assert result.ids([26]) == result.ids(SECOND)


def test_keep_never_splits():
    assert len(run(TWINS + tracker(), namesakes=Namesakes.KEEP).ids(range(26))) == 1


def test_split_needs_no_other_names_to_learn_from():
    result = run(TWINS[10:18], namesakes=Namesakes.SPLIT)
    assert len(result.ids(range(4))) == len(result.ids(range(4, 8))) == 1
    assert len(result.ids(range(8))) == 2


def test_a_whole_person_is_neither_split_nor_asked_about():
    result = run(TWINS + tracker(), known("maud", NAME, members=range(26), whole=True))
    assert result.ids(range(26)) == {"maud"}
    assert all(split.probability < 0.2 for split in result.splits(0))


def test_known_namesakes_each_get_the_rows_like_their_own():
    result = run(TWINS + tracker(), known("a", NAME, answered=[14]), known("b", NAME, answered=[0]))
    assert (result.ids(FIRST), result.ids(SECOND)) == ({"b"}, {"a"})


def test_known_namesakes_are_not_joined_by_equal_contexts():
    result = run(TWINS + tracker(), known("a", NAME, answered=[0]), known("b", NAME, answered=[1]))
    assert (result.person(0).id, result.person(1).id) == ("a", "b")


def test_the_same_input_gives_the_same_proposal():
    one, other = (run(TWINS + tracker()).proposal for _ in range(2))
    assert one.persons == other.persons
    assert np.array_equal(one.confidence, other.confidence)
    assert list(one.reasons) == [other.reasons[at] for at in range(len(other.reasons))]


def test_a_second_core_finds_the_same_groups(monkeypatch):
    rows = TWINS + movers() + tracker()
    alone = run(rows).proposal
    monkeypatch.setattr(merging, "SHARED_OUT", 0)
    assert run(rows).proposal.splits == alone.splits != []


def test_a_name_in_every_team_is_one_versatile_person():
    rows = [row for team in range(30) for row in team_rows(team, NAME, rows=10)]
    assert len(run(rows + tracker(200)).ids(range(len(rows)))) == 1


def test_namesakes_that_were_told_apart_are_offered_as_unlikely_duplicates():
    result = run(TWINS + tracker())
    (pair,) = result.proposal.duplicates
    assert {result.proposal.persons[at].id for at in pair[:2]} == result.ids([0, 14])
    assert 0 < pair.probability < 0.2


def test_a_namesake_does_not_get_a_middle_name_that_only_the_other_has():
    result = run([*TWINS, *team_rows(1, "Maud E. Halloran", rows=2), *tracker()])
    assert (result.person(0).display, result.person(14).display) == ("Maud E. Halloran", NAME)


def test_a_namesake_is_split_off_a_whole_person_whose_rows_it_does_not_share():
    result = run(TWINS + tracker(), known("maud", NAME, members=FIRST, whole=True))
    assert result.ids(FIRST) == {"maud"}
    assert result.ids(SECOND).isdisjoint({"maud", None})


def test_a_collectors_trips_are_one_person():
    def trip(name, number, rows):
        return [(name, f"Fjord {number}", f"{1950 + number % 30}-07-{number % 28 + 1:02}")] * rows

    others = [row for team in range(10) for at, name in enumerate(staff(team)) for row in trip(name, 4 * team + at, 5)]
    rows = [row for number in range(50, 54) for row in trip("Karl Gunnarsson", number, 200)]
    assert len(indexed(("Collector", "Locality", "Date"), rows + others).ids(range(800))) == 1


def donors(count):
    draw = random.Random(0)
    return [(name, f"{draw.randrange(9999)} Elm St") for team in range(count // 4) for name in staff(team)]


def test_in_a_long_list_with_a_row_a_person_only_a_common_name_is_two_people():
    rows = [
        ("J. Smith", "1 Oak Rd"),
        ("J. Smith", "2 Ash Rd"),
        ("J. Smith", "2 Ash Rd"),
        (NAME, "3 Oak Rd"),
        (NAME, "4 Ash Rd"),
    ]
    result = indexed(("Name", "Address"), rows + donors(1000))
    assert result.ids([0]) != result.ids([1]) == result.ids([2])
    assert len(result.ids([3, 4])) == 1


def test_a_bare_list_of_names_is_never_split():
    result = indexed(("Name",), [("J. Smith",), ("J. Smith",), *((name,) for name, _ in donors(1000))])
    assert len(result.ids([0, 1])) == 1
    assert result.proposal.confidence[1] < 0.5


def test_row_numbers_tell_no_namesakes_apart():
    names = ["J. Smith", "J. Smith", *(name for name, _ in donors(1000))]
    assert len(indexed(("Name", "Record"), [(name, f"R{at:05}") for at, name in enumerate(names)]).ids([0, 1])) == 1


def test_a_short_form_that_swamps_its_full_names_takes_along_only_the_one_in_its_circle():
    rows = [*team_rows(1, "J Smith", rows=30), *team_rows(2, "J Smith", rows=30)]
    rows += [
        *team_rows(1, "John Smith", rows=2),
        *team_rows(1, "Jane Smith", rows=1),
        *team_rows(3, "Judy Smith", rows=2),
    ]
    result = run(rows + tracker())
    assert len(result.ids(range(30))) == len(result.ids(range(30, 60))) == 1
    assert len(result.ids([0, 30, 62, 63]) - {None}) == 4


def test_an_uncommon_name_that_returns_in_a_list_is_one_person():
    returning = ["Thomas Ceely", "William Spender", "Anne Wilkes", "Thomas Beckett", "Francis Warner", "Henry Bell"]
    rows = [(name, f"{at} Oak Rd") for at, name in enumerate(returning * 2)]
    assert len(indexed(("Name", "Address"), rows + donors(1000)).ids(range(12))) == len(returning)
