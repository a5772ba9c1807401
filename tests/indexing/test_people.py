import pytest

from disambig.engine.names import Name
from disambig.errors import InputError
from disambig.exports.csv_files import persons_csv
from disambig.exports.records import PersonRecord
from disambig.indexing.index import build_index
from disambig.indexing.people import about_ids, read_people, with_ids
from disambig.sheets import read_file
from disambig.table import Column, Table


def read(data, id_header=None):
    return read_people(read_file(data if isinstance(data, bytes) else data.encode(), "staff.csv").tables, id_header)


def test_our_own_file_comes_back():
    record = PersonRecord("p1", "Ann B. Lee", "Ann", "B.", "Lee", "", "proposed", 3, ("Lee, A.", "Lee"))
    record = record._replace(other_names=("Annie Ray",), identifiers=("viaf:12", "gnd:3"), note="-left in May")
    (person,) = read(b"".join(persons_csv([record])))
    assert (person.id, person.display, person.name) == ("p1", "Ann B. Lee", Name("Ann", "B.", "Lee"))
    assert (person.spellings, person.other_names, person.identifiers, person.note) == record[8:12]


def test_our_own_file_comes_back_after_excel_with_columns_moved_and_dropped():
    (person,) = read("note;name;person_id\r\nZoé's note;Zoé Thibault ;p1\r\n;;\r\n".encode("utf-16"))
    assert (person.id, person.name, person.note) == ("p1", Name("Zoé", "", "Thibault"), "Zoé's note")
    assert person.identifiers is None


@pytest.mark.parametrize(
    "text",
    [
        "Staff No.,Surname,First name\n007,Lee,Ann\n008,Ray,Bob\n",
        "Personalnummer;Name;Vorname\n007;Lee;Ann\n008;Ray;Bob\n",
        'ID,Heading\n007,"Lee, Ann"\n008,"Ray, Bob"\n',
        "ID,Name,First name\n007,Ann Lee,Ann\n008,Bob Ray,Bob\n",
        "No,Employee ID,Name\n1,007,Ann Lee\n2,008,Bob Ray\n",
        "Collector ID,Collector\n007,Ann Lee\n008,Bob Ray\n",
        "Kennung,Name\n007,Ann Lee\n008,Bob Ray\n",
        "Line,Name,Age,Badge\n1,Ann Lee,41,007\n2,Bob Ray,37,008\n",
        "Code,Name,Payroll\nFIN,Ann Lee,007\nFIN,Bob Ray,008\n",
        "Legajo;Nombre;Apellidos\n007;Ann;Lee\n008;Bob;Ray\n",
        "Emp No,Name,Initials,Manager surname\n007,Ann Lee,AL,Hill\n008,Bob Ray,BR,Hill\n",
    ],
)
def test_other_lists_keep_their_ids(text):
    assert [(p.id, p.name.first, p.name.last) for p in read(text)] == [("007", "Ann", "Lee"), ("008", "Bob", "Ray")]


def test_an_authority_file_brings_other_names_and_identifiers():
    (person,) = read("id,name,Variant names,VIAF\nn 79,Ann Lee,Annie Ray|A. Lee,https://viaf.org/viaf/12/\n")
    assert (person.id, person.other_names, person.identifiers) == ("n_79", ("Annie Ray", "A. Lee"), ("viaf:12",))


def test_a_list_without_ids_gets_distinct_ones_that_repeat():
    people = read("Name\nAnn Lee\nAnn Lee\n")
    assert len({person.id for person in with_ids(people)} - {""}) == 2
    assert with_ids(people) == with_ids(people)


def test_a_name_edited_without_its_parts_counts_too():
    (person,) = read("person_id,name,first,last\np1,Ann Ray,Ann,Lee\n")
    table = Table("a.csv", "", (Column("Who", ["Ann Lee", "Ann Ray"]),), [2, 3])
    assert [one.person_id for one in build_index([table], ["Who"], [person]).mentions] == ["p1", "p1"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,name\n1,Ann Lee\n1,Bob Ray\n", "rows 2 and 3"),
        ("id,name\n1,Ann Lee\n2,\n", "row 3 has the id"),
        ("id,name\n1.23457E+15,Ann Lee\n", "rounded"),
        ("id,year\n1,1901\n", "no names"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "Name,Age,Salary\nAnn Lee,41,52000\nBob Ray,37,48500\n",
        "Room,Name,Phone\nB12,Ann Lee,0123456\nB14,Bob Ray,0123457\n",
        "Since,Name,Joined\n1998,Ann Lee,2001-02-03\n2004,Bob Ray,2005-06-07\n",
        "Name,Email,Grade\nAnn Lee,a1@example.org,G7\nBob Ray,b2@example.org,G7\n",
    ],
)
def test_other_numbers_are_not_taken_for_ids_and_that_is_said(text):
    assert "each person is given a new id" in about_ids(read(text))


def test_the_id_column_can_be_chosen():
    text = "Staff No.,Name,Login\n7,Ann Lee,alee\n8,Bob Ray,\n"
    assert about_ids(read(text, "login")) == 'the ids in "Login" are kept; 1 without one is given a new id'
    assert [person.id for person in read(text, "none")] == ["", ""]
    with pytest.raises(InputError, match='The headers are "Staff No'):
        read(text, "Badge")


def test_life_dates_and_a_birth_surname_are_read_and_a_managers_address_is_not():
    text = "id,Forename,Surname,Maiden name,Date of birth,Place of birth,died,Manager email\n"
    (person,) = read(text + "1,Ann,Lee,Hill,4 May 1851,Cork 1900,,boss@example.org\n")
    assert (person.years, person.other_names, person.identifiers) == ({"born": 1851, "died": None}, ("Ann Hill",), None)
