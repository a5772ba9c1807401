import pytest
from django.urls import reverse

from disambig import store
from disambig.models import Row
from disambig.store.tables import load_table


@pytest.fixture
def table(uploader):
    uploader.take([["Mary Jones", "rent"], ["John Smith", "Peter Brown"], ["Ann Lee", "keys"]], ["Owner", "Subject"])
    table = uploader.project.tables.get()
    table.columns.filter(header="Subject").update(role="context")
    table.url = reverse("table", args=[table.project_id, table.pk])
    return table


def test_it_shows_each_column_with_examples(client, table):
    assert "<bdi>rent</bdi>" in client.get(table.url).text


def test_a_changed_role_updates_the_index(client, table, sheet):
    client.post(table.url, {f"role:{table.columns.get(header='Subject').pk}": "people"})
    assert sheet.project.runs.filter(state="queued").exists()
    assert sheet.run().who("Peter Brown") == ("Peter Brown", "linked")


def test_unchanged_roles_start_no_run(client, table):
    client.post(table.url, {f"role:{column.pk}": column.role for column in table.columns.all()})
    assert not table.project.runs.filter(state="queued").exists()


def test_a_first_name_without_a_last_is_refused(client, table):
    assert "Last name" in client.post(table.url, {f"role:{table.columns.first().pk}": "first"}, follow=True).text
    assert table.columns.first().role == "people"


def test_a_table_is_removed_and_restored_with_its_decisions(client, table, sheet):
    store.assign(sheet.origin(), [sheet.mention("Ann Lee").ref], sheet.person("Mary Jones").key)
    client.post(table.url, {"remove": ""})
    assert sheet.run().export()[1] == []
    client.post(table.url, {"use": ""})
    assert sheet.run().who("Ann Lee") == ("Mary Jones", "confirmed")


@pytest.fixture
def dated(uploader):
    rows = [
        [f"190{at}-05-04", f"Z{at % 2}", name, "Peter Brown"] for at, name in enumerate(["Ann Lee", "Mary Jones"] * 2)
    ]
    uploader.take(rows, ["Date", "Mark", "From", "To"])
    table = uploader.project.tables.get()
    table.url = reverse("table", args=[table.project_id, table.pk])
    table.ids = dict(table.columns.values_list("header", "id"))
    return table


def years():
    return list(Row.objects.order_by("id").values_list("year", flat=True))


def test_the_rows_years_follow_the_date_column(client, dated, sheet):
    assert years() == [1900, 1901, 1902, 1903]
    for role, expected in (("context", [0] * 4), ("date", [1900, 1901, 1902, 1903])):
        client.post(dated.url, {f"role:{dated.ids['Date']}": role})
        sheet.run()
        assert years() == expected


def test_an_identifier_needs_its_people_and_keeps_them_in_a_version_with_columns_moved(client, dated, uploader):
    mark = dated.ids["Mark"]
    assert "Say whose identifiers “Mark” holds" in client.post(dated.url, {f"role:{mark}": "identifier"}).text
    client.post(dated.url, {f"role:{mark}": "identifier", f"of:{mark}": dated.ids["From"]})
    uploader.take([row[::-1] for row in uploader.rows()], ["To", "From", "Mark", "Date"])
    uploader.take([["Ann Lee", "Z0", "Peter Brown", "1910-01-01"]], ["From", "Mark", "To", "Date"], way="append")
    columns = load_table(uploader.project.tables.get(live=True), by_key=True).table.columns
    assert [(one.header, columns[one.identifies].header) for one in columns if one.role == "identifier"] == [
        ("Mark", "From")
    ]


def test_an_identifier_whose_people_are_unticked_goes_to_no_other_column(client, dated):
    mark, people = dated.ids["Mark"], dated.ids["From"]
    client.post(dated.url, {f"role:{mark}": "identifier", f"of:{mark}": people})
    client.post(dated.url, {f"role:{people}": "context", f"of:{mark}": people})
    assert dated.columns.filter(header="Mark").values_list("role", "identifies").get() == ("context", None)


def test_a_refused_form_keeps_what_was_chosen(client, dated):
    page = client.post(dated.url, {f"role:{dated.ids['From']}": "first", f"role:{dated.ids['Mark']}": "ignored"})
    assert [one["chosen"] for one in page.context["roles"]["open"]] == ["date", "ignored", "first", "people"]


def test_unticking_the_last_person_column_is_warned_of_first(client, table, sheet):
    form = {f"role:{table.columns.first().pk}": "ignored"}
    assert "No column would hold people" in client.post(table.url, form).text
    assert table.columns.first().role == "people"
    client.post(table.url, form | {"sure": ""})
    assert table.columns.first().role == "ignored"
    assert sheet.run().export()[1] == []


@pytest.mark.parametrize("role", ["context", "ignored"])
def test_an_unticked_column_gives_no_mention_even_where_one_was_answered_for(client, dated, sheet, role):
    store.assign(sheet.origin(), [sheet.mention("Peter Brown").ref], sheet.person("Mary Jones").key)
    client.post(dated.url, {f"role:{dated.ids['To']}": role})
    assert {mention.column for mention in sheet.run().export()[1]} == {"From"}
    client.post(dated.url, {f"role:{dated.ids['To']}": "people"})
    assert sheet.run().who("Peter Brown") == ("Mary Jones", "confirmed")
