import pytest

from disambig.engine.columns import detect_roles
from disambig.engine.mentions.spread import joined_names
from disambig.indexing import index_table
from disambig.table import Column, Table


def joined(header, row):
    columns = (Column(title, [cell]) for title, cell in zip(header.split(","), row.split(","), strict=True))
    return sorted(names[0] for names in joined_names(detect_roles(Table("", "", tuple(columns), [2]))).values())


@pytest.mark.parametrize(
    ("header", "row", "names"),
    [
        ("Surname,Maiden surname,First name", "Whitaker,Doyle,Mary", ["Mary Whitaker (also Mary Doyle)"]),
        ("Child forename,Surname,Father forename", "Edith,Whitaker,John", ["Edith Whitaker", "John Whitaker"]),
        ("Name,Surname,Father", "Edith,Whitaker,John", ["Edith Whitaker", "John Whitaker"]),
        ("Forename,Surname,Witness forename", "Edith,Whitaker,John", ["Edith Whitaker", "John"]),
        (
            "Surname,Forename,Father forename,Mother maiden name,Mother forename",
            "Whitaker,Edith,John,Doyle,Mary",
            ["Edith Whitaker", "John Whitaker", "Mary Doyle"],
        ),
        (
            "Groom surname,Bride surname,Groom forename,Bride forename",
            "Whitaker,Doyle,John,Mary",
            ["John Whitaker", "Mary Doyle"],
        ),
        ("Nombre,Primer apellido,Segundo apellido", "Ana,García,López", ["Ana García López"]),
        ("Voornaam,Tussenvoegsel,Achternaam", "Jan,van der,Berg", ["Jan van der Berg"]),
    ],
)
def test_parts_are_joined_as_their_headers_say(header, row, names):
    assert joined(header, row) == names


def test_two_fathers_called_john_are_two_people():
    table = {"Child forename": ["Edith", "Albert"], "Surname": ["Whitaker", "Baker"], "Father forename": ["John"] * 2}
    names = {person.name for person in index_table(table).persons}
    assert names == {"Edith Whitaker", "Albert Baker", "John Whitaker", "John Baker"}


def test_a_birth_surname_makes_no_further_person():
    (person,) = index_table({"Surname": ["Whitaker"], "Maiden surname": ["Doyle"], "First name": ["Mary"]}).persons
    assert (person.name, person.other_names) == ("Mary Whitaker", ("Mary Doyle",))


def test_a_note_pasted_after_a_surname_is_no_part_of_it():
    last = ["Baker", "Miller", "Wilson", "Cole; " + "moved away in the spring " * 400]
    index = index_table({"First name": ["Susan", "Tom", "Eva", "Ann"], "Last name": last})
    assert "Ann Cole" in {person.name for person in index.persons}
