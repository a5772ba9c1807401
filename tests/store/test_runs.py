"""What a run holds on to for the sake of decisions, and what it lets go."""

import pytest

from disambig import store
from disambig.engine.constraints import Settings
from disambig.models import Person, Project, bulk
from disambig.store import generations
from disambig.store.members import count_unrecorded
from disambig.table import Column, Role


def upload(sheet, role):
    staff = Column("Staff", ["Peter Novak", "Helen Ward", "Chloe Martin"], Role.PEOPLE)
    return sheet.upload_columns([staff, Column("Label", ["Ida Berg", "Carl Stein", "Hugo Moss"], role)], [1, 2, 3])


def test_a_column_that_no_longer_holds_people_leaves_no_mentions_until_it_does_again(sheet):
    upload(sheet, Role.PEOPLE)
    store.confirm(sheet.origin(), [sheet.person("Ida Berg").key])
    store.merge(sheet.origin(), [sheet.person(name).key for name in ("Carl Stein", "Hugo Moss")])
    before = [(one.text, one.person_id) for one in sheet.run().export()[1]]
    assert {one.column for one in upload(sheet, Role.CONTEXT).export()[1]} == {"Staff"}
    assert [(one.text, one.person_id) for one in upload(sheet, Role.PEOPLE).export()[1]] == before


def test_another_methods_wrong_link_does_not_stick_to_a_confirmed_person(sheet):
    sheet.upload(["John Baker", "John Baker", "Baker John Street Ltd", "Peter Novak"])
    store.confirm(sheet.origin(), [sheet.person("John Baker").key])
    for method, mentions in (("baseline", 3), ("default", 2)):
        Project.objects.update(method=method)
        assert sheet.run().person("John Baker").mentions == mentions


def test_a_merge_teaches_a_titled_name_that_others_bear_under_another_title(sheet):
    cells = [*["Agnes Wettin"] * 12, *["Queen Agnes"] * 3, *["Duchess Agnes"] * 3, "Agnes Berg"]
    sheet.upload(cells, range(1, 20))
    store.merge(sheet.origin(), [sheet.person("Agnes Wettin").key, sheet.mention("Agnes").group.person.key])
    sheet.upload([*cells, "Queen Agnes"], range(1, 21))
    assert sheet.who("Agnes", 6)[0] == "Agnes Wettin"
    assert sheet.who("Agnes", 3)[0] != "Agnes Wettin"


def test_rows_written_together_keep_each_value_as_it_is(sheet):
    sheet.upload(["Peter Novak", "Helen Ward", "Chloe Martin"])
    ids = [sheet.person(name).pk for name in ("Peter Novak", "Helen Ward", "Chloe Martin")]
    rows = [
        (ids[0], 'null; "50%s" \\ O\'Neil\n王', ['"a"', "b\\"], None, True, 2**62 + 1),
        (ids[1], "null", [], -44, False, 0),
        (ids[2], "", ["null"], 1901, False, 1),
    ]
    fields = ("note", "other_names", "born", "confirmed", "new_from")
    bulk.update(Person, fields, rows)
    assert sorted(Person.objects.values_list("id", *fields)) == sorted(rows)


def test_a_run_starts_again_if_many_mentions_were_confirmed_meanwhile(sheet, monkeypatch):
    sheet.upload([*["Peter Novak"] * 4, "Helen Ward"])
    store.confirm(sheet.origin(), [sheet.person("Helen Ward").key])
    prepared = generations.prepare(sheet.project, Settings(), lambda stage: None, learning=True)
    store.confirm(sheet.origin(), [sheet.person("Peter Novak").key])
    assert count_unrecorded(sheet.project) == 4
    monkeypatch.setattr(generations, "IN_PLACE", 3)
    with pytest.raises(generations.Outdated):
        generations.take_over(prepared, lambda settled: None)
    assert sheet.run().person("Peter Novak").confirmed
