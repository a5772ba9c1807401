import pytest
from django.urls import reverse
from playwright.sync_api import expect

from disambig import store
from disambig.table import Column, Role
from disambig.views import persons

CELLS = ["Arthur Sullivan", "Logan Sullivan", "Sullivan", "Zoé Thibault", "Helen Ward", "Ward, Helen", "Peter Novak"]


@pytest.fixture
def address(sheet):
    return reverse("persons", args=[sheet.upload(CELLS).project.pk])


@pytest.fixture
def names(client, address):
    return lambda **query: [person.name for person, *_ in client.get(address, query).context["rows"]]


def confirm_all(client, page):
    fields = {"action": "confirm ready", "digest": page.context["digest"]}
    return client.post(page.wsgi_request.get_full_path(), fields, follow=True)


def test_it_says_when_there_is_no_index(client, project):
    assert "no index yet" in client.get(reverse("persons", args=[project.pk])).text


def test_it_sorts_by_last_name_or_by_mentions(names):
    assert names() == ["Peter Novak", "Arthur Sullivan", "Logan Sullivan", "Zoé Thibault", "Helen Ward"]
    assert names(order="-mentions")[0] == "Helen Ward"


def test_it_searches_the_starts_of_words_whatever_the_accents(names):
    assert names(q="THIB zoe") == ["Zoé Thibault"]
    assert names(q="ullivan") == []


def test_namesakes_show_what_differs_in_their_rows(client, sheet):
    sheet.upload(["Helen Ward", "Helen Ward", "Peter Novak"], Fonds=["Estate"] * 3, Place=["Cork", "Kew", "Bremen"])
    store.split(sheet.origin(), sheet.person("Helen Ward").key, [sheet.mention("Helen Ward", 1).ref])
    rows = client.get(reverse("persons", args=[sheet.project.pk])).context["rows"]
    assert sorted(row.telling for row in rows) == [[], [("Place", "Cork")], [("Place", "Kew")]]


def test_a_name_spread_over_columns_is_not_also_written_as_its_last_name(client, sheet):
    sheet.upload_columns((Column("First", ["Helen", "H."], Role.FIRST), Column("Last", ["Ward"] * 2, Role.LAST)))
    (row,) = client.get(reverse("persons", args=[sheet.project.pk])).context["rows"]
    assert row.written == ["H. Ward"]


def test_it_pages(names, monkeypatch):
    monkeypatch.setattr(persons, "PAGE", 2)
    assert names(page=3) == ["Helen Ward"]


def test_ticked_persons_stay_through_a_search(names, sheet):
    assert names(q="ward", key=sheet.person("Peter Novak").key) == ["Peter Novak", "Helen Ward"]


def test_it_confirms_all_who_are_in_no_question_as_one_decision(client, address, names, sheet):
    confirm_all(client, client.get(address, {"show": "ready"}))
    assert names(show="confirmed") == ["Peter Novak", "Zoé Thibault", "Helen Ward"]
    assert names(show="asked") == ["Arthur Sullivan", "Logan Sullivan"]
    assert [(decision.batch, decision.queue) for decision in sheet.in_force()] == [(3, "persons")]


def test_it_confirms_nobody_if_as_many_are_ready_but_not_those_shown(client, address, sheet):
    stale = client.get(address, {"show": "ready"})
    sheet.upload([cell.replace("Peter Novak", "Ida Lang") for cell in CELLS])
    assert client.get(address, {"show": "ready"}).context["page"].paginator.count == len(stale.context["rows"])
    assert "Look again" in confirm_all(client, stale).text
    assert sheet.in_force() == []


def test_ticked_entries_are_no_persons_in_one_decision(client, address, names, sheet):
    client.post(
        address, {"action": "not a person", "key": [sheet.person(one).key for one in ("Peter Novak", "Helen Ward")]}
    )
    assert names() == ["Arthur Sullivan", "Logan Sullivan", "Zoé Thibault"]
    assert len(sheet.in_force()) == 1


def test_it_finds_an_id_that_was_merged_away(names, sheet):
    gone = sheet.person("Peter Novak").key
    store.merge(sheet.origin(), [sheet.person("Helen Ward").key, gone])
    assert names(q=gone) == ["Helen Ward"]


def test_names_read_as_they_are_sorted(client, sheet):
    sheet.upload(["Ann O'Connell", "John Oakes Jr.", "Pieter van der Meer", "Helen Oakes Ward", "Ida Lang"])
    rows = client.get(reverse("persons", args=[sheet.project.pk])).context["rows"]
    headings = ["Lang, Ida", "Meer, Pieter van der", "Oakes, John, Jr.", "O'Connell, Ann", "Ward, Helen Oakes"]
    assert [row.person.heading for row in rows] == headings


def test_ticks_survive_sorting_and_paging(page, address, monkeypatch):
    monkeypatch.setattr(persons, "PAGE", 2)
    page.goto(address)
    page.get_by_label("Peter Novak").check()
    page.get_by_role("link", name="Mentions").click()
    page.get_by_label("Helen Ward").check()
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_text("3 to 4 of 5")).to_be_visible()
    page.get_by_role("button", name="Merge").click()
    expect(page.get_by_role("radio")).to_have_count(2)


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Ann O'Connell", "oconnell"),
        ("Ann O'Connell", "o connell"),
        ("Ann O Connell", "O’Connell"),
        ("Ann OConnell", "O'Connell"),
        ("Maria de la Cruz", "delacruz"),
        ("Renate Müller", "Mueller"),
        ("Renate Müller", "muller"),
        ("Renate Mueller", "MÜLLER"),
        ("王小明", "小明"),
        ("王小明", "wang xiaoming"),
    ],
)
def test_it_finds_a_name_however_it_is_typed(names, sheet, name, typed):
    store.edit(sheet.origin(), {sheet.person("Peter Novak").key: {"name": name}})
    assert names(q=typed) == [name]
