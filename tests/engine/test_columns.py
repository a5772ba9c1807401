import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from disambig.engine.columns import detect_roles, offer
from disambig.table import NAME_ROLES, Column, Table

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
    "continents": ["South America", "North America", "Europe", "Africa", "Asia", "South America"],
    "species with describers": ["Rosa canina L.", "Erica carnea L.", "Victoria amazonica J.C.Sowerby"] * 2,
    "describers": ["(Cope, 1862)", "L.", "(Hook.f.) A.Gray", "Spix, 1824", "O. Berg", "Smith & Taylor, 1950"],
    "postal addresses": [f"12 {name} Row, Salem, OR 97301" for name in PEOPLE],
    "states": ["open", "done", "on hold", "open", "Closed", "In Progress"],
}


def detected(*columns, **named):
    listed = [*zip("ABCDEF", columns, strict=False), *named.items()]
    table = Table("list.csv", "", tuple(Column(*column) for column in listed), range(2, len(listed[0][1]) + 2))
    return detect_roles(table).columns


def roles(*columns, **named):
    return [column.role for column in detected(*columns, **named)]


def identifiers(**named):
    columns = detected(**named)
    return {column.header: columns[column.identifies].header for column in columns if column.role == "identifier"}


def numbered(pattern, count=6):
    return [pattern.format(number) for number in range(101, 101 + count)]


@pytest.mark.parametrize("kind", THINGS)
def test_things_stay_context(kind):
    assert roles(PEOPLE, THINGS[kind]) == ["people", "context"]


@pytest.mark.parametrize("kind", ["places", "firms", "states", "species"])
def test_a_table_of_things_has_no_people(kind):
    assert roles(THINGS[kind]) == ["context"]


def test_a_few_categories_are_no_people_even_where_there_are_no_others():
    assert roles(Level=["Very High", "Fairly Low", "Prof"] * 10) == ["context"]


def test_sentences_in_another_language_hold_people():
    notes = ["Вчера об этом заявил Карлос Батрес на встрече.", "Позже это подтвердил министр Сергей Лавров."]
    assert roles(Text=[*notes, "Цены на нефть снова выросли."]) == ["people"]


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


@pytest.mark.parametrize("pattern", ["MPEG.ANL {}", "John Rylands MS {}", "10.1016/j.cell.{}", "ab12cd-ef-{}-anna"])
def test_catalogue_numbers_are_the_reference_and_no_people(pattern):
    assert roles(PEOPLE, numbered(pattern)) == ["people", "reference"]


def test_numbered_folders_are_the_reference_where_there_is_no_better():
    folders = numbered("[D{}] Family papers, with enclosures", 3) * 2
    assert roles(Author=PEOPLE, Folder=folders) == ["people", "reference"]
    assert roles(Author=PEOPLE, Box=folders, Shelfmark=numbered("MS {}")) == ["people", "context", "reference"]
    assert roles(Author=PEOPLE, Folder=["Inbox", "Sent", "Drafts"] * 2) == ["people", "context"]


def test_a_shelfmark_is_a_better_reference_than_a_row_number():
    assert roles(No=numbered("{}"), Shelfmark=numbered("MS {}", 3) * 2, Name=PEOPLE)[:2] == ["context", "reference"]


@pytest.mark.parametrize("date", ["1901-02-03", "3.2.1901", "3 Feb 1901", "03/Feb/21 9:15 AM", "1533 Januar 6"])
def test_dates_are_known_by_their_content(date):
    assert roles(PEOPLE, [date] * 6) == ["people", "date"]


def test_years_are_dates_but_amounts_and_the_time_of_an_edit_are_not():
    years = ["1901", "1902", "1950"] * 2
    found = roles(Name=PEOPLE, Year=years, Amount=years, Modified=["2020-01-01"] * 6)
    assert found == ["people", "date", "context", "context"]


