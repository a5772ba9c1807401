import pytest

from disambig.sheets import NO_HEADER, Layout, ReadOptions, read_file

DATED = "Name,Place,Year\nAnn Lee,Bergen,1901\nBob Ray,Oslo,1902\nEva Ott,Oslo,1903\n"
WORDS = "Owner,Department\nAnn Lee,Sales\nBob Ray,Legal\nEva Ott,Sales\n"
LIST = "Name\nAnn Lee\nBob Ray\nEva Ott\n"


def read(text, **options):
    reading = read_file(text.encode(), "a.csv", ReadOptions(**options))
    return reading.tables[0], reading.layouts[0]


def headers(text):
    return [column.header for column in read(text)[0].columns]


@pytest.mark.parametrize("table", [DATED, WORDS, LIST])
@pytest.mark.parametrize(
    "titles",
    [
        "Annual Report\n",
        "# Source: Jon Day\n# Year: 1901\n",
        "Staff list 2024\n\n",
        "Harbour Museum\nExported 2024-01-05\n\n",
        "\n\n",
    ],
)
def test_title_rows_are_left_out_and_counted(titles, table):
    found, layout = read(titles + table)
    assert found.columns == read(table)[0].columns
    assert layout == Layout(titles.count("\n") + 1, title_rows=len([line for line in titles.split("\n") if line]))


def test_pairs_of_a_label_and_a_value_above_the_header_are_titles():
    assert headers("Compiled by:,Jon Day\nDate:,2024-01-05\n" + WORDS) == ["Owner", "Department"]


@pytest.mark.parametrize("table", [DATED, WORDS, LIST])
@pytest.mark.parametrize("note", ["Source: Harbour Museum", "* counted twice", "Total"])
def test_notes_below_are_left_out_and_counted(table, note):
    found, layout = read(f"{table}\n{note}\n")
    assert (len(found.row_numbers), layout.note_rows) == (3, 1)


def test_scattered_words_below_are_notes():
    assert read(DATED + "Thanks,,\n,for reading,\n,,this far\n")[1].note_rows == 3


@pytest.mark.parametrize("table", [DATED, WORDS, LIST])
@pytest.mark.parametrize(
    "last", ["Jon Day", "\nJon Day", "Vyasa", "\nask Jon Day about it", "* Jon Day", "Total\nJon Day"]
)
def test_a_last_row_with_just_a_name_is_data(table, last):
    assert read(table + last)[0].columns[0].cells[-1] == last.split("\n")[-1]


@pytest.mark.parametrize(
    "first",
    [
        "Ann Lee",
        "Vyasa",
        "Prince",
        "Gary Player",
        "J. Field",
        "Will Guest",
        "Field, Sally",
        "ann lee",
        "张明",
        "ask Bob",
    ],
)
def test_a_list_with_no_header_keeps_its_first_name(first):
    table, layout = read(f"{first}\nBob Ray\nEva Ott\n")
    assert (table.columns[0].header, table.columns[0].cells[0], layout.header_row) == ("A", first, NO_HEADER)


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee,Bergen,1901\nBob Ray,Oslo,1902\n",
        "Ann,Lee\nBob,Ray\nEva,Ott\n",
        "Ann Lee,Manager\nBob Ray,Clerk\nEva Ott,Driver\n",
        "Ann Lee,Team Lead,Staff\nBob Ray,Clerk,Staff\nEva Ott,Driver,Guest\n",
        "Ann Lee,,\nBob Ray,Oslo,1902\nEva Ott,Oslo,1903\n",
        "Ann Lee,Bergen,unknown\nBob Ray,Oslo,1902\nEva Ott,Oslo,1903\nJon Day,Oslo,1904\n",
        "Ann Lee\nBob Ray\nStaff\nEva Ott\n",
    ],
)
def test_a_table_with_no_header_keeps_every_row(text):
    table, layout = read(text)
    assert (len(table.row_numbers), layout) == (text.count("\n"), Layout(NO_HEADER))


@pytest.mark.parametrize("header", ["Name", "NAME", "recordedBy", "full_name", "Autor", "Prénom", "姓名", "Winners"])
def test_a_list_may_have_a_header(header):
    assert headers(f"{header}\nAnn Lee\nBob Ray\n") == [header]


