import shutil
import threading
from contextlib import closing

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from django.test import Client

from disambig.engine import propose as engine
from disambig.models import Member, Project
from tests import asking
from tests.authority import Authority
from tests.sheet import Sheet
from tests.uploading import Uploader


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if all(connection.vendor in mark.args for mark in item.iter_markers("only_on"))]
    for item in items:
        if {"db", "transactional_db", "live_server"} & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker("database")


@pytest.fixture
def owner(db):
    return User.objects.create_user("olga")


@pytest.fixture
def project(owner):
    project = Project.objects.create(name="Letters")
    Member.objects.create(project=project, user=owner, role=Member.Role.OWNER)
    return project


@pytest.fixture
def sheet(project, owner):
    return Sheet(project, owner)


@pytest.fixture
def asked(sheet, monkeypatch):
    """A sheet with a question of every kind."""
    monkeypatch.setattr(engine, "propose", asking.with_doubts(engine.propose))
    return asking.upload(sheet)


@pytest.fixture
def client(client, owner):
    """Signed in as the owner."""
    client.force_login(owner)
    return client


@pytest.fixture
def storage(settings, tmp_path):
    """`storage()` lists the files that uploads have left."""
    settings.MEDIA_ROOT = tmp_path / "uploads"
    return lambda: [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


@pytest.fixture
def uploader(client, project, storage):
    return Uploader(client, project)


@pytest.fixture
def stranger(db):
    """A client that is not signed in."""
    return Client()


@pytest.fixture
def client_as(project):
    """`client_as(role)` is a new member's client; `client_as(None)` is that of a user outside the project."""

    def sign_in(role):
        client = Client()
        client.user = User.objects.create_user(f"user{User.objects.count()}")
        if role:
            Member.objects.create(project=project, user=client.user, role=role)
        client.force_login(client.user)
        return client

    return sign_in


@pytest.fixture
def work(transactional_db):
    """`work()` carries out the tasks that are due, as the worker would."""

    def carry_out():
        call_command(
            "db_worker", queue_name="*", batch=True, startup_delay=False, reload=False, interval=0, verbosity=0
        )
        for thread in threading.enumerate():
            if thread.name == "look-up":
                thread.join()

    return carry_out


@pytest.fixture(autouse=True)
def no_live_services(settings):
    settings.AUTHORITIES = {}


@pytest.fixture
def authority(settings, no_live_services):
    """A service on loopback, which the installation lists as Wikidata."""
    with closing(Authority()) as server:
        settings.AUTHORITIES = {"wikidata": server.service()}
        yield server


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    return {**browser_type_launch_args, "executable_path": shutil.which("chromium") or shutil.which("chromium-browser")}


@pytest.fixture
def browser_context_args(browser_context_args, live_server):
    return {**browser_context_args, "base_url": live_server.url}


@pytest.fixture
def page(page, live_server, transactional_db, client):
    """Chromium, signed in as the owner: `page.goto("/")`.

    A console error or a breach of the content security policy fails the test, unless it clears `page.errors`.
    """
    cookies = [{"name": name, "value": cookie.value, "url": live_server.url} for name, cookie in client.cookies.items()]
    page.context.add_cookies(cookies)
    page.errors = []
    page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    yield page
    page.close()
    assert page.errors == []