def test_under_an_unknown_header_only_numbers_that_lie_close_are_years():
    found = roles(Name=PEOPLE, Graduated=["1901", "1902", "1950"] * 2, Yield=["1250", "1902", "1650"] * 2)
    assert found == ["people", "date", "context"]


def test_each_identifier_goes_to_its_own_people():
    managers = {"Manager": PEOPLE[:2] * 3, "ManagerID": ["E101", "E102"] * 3}
    assert identifiers(Name=PEOPLE, **managers, EmpNo=numbered("E{}")) == {"ManagerID": "Manager", "EmpNo": "Name"}


def test_the_id_of_someone_who_has_no_column_identifies_nobody():
    assert identifiers(Name=PEOPLE, ManagerID=["E101", "E102"] * 3) == {}


def test_a_collectors_running_number_is_no_identifier():
    assert identifiers(Collector=PEOPLE * 5, CollectorNumber=numbered("{}", 30)) == {}


def test_a_code_under_any_header_is_an_identifier_if_it_keeps_to_the_names():
    found = identifiers(Owner=PEOPLE * 3, Badge=numbered("B{}") * 3, Batch=numbered("B{}", 2) * 9)
    assert found == {"Badge": "Owner"}


def test_a_full_name_beside_its_parts_or_its_sorted_form_counts_once():
    assert roles(Name=PEOPLE, Forename=GIVEN, Surname=SURNAMES) == ["context", "first", "last"]
    assert roles(Artist=PEOPLE, Sort=[", ".join(name.split()[::-1]) for name in PEOPLE]) == ["people", "context"]


def test_the_columns_of_our_own_export_are_ignored():
    added = {"Sender: person_id": numbered("p{}"), "Sender: person name": PEOPLE}
    assert roles(Sender=PEOPLE, **added) == ["people", "ignored", "ignored"]


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        (
            "dwc:recordedBy,recordedByID,catalogNumber,eventDate,scientificNameAuthorship,rightsHolder,datasetName",
            ["people", "identifier", "reference", "date"],
        ),
        (
            "Author full names,Author(s) ID,EID,Year,Authors,Authors with affiliations,Correspondence Address",
            ["people", "identifier", "reference", "date"],
        ),
        (
            "Author Full Names,ORCIDs,UT (Unique WOS ID),Publication Year,Authors,Cited References",
            ["people", "identifier", "reference", "date"],
        ),
        ("AF,OI,UT,PY,AU,CR", ["people", "identifier", "reference", "date"]),
        ("Authors,PMID,Publication Year,First Author,Journal/Book", ["people", "reference", "date"]),
        (
            "Author,Translator,Key,Date,Item Type,Publication Title,Date Added",
            ["people", "people", "reference", "date"],
        ),
    ],
    ids=["Darwin Core", "Scopus", "Web of Science", "field tags", "PubMed", "Zotero"],
)
def test_a_standard_export_is_known_by_its_headers(headers, expected):
    found = roles(**dict.fromkeys(headers.split(","), PEOPLE))
    assert found == expected + ["context"] * (len(found) - len(expected))


def test_the_describers_of_a_species_are_offered():
    assert offer("scientificNameAuthorship") == offer("Author", THINGS["describers"]) == "the describers of the species"
    assert offer("Author", PEOPLE) == ""


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.dictionaries(
        st.sampled_from(["First name", "Surname", "Name", "Father", "Maiden name", "ID", "Staff no", "Date", "#", ""]),
        st.lists(
            st.lists(st.sampled_from(["Ann", "Lee", "1901", *" \n(@.,王½"]), max_size=3).map("".join),
            min_size=3,
            max_size=3,
        ),
        min_size=1,
    )
)
def test_whatever_the_cells_an_identifier_has_people_and_there_is_one_reference_at_most(named):
    columns = detected(**named)
    assert sum(column.role == "reference" for column in columns) <= 1
    assert all(columns[column.identifies].role in NAME_ROLES for column in columns if column.role == "identifier")
