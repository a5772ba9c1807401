import pytest

from disambig.engine.columns import detect_roles
from disambig.table import Column, Table

GIVEN = ["Ann", "Thomas", "Eva", "Ian", "Susan", "Peter"]
SURNAMES = ["Smith", "Johnson", "Müller", "Garcia", "Novak", "Wilson"]
PEOPLE = [f"{first} {last}" for first, last in zip(GIVEN, SURNAMES, strict=True)]
INVENTED = ["Zorvan Quilet", "Brenik Talovar", "Miskel Drovany", "Pellam Ostrik", "Kavrin Seldurn", "Ulmet Farsk"]
THINGS = {
    "places": ["London", "New York", "San Francisco", "Bad Homburg", "Buenos Aires", "Victoria"],
    "firms": ["Acme Ltd", "Smith & Sons", "John Deere Company", "Borex GmbH", "Lee Foundation", "Siemens"],
    "titles": ["Jane Eyre", "The Old Man and the Sea", "War and Peace", "Great Expectations", "Emma", "Dead Souls"],
    "towns": ["Austin, TX", "Eugene, OR", "Madison, WI", "Jackson, MS", "Helena, MT", "Paris, France"],
    "regiments": ["Royal Scots", "Black Watch", "Gordon Highlanders", "Irish Guards", "Royal Artillery", "Buffs"],
    "Chinese towns": ["北京", "上海", "杭州", "石家庄", "黄山", "成都"],
    "colours": ["White", "Black", "Brown", "Green", "Gray", "Rose"],
    "months": ["January", "March", "April", "May", "June", "August"],
    "species": ["Quercus robur", "Rosa canina", "Erica carnea", "Bellis perennis", "Iris germanica", "Viola odorata"],
    "streets": ["12 John Street", "4 Baker Road", "Martin Luther King Drive", "9 Mill Lane", "Elm Avenue", "1 High St"],
    "states": ["open", "done", "on hold", "open", "Closed", "In Progress"],
}


def roles(*columns, **named):
    listed = [*zip("ABCDEF", columns, strict=False), *named.items()]
    table = Table("list.csv", "", tuple(Column(*column) for column in listed), range(2, len(listed[0][1]) + 2))
    return [column.role for column in detect_roles(table).columns]


@pytest.mark.parametrize("kind", THINGS)
def test_things_stay_context(kind):
    assert roles(PEOPLE, THINGS[kind]) == ["people", "context"]


@pytest.mark.parametrize("kind", ["places", "firms", "states", "species"])
def test_a_table_of_things_has_no_people(kind):
    assert roles(THINGS[kind]) == ["context"]


def test_the_content_outweighs_the_header():
    assert roles(Title=PEOPLE, Name=THINGS["firms"]) == ["people", "context"]


@pytest.mark.parametrize("cells", [INVENTED, SURNAMES, GIVEN, ["王小明", "李四", "张伟"], ["Ann Lee"]])
def test_it_finds_people_under_no_header(cells):
    assert roles(cells, [str(at) for at in range(len(cells))]) == ["people", "context"]


def test_beside_people_a_few_titles_that_are_names_stay_titles():
    novels = ["Jane Eyre", "Tom Jones", "Oliver Twist", "David Copperfield", "Anna Karenina", "Silas Marner"]
    assert roles(Title=novels, Author=PEOPLE) == ["context", "people"]


def test_a_header_of_people_needs_only_a_name_in_its_notes():
    assert roles(Name=["det. Hale, 1990"]) == ["people"]


def test_notes_with_names_hold_people():
    assert roles(PEOPLE, [f"sent the keys to {name} on Monday" for name in PEOPLE]) == ["people", "people"]


def test_a_column_that_is_filled_here_and_there_is_found():
    assert roles(["x"] * 9000, [*[""] * 8998, "Ann Lee", ""]) == ["context", "people"]


def test_addresses_count_only_where_no_column_has_names():
    addresses = [name.lower().replace(" ", ".") + "@example.org" for name in PEOPLE]
    assert roles(PEOPLE, addresses) == ["people", "identifier"]
    assert roles(addresses) == ["people"]


def test_headers_tell_the_parts_of_a_name():
    first, last = zip(*map(str.split, INVENTED), strict=True)
    assert roles(Name=last, Vorname=first) == ["last", "first"]
    found = roles(first_name=first, MI=[""] * 6, surname=last, last_edited_by=PEOPLE, last_seen=["2020-01-01"] * 6)
    assert found == ["first", "middle", "last", "people", "date"]


def test_the_content_tells_the_parts_of_a_name():
    assert roles(SURNAMES, GIVEN) == ["last", "first"]
    assert roles(GIVEN, GIVEN[::-1], SURNAMES, ["Jr.", "", "", "III", "", ""]) == ["first", "middle", "last", "suffix"]


def test_an_owner_and_a_reviewer_are_two_people():
    assert roles(Owner=GIVEN, Reviewer=SURNAMES) == ["people", "people"]
