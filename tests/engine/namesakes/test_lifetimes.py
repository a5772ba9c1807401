import pytest

from disambig.engine.constraints import Namesakes
from disambig.engine.dates import life_years, year
from tests.teams import indexed, known, staff

PEOPLE = [name for team in range(15) for name in staff(team)]
SMITHS = [("Henry Smith", "1619"), ("Henry Smith", "1624"), ("Henry Smith", "1799")]


def dated(rows, *constraints, header="Year", **more):
    return indexed(("Name", header), rows, *constraints, **more)


def careers(length):
    return [(name, str(1600 + (at * 3 + years) % 200)) for at, name in enumerate(PEOPLE) for years in (0, length)]


@pytest.mark.parametrize("others", [[], careers(2)])
def test_nobody_is_active_for_two_centuries(others):
    result = dated(SMITHS + others)
    assert result.ids([0]) == result.ids([1]) != result.ids([2])
    assert any("too far apart for one life" in pair.reasons for pair in result.proposal.duplicates)


def test_an_undated_row_may_be_either():
    result = dated([("Henry Smith", ""), *SMITHS])
    assert {person.id for person in result.candidates(0)} == result.ids([1, 3])


def test_years_that_bound_nobody_else_do_not_split():
    assert len(dated(SMITHS + careers(100)).ids(range(3))) == 1


def test_a_small_list_of_works_may_hold_reprints():
    assert len(dated(SMITHS, header="Publication year").ids(range(3))) == 1


def test_keep_and_an_expert_outrank_the_dates():
    assert len(dated(SMITHS, namesakes=Namesakes.KEEP).ids(range(3))) == 1
    assert dated(SMITHS, known("henry", "Henry Smith", members=range(3), whole=True)).ids(range(3)) == {"henry"}


def test_one_year_among_many_may_be_mistyped_and_is_asked_about():
    result = dated([("Henry Smith", "1811"), *[("Henry Smith", str(1905 + at)) for at in range(12)]])
    (split,) = result.splits(0)
    assert [group.marks for group in split.groups] == [("1905 to 1916",), ("1811",)]
    assert result.proposal.confidence[0] <= 0.5


def test_nobody_acts_long_after_death():
    rows = [("Henry Smith", "1640"), ("Henry Smith", "1690")]
    result = dated(rows, known("henry", "Henry Smith", died=1645))
    assert result.person(0).id == "henry" != result.person(1).id


def test_the_dates_settle_a_short_form():
    result = dated([("H. Smith", "1795"), *SMITHS[:2], ("Hannah Smith", "1799"), ("Hannah Smith", "1790")])
    assert result.person(0).display == "Hannah Smith"


def test_a_year_of_birth_splits_but_does_not_join():
    result = dated([("Ann Lee", "1901-01-01"), ("Ann Lee", "4 March 1930"), ("Bob Ray", "1930-03-04")], header="Born")
    assert [result.person(row).born for row in range(3)] == [1901, 1930, 1930]
    assert len(result.ids(range(3))) == 3


def test_one_birth_that_is_a_few_years_off_only_lowers_the_confidence():
    result = dated([("Ann Lee", "1926-03-04"), ("Ann Lee", "1930-03-04"), ("Ann Lee", "1930-03-04")], header="Born")
    assert len(result.ids(range(3))) == 1
    assert result.proposal.confidence[0] < 0.9 < result.proposal.confidence[1]


def test_life_dates_in_the_cell_are_the_persons():
    (person,) = indexed(("Name",), [("Hardy, Thomas, 1840-1928",), ("Hardy, Thomas",)]).proposal.persons
    assert (person.born, person.died) == (1840, 1928)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1144-1213", (1144, 1213)),
        ("d. 926?", (0, 926)),
        ("1533 or 1534-1638", (1533, 1638)),
        ("1950-", (1950, 0)),
        ("-1650", (0, 1650)),
        ("fl. 1600", (0, 0)),
    ],
)
def test_life_years(text, expected):
    assert life_years(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("4.3.1930", 1930), ("1533 Januar 6", 1533), ("19300304", 1930), ("70.1999", 0), ("12345", 0)],
)
def test_the_year_of_a_date(text, expected):
    assert year(text) == expected


def test_a_silence_of_a_generation_is_asked_about_and_not_split():
    result = dated([("John Whitaker", year) for year in ("1897", "1920", "1908", "1958", "1960")])
    (split,) = result.splits(0)
    assert split.probability >= 0.2
    assert [group.marks for group in split.groups] == [("1897 to 1920",), ("1958 to 1960",)]


def test_in_a_register_a_short_form_is_nobody_who_has_a_row_already():
    register = [(name, str(1900 + at)) for at, name in enumerate(PEOPLE)]
    result = dated([("H. Smith", "1950"), ("Henry Smith", "1950"), ("Hannah Smith", "1920"), *register], header="Born")
    assert result.person(0) is None
