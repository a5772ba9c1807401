"""Three jobs in Chromium, each from the upload to the file that it ends in."""

import csv
import io
import zipfile

import docx
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from disambig import store
from disambig.models import Project
from tests.test_main_job import check, go

ORCID = "0000-0002-1825-0097"
SPECIMENS = """catalogNumber\trecordedBy\tidentifiedBy\teventDate\tscientificName
0071\tIngrid Halvorsen\tPeter Marsh\t1952-08-04\tUlva lactuca
0072\tHalvorsen, Ingrid | Peter Marsh\t\t1959-07-09\tFucus serratus
0073\tHelen Ward\tPeter Marsh\t1961-06-30\tUlva lactuca
"""
LETTERS = """Shelfmark,Date,Author,Recipient
MS 9,1901-03-05,"Miller, Mary","Stone, Thomas"
MS 10,1902-04-01,Mary Miller,Thomas Stone
MS 11,1903-01-17,Mary Miller,Thomas Stone
MS 20,1911-09-27,Thomas Stone,Helen Ward
"""
PAPERS = """Authors,Title,Year
"Halvorsen I., Marsh P.",On kelp,2021
"Marsh P., Okafor C.",On tides,2021
Marsh P.,On sand,2022
"""
STAFF = "Staff No.,Name\n0071,Ingrid Halvorsen\n0072,Peter Marsh\n0073,Walter Quill\n"


def upload(page, work, name, content, field="input[type=file]"):
    page.locator(field).first.set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})
    with page.expect_navigation():
        page.locator("button[name=add]").click()
    work()
    page.reload()


def edit(page, link, **fields):
    go(page, "Persons")
    page.get_by_role("link", name=link).click()
    page.get_by_role("button", name="Edit").click()
    for label, value in fields.items():
        page.get_by_label(label.replace("_", " "), exact=True).fill(value)
    with page.expect_navigation():
        page.get_by_role("button", name="Save").click()


def download(page, name):
    go(page, "Exports")
    with page.expect_download() as started:
        page.get_by_role("link", name=name, exact=True).last.click()
    return started.value.path().read_bytes()


def sheet_of(workbook, name):
    header, *rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(workbook))
        .get_sheet_by_name(name, load_merged_cells=False)
        .to_python()
    )
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_identifiers_go_back_into_a_specimen_table(page, work, authority):
    authority.records = [
        ("Q1", "Ingrid Halvorsen", "singer", 1990, None),
        ("Q2", "Ingrid Halvorsen", "botanist", 1920, 1999),
    ]
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as members:
        members.writestr("occurrence.txt", SPECIMENS)
    page.goto("/")
    upload(page, work, "algae.zip", archive.getvalue())

    go(page, "Authorities")
    page.get_by_role("link", name="Switch on Wikidata").click()
    page.get_by_role("button", name="allow names to be sent").click()
    page.get_by_role("button", name="Look up all").click()
    expect(page.get_by_text("Waiting to start")).to_be_visible()
    work()
    best = page.get_by_role("form", name="Ingrid Halvorsen").get_by_role("row").first
    expect(best).to_contain_text("botanist")
    check(page)
    best.get_by_role("button", name="Accept").click()
    expect(page.get_by_text("No candidates are waiting")).to_be_visible()
    edit(page, "Marsh, Peter", Identifiers=ORCID)

    rows = csv.DictReader(io.StringIO(download(page, "algae-occurrence-with-persons.csv").decode("utf-8-sig")))
    ingrid, peter = "http://www.wikidata.org/entity/Q2", f"https://orcid.org/{ORCID}"
    assert [(row["catalogNumber"], row["recordedByID"], row["identifiedByID"]) for row in rows] == [
        ("0071", ingrid, peter),
        ("0072", f"{ingrid} | {peter}", ""),
        ("0073", "", peter),
    ]


def test_letters_end_in_a_register(page, work):
    page.goto("/")
    upload(page, work, "letters.csv", LETTERS.encode())
    edit(page, "Miller, Mary", Other_names="Mary Nichols", Year_of_birth="1867", Year_of_death="1946", Note="teacher")

    paragraphs = docx.Document(io.BytesIO(download(page, "register.docx"))).paragraphs
    assert [one.text.replace("\xa0", " ") for one in paragraphs if one.text][2:] == [
        *("M", "Miller, Mary (1867–1946), also Mary Nichols, teacher", "Author: MS 9–11"),
        *("N", "Nichols, Mary see Miller, Mary (1867–1946)"),
        *("S", "Stone, Thomas (fl. 1901–1911)", "Author: MS 20", "Recipient: MS 9–11"),
        *("W", "Ward, Helen (fl. 1911)", "Recipient: MS 20"),
    ]
    register = download(page, "register.html").decode()
    page.goto("about:blank")
    page.set_content(register)
    expect(page.get_by_role("heading", level=2)).to_have_text(list("MNSW"))


def test_publications_are_counted_for_a_staff_list(page, work):
    page.goto("/")
    upload(page, work, "papers.csv", PAPERS.encode())
    go(page, "Files")
    upload(page, work, "staff.csv", STAFF.encode(), "[aria-label='Drop a list of people here']")

    store.run_now(Project.objects.get(name="papers"))  # as the worker does a moment after a decision
    workbook = download(page, "persons.xlsx")
    assert [(one["person_id"], one["rows"], one["2021"], one["2022"]) for one in sheet_of(workbook, "By year")][:3] == [
        ("0071", 1, 1, ""),
        ("0072", 3, 2, 1),
        ("0073", 0, "", ""),
    ]
