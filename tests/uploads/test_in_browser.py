import pytest
from playwright.sync_api import expect

from disambig.models import Column, Project
from disambig.uploads import steps
from tests.uploading import ROWS, as_csv

pytestmark = pytest.mark.usefixtures("storage")
MARKUP = "<img src=x onerror=alert(1)>{{ 7|add:7 }}"


def drop(page, path):
    """As from a file manager, through the browser's own drag and drop."""
    box, session = page.locator(".drop").first.bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": box["x"] + 20, "y": box["y"] + 20, "data": data})
    page.wait_for_url("**/uploads/*/")


@pytest.fixture
def letters(tmp_path):
    (path := tmp_path / "letters.csv").write_text(as_csv())
    return path


def test_a_dropped_file_is_previewed_corrected_and_indexed(page, letters, work):
    page.goto("/")
    drop(page, letters)
    expect(page.get_by_role("checkbox", name="Owner")).to_be_checked()
    with page.expect_response("**/uploads/*/"):
        page.get_by_role("checkbox", name="Subject").check()
    page.reload()
    expect(page.get_by_label("Role of Subject")).to_have_value("people")
    page.get_by_label("Role of Subject").select_option(label="Ignored")
    expect(page.get_by_role("checkbox", name="Subject")).not_to_be_checked()
    page.get_by_role("button", name="Build the index").dblclick()
    expect(page.get_by_text("Waiting to start")).to_be_visible()
    work()
    expect(page.locator("#run-progress")).to_have_count(0)
    assert [column.role for column in Column.objects.all()][1:] == ["ignored", "people"]
    assert Project.objects.get().generation


def test_a_large_file_shows_at_once_and_keeps_what_is_chosen_meanwhile(page, letters, work, monkeypatch):
    monkeypatch.setattr(steps, "LIGHT_BYTES", 0)
    page.goto("/")
    drop(page, letters)
    page.get_by_label("Role of Subject").select_option(label="Ignored")
    page.get_by_label("Header").select_option(label="No header")
    expect(page.get_by_role("checkbox", name="C", exact=True)).to_be_checked()
    page.get_by_label("Header").select_option(label="Row 1")
    page.get_by_label("Role of Ticket").select_option(label="Ignored")
    expect(page.get_by_role("button", name="Build the index")).to_be_disabled()
    work()
    page.get_by_role("button", name="Build the index").click()
    expect(page.get_by_text("Storing the rows")).to_be_visible()
    work()
    page.wait_for_url(lambda url: "uploads" not in url)
    assert Column.objects.first().role == "ignored"


def test_a_run_is_cancelled_and_started_again(page):
    page.goto("/")
    page.get_by_role("button", name="Try a sample").click()
    page.get_by_role("button", name="Build the index").click()
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Run again").click()
    expect(page.get_by_text("Waiting to start")).to_be_visible()


def test_markup_in_a_file_stays_text(page, tmp_path):
    (path := tmp_path / f"{MARKUP}.csv").write_text(
        as_csv([[*row, MARKUP] for row in ROWS], ["Id", "Subject", "Owner", MARKUP])
    )
    page.goto("/")
    drop(page, path)
    expect(page.get_by_role("checkbox", name=MARKUP)).to_be_visible()
    page.get_by_role("button", name="Build the index").click()
    page.get_by_role("link", name="Files", exact=True).click()
    drop(page, path)
    expect(page.get_by_role("heading", name=f"This overlaps “{MARKUP}.csv”")).to_be_visible()
    expect(page.locator("main img")).to_have_count(0)


def test_a_wide_sheet_opens_on_its_people_and_builds_what_the_screen_shows(page, tmp_path):
    header = ["From", "To", "Witness", "Clerk", *(f"Q{at}" for at in range(86))]
    names = [owner for *_, owner in ROWS]
    rows = [[*(names * 2)[at : at + 4], *["yes"] * 86] for at in range(6)]
    (path := tmp_path / "wide.csv").write_text(as_csv(rows, header))
    page.goto("/")
    drop(page, path)
    expect(page.get_by_role("checkbox")).to_have_count(4)
    expect(page.get_by_text("86 other columns")).to_be_visible()
    for name in header[1:4]:
        page.get_by_role("checkbox", name=name).uncheck()
    page.get_by_role("button", name="Build the index").click()
    expect(page.get_by_text("Waiting to start")).to_be_visible()
    assert [column.header for column in Column.objects.filter(role="people")] == ["From"]


def test_joined_names_follow_the_roles_and_an_encoding_is_picked_with_one_click(page, tmp_path):
    (path := tmp_path / "parts.csv").write_bytes("First name,Surname\nJosé,Ordóñez\nMaría,Peña\n".encode("cp1252"))
    page.goto("/")
    drop(page, path)
    expect(page.locator(".outcome-of-roles")).to_contain_text("José Ordóñez")
    page.get_by_label("Role of First name").select_option(label="Last name")
    page.get_by_label("Role of Surname").select_option(label="First name")
    expect(page.locator(".outcome-of-roles")).to_contain_text("Ordóñez José")
    other = page.locator("[data-encoding]").nth(1)
    surname = other.locator("bdi").nth(0).inner_text()
    other.click()
    expect(other).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".columns")).to_contain_text(surname.split(",")[-1])


def test_a_slow_answer_does_not_undo_what_was_changed_while_it_came(page, letters):
    page.goto("/")
    drop(page, letters)
    held = []
    page.route("**/uploads/*/", lambda route: held.append(route), times=1)
    page.get_by_label("Separator").select_option(label="Semicolon")
    page.get_by_label("Separator").select_option(label="Comma")
    page.get_by_label("Role of Subject").select_option(label="Ignored")
    with page.expect_response(lambda response: "ignored" in (response.request.post_data or "")):
        held[0].continue_()
    expect(page.get_by_label("Role of Subject")).to_have_value("ignored")
    expect(page.get_by_label("Separator")).to_have_value("comma")
