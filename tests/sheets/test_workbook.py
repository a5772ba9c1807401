import io
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, time
from pathlib import Path

import pytest
import xlsxwriter

from disambig.errors import InputError
from disambig.sheets import Layout, limits, read_file
from disambig.sheets.workbook.values import format_like, shown

SAMPLES = Path(__file__).parent / "samples"  # `untidy`, saved in other formats and with a password


def workbook(fill):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        fill(book, book.add_worksheet("Finds"))
    return file.getvalue()


def untidy(book, sheet):
    padded, day = book.add_format({"num_format": "0000"}), book.add_format({"num_format": "yyyy-mm-dd"})
    sheet.merge_range("B2:D2", "Finds of the season")
    sheet.write_row("B4", ["Mark", "Collector", "Found", "Count", "Kept"])
    for row, mark in enumerate([71, 72, 940], 4):
        sheet.write(row, 1, mark, padded)
        sheet.write(row, 3, date(1901, 2, row), day)
        sheet.write_row(row, 4, [42, "yes"])
    sheet.merge_range("C5:C6", "Zoé Thibault")
    sheet.write("C7", "Ann Lee\nBob Ray")
    sheet.set_row(6, options={"hidden": True})
    sheet.write("B9", "Source: field books")
    book.add_worksheet("Blank")
    old = book.add_worksheet("Old")
    old.write_column("A1", ["Eva Ott", "Jon Day"])
    old.hide()


def cells(table):
    return {column.header: list(column.cells) for column in table.columns}


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_an_untidy_workbook_reads_as_the_user_sees_it(suffix):
    data = workbook(untidy) if suffix == "xlsx" else (SAMPLES / f"untidy.{suffix}").read_bytes()
    reading = read_file(data, f"a.{suffix}")
    finds, old = reading.tables
    assert cells(finds) == {
        "Mark": ["0071", "0072", "0940"],
        "Collector": ["Zoé Thibault", "Zoé Thibault", "Ann Lee\nBob Ray"],
        "Found": ["1901-02-04", "1901-02-05", "1901-02-06"],
        "Count": ["42"] * 3,
        "Kept": ["yes"] * 3,
    }
    assert (finds.sheet, list(finds.row_numbers)) == ("Finds", [5, 6, 7])
    assert cells(old) == {"A": ["Eva Ott", "Jon Day"]}
    assert reading.layouts == (Layout(4, title_rows=1, note_rows=1, hidden_rows=1), Layout(0, hidden=True))
    assert (reading.empty_sheets, reading.encoding) == (("Blank",), None)


def test_hidden_columns_that_hold_something_are_read_and_counted():
    def fill(book, sheet):
        sheet.write_row("B1", ["Collector", "Helper", "Count"])
        sheet.write_row("B2", ["Ann Lee", "Bob Ray", 3])
        sheet.set_column("A:A", options={"hidden": True})
        sheet.set_column("C:XFD", options={"hidden": True})

    reading = read_file(workbook(fill), "a.xlsx")
    assert cells(reading.tables[0])["Helper"] == ["Bob Ray"]
    assert reading.layouts[0].remarks == ["2 columns hidden, and read like the rest"]


def test_it_reads_xlsb():
    reading = read_file((SAMPLES / "finds.xlsb").read_bytes(), "a.xlsb")
    assert reading.layouts == (Layout(1, hidden_rows=1),)
    assert cells(reading.tables[0]) == {"Name": ["Zoé Thibault", "Ann Lee"], "Count": ["0042", "0007"]}


def test_the_content_tells_the_format():
    assert read_file(workbook(untidy), "a.csv").tables[0].sheet == "Finds"
    assert read_file(b"Name\tYear\nAnn Lee\t1901", "a.xls").separator == "\t"


def test_threads_may_read_at_once():
    data = workbook(untidy)
    with ThreadPoolExecutor(2) as pool:
        one, other = pool.map(read_file, [data, data], ["a.xlsx"] * 2)
    assert one == other


def test_a_million_claimed_rows_are_no_rows():
    def fill(book, sheet):
        sheet.write_column("A1", ["Name", "Ann Lee"])
        sheet.write("B1048576", " ")

    assert list(read_file(workbook(fill), "a.xlsx").tables[0].row_numbers) == [2]


def test_a_cell_in_the_far_corner_is_refused():
    def fill(book, sheet):
        sheet.write_column("A1", ["Name", "Ann Lee"])
        sheet.write("XFD1048576", "x")

    with pytest.raises(InputError, match="stray cells"):
        read_file(workbook(fill), "a.xlsx")


def test_a_workbook_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks"):
        read_file(workbook(untidy), "a.xlsx")


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_an_encrypted_workbook_is_called_so(suffix):
    with pytest.raises(InputError, match="encrypted"):
        read_file((SAMPLES / f"encrypted.{suffix}").read_bytes(), f"a.{suffix}")


