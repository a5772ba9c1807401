"""What a run holds on to for the sake of decisions, and what it lets go."""

from disambig import store
from disambig.models import Project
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
