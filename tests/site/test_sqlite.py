import sqlite3
import threading
from contextlib import closing

import pytest
from django.db import OperationalError, connection, transaction

from disambig.models import Project
from personindex_site.sqlite import base

pytestmark = pytest.mark.only_on("sqlite")  # PostgreSQL queues its writers


@pytest.fixture
def rival(transactional_db):
    """Another writer, who has the lock."""
    with closing(sqlite3.connect(connection.settings_dict["NAME"], check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield other


@pytest.mark.parametrize("wrap", [transaction.atomic, lambda write: write])
def test_a_writer_waits_for_the_lock_and_writes_once(rival, wrap):
    threading.Timer(0.1, rival.rollback).start()
    wrap(lambda: Project.objects.create(name="Letters"))()
    assert Project.objects.count() == 1


def test_a_reader_does_not_wait_and_a_writer_not_for_ever(rival, monkeypatch):
    monkeypatch.setattr(base, "PATIENCE", 0.05)
    assert not Project.objects.exists()
    with pytest.raises(OperationalError, match="locked"):
        Project.objects.create(name="Letters")