def repacked(data, change):
    """`change` gives each part's new name and content."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(*change(name, old.read(name)))
    return file.getvalue()


def formatted(code, *values, **options):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, options) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["Name", *["Ann Lee"] * len(values)])
        sheet.write_column("B1", ["Value", *values], book.add_format({"num_format": code}))
    return file.getvalue()


def values(data, name="a.xlsx"):
    return cells(read_file(data, name).tables[0])["Value"]


def test_formulas_that_were_saved_with_no_result_are_counted():
    def fill(book, sheet):
        sheet.write_column("A1", ["Name", "Ann Lee", "Tom Miller"])
        sheet.write_formula("A4", "=A2", None, 12345)
        sheet.write_formula("A5", "=A3", None, "Tom Miller")

    data = repacked(workbook(fill), lambda name, content: (name, content.replace(b"<v>12345</v>", b"<v></v>")))
    (remark,) = read_file(data, "a.xlsx").layouts[0].remarks
    assert remark.startswith("1 formula with no saved result")


def test_dates_before_1900_are_dates():
    data = formatted("yyyy-mm-dd", -15859, -4999.5, 400)
    assert values(data) == ["1856-07-29", "1886-04-22 12:00", "1901-02-03"]
    assert values(formatted("d/m/yyyy", -365, 1, date_1904=True)) == ["1903-01-01", "1904-01-02"]
    assert values(formatted("0", -15859)) == ["-15859"]


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_old_dates_and_german_numbers_in_other_formats(suffix):
    (table,) = read_file((SAMPLES / f"german.{suffix}").read_bytes(), f"a.{suffix}").tables
    assert [column.cells[0] for column in table.columns] == ["Clara Voss", "1856-07-29", "1234", "1.50", "0071"]


@pytest.mark.parametrize("code", ["0000;-0000", "[$-409]0000", "[Blue]0000_);[Red](0000)", "#0000", "0000;;@"])
def test_a_format_keeps_its_zeros_whatever_else_it_says(code):
    assert values(formatted(code, 71, -5)) == ["0071", "-0005"]


@pytest.mark.parametrize(
    ("text", "value", "read"),
    [("1.234", 1234, "1234"), ("1.234", 1.234, "1.234"), ("1.234,50", 1234.5, "1234.50"), ("T-0071", 71, "T-0071")],
)
def test_the_text_of_an_ods_number_tells_its_format(text, value, read):
    assert shown(value, format_like(text, value)) == read


def test_cells_without_addresses_keep_their_formats():
    data = repacked(formatted("0000", 71, 72), lambda name, part: (name, re.sub(rb' r="[A-Z]?\d+"', b"", part)))
    assert values(data) == ["0071", "0072"]


def test_formats_that_cannot_be_read_are_reported():
    data = repacked(formatted("0000", 71), lambda name, part: (name, part.replace(b"<fonts", b"<x:y/><fonts")))
    assert "number formats are damaged" in read_file(data, "a.xlsx").layouts[0].remarks[0]


def test_a_workbook_may_stand_at_the_root_of_its_zip():
    data = repacked(formatted("0000", 71), lambda name, part: (name.removeprefix("xl/"), part.replace(b"xl/", b"")))
    assert values(data) == ["0071"]


def test_a_part_may_have_two_different_times():
    data = bytearray(formatted("0000", 71))
    for header in re.finditer(b"PK\x03\x04", bytes(data)):
        data[header.start() + 10] ^= 1
    assert values(bytes(data)) == ["0071"]


def test_a_missing_library_is_not_blamed_on_the_workbook(tmp_path, monkeypatch):
    (tmp_path / "python_calamine.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match="library that reads workbooks is missing or too old"):
        read_file(workbook(untidy), "a.xlsx")


def archive(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as parts:
        parts.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (workbook(untidy)[:2000], "damaged"),
        (archive("xl/workbook.xml", "<nonsense"), "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (b"plain words", "not a workbook"),
        (archive("word/document.xml", ""), "not a workbook"),
        (workbook(lambda book, sheet: None), "empty"),
    ],
    ids=["cut off", "bad part", "bad xls", "text", "document", "empty"],
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_file(data, "a.xlsx")


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (42.0, "", "42"),
        (0.1 + 0.2, "", "0.3"),
        (1234567890123456.0, "", "1234567890123456"),
        (71.0, "0000", "0071"),
        (12345.0, "0000", "12345"),
        (71.0, '"T-"0000', "T-0071"),
        (1234.0, r"000\-00", "012-34"),
        (1.5, "0.00", "1.50"),
        (3.14159, "0.00", "3.14159"),
        (0.07, "0%", "7%"),
        (True, "", "TRUE"),
        (datetime(1901, 2, 3), "", "1901-02-03"),
        (datetime(1901, 2, 3, 4, 5), "", "1901-02-03 04:05"),
        (time(4, 5, 6), "", "04:05:06"),
        ("a\0b", "", "ab"),
    ],
)
def test_a_value_is_shown_without_loss(value, code, text):
    assert shown(value, code) == text
