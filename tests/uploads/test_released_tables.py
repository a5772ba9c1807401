"""Tables that the first release stored, in which every column without names was context or ignored."""

from importlib import import_module

from django.apps import apps

from disambig.table import Column, Role


def test_they_get_the_new_roles_so_that_ids_still_tell_namesakes_apart(sheet):
    columns = (
        Column("Staff no.", ["E1", "E2", "E3", "E1"]),
        Column("Name", ["John Smith", "John Smith", "Ann Lee", "John Smith"], Role.PEOPLE),
        Column("Date", ["1901-01-02", "1902-01-02", "1903-01-02", "1904-01-02"]),
        Column("Year", ["1801", "1802", "1803", "1804"], Role.IGNORED),
    )
    sheet.upload_columns(columns)
    import_module("disambig.migrations.0010_find_new_roles").find_roles(apps, None)
    roles = list(sheet.project.tables.get().columns.values_list("role", "identifies"))
    assert roles == [("identifier", 1), ("people", None), ("date", None), ("ignored", None)]
    assert sorted(person.first_year for person in sheet.run().export()[0]) == [1901, 1902, 1903]


def test_a_failure_to_find_the_roles_does_not_stop_the_upgrade(sheet, monkeypatch, caplog):
    sheet.upload_columns((Column("Name", ["Ann Lee"], Role.PEOPLE), Column("Date", ["1901-01-02"])))
    monkeypatch.setattr("disambig.engine.columns.detect_roles", lambda *_: 1 / 0)
    import_module("disambig.migrations.0010_find_new_roles").find_roles(apps, None)
    assert list(sheet.project.tables.get().columns.values_list("role", flat=True)) == ["people", "context"]
    assert "No identifiers or dates were looked for" in caplog.text
