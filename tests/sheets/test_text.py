import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from disambig.errors import InputError
from disambig.sheets import NO_HEADER, ONE_COLUMN, ReadOptions, likely_encodings, read_file
from disambig.sheets.read import DITTO_MARKS

ROWS = [
    ["Shelf mark", "Collector", "Year"],
    ["0071", "Zoé Thibault", "1901"],
    ["00940", "Müller, Jürgen; Lee, Ann", "1902"],
    ["0012", 'François "Paco" Léger\nRené Dubois', "1903"],
]


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def read(text, **options):
    (table,) = read_file(text if isinstance(text, bytes) else text.encode(), "a.csv", ReadOptions(**options)).tables
    return [list(row) for row in zip(*([column.header, *column.cells] for column in table.columns), strict=True)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_it_reads_the_usual_encodings(encoding):
    assert read(saved(ROWS).encode(encoding)) == ROWS


def test_little_endian_utf16_with_a_mark_has_no_null_or_replacement_characters():
    assert read(b"\xff\xfe" + "Name\r\nZoé Thibault\r\n".encode("utf-16-le")) == [["Name"], ["Zoé Thibault"]]


def test_it_names_the_encoding_and_the_separator():
    reading = read_file("Name;Ort\nJürgen Groß;Köln\n".encode("cp1252"), "a.csv")
    assert (reading.encoding, reading.separator) == ("cp1252", ";")
    assert read_file(b"Name\nAnn Lee", "a.csv").encoding == "utf-8"


@pytest.mark.parametrize("plain_rows", [0, 500])
@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Ordóñez, Ángel", "Moreno, Jesús", "Muñoz, Inés"] * 10),
        ("cp1252", ["Côté, Hélène", "Lefèvre, René"] * 10),
        ("cp1252", ["Aino Hyvönen"]),
        ("mac_roman", ["Conceição Araújo", "João Simões", "Inês Magalhães"]),
        ("cp1250", ["Łukasz Wałęsa", "Małgorzata Dąbrowska", "Paweł Wiśniewski"]),
        ("cp1251", ["Иван Петров", "Мария Соколова"]),
        ("gb18030", ["王小明", "张伟", "李秀英", "刘建国"]),
    ],
)
def test_a_few_accented_names_tell_an_older_encoding(encoding, names, plain_rows):
    rows = [["Name", "No"], *[["William Wright", "1"]] * plain_rows, *([name, "2"] for name in names)]
    assert read(saved(rows, delimiter=";").encode(encoding)) == rows


def test_the_likely_encodings_each_read_the_names_in_another_way():
    found = likely_encodings("Nom;Ville\nLefèvre, Hélène;Paris\nAnn Lee;York\n".encode("cp1252"))
    assert found[0] == ("cp1252", ["Lefèvre, Hélène"])
    assert len({names[0] for _, names in found}) == 3
    assert likely_encodings("Nom\nLefèvre".encode()) == []


@pytest.mark.parametrize("separator", "\t,;")
def test_a_lone_quote_is_a_ditto_mark(separator):
    text = 'Name|Place|Year\nAnn Lee|York|1901\nBob Day|"|"\n"|Hull|1902\n"Cy|Fox"|"|1903\n'.replace("|", separator)
    assert read(text)[2:] == [
        ["Bob Day", "York", "1901"],
        ["Bob Day", "Hull", "1902"],
        [f"Cy{separator}Fox", "Hull", "1903"],
    ]
    assert read_file(text.encode(), "a.csv").layouts[0].remarks == ["4 ditto marks read as the cell above"]


def test_one_early_ditto_mark_in_a_long_file_is_read():
    rows = "".join(f"Name {at},Place {at}\n" for at in range(30_000))
    assert read(f"Name,Place\nAnn Lee,York\nBob Day,ditto\n{rows}")[2] == ["Bob Day", "York"]


def test_quotes_swallow_no_rows_of_a_file_with_tabs_that_never_quotes():
    rows = [["Name", "Note"], ["Ann Lee", '"by the mill'], ["Bob Day", "dry"], ["Cy Fox", 'depth 12"']]
    assert read("\n".join(map("\t".join, rows))) == rows


def test_a_line_in_an_older_encoding_leaves_the_rest_of_a_utf_8_file_whole():
    reading = read_file("Name\nZoë Brontë\nŁucja Wójcik\n".encode() + "Jörg Lang\n".encode("cp1252"), "a.csv")
    assert reading.tables[0].columns[0].cells == ["Zoë Brontë", "Łucja Wójcik", "Jörg Lang"]


def test_a_chosen_encoding_wins():
    assert read("Name\nŁukasz Wałęsa".encode("iso8859-2"), encoding="latin2")[1] == ["Łukasz Wałęsa"]


def test_a_garbled_name_stays_whole():
    assert read(b"Name\nZo\xe9 Thibault", encoding="ascii")[1] == ["Zo\ufffd Thibault"]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_it_reads_the_usual_separators_and_line_ends(separator, line_end, quoting):
    text = saved(ROWS, delimiter=separator, quoting=quoting).replace("\r\n", line_end)
    assert read(text) == ROWS


def test_semicolons_in_a_csv_file_need_no_choice():
    assert read("year;collector;site\n1901;Lee, Ann;Bergen\n")[0] == ["year", "collector", "site"]


def test_leading_zeros_stay():
    assert [row[0] for row in read(saved(ROWS))[1:3]] == ["0071", "00940"]


