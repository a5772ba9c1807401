import pytest

from disambig.engine.constraints import Namesakes
from tests.teams import indexed, known, staff

PEOPLE = [name for team in range(8) for name in staff(team)]


def listed(header, rows, *constraints, **settings):
    return indexed(("Name", header), rows, *constraints, **settings)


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
    assert len(listed("Kürzel", [(PEOPLE[0], "K9999"), *rows]).ids([0, 1])) == 2


@pytest.mark.parametrize("header", ["ID", "Ticket"])
def test_a_row_number_identifies_nobody(header):
    rows = [(name, str(1000 + at)) for at, name in enumerate(PEOPLE * 3)]
    assert len(listed(header, rows).proposal.persons) == len(PEOPLE)


def test_an_order_number_does_not_split_its_customer():
    rows = [(name, f"O-{at}") for at, name in enumerate(PEOPLE * 2) for _ in range(3)]
    assert len(listed("Order", rows).proposal.persons) == len(PEOPLE)


def test_a_shared_mailbox_joins_nobody():
    rows = [(name, f"{at}@firm.example") for at, name in enumerate(PEOPLE)] * 2
    family = [(f"{given} Lee", "office@firm.example") for given in ("Ann", "Bob", "Carl", "Dora")]
    assert len(listed("Mail", family + rows).ids(range(4))) == 4


def test_the_identifier_belongs_to_the_column_that_it_follows():
    rows = [(PEOPLE[at % 5], name, f"K{at}07") for at, name in enumerate(PEOPLE[5:])]
    rows += [(PEOPLE[(at + 1) % 5], *row[1:]) for at, row in enumerate(rows)]
    assert len(indexed(("Approver", "Claimant", "Staff no"), rows, people=(0, 1)).proposal.persons) == len(PEOPLE)


def test_keep_and_an_expert_outrank_an_identifier():
    rows = [("Ann Lee", "17"), ("Ann Lee", "18")]
    assert len(listed("Staff no", rows, namesakes=Namesakes.KEEP).ids([0, 1])) == 1
    assert listed("Staff no", rows, known("ann", "Ann Lee", members=[0, 1], whole=True)).ids([0, 1]) == {"ann"}


def test_an_identifier_never_joins_known_persons():
    rows = [("Ann Lee", "17"), ("Ann Ray", "17")]
    assert listed("Staff no", rows, known("a", "Ann Lee"), known("b", "Ann Ray")).ids([0, 1]) == {"a", "b"}


def test_a_known_persons_identifier_finds_its_rows():
    rows = [("Ann Lee", "18"), ("Ann Lee", "18"), ("Ann Lee", "17")]
    result = listed("Staff no", rows, known("ann", "Ann Lee", identifiers=("staff:17",)))
    assert result.person(2).id == "ann" != result.person(0).id


VOTERS = [
    ("John Williams", "1 Elm St"),
    ("Susan Baker", "5 Oak Rd"),
    ("John Williams", "90 High St"),
    ("Tom Miller", "7 Mill Ln"),
]


def numbered_voters(header, **more):
    return indexed(("Name", "Address", header), [(*row, f"V00{at}") for at, row in enumerate(VOTERS, 1)], **more)


def test_a_persons_number_decides_in_a_list_with_a_row_a_person():
    result = numbered_voters("Voter ID")
    assert [result.person(row).identifiers for row in (0, 2)] == [("id:V001",), ("id:V003",)]
    assert not result.proposal.columns


def test_a_column_that_may_only_number_the_rows_is_asked_about_once():
    result = numbered_voters("ID")
    (question,) = result.proposal.columns
    assert (question.column, question.identifies) == (2, 0)
    assert [result.proposal.persons[at].display for at in question.persons] == ["John Williams"]


@pytest.mark.parametrize(("answer", "persons"), [(True, 4), (False, 3)])
def test_the_answer_for_a_column_is_followed(answer, persons):
    proposal = numbered_voters("ID", identifying={(0, 2): answer}).proposal
    assert (len(proposal.persons), list(proposal.columns)) == (persons, [])


def test_a_conflicting_address_lowers_the_confidence_and_is_asked_about():
    result = indexed(("Name", "Address"), VOTERS)
    assert result.proposal.confidence[2] < 0.9 < result.proposal.confidence[1]
    (split,) = result.splits(0)
    assert [group.marks for group in split.groups] == [("Address: 1 Elm St",), ("Address: 90 High St",)]


