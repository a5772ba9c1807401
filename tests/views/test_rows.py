import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from disambig import store
from disambig.views import rows

CELLS = ["Helen Ward; Peter Novak", "12 / 7", "", "Helen Ward", "Ida Lang, 44"]
TOWNS = ["Ålesund", "Cork", 'the "Old" Mill', "Cork", "100% Kew"]


@pytest.fixture
def address(sheet):
    return reverse("rows", args=[sheet.upload(CELLS, Town=TOWNS).project.pk])


@pytest.fixture
def numbers(client, address):
    return lambda **query: [row.number for row, _ in client.get(address, query).context["rows"]]


def test_it_says_when_there_is_no_index(client, project):
    assert "no index yet" in client.get(reverse("rows", args=[project.pk])).text


def test_each_mention_is_marked_and_leads_to_its_person(client, address, sheet):
    links = dict(re.findall(r'<a href="([^"]*)"[^>]*><mark>([^<]*)', client.get(address).text))
    assert {client.get(link).context["person"].name: text for link, text in links.items()} == {
        name: name for name in ("Helen Ward", "Peter Novak", "Ida Lang")
    }


@pytest.mark.parametrize(
    ("typed", "found"), [("cork", [3, 5]), ("WARD cork", [5]), ("ålesund", [2]), ('"old"', [4]), ("%", [6]), ("zz", [])]
)
def test_it_searches_every_cell(numbers, typed, found):
    assert numbers(q=typed) == found


@pytest.mark.parametrize("typed", ["bjorn muller", "BJØRN", "Mu\u0308ller", "o'shea", "Córk", "αθηνα"])
def test_the_search_ignores_accents(client, sheet, typed):
    sheet.upload(["Ida Lang", "Bjørn Müller; Ann O’Shea"], Town=["Kew", "Cork, Αθήνα"])
    shown = client.get(reverse("rows", args=[sheet.project.pk]), {"q": typed}).context["rows"]
    assert [row.number for row, _ in shown] == [3]


def test_it_lists_the_filled_cells_that_gave_nobody(numbers, sheet):
    assert numbers(nobody="on") == [3]
    store.not_a_person(sheet.origin(), [sheet.mention("Ida Lang").ref])
    assert numbers(nobody="on") == [3, 6]


def test_it_pages_forth_and_back(client, address, numbers, monkeypatch):
    monkeypatch.setattr(rows, "PAGE", 2)
    second = client.get(address, {"from": client.get(address).context["page"].later}).context["page"]
    assert numbers(**{"from": second.later}) == [6]
    assert numbers(before=second.earlier) == [2, 3]
    assert client.get(address, {"before": second.earlier}).context["page"].earlier is None


def test_a_long_search_goes_on_by_itself(page, address, monkeypatch):
    monkeypatch.setattr(rows, "SCANNED", 2)
    page.goto(address)
    page.get_by_role("searchbox").fill("cork")
    expect(page.get_by_text("2 rows", exact=True)).to_be_visible()
    expect(page.get_by_role("rowheader")).to_have_text(["3", "5"])


def test_a_link_to_a_row_shows_it(numbers, sheet, monkeypatch):
    monkeypatch.setattr(rows, "PAGE", 4)
    assert numbers(row=sheet.mention("Ida Lang").row.key) == [3, 4, 5, 6]


def test_a_name_is_added_by_keyboard_in_a_row_without_a_mention(page, address, sheet):
    page.goto(address)
    page.get_by_label("Add a name in Names, row 2").focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.keyboard.type("13\n")
    expect(page.get_by_role("dialog")).to_contain_text("does not hold “13”")
    expect(page.get_by_label("The name as it stands")).to_have_value("13")
    page.get_by_label("The name as it stands").fill("12")
    page.keyboard.press("Enter")
    expect(page.locator("mark", has_text="12")).to_be_visible()
    expect(page.get_by_label("Add a name in Names, row 3")).to_be_focused()
    assert sheet.mention("12").row.number == 3


def test_selected_text_is_added(page, address, sheet):
    page.goto(address)
    page.locator(".cell", has_text="44").evaluate(
        "cell => getSelection().setBaseAndExtent(cell.lastChild, 2, cell.lastChild, 4)"
    )
    page.keyboard.press("a")
    page.keyboard.press("Enter")
    expect(page.locator("mark", has_text="44")).to_be_visible()