@pytest.mark.parametrize(
    "text",
    [
        "Kerääjä,Vuosi\nAnn Lee,1901\nBob Ray,1902\n",
        "Kerääjä,Paikka\nAnn Lee,Oslo\nBob Ray,Bergen\n",
        "Name,2021,2022,2023\nAnn Lee,1,2,3\nBob Ray,4,5,6\n",
        "Name,Q1,Q2,Q3\nAnn Lee,1,2,3\nBob Ray,4,5,6\n",
        "Author 1,Author 2\nAnn Lee,Bob Ray\nEva Ott,Jon Day\n",
    ],
)
def test_a_header_is_told_by_how_it_differs_from_its_columns(text):
    assert headers(text) == text.split("\n")[0].split(",")


@pytest.mark.parametrize("last", ["Total Recall,Jon Day,", "Printed matter,Jon Day,", "zubeko vantril,,\n,,unknown"])
def test_last_rows_that_only_look_like_notes_are_data(last):
    assert read(DATED + last)[0].columns[0].cells[3] == last.split(",")[0]


def test_the_first_full_row_of_labels_is_the_header():
    assert headers("Item,Text\nn/a,n/a\nName,Author\nAnn Lee,Bob Ray\n") == ["Item", "Text"]


def test_a_blank_header_is_its_letter_and_a_repeated_one_stays():
    assert headers(",,Name,Name\n,1,Ann Lee,Bob Ray\n,2,Eva Ott,Jon Day\n") == ["B", "Name", "Name"]


def test_a_header_repeated_among_the_data_is_left_out_and_counted():
    table, layout = read(DATED + DATED)
    assert (list(table.row_numbers), layout.repeated_headers) == ([2, 3, 4, 6, 7, 8], 1)


def test_a_chosen_header_row_wins():
    assert read(DATED, header_rows={"": 2})[0].columns[0].header == "Ann Lee"
    assert read(DATED, header_rows={"": NO_HEADER})[0].columns[0].cells[0] == "Name"


def test_a_known_header_marks_its_row():
    assert read("Kerääjä\nAnn Lee\nBob Ray\n", known_headers=("kerääjä",))[1].header_row == 1


def test_a_known_header_that_is_a_letter_does_not_turn_data_into_a_header():
    assert read("Ann Lee,B\nBob Ray,A\n", known_headers=("A",))[1].header_row == NO_HEADER


def test_remarks_word_the_counts():
    assert Layout(3, title_rows=2, hidden_rows=1).remarks == [
        "2 rows above the header left out",
        "1 row hidden, and read like the rest",
    ]


def test_comments_above_a_list_without_a_header_are_left_out_and_counted():
    reading = read_file(
        b"# Exported: 2017-02-09\n# Source: Quarnby\nAgnes Thorne\nTobias Wren\nRuth Abelson\n", "a.csv"
    )
    assert list(reading.tables[0].columns[0].cells) == ["Agnes Thorne", "Tobias Wren", "Ruth Abelson"]
    assert reading.layouts[0].remarks == ["2 rows above the data left out"]


def test_a_wide_survey_keeps_its_header():
    header = ["Respondent", *(f"Q{number}" for number in range(200))]
    rows = [[name, *["17", "Agree"] * 100] for name in ("Ann Lee", "Bob Ray", "Eva Ott")]
    assert headers("\n".join(map(",".join, [header, *rows]))) == header


def test_one_word_is_a_header_if_it_is_listed_or_stands_over_many_full_names():
    names = "Ann Lee\nBob Ray\nEva Ott\n"
    assert headers("Mitglied\n" + names) == ["Mitglied"]
    assert headers("Osallistujat\n" + names * 3) == ["Osallistujat"]
    assert headers("Susan\n" + names * 3) == ["A"]


@pytest.mark.parametrize("text", [DATED.replace("Year\n", "Year\n,-,(yyyy)\n"), f"```\n{DATED}```\n"])
def test_units_under_the_header_and_a_rule_under_the_table_are_no_data(text):
    found, layout = read(text)
    assert found.columns == read(DATED)[0].columns
    assert layout.unit_rows + layout.note_rows == 1


@pytest.mark.parametrize("count", ["3", "", "5200"])
def test_years_head_the_columns_of_a_cross_table(count):
    header = ["Name", *map(str, range(1900, 1940))]
    rows = [[name, "1", *[count] * 39] for name in ("Ann Lee", "Bob Ray", "Eva Ott")]
    assert headers("\n".join(map(",".join, [header, *rows]))) == header
