import io
import zipfile
from datetime import date, datetime

from python_calamine import CalamineWorkbook

from disambig.exports import xlsx
from disambig.table import Column, Role, Table


def table(*cells, sheet="", role=Role.CONTEXT):
    return Table("a.csv", sheet, (Column("Who", cells, role),), range(len(cells)))


def sheets(*tables):
    book = CalamineWorkbook.from_filelike(io.BytesIO(xlsx.tables_xlsx(tables)))
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}


def test_every_cell_stays_text():
    cells = [
        "=1+1",
        "{=A1}",
        "-ask Greta Lindahl",
        "0071",
        "https://example.org",
        "<r>a & b</r>",
        " a\r\nb ",
        "_x0041_",
    ]
    assert sheets(table(*cells)) == {"a": [["Who"], *([cell] for cell in cells)]}
    assert b"</f>" not in zipfile.ZipFile(io.BytesIO(xlsx.tables_xlsx([table(*cells)]))).read(
        "xl/worksheets/sheet1.xml"
    )


def test_a_number_that_looks_the_same_becomes_one():
    assert sheets(table("42", "-1.5", "1.50", "123456789012"))["a"][1:] == [[42], [-1.5], ["1.50"], ["123456789012"]]


def test_a_date_becomes_one_if_spreadsheets_have_it():
    cells = ["1911-03-05", "2020-01-31 08:15", "1850-03-05", "1911-02-30", "1911-03"]
    assert sheets(table(*cells))["a"][1:] == [
        [date(1911, 3, 5)],
        [datetime(2020, 1, 31, 8, 15)],
        *([cell] for cell in cells[2:]),
    ]


def test_day_and_month_are_taken_only_from_a_column_that_shows_their_order():
    def first(*cells):
        return sheets(table(*cells, role=Role.DATE))["a"][1][0]

    assert first("03/04/2021", "25/04/2021") == first("3.4.2021") == date(2021, 4, 3)
    assert first("03/04/2021", "04/25/2021") == date(2021, 3, 4)
    assert first("03/04/2021") == first("03/04/2021", "25/04/2021", "04/25/2021") == "03/04/2021"


def test_a_sheet_name_is_cut_by_excels_own_measure():
    assert list(sheets(table("x", sheet="😀" * 40), table("x", sheet="😀" * 40))) == ["😀" * 15, "😀" * 13 + " (2)"]


def test_a_cell_past_excels_limit_continues_in_further_columns():
    long = "ab😀" * 10_000
    header, row = sheets(table(long))["a"]
    assert (header, "".join(row)) == (["Who", "Who (continued)"], long)


def test_rows_past_excels_limit_continue_on_further_sheets(monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_ROWS", 3)
    assert sheets(table(*"xyz")) == {"a": [["Who"], ["x"], ["y"]], "a (2)": [["Who"], ["z"]]}


def test_sheet_names_are_made_valid_and_distinct():
    names = ["a/b", "A:B", "x" * 40, "History"]
    assert list(sheets(*(table("x", sheet=name) for name in names))) == ["a b", "A B (2)", "x" * 31, "History (2)"]


def test_the_same_tables_give_the_same_bytes():
    assert xlsx.tables_xlsx([table("x")]) == xlsx.tables_xlsx([table("x")])


def test_a_csv_file_that_excel_would_cut_gets_a_warning():
    assert xlsx.excel_warning(1_048_575, 32_767) == ""
    assert "1,048,576 rows" in xlsx.excel_warning(1_048_576)
    assert "32,767" in xlsx.excel_warning(1, 32_768)
