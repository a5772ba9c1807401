from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

GIVEN = ["Alice", "Brian", "Clara", "Derek", "Fiona", "Gavin", "Helen", "Oscar", "Paula", "Simon"]
LAST = ["Abbott", "Barlow", "Dalton", "Fenwick", "Holloway", "Ingram", "Norwood", "Prescott", "Quigley", "Thorne"]
STRANGERS = [f"{first} {last}" for first, last in zip(GIVEN, LAST, strict=True)]


@pytest.mark.parametrize(
    "texts",
    [
        ("Annika Köstler", "Annika Koestler", "Annika Kostler"),
        ("Søren Møller", "Soeren Moeller"),
        ("Lê Thị Hòa", "Lê Thị Hoà", "Le Thi Hoa"),
        ("Phạm Minh Tuấn", "Pham Minh Tuan"),
        ("Ștefan Bălănescu", "Stefan Bălănescu"),
        ("Mary Beth Kowalczyk", "MaryBeth Kowalczyk", "Mary-Beth Kowalczyk"),
        ("Sean O'Riordan", "Seán O’Riordan", "Sean ORiordan"),
        ("Pieter van den Berg", "Pieter Vandenberg", "Berg, Pieter van den"),
        ("Ludwig von Arnsberg", "Ludwig v. Arnsberg", "Ludwig Arnsberg"),
        ("Harriet Maybury", "Harriet Maybury", "Harriet Maybruy"),
        ("Michael Tarrant",) * 5 + ("Micheal Tarrant",),
        ("William Garside", "Bill Garside", "Wm. Garside"),
        ("Johann Eckstein", "Hans Eckstein"),
        ("Carl Zechner", "Karl Zechner"),
        ("Patrick McAllister", "Patrick MacAllister", "Patrick Mc Allister"),
        ("Edwin Paul Tarrant", "Edwin P. Tarrant", "Edwin Tarrant", "E. P. Tarrant", "Tarrant, E."),
        ("Lucía Ibarra Quintero", "Lucía Ibarra"),
        ("Иван Петров", "Ivan Petrov"),
        ("Anna Mae Bullock (Tina Turner)", "Tina Turner", "Anna Mae Bullock"),
        ('Roberta "Bunny" Voss', "Bunny Voss", "Roberta Voss"),
        ("Nora Pendry <np@example.org>", "Nora Halloran <np@example.org>"),
        ("Nora Pendry <nora@example.org>", "Nora Pendry <pendry@example.com>", "nora.pendry@example.net"),
        ("Colin Maybury", "colinmaybury <x17@example.org>"),
        ("Kf. Moritz von Sachsen", "Kurfürst Moritz", "Kf. Moritz"),
        ("Darnell Whitlock Jr.", "Whitlock, Darnell, Jr", "D. Whitlock"),
        ("Đorđe Petrović", "Djordje Petrovic"),
        ("Александр Волков", "Alexander Volkov"),
        ("Hélène Marchand", "HÃ©lÃ¨ne Marchand"),
        ("Siobhan O'Rourke", "Siobhan O Rourke"),
        ("Jill St. Clair", "Jill Saint Clair"),
        ("Michael Brandvold", "Micheal Brandvold"),
        ("Elizabeth Warrick", "Elizbeth Warrick"),
        ("Robert Willaims", "Robret Williams", "Robert Williams"),
        ("Jim Brown", "James Brown", "Jimmy Brown"),
        ("Meg Marsh", "Maggie Marsh", "Margaret Marsh"),
        ("Lawrence Marsh", "Larry Marsh"),
        ("Ewan MacGregor", "Ewan Mac Gregor", "Ewan McGregor"),
        ("William Foss", "Willaim Foss", "Wiliam Foss"),
        ("Ryan Ott", "Ms. Ryan Ott"),
        ("Thomas Mannheim", "Th. Mannheim"),
        ("Deepak Sharma", "Dipak Sharma"),
        ("K. Vijaya Kumar", "K. Vijayakumar"),
        ("Joannes Groen", "Johannes Groen"),
        ("John Suttone", "John Sutton"),
        ("Игорь Сечин", "Игоря Сечина"),
        ("Анна Петрова", "Анны Петровой"),
        ("Jan Kowalski", "Jana Kowalskiego"),
        ("Goh Bey Hing", "Goh B.-H."),
        ("Wang, Weijing", "Wang, W.J."),
        ("Mrs. Helen Seager", "Helen Seager"),
    ],
    ids=lambda texts: texts[-1],
)
def test_these_are_one_person(linked, texts):
    assert linked(*texts).groups == [0] * len(texts)


