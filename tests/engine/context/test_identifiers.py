import pytest

from disambig.engine.constraints import Namesakes
from tests.teams import known, run, staff

PEOPLE = [name for team in range(8) for name in staff(team)]


def listed(header, rows, *constraints, **settings):
    return run(rows, *constraints, headers=("Name", header), people=1, **settings)


@pytest.mark.parametrize(
    ("header", "one", "other"),
    [
        ("Contact", "ann@one.example", "lee@two.example"),
        ("Staff no.", "1041", "2207"),
        ("Link", "https://orcid.org/0000-0002-1825-0097", "0000-0001-5109-3700"),
    ],
)
def test_an_identifier_splits_a_name_and_settles_its_short_forms(header, one, other):
    result = listed(header, [("Ann Lee", one), ("Ann Lee", other), ("A. Lee", other), ("Ann Lee", one)])
    assert result.ids([0]) == result.ids([3]) != result.ids([1]) == result.ids([2])
    assert result.reason(2).startswith(f"{header}: ")


def test_an_identifier_joins_two_names_into_one_person():
    result = listed("Staff number", [("Ann Lee", "17"), ("Ann Lee", "17"), ("Ann Halloran", "017"), ("Bob Ray", "18")])
    assert len(result.ids(range(3))) == 1
    assert [person.display for person in result.proposal.persons] == ["Ann Lee", "Bob Ray"]
    assert result.person(3).display == "Bob Ray"


def test_different_identifiers_leave_little_doubt_about_similar_names():
    rows = [("Albert Arnold Gore", "17"), ("Albert Arnold Gore Jr.", "18")] * 3
    (pair,) = listed("Staff number", rows).proposal.duplicates
    assert pair.probability < 0.05
    assert pair.reasons[-1] == "different Staff number"


def test_a_row_without_the_identifier_is_ambiguous_between_the_namesakes():
    result = listed("Staff number", [("Ann Lee", "17"), ("Ann Lee", "18"), ("Ann Lee", "n/a")])
    assert {person.id for person in result.candidates(2)} == result.ids([0, 1])


def test_a_code_with_any_header_identifies_once_the_rows_prove_it():
    rows = [(name, f"K{at}07") for at, name in enumerate(PEOPLE)] * 2
    assert len(listed("Ref", [(PEOPLE[0], "K9999"), *rows]).ids([0, 1])) == 2


@pytest.mark.parametrize("header", ["ID", "Ticket"])
def test_a_row_number_identifies_nobody(header):
    rows = [(name, str(1000 + at)) for at, name in enumerate(PEOPLE * 3)]
    assert len(listed(header, rows).proposal.persons) == len(PEOPLE)


def test_an_order_number_does_not_split_its_customer():
    rows = [(name, f"O-{at}") for at, name in enumerate(PEOPLE * 2) for _ in range(3)]
    assert len(listed("Order", rows).proposal.persons) == len(PEOPLE)


def test_a_date_of_birth_splits_but_does_not_join():
    rows = [(name, f"{1930 + at}-03-04") for at, name in enumerate(PEOPLE)] * 2
    result = listed("Born", [(PEOPLE[0], "1901-01-01"), ("Ann Lee", "1930-03-04"), *rows])
    assert len(result.ids(range(3))) == 3


def test_a_shared_mailbox_joins_nobody():
    rows = [(name, f"{at}@firm.example") for at, name in enumerate(PEOPLE)] * 2
    family = [(f"{given} Lee", "office@firm.example") for given in ("Ann", "Bob", "Carl", "Dora")]
    assert len(listed("Mail", family + rows).ids(range(4))) == 4


def test_the_identifier_belongs_to_the_column_that_it_follows():
    rows = [(PEOPLE[at % 5], name, f"K{at}07") for at, name in enumerate(PEOPLE[5:])]
    rows += [(PEOPLE[(at + 1) % 5], *row[1:]) for at, row in enumerate(rows)]
    assert len(run(rows, headers=("Approver", "Claimant", "Staff no")).proposal.persons) == len(PEOPLE)


def test_keep_and_a_whole_person_outrank_an_identifier():
    rows = [("Ann Lee", "17"), ("Ann Lee", "18")]
    assert len(listed("Staff no", rows, namesakes=Namesakes.KEEP).ids([0, 1])) == 1
    assert listed("Staff no", rows, known("ann", "Ann Lee", whole=True)).ids([0, 1]) == {"ann"}


def test_an_identifier_never_joins_known_persons():
    rows = [("Ann Lee", "17"), ("Ann Ray", "17")]
    assert listed("Staff no", rows, known("a", "Ann Lee"), known("b", "Ann Ray")).ids([0, 1]) == {"a", "b"}


def test_a_known_persons_identifier_finds_its_rows():
    rows = [("Ann Lee", "18"), ("Ann Lee", "18"), ("Ann Lee", "17")]
    result = listed("Staff no", rows, known("ann", "Ann Lee", identifiers=("staff:17",)))
    assert result.person(2).id == "ann" != result.person(0).id


def test_one_date_of_birth_that_is_a_few_years_off_does_not_split():
    rows = [(name, f"{1930 + at}-03-04") for at, name in enumerate(PEOPLE)] * 2
    assert len(listed("Born", [(PEOPLE[0], "1926-03-04"), *rows]).ids([0, 1])) == 1
