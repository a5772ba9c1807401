"""The whole job in Chromium, from a spreadsheet to the confirmed index."""

import csv
import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.uploading import as_csv

ROWS = [
    ["T-1", "rent", "John Smith"],
    ["T-2", "repairs", "Jane Smith; Peter Brown"],
    ["T-3", "boiler", "J. Smith"],
    ["T-4", "keys", "Mary Jones"],
    ["T-5", "garden", "Brown, Peter"],
    ["T-6", "windows", "Mary Miller"],
    ["T-7", "roof", "Helen Ward"],
]


def go(page, tab):
    """Open a tab of the project, which must pass axe-core."""
    page.get_by_role("navigation", name="Project").get_by_role("link", name=tab).click()
    expect(page).to_have_title(re.compile(tab))
    check(page)


def check(page):
    violations = Axe().run(page).response["violations"]
    assert [one["id"] for one in violations if one["impact"] in ("serious", "critical")] == []


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("region", name="The confirmed index").get_by_role("link", name=name).click()
    with started.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_upload_answer_merge_split_undo_run_again_and_export(page, work):
    page.goto("/")
    content = {"name": "tickets.csv", "mimeType": "text/csv", "buffer": as_csv(ROWS).encode()}
    page.locator("input[type=file]").set_input_files(content)
    expect(page.get_by_role("checkbox", name="Owner")).to_be_checked()
    page.locator("button[name=add]").click()
    expect(page.get_by_text("Waiting to start")).to_be_visible()
    work()
    page.get_by_role("link", name="Start answering").click()
    page.get_by_role("button", name="Jane Smith").click()
    expect(page.get_by_text("“J. Smith” is Jane Smith").first).to_be_visible()

    go(page, "Persons")
    page.get_by_role("checkbox", name="Mary Jones").check()
    page.get_by_role("searchbox").fill("mill")
    expect(page.locator("tbody tr")).to_have_count(2)
    page.get_by_role("checkbox", name="Mary Miller").check()
    page.get_by_role("button", name="Merge").click()
    page.get_by_role("button", name="Merge them").click()
    expect(page.get_by_role("heading", name="2 mentions")).to_be_visible()
    check(page)

    page.get_by_role("checkbox", name="Row 7").check()
    page.get_by_role("button", name="Split off ticked").click()
    expect(page.get_by_role("heading", name="1 mention")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("heading", name="2 mentions")).to_be_visible()

    go(page, "Persons")
    page.get_by_role("link", name="Brown, Peter").click()
    page.get_by_role("link", name="Brown, Peter").click()
    page.get_by_role("button", name="Split off these 1").click()
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Name", exact=True).fill("Peter A. Brown")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name="Peter A. Brown")).to_be_visible()

    go(page, "Overview")
    page.get_by_role("button", name="Run again").click()
    expect(page.get_by_text("Waiting to start")).to_be_visible()
    work()
    expect(page.locator("#run-progress")).to_have_count(0)
    go(page, "Persons")
    page.get_by_role("checkbox", name="Tick all").check()
    page.get_by_role("checkbox", name="Helen Ward").uncheck()
    page.get_by_role("button", name="Confirm").click()

    go(page, "Exports")
    expect(page.get_by_text("1 unconfirmed person")).to_be_visible()
    names = {person["person_id"]: person["name"] for person in download(page, "persons.csv")}
    assert len(names) == 5
    assert [(one["row"], names[one["person_id"]], one["status"]) for one in download(page, "mentions.csv")] == [
        ("2", "John Smith", "linked"),
        ("3", "Jane Smith", "linked"),
        ("3", "Peter A. Brown", "linked"),
        ("4", "Jane Smith", "confirmed"),
        ("5", "Mary Jones", "linked"),
        ("6", "Peter Brown", "linked"),
        ("7", "Mary Jones", "linked"),
    ]