def test_an_abbreviated_address_is_no_conflict():
    assert not listed("Address", [("Ann Lee", "3 Elm St."), ("Ann Lee", "3 Elm Street")]).proposal.splits


def test_another_birthday_in_the_same_year_is_asked_about():
    visits = [("Ann Lee", "1950-03-02"), ("Ann Lee", "2.3.1950"), ("Ann Lee", "1950"), ("Ann Lee", "1950-11-20")]
    result = listed("Date of birth", visits + [(name, "1960-01-01") for name in PEOPLE * 3])
    (split,) = result.splits(0)
    assert [group.mentions for group in split.groups] == [[0, 1], [3]]
    assert result.proposal.confidence[3] < 0.9 < result.proposal.confidence[0]


def linked(result):
    return result.proposal.person.tolist()


def test_an_aligned_list_is_found_under_a_header_that_says_nothing():
    authors = [("Ann Lee", "57100"), ("Ann Lee", "57101"), *((name, f"570{at:02}") for at, name in enumerate(PEOPLE))]
    papers = [(one, authors[(at + step) % len(authors)]) for step in (2, 5) for at, one in enumerate(authors)]
    result = listed("Xq", [tuple(map("; ".join, zip(*paper, strict=True))) for paper in papers])
    assert result.person(0).identifiers == ("id:57100",)
    assert result.person(1).identifiers == ("id:57101",)


def test_a_list_of_identifiers_is_aligned_with_the_names():
    rows = [("Wang J.; Brandt K.", "57001; 57002"), ("Brandt K.; Wang J.", "57002;57003;"), ("Wang J.", "57001")]
    wang, brandt, brandt_again, other_wang, wang_again = linked(listed("Author(s) ID", rows))
    assert wang == wang_again != other_wang
    assert brandt == brandt_again


def test_a_list_of_another_length_identifies_nobody():
    rows = [("Ann Lee; Bob Ray", "57001; 57002"), ("Ann Lee; Bob Ray; Carl Dunn", "57002; 57009")]
    assert len(listed("Author(s) ID", rows).proposal.persons) == 3


def test_identifiers_after_names_are_matched_by_the_name():
    one, other = "0000-0002-1825-0097", "0000-0001-5109-3700"
    rows = [("Ray, Bob; Lee, Ann", f"Lee, Ann/{one}"), ("Lee, Ann; Ray, Bob", f"Lee, Ann/{other}")]
    persons = listed("ORCIDs", rows).proposal.persons
    assert sorted(person.identifiers for person in persons) == [(), (f"orcid:{other}",), (f"orcid:{one}",)]


def test_a_short_form_with_a_value_of_its_own_is_a_person():
    rows = [("Ann Lee", "17"), ("Alan Lee", "18"), ("A. Lee", "19")]
    assert len(listed("Staff no", rows).ids(range(3)) - {None}) == 3


def test_addresses_only_join_where_most_people_have_several():
    rows = [(name, f"{name.split()[1].lower()}@{host}.example") for name in PEOPLE for host in ("home", "work")]
    assert len(listed("E-mail", rows).proposal.persons) == len(PEOPLE)


def test_a_listed_person_does_not_take_a_row_with_another_number():
    staff_list = known("ann", "Ann Lee", identifiers=("staff:17",)), known("bob", "Bob Ray", identifiers=("staff:20",))
    result = listed("Staff no", [("Ann Lee", "18"), ("Bob Ray", "20")], *staff_list)
    assert result.person(0).id != "ann"
    assert result.person(1).id == "bob"


def test_the_numbers_of_another_list_find_nobody():
    result = listed("Customer no", [("Bob Ray", "17")], known("ann", "Ann Lee", identifiers=("staff:17",)))
    assert result.person(0).display == "Bob Ray"


def test_identifiers_in_brackets_decide():
    cells = [
        "Brandt, Karin (57193456789); Wang, Jun (57001234567)",
        "Wang, Jun (57007654321)",
        "Wang, J. (57001234567)",
    ]
    _, wang, other_wang, wang_again = linked(indexed(("Authors",), [(cell,) for cell in cells]))
    assert wang == wang_again != other_wang