@pytest.mark.parametrize(
    "texts",
    [
        ("Darnell Whitlock Jr.", "Darnell Whitlock Sr."),
        ("Henry Voss II", "Henry Voss III"),
        ("John A. Pendry", "John B. Pendry"),
        ("Daniel Okafor", "Daniela Okafor"),
        ("Alexander Turner", "Alexandra Turner"),
        ("Louis Pascal", "Louise Pascal"),
        ("John Pendry", "Jean Pendry", "Jonathan Pendry"),
        ("Mary Voss", "Marie Voss"),
        ("Jing Zhang", "Ying Zhang"),
        ("John Pendry", "Mrs. John Pendry"),
        ("Mario Ferrante", "Maria Ferrante"),
        ("Mark Halloran", "Mary Halloran"),
        ("A. Ivanov", "A. Ivanova"),
        ("Mr. J. Halloran", "Mrs. J. Halloran"),
        ("Johann Strauss (1804-1849)", "Johann Strauss (1825-1899)"),
        ("König Friedrich II. von Preußen", "König Friedrich Wilhelm II. von Preußen"),
        ("Jesse James", "Jesse James Holloway"),
        ("张伟", "章伟"),
        ("王安石", "王安石女", "王安石妻"),
        ("Li Wang", "Li Yang"),
        ("René Favre", "Renée Favre"),
        ("Diana Marsh", "Diane Marsh"),
        ("James Marsh", "Jamel Marsh"),
        ("Rajesh Kumar", "Ramesh Kumar", "Rakesh Kumar"),
        ("Xiaoming Li", "Xiaoping Li"),
        ("María José López", "José María López"),
        ("George W. Bushnell", "George H. W. Bushnell"),
        ("Edgar Hollis", "Mrs. Edgar Hollis"),
        ("John Hollis", "Mrs. Hollis"),
        ("John Smith <jsmith@example.org>", "Jane Smith <jsmith@example.com>"),
        ("John Pendry <pendry@example.org>", "Mary Pendry <pendry@example.org>"),
        tuple(f"{name} <office@example.org>" for name in STRANGERS),
    ],
    ids=lambda texts: texts[-1],
)
def test_these_are_different_persons(linked, texts):
    assert linked(*texts).groups == list(range(len(texts)))


@pytest.mark.parametrize(
    "texts",
    [
        ("Kg. Ferdinand", "Ehz. Ferdinand"),
        ("Darnell Whitlock Jr.", "Darnell Whitlock"),
        ("Judith G. Pendry", "Judith K. Pendry"),
        ("Aaron Kessler", "Erin Kessler"),
        ("Seager, Mrs H A", "Seager, H A"),
        ("Pankaj Chhagan Bhujbal", "Chhagan Bhujbal"),
        ("Vikhe Sujay Radhakrishna", "Vikhe Radhakrishna"),
        ("Александр Иванов", "Александра Иванова"),
        ("Edwin Tarrant <desk4@example.org>", "Lucia Garside <desk4@example.org>"),
    ],
    ids=lambda texts: texts[-1],
)
def test_what_lies_between_is_a_question(linked, texts):
    result = linked(*texts)
    assert result.groups == [0, 1]
    (duplicate,) = result.proposal.duplicates
    assert 0.1 < duplicate.probability < 0.8
    assert duplicate.reasons


@pytest.mark.parametrize("other", ["Nguyễn Văn Hưng", "Nguyễn Văn Hung"])
def test_vietnamese_names_that_differ_in_their_accents_are_two_and_a_plain_one_may_be_either(linked, other):
    result = linked("Nguyen Van Hung", "Nguyen Van Hung", "Nguyễn Văn Hùng", other)
    assert result.groups == [None, None, 0, 1]
    assert len(result.candidates(0)) == 2 and len(result.duplicates) == 1


def test_a_vietnamese_name_is_known_by_its_letters_whatever_its_surname(linked):
    assert linked("Tạ Minh Tuấn", "Tạ Minh Tuân").groups == [0, 1]


def test_an_initial_never_bridges_two_given_names(linked):
    result = linked("J. Smith", "John Smith", "Jane Smith", "John Smith")
    assert result.groups == [None, 0, 1, 0]
    assert list(result.candidates(0)) == ["John Smith", "Jane Smith"]
    assert sum(result.candidates(0).values()) < 1


