import re

import pytest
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
    fields = {"name": "Peter Novak", "first": "Peter", "last": "Novak"}
    return client.post(address, {"action": "edit", **fields, **changes}, follow=True)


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
    client.post(address, {"action": "confirm"})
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
    assert "Nothing was changed" in edit(client, address, name=" ").text
    assert sheet.in_force() == []


def test_it_splits_off_ticked_mentions(client, address, sheet):
    client.post(address, {"action": "split chosen", "ref": sheet.mention("Peter Novak", 1).ref})
    assert rows_of_each_novak(sheet) == [[2, 3, 5], [4]]


def test_it_splits_by_spelling(client, address, sheet):
    client.post(f"{address}?spelling=Novak,+Peter", {"action": "split"})
    assert rows_of_each_novak(sheet) == [[2, 4, 5], [3]]


@pytest.mark.parametrize(("value", "rows"), [("4058", [[2, 3, 5], [4]]), ("", [[2, 3, 4], [5]])])
def test_it_splits_by_the_value_of_another_column(client, address, sheet, value, rows):
    desk = sheet.project.tables.get().columns.get(header="Desk").key
    assert client.get(address, {"by": desk}).context["values"] == [("north", 2), ("", 1), ("4058", 1)]
    for _ in range(2):
        client.post(f"{address}?by={desk}&value=%3D{value}", {"action": "split", "count": 1, "token": "once"})
    assert rows_of_each_novak(sheet) == rows


def test_it_draws_what_each_context_group_holds(client, address, in_two_contexts):
    traits = {trait.value: trait.shares for trait in client.get(address).context["picture"].traits}
    assert traits == {"Helen Ward": [100, 0], "north": [100, 0], "Ida Lang": [0, 100], "4058": [0, 50]}


def test_one_click_splits_off_a_context_group(client, address, sheet, in_two_contexts):
    client.post(address, {"context": 8, "generation": sheet.generation.pk})
    assert rows_of_each_novak(sheet) == [[2, 3], [4, 5]]


def test_it_does_not_split_along_the_groups_of_an_earlier_run(client, address, sheet, in_two_contexts):
    page = client.post(address, {"context": 8, "generation": sheet.generation.pk - 1}, follow=True)
    assert "Look again" in page.text
    assert sheet.in_force() == []


def test_not_a_person_takes_the_entry_out_with_its_mentions_until_it_is_undone(client, address, sheet):
    before = sheet.export()
    page = client.post(address, {"action": "not a person", "count": 4}, follow=True)
    assert [row.person.name for row in page.context["rows"]] == ["Ida Lang", "Helen Ward"]
    assert rows_of_each_novak(sheet.run()) == []
    store.undo(sheet.origin(), sheet.in_force()[0].pk)
    assert sheet.run().export()[0] == before[0]


def test_not_a_person_is_refused_once_the_entry_has_other_mentions(client, address, sheet):
    assert "Look again" in client.post(address, {"action": "not a person", "count": 3}, follow=True).text
    assert not sheet.in_force()


def test_a_name_that_is_spread_over_columns_is_shown_whole_in_its_row(client, sheet):
    parts = (Column("Surname", ["Ward"], Role.LAST), Column("Given", ["Helen"], Role.FIRST), Column("Town", ["Cork"]))
    key = sheet.upload_columns(parts).person("Helen Ward").key
    text = client.get(reverse("person", args=[sheet.project.pk, key])).text
    assert re.findall(r'header">(\w+)</span> <bdi>([^<]+)', text) == [("Name", "Helen Ward"), ("Town", "Cork")]
