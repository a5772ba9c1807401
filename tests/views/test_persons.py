import pytest
from django.urls import reverse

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
    assert sorted(row.telling for row in rows) == [[], ["Cork", "Estate"], ["Kew", "Estate"]]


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
    client.post(address, {"action": "confirm ready", "count": 3})
    assert names(show="confirmed") == ["Peter Novak", "Zoé Thibault", "Helen Ward"]
    assert names(show="asked") == ["Arthur Sullivan", "Logan Sullivan"]
    assert [(decision.batch, decision.queue) for decision in sheet.in_force()] == [(3, "persons")]


def test_it_confirms_nobody_if_more_are_ready_than_the_page_showed(client, address, sheet):
    assert 'name="count" value="3"' in client.get(address, {"show": "ready"}).text
    page = client.post(address, {"action": "confirm ready", "count": 2}, follow=True)
    assert "Look again" in page.text
    assert sheet.in_force() == []


def test_it_merges_into_the_most_mentioned(client, address, sheet):
    keys = [sheet.person(name).key for name in ("Peter Novak", "Helen Ward", "Zoé Thibault")]
    page = client.post(address, {"action": "merge", "key": keys}, follow=True)
    assert (page.context["person"].name, page.context["person"].mentions) == ("Helen Ward", 4)


def test_it_says_why_one_person_cannot_be_merged(client, address, sheet):
    page = client.post(address, {"action": "merge", "key": sheet.person("Peter Novak").key}, follow=True)
    assert "at least two" in page.text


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