def test_a_declared_separator_is_honoured_and_is_no_row():
    (table,) = read_file(b"sep=:\nName:Year\nAnn Lee:1901\n", "a.csv").tables
    assert [column.header for column in table.columns] == ["Name", "Year"]
    assert list(table.row_numbers) == [2]


@pytest.mark.parametrize("header", [[], ["Name"]])
@pytest.mark.parametrize(
    "names",
    [
        ["Smith, John", "Lee, Ann", "Ray, Bob"],
        ["Smith, John", "Lee,Ann", "Ray, Bob"],
        ["Smith, John, 1901", "Lee, Ann, 1902", "Ray, Bob, 1903"],
        ["Smith, John; Lee, Ann", "Ray, Bob; Ott, Eva", "Lee, Ann"],
        ["Ann Lee;Bob Ray", "Eva Ott", "Ann Lee;Eva Ott;Jon Day"],
        ["Ann Lee | Bob Ray", "Eva Ott | Jon Day"],
        ['"Bob" Smith', "Eva Ott", 'Jon "Sunny" Day'],
    ],
)
def test_a_list_of_names_stays_one_column(header, names):
    assert read("\n".join(header + names))[1:] == [[name] for name in names]


def test_a_list_without_spaces_stays_one_column_under_its_one_header():
    assert read("Name\nSmith,John\nLee,Ann")[1:] == [["Smith,John"], ["Lee,Ann"]]


@pytest.mark.parametrize(
    "lines",
    [["Name (Last, First)", "Lee, Ann", "Ray, Bob"], ["Authors", "Lee, A., Ray, B., 2001", "Ott, E., Day, J., 2002"]],
)
def test_commas_in_or_under_one_header_do_not_make_columns(lines):
    assert read("\n".join(lines)) == [[line] for line in lines]


def test_a_typed_table_may_have_a_space_after_each_comma():
    assert read('Name, Place\n"Lee, Ann", Bergen\nBob Ray, "Oslo, Norway"')[1:] == [
        ["Lee, Ann", "Bergen"],
        ["Bob Ray", "Oslo, Norway"],
    ]


def test_a_chosen_separator_wins():
    assert read("Name,Year\nAnn Lee,1901", separator=ONE_COLUMN, header_row=1) == [["Name,Year"], ["Ann Lee,1901"]]


def test_a_ragged_row_loses_no_cell():
    assert read("Name,Year\nAnn Lee\nBob Ray,1901,,Eva Ott\n") == [
        ["Name", "Year", "D"],
        ["Ann Lee", "", ""],
        ["Bob Ray", "1901", "Eva Ott"],
    ]


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    (table,) = read_file(b'Name,Year\n"Ann\nLee",1\n\n,\nBob Ray,2\n', "a.csv").tables
    assert list(table.row_numbers) == [2, 5]


def test_the_colours_of_a_terminal_are_dropped():
    assert read("Name,Year\n\x1b[1;32mAnn Lee\x1b[0m,1901\n")[1] == ["Ann Lee", "1901"]


def test_null_characters_are_dropped():
    assert read(b"Name,Year\nAnn\0 Lee,1901\n" + b"Bob Ray,1902\n" * 50)[1] == ["Ann Lee", "1901"]


def test_quotes_inside_a_typed_cell_stay():
    assert read('Name,Place\n"Bob" Smith,"Oslo, Norway"\nAnn Lee,Bergen')[1] == ['"Bob" Smith', "Oslo, Norway"]


@pytest.mark.parametrize("rest", ["", "Eva Ott,3\n", 'Eva Ott,3\n"Day, Jon",4\n'])
def test_an_unclosed_quote_is_reported_with_its_line(rest):
    with pytest.raises(InputError, match=r"a\.csv: a quote .* line 4 "):
        read('Name,Year\n"Ann\nLee",1\n"Bob Ray,2\n' + rest)


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (b"", {}, "empty"),
        (b"\xef\xbb\xbf\r\n \r\n", {}, "empty"),
        (b"Name,Year\n", {}, "no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, {}, "neither text nor a workbook"),
        (b"%PDF-1.7", {}, "not a table"),
        (b"Name\nAnn", {"encoding": "klingon"}, "not a known encoding"),
        (b"Name\nAnn", {"encoding": "hex"}, "not a known encoding"),
        (b"Name\nAnn", {"separator": "ab"}, "cannot be a separator"),
        (b"Name\nAnn", {"header_rows": {"": 9}}, "row 9 cannot be the header"),
    ],
)
def test_a_refusal_names_its_cause(data, options, cause):
    with pytest.raises(InputError, match=cause):
        read(data, **options)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.lists(st.text('ab ,;"\né').filter(lambda cell: cell not in DITTO_MARKS), min_size=2, max_size=2),
        min_size=1,
        max_size=5,
    )
)
def test_whatever_the_csv_module_writes_comes_back(cells):
    rows = [["Ann Lee", *row, "1"] for row in cells]
    found = read(saved(rows), encoding="utf-8", separator=",", header_row=NO_HEADER)
    kept = [at for at in range(4) if any(row[at].strip() for row in rows)]
    assert found[1:] == [[row[at] for at in kept] for row in rows]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.binary(max_size=40) | st.text('Name 1,;\t"\n\r\0*', max_size=40).map(str.encode))
def test_any_bytes_give_a_whole_table_or_a_refusal(data):
    try:
        (table,) = read_file(data, "a.csv").tables
    except InputError:
        return
    assert {len(column.cells) for column in table.columns} == {len(table.row_numbers)}
    assert not any("\0" in cell for column in table.columns for cell in column.cells)