@pytest.mark.parametrize(
    "texts",
    [
        ("Chris Pendry", "Christopher Pendry", "Christine Pendry"),
        ("John Pendry", "John A. Pendry", "John B. Pendry"),
        ("Darnell Whitlock", "Darnell Whitlock Jr.", "Darnell Whitlock Sr."),
        ("James", "James Butler", "Amaia James"),
        ("Th. Pendry", "Thomas Pendry", "Theodor Pendry"),
    ],
    ids=lambda texts: texts[0],
)
def test_a_name_that_fits_two_is_ambiguous_between_them(linked, texts):
    result = linked(*texts)
    assert result.groups == [None, 0, 1]
    assert set(result.candidates(0)) == set(texts[1:])


def test_mentions_of_one_spelling_share_their_candidates(linked):
    candidates = linked("Sullivan", "Arthur Sullivan", "Logan Sullivan", "Sullivan").proposal.candidates
    assert candidates[0] is candidates[3]


def test_a_short_form_that_fits_nobody_starts_a_person(linked):
    assert linked("B. Moore", "Nathan Moore", "Moore, B.").groups == [0, 1, 0]


def test_a_short_form_far_too_frequent_for_those_it_fits_starts_a_person(linked):
    result = linked("John Smith", "Jane Smith", *["J Smith"] * 80, "J C Lee", *["J Lee"] * 400)
    assert result.groups == [0, 1] + [2] * 80 + [3] + [4] * 400
    assert {"J Smith", "John Smith"} in result.duplicates


def test_a_lone_given_name_among_full_names_is_not_linked_to_its_only_bearer(linked):
    groups = linked("Muhammad Ali", "Muhammad", *STRANGERS).groups
    assert groups[1] != groups[0]


def test_a_lone_given_name_is_linked_in_a_file_that_calls_people_so(linked):
    groups = linked("Muhammad Ali", "Muhammad", *STRANGERS, *STRANGERS, *GIVEN).groups
    assert groups[1] == groups[0]


def test_a_register_that_never_drops_a_middle_name_keeps_a_common_name_apart(linked):
    register = [f"{first} Lee {last}" for first, last in product(GIVEN, LAST)]
    groups = linked("Alice Abbott", *register).groups
    assert groups[0] not in groups[1:]


def test_a_changed_surname_is_asked_only_where_names_are_spelt_freely(linked):
    wives = "Therese Heyne", "Therese Forster"
    assert not linked(*wives, *STRANGERS).duplicates
    assert set(wives) in linked(*wives, "Carl Zechner", "Karl Zechner", "Johann Eckstein", "Hans Eckstein").duplicates


def test_a_variant_of_a_rare_name_is_linked_more_surely_than_one_of_a_common_name(linked):
    names = "Ottoline Quarrendon", "John Smith", "Ottoline May Quarrendon", "John May Smith"
    confidence = linked(*names, *map(" ".join, product(GIVEN, LAST))).proposal.confidence
    assert 0.5 < confidence[1] < confidence[0] < confidence[2] < 1


def test_a_variant_is_linked_more_surely_in_a_file_that_spells_freely(linked):
    texts = "Harriet Maybury", "Harriet Maybury", "Harriet Maybery", *STRANGERS
    free = linked(*texts, *(name.replace("r", "rr") for name in STRANGERS)).proposal.confidence
    assert linked(*texts).proposal.confidence[2] < free[2]


