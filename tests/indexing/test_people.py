import pytest

from disambig.engine.names import Name
from disambig.errors import InputError
from disambig.exports.csv_files import persons_csv
from disambig.exports.records import PersonRecord
from disambig.indexing.people import as_known, read_people, with_ids
from disambig.sheets import read_file


def read(data):
    return read_people(read_file(data if isinstance(data, bytes) else data.encode(), "staff.csv").tables)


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
    assert {name.last for name in (as_known(person).name, *as_known(person).other_names)} == {"Lee", "Ray"}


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
