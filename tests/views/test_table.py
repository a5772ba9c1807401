import pytest
from django.urls import reverse

from disambig import store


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