def test_a_mark_of_doubt_lowers_the_confidence(linked):
    sure, doubted = linked("Harriet Voss", "Harriet Voss?").proposal.confidence
    assert doubted < sure


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (("E. Tarrant", "TARRANT, EDWIN", "Edwin P. Tarrant"), "Edwin P. Tarrant"),
        (("Harriet Maybruy", "Harriet Maybury", "Maybury, Harriet"), "Harriet Maybury"),
        (("Zoe Thibault", "Zoe Thibault", "Zoé Thibault"), "Zoé Thibault"),
        (("FIONA MCALLISTER-O'NEILL",), "Fiona McAllister-O'Neill"),
        (("pieter van den berg",), "Pieter van den Berg"),
        (("Bill Garside", "Bill Garside", "William Garside"), "William Garside"),
        (("Dr. Lucia DeMarco",), "Lucia DeMarco"),
        (("Mrs. John Pendry",), "Mrs. John Pendry"),
        (("MRS. HOLLIS",), "Mrs. Hollis"),
        (("MARTIN KEANE JR.",), "Martin Keane Jr."),
        (("Fiona Mcdonald", "Fiona Mcdonald", "Fiona McDonald"), "Fiona McDonald"),
        (("Tim O'neil",), "Tim O'Neil"),
        (("Jan Van Der Berg", "Jan van der Berg"), "Jan van der Berg"),
        (("Helen Smith Barnes", "Helen Smith-Barnes"), "Helen Smith-Barnes"),
        (("Jonh Pemberton", "John Pemberton"), "John Pemberton"),
        (("HÃ©lÃ¨ne MARCHAND",), "HÃ©lÃ¨ne Marchand"),
        (("王安石女",), "王安石女"),
        (("박서윤",), "박서윤"),
        (("Zoe\u0301 Thibault",), "Zo\u00e9 Thibault"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_name_shown_is_the_fullest_well_attested_in_its_proper_case(linked, texts, name):
    assert linked(*texts).names == [name]


def test_other_names_are_kept(linked):
    (person,) = linked("Anna Mae Bullock (Tina Turner)", "Tina Turner", "Tina Turner").proposal.persons
    assert {person.display, *person.other_names} == {"Anna Mae Bullock", "Tina Turner"}


NAMES = st.builds(
    "{} {}{}".format,
    st.sampled_from(["John", "Jon", "J.", "John A.", "John B.", "J. A.", "Jane", "Mrs. Jane"]),
    st.sampled_from(["Pendry", "Pendyr", "van Pendry", "Pendry-Voss", "Voss"]),
    st.sampled_from(["", "", " Jr.", " Sr.", " <a@example.org>"]),
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(NAMES, min_size=1, max_size=12))
def test_every_proposal_is_whole_and_keeps_generations_apart(linked, texts):
    proposal = linked(*texts).proposal
    persons = proposal.person.tolist()
    assert set(persons) - {-1} == set(range(len(proposal.persons)))
    assert set(proposal.candidates) == {at for at, person in enumerate(persons) if person < 0}
    assert all(0 < sum(c.probability for c in found) < 1 for found in proposal.candidates.values())
    juniors, seniors = ({p for p, text in zip(persons, texts, strict=True) if end in text} for end in ("Jr.", "Sr."))
    assert juniors & seniors <= {-1}


def test_a_family_mailbox_does_not_join_given_names_that_no_list_holds(linked):
    assert linked("Tendekai Okafor <home@example.org>", "Ngozika Okafor <home@example.org>").groups == [0, 1]


def test_a_father_is_asked_about_even_where_the_son_has_the_surname_first(linked):
    result = linked("Deshmukh Amit Vilasrao", "Deshmukh Vilasrao")
    assert result.groups == [0, 1]
    assert [duplicate.ask for duplicate in result.proposal.duplicates] == [True]


def test_a_third_name_does_not_join_a_wife_and_the_initials_that_she_goes_by(linked):
    wife, plain, _ = linked("Seager, Mrs H A", "Seager, H A", "Seager, Helen A").groups
    assert wife != plain


def test_life_dates_that_agree_join_names_that_differ_much(linked):
    result = linked("Achim von Arnim (1781-1831)", "Carl Ludwig Achim von Arnim (1781-1831)")
    assert result.groups == [0, 0]
    assert "the life dates agree" in result.proposal.reasons[0]


def test_case_endings_are_learnt_from_a_file_that_has_them_and_the_name_is_shown_without(linked):
    inflected = "Игорь Сечин", "Игоря Сечина", "Сергей Лавров", "Сергеем Лавровым", "Олег Котов", "Олегу Котову"
    result = linked(*inflected, "Александра Белова", "Александра Белова", "Александр Белов", "Беловым")
    assert result.groups == [0, 0, 1, 1, 2, 2, 3, 3, 3, 3]
    assert set(result.names) == {"Игорь Сечин", "Сергей Лавров", "Олег Котов", "Александр Белов"}


def test_names_that_are_a_letter_apart_by_chance_are_not_joined(linked):
    given = [
        "".join(parts).title() for parts in product(["min", "jin", "seo", "yeo"], ["ho", "ha", "jun", "hun", "sun"])
    ]
    names = [f"{last}, {first}" for first, last in product(given, ["Kim", "Park", "Choi"])]
    groups = linked(*names).groups
    assert len(set(groups) - {None}) == len(groups) - groups.count(None)


def test_a_frequent_full_name_is_a_person_beside_rare_fuller_ones(linked):
    result = linked("David M. Lodge", "David L. Lodge", *["David Lodge"] * 60)
    assert set(result.groups[2:]) == {2}
    assert {"David Lodge", "David M. Lodge"} in result.duplicates


def test_one_inflected_name_does_not_shorten_the_names_of_others(linked):
    persons = linked("Игорь Сечин", "Игоря Сечина", "Donald Snyder", "Donald L. Snyder").proposal.persons
    assert {person.display for person in persons} == {"Игорь Сечин", "Donald L. Snyder"}
