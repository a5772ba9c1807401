import pytest
from django.apps import apps
from django.db import connection
from django.urls import reverse

from disambig import jobs, store
from disambig.models import Project, Row
from disambig.store import generations
from disambig.uploads import deleting
from tests.sheet import Sheet


@pytest.fixture
def delete(client, uploader, sheet):
    """The project has two versions, a decision and an upload that waits."""
    uploader.take()
    store.confirm(sheet.origin(), [sheet.person("Mary Jones").key])
    uploader.take(uploader.rows()[1:])
    uploader.send()
    return lambda: client.post(reverse("delete_project", args=[sheet.project.pk]), {"sure": "on"})


def left():
    return [model.__name__ for model in apps.get_app_config("disambig").get_models() if model.objects.exists()]


def test_it_asks_first(client, project):
    assert "cannot be undone" in client.post(reverse("delete_project", args=[project.pk])).text
    assert Project.objects.exists()


def test_it_removes_every_row_and_file(delete, storage):
    delete()
    assert (left(), storage()) == ([], [])


def test_it_leaves_other_projects_alone(delete, owner):
    other = Sheet(Project.objects.create(name="Other"), owner).upload(["Ann Lee"])
    delete()
    assert (other.who("Ann Lee"), Row.objects.count()) == (("Ann Lee", "linked"), 1)


def test_a_large_project_is_out_of_reach_at_once_and_a_worker_removes_it(delete, client, project, monkeypatch):
    monkeypatch.setattr(deleting, "LIGHT_ROWS", 0)
    delete()
    assert client.get(reverse("files", args=[project.pk])).status_code == 404
    jobs.recover()
    assert left() == []


def test_nothing_is_left_by_a_run_that_was_going(delete, project, monkeypatch, storage):
    write = generations._write_ahead
    monkeypatch.setattr(generations, "_write_ahead", lambda *values: (delete(), jobs.recover(), write(*values)))
    assert store.run_now(project).state == "cancelled"
    jobs.recover()
    assert (left(), storage()) == ([], [])


def test_no_name_stays_in_the_files_of_sqlite(transactional_db, delete):
    delete()
    if connection.vendor == "sqlite":
        database = connection.settings_dict["NAME"]
        assert not any(b"Peter Brown" in path.read_bytes() for path in database.parent.glob(database.name + "*"))
    assert left() == []
