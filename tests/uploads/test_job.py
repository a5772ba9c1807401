"""Large uploads, which a worker reads and stores."""

from datetime import timedelta

import psycopg
import pytest
from django.core.files.storage import default_storage
from django.db import OperationalError
from django.utils.timezone import now

from disambig import jobs
from disambig.models import Row, Table, Upload
from disambig.uploads import adding, deleting, steps
from disambig.uploads import storage as stored
from disambig.uploads.steps import UPLOADS
from tests.uploading import ROWS, file


class Killed(BaseException):
    """Nothing in a job catches it."""


@pytest.fixture(autouse=True)
def all_are_large(monkeypatch, work):
    monkeypatch.setattr(steps, "LIGHT_BYTES", 0)


def break_off(uploader, monkeypatch, error):
    """Let a worker store the rows and then meet `error`, with no chance to tidy up."""

    def fail(*_):
        raise error

    with monkeypatch.context() as patch:
        patch.setattr(adding, "_go_live", fail)
        patch.setattr(deleting, "delete_unfinished", lambda tables: None)
        UPLOADS.carry_out(uploader.upload.pk)


def kill(uploader, monkeypatch):
    with pytest.raises(Killed):
        break_off(uploader, monkeypatch, Killed)
    Upload.objects.update(heartbeat=now() - timedelta(minutes=1))
    jobs.recover()


@pytest.fixture
def adding_one(uploader, work):
    uploader.send()
    work()
    uploader.post({"add": ""})


def test_the_first_rows_show_before_a_worker_has_read_the_file(uploader, work):
    page = uploader.send().text
    assert "Mary Jones" in page and "Reading the whole file" in page
    work()
    assert (uploader.upload.state, uploader.sheet["size"]) == ("done", 6)


def test_a_file_is_read_once(uploader, adding_one, work, monkeypatch, storage):
    monkeypatch.delattr(stored, "read_file")
    work()
    assert (uploader.rows(), uploader.project.generation.tables, storage()) == (ROWS, [Table.objects.get().pk], [])


def test_a_repeated_request_or_task_stores_one_table(uploader, adding_one, work):
    uploader.post({"add": ""})
    UPLOADS.hand_over(uploader.upload)
    work()
    uploader.post({"add": ""})
    work()
    assert (Table.objects.count(), Row.objects.count(), uploader.project.runs.count()) == (1, 6, 1)


def test_it_resumes_after_its_worker_is_killed(uploader, adding_one, work, monkeypatch):
    kill(uploader, monkeypatch)
    assert uploader.tables() == []
    work()
    assert (uploader.rows(), Table.objects.count(), Row.objects.count()) == (ROWS, 1, 6)


def test_it_fails_with_a_reason_if_workers_keep_dying_and_can_be_tried_again(uploader, adding_one, work, monkeypatch):
    for _ in range(3):
        kill(uploader, monkeypatch)
    assert "worker stopped" in uploader.post({}).text
    assert (Table.objects.count(), Row.objects.count()) == (0, 0)
    uploader.post({"add": ""})
    work()
    assert uploader.rows() == ROWS


def test_a_full_database_is_named(uploader, adding_one, monkeypatch):
    error = OperationalError()
    error.__cause__ = psycopg.errors.DiskFull()
    break_off(uploader, monkeypatch, error)
    assert "disk is full" in uploader.upload.error


def test_a_full_storage_is_named(uploader, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(default_storage, "save", full)
    assert "No space left" in uploader.send().text
    assert not steps.open_uploads(uploader.project)


def test_a_file_that_the_server_died_over_is_refused(uploader, work, storage):
    uploader.send()
    storage()[0].write_text("Ticket,Sub")
    work()
    assert "did not arrive whole" in uploader.post({}).text
    assert storage() == []


def test_discarding_while_it_is_stored_leaves_nothing(uploader, adding_one, work, monkeypatch, storage):
    go_live = adding._go_live
    monkeypatch.setattr(adding, "_go_live", lambda *values: (steps.discard(uploader.upload), go_live(*values)))
    work()
    assert (Table.objects.count(), Row.objects.count(), storage()) == (0, 0, [])


def test_a_fault_far_down_a_file_is_named(uploader, work, monkeypatch):
    monkeypatch.setattr(stored, "GLANCE", 50)
    uploader.send(file("Name,Year\n" + "Ann Lee,1\n" * 20 + '"Bob Ray,2\nCy Young,3\n'))
    work()
    assert "opens in line 22" in uploader.post({}).text
