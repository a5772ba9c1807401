import errno
import logging
import sqlite3
from contextlib import closing

import pytest
from django.db import OperationalError, connection
from django.urls import reverse

from personindex_site.logs import DiscreetFormatter


def failing(error):
    def execute(*_):
        raise error

    return connection.execute_wrapper(execute)


def sqlite_full():
    with closing(sqlite3.connect(":memory:")) as database, pytest.raises(sqlite3.OperationalError) as full:
        database.executescript("PRAGMA max_page_count=1; CREATE TABLE t (x)")
    error = OperationalError(*full.value.args)
    error.__cause__ = full.value
    return error


@pytest.fixture
def client(client):
    client.raise_request_exception = False
    return client


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), 507, "disk is full"),
        (sqlite_full(), 507, "disk is full"),
        (OperationalError("connection refused"), 503, "database is not answering"),
        (ValueError("Ann Lee"), 500, "Something went wrong"),
    ],
)
@pytest.mark.parametrize("headers", [{}, {"HX-Request": "true"}])
def test_a_fault_is_named(client, error, status, words, headers):
    with failing(error):
        response = client.get(reverse("password"), headers=headers)
    assert response.status_code == status
    assert words in response.text
    assert "Ann Lee" not in response.text


def test_health_follows_the_database(stranger):
    assert stranger.get("/health").status_code == 200
    with failing(OperationalError("connection refused")):
        assert stranger.get("/health").status_code == 503


def test_a_null_character_in_an_address_is_refused(client):
    assert client.get("/password/?q=%00").status_code == 400


def test_logs_hold_the_route_and_the_kind_of_fault_but_no_text_or_token(client, caplog):
    caplog.handler.setFormatter(DiscreetFormatter())
    cell, secret = "Ann Lee", "a1b2c3"
    with failing(KeyError(cell)):
        client.get(reverse("enter", args=[secret]))
    client.get(f"/enter/{secret}/mistyped")
    logging.getLogger("waitress").error("Exception while serving %s after %d s", secret, 3)
    assert "500 at /enter/<str:secret>/" in caplog.text
    assert "KeyError" in caplog.text
    assert "after 3 s" in caplog.text
    assert cell not in caplog.text
    assert secret not in caplog.text
