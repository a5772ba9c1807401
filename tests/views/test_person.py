import re
from html import unescape

import pytest
from django.db.models import F
from django.urls import reverse

from disambig import store
from disambig.models import Mention, Row
from disambig.table import Column, Role

CELLS = ["Peter Novak; Helen Ward", "Novak, Peter / Helen Ward", "Peter Novak; Ida Lang", "Peter Novak & Ida Lang"]
DESKS = ["north", "north", "4058", ""]


@pytest.fixture
def address(sheet):
    sheet.upload(CELLS, Desk=DESKS)
    return reverse("person", args=[sheet.project.pk, sheet.person("Peter Novak").key])


@pytest.fixture
def in_two_contexts(sheet, address):
    person = sheet.person("Peter Novak")
    person.contexts = [{"id": 7, "marks": ["with Helen Ward"]}, {"id": 8, "marks": ["with Ida Lang"]}]
    person.save()
    for mention in Mention.objects.filter(group__person=person):
        Mention.objects.filter(pk=mention.pk).update(context=7 if mention.row.number < 4 else 8)


def rows_of_each_novak(sheet):
    rows = {}
    for mention in sheet.export()[1]:
        if mention.last == "Novak":
            rows.setdefault(mention.person_id, []).append(mention.row)
    return sorted(rows.values())


def edit(client, address, **changes):
    return save(client, client.get(address), **changes)


def save(client, page, **changes):
    """Send the page's form as a browser would."""
    shown = {field.name: field.value() or "" for field in page.context["form"]}
    shown = {name: "\r\n".join(value) if isinstance(value, list) else value for name, value in shown.items()}
    hidden = {
        name: unescape(value)
        for name, value in re.findall(r'name="(initial-\w+|seen)"(?: value="([^"]*)")?', page.text)
    }
    return client.post(page.wsgi_request.path, {"action": "edit", **shown, **hidden, **changes}, follow=True)


def press(client, address, action, **more):
    fields = {"action": action, "digest": client.get(address).context["digest"], **more}
    return lambda: client.post(address, fields, follow=True)


def test_it_shows_each_spelling_and_each_mention_in_its_cell_with_its_row(client, address):
    page = client.get(address)
    assert page.context["spellings"] == [("Peter Novak", 3), ("Novak, Peter", 1)]
    assert "<mark>Novak, Peter</mark> / Helen Ward" in page.text
    assert "north" in page.text


def test_a_merged_id_redirects(client, address, sheet):
    helen = sheet.person("Helen Ward").key
    store.merge(sheet.origin(), [helen, sheet.person("Peter Novak").key])
    assert client.get(address).url == reverse("person", args=[sheet.project.pk, helen])


def test_it_confirms_and_marks_later_mentions_as_new(client, address, sheet):
    press(client, address, "confirm")()
    assert client.get(address).context["new"] == 0
    sheet.upload([*CELLS, "Peter Novak"], [*Row.objects.order_by("id").values_list("key", flat=True), None])
    assert [mention.row.number for mention in client.get(address, {"new": ""}).context["mentions"]] == [6]


def test_a_new_name_brings_its_parts_and_new_parts_their_name(client, address):
    person = edit(client, address, name="Petr van Novák").context["person"]
    assert (person.first, person.last) == ("Petr", "van Novák")
    seen = store.last_decision(person.generation.project)
    page = edit(client, address, name=person.name, first="Piet", last=person.last, seen=seen)
    assert page.context["person"].name == "Piet van Novák"


def test_it_keeps_a_note_and_identifiers_for_the_export(client, address, sheet):
    edit(client, address, note="tenor", identifiers="https://orcid.org/0000-0002-1825-0097\r\nstaff:17")
    (record,) = (person for person in sheet.export()[0] if person.last == "Novak")
    assert (record.note, record.identifiers) == ("tenor", ("orcid:0000-0002-1825-0097", "staff:17"))


def test_it_requires_a_name(client, address, sheet):
    assert "Nothing was saved" in edit(client, address, name=" ").text
    assert sheet.in_force() == []


def test_a_refused_form_comes_back_open_with_what_was_typed(client, address, sheet):
    page = edit(client, address, note="a long note", identifiers="orcid:banana")
    assert "data-show" in page.text
    assert save(client, page, identifiers="").context["person"].note == "a long note"


def test_a_note_that_crossed_anothers_edit_is_kept_and_undoes_nothing(client, address, sheet):
    store.confirm(sheet.origin(), [sheet.person("Ida Lang").key])
    stale = client.get(address)
    store.edit(sheet.origin(), {sheet.person("Peter Novak").key: {"name": "Piet Novak", "note": "bass"}})
    refused = save(client, stale, note="tenor")
    assert "It now reads “bass”" in refused.text
    person = save(client, refused).context["person"]
    assert (person.name, person.note) == ("Piet Novak", "tenor")


