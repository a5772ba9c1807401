import io

import pytest
from python_calamine import CalamineWorkbook

from disambig.exports.counts import counts_xlsx
from disambig.indexing import build_index
from disambig.indexing.people import read_people
from disambig.sheets import read_file

PAPERS = b"""Author,Editor,Year
"Ann Lee; Tom Berg; Lee, Ann",Ann Lee,2020
Ann Lee,Tom Berg,2020
Tom Berg,,2022
Ann Lee,,
"""
STAFF = b"Staff No.,Name\n0071,Tom Berg\n940,Walter Quill\n"


@pytest.fixture(scope="module")
def workbook():
    people = read_people(read_file(STAFF, "staff.csv").tables)
    return counts_xlsx(build_index(read_file(PAPERS, "papers.csv").tables, ["Author", "Editor"], people))


def lines(workbook, sheet, *headers):
    header, *rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(workbook))
        .get_sheet_by_name(sheet, load_merged_cells=False)
        .to_python()
    )
    return [tuple(row[header.index(one)] for one in headers) for row in rows]


def test_a_row_counts_once_in_all_and_once_for_each_column(workbook):
    assert lines(workbook, "Persons", "name", "rows", "Author", "Editor", "listed") == [
        ("Tom Berg", 3, 2, 1, "yes"),
        ("Walter Quill", 0, 0, 0, "yes"),
        ("Ann Lee", 3, 3, 1, "no"),
    ]


def test_the_years_add_up_to_the_rows(workbook):
    assert lines(workbook, "By year", "name", "rows", "2020", "2022", "no year") == [
        ("Tom Berg", 3, 2, 1, ""),
        ("Walter Quill", 0, "", "", ""),
        ("Ann Lee", 3, 2, "", 1),
    ]


def test_it_is_a_list_of_people_whose_ids_are_as_they_were(workbook):
    assert lines(workbook, "Persons", "person_id")[:2] == [("0071",), ("940",)]
    people = read_people(read_file(workbook, "persons.xlsx").tables)
    assert [(one.id, one.display) for one in people[:2]] == [("0071", "Tom Berg"), ("940", "Walter Quill")]
    assert len(people) == 3
