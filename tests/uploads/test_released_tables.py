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