def test_life_dates_are_edited_and_shown(client, address):
    assert "before the year of birth" in edit(client, address, born=1842, died=1800).text
    assert "(1842–1900)" in edit(client, address, born=1842, died=1900).text


def test_an_identifier_is_a_link_if_it_has_an_address(client, address):
    text = edit(client, address, identifiers="0000-0002-1825-0097\r\njavascript:alert(1)").text
    assert '<a href="https://orcid.org/0000-0002-1825-0097"' in text
    assert 'href="javascript' not in text


def test_it_splits_off_ticked_mentions(client, address, sheet):
    client.post(address, {"action": "split chosen", "ref": sheet.mention("Peter Novak", 1).ref})
    assert rows_of_each_novak(sheet) == [[2, 3, 5], [4]]


def test_it_splits_by_spelling(client, address, sheet):
    press(client, f"{address}?spelling=Novak,+Peter", "split")()
    assert rows_of_each_novak(sheet) == [[2, 4, 5], [3]]


@pytest.mark.parametrize(("value", "rows"), [("4058", [[2, 3, 5], [4]]), ("", [[2, 3, 4], [5]])])
def test_it_splits_by_the_value_of_another_column(client, address, sheet, value, rows):
    desk = sheet.project.tables.get().columns.get(header="Desk").key
    assert client.get(address, {"by": desk}).context["values"] == [("north", 2), ("", 1), ("4058", 1)]
    split = press(client, f"{address}?by={desk}&value=%3D{value}", "split", token="once")
    assert "Look again" not in split().text + split().text
    assert rows_of_each_novak(sheet) == rows


def test_it_draws_what_each_context_group_holds(client, address, in_two_contexts):
    traits = {trait.value: shares for trait, shares in client.get(address).context["picture"]["traits"]}
    assert traits == {"Helen Ward": [100, 0], "north": [100, 0], "Ida Lang": [0, 100], "4058": [0, 50]}


def test_one_click_splits_off_a_context_group(client, address, sheet, in_two_contexts):
    client.post(address, {"context": re.findall(r'name="context" value="([^"]*)', client.get(address).text)})
    assert rows_of_each_novak(sheet) == [[2, 3], [4, 5]]


def test_it_does_not_split_along_the_groups_of_an_earlier_run(client, address, sheet, in_two_contexts):
    shown = re.findall(r'name="context" value="([^"]*)', client.get(address).text)
    Mention.objects.filter(context__in=[7, 8]).update(context=15 - F("context"))
    page = client.post(address, {"context": shown}, follow=True)
    assert "Look again" in page.text
    assert sheet.in_force() == []


def test_not_a_person_takes_the_entry_out_with_its_mentions_until_it_is_undone(client, address, sheet):
    before = sheet.export()
    page = press(client, address, "not a person")()
    assert [row.person.name for row in page.context["rows"]] == ["Ida Lang", "Helen Ward"]
    assert rows_of_each_novak(sheet.run()) == []
    store.undo(sheet.origin(), sheet.in_force()[0].pk)
    assert sheet.run().export()[0] == before[0]


def test_not_a_person_is_refused_once_the_entry_has_other_mentions(client, address, sheet):
    stale = press(client, address, "not a person")
    store.assign(sheet.origin(), [sheet.mention("Ida Lang").ref], sheet.person("Peter Novak").key)
    assert "Look again" in stale().text
    assert len(sheet.in_force()) == 1


def test_a_name_that_is_spread_over_columns_is_shown_whole_in_its_row(client, sheet):
    parts = (Column("Surname", ["Ward"], Role.LAST), Column("Given", ["Helen"], Role.FIRST), Column("Town", ["Cork"]))
    key = sheet.upload_columns(parts).person("Helen Ward").key
    text = client.get(reverse("person", args=[sheet.project.pk, key])).text
    assert re.findall(r'header">(\w+)</span> <bdi>([^<]+)', text) == [("Name", "Helen Ward"), ("Town", "Cork")]


def test_confirming_is_refused_if_the_mentions_are_no_longer_those_shown(client, address, sheet):
    confirm = press(client, address, "confirm")
    store.assign(sheet.origin(), [sheet.mention("Ida Lang").ref], sheet.person("Peter Novak").key)
    assert "These mentions have changed" in confirm().text
    assert not sheet.person("Peter Novak").confirmed


def test_a_refused_edit_names_the_decision_in_its_way_once(client, address, sheet):
    page = client.get(address)
    store.edit(sheet.origin(), {sheet.person("Peter Novak").key: {"note": "tenor"}})
    assert save(client, page, note="bass").text.count("Edited Peter Novak") == 1


def test_someone_who_was_taken_out_is_not_shown_as_proposed(client, address, sheet):
    assert "not in the index" not in client.get(address).text
    press(client, address, "not a person")()
    assert "not in the index" in client.get(address).text
