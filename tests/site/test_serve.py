import json
import os
import signal
import socket
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pytest


def visit(url, **headers):
    """As a new browser: the status, and the address that it ends at."""
    try:
        response = build_opener(ProxyHandler({}), HTTPCookieProcessor()).open(Request(url, headers=headers))
    except HTTPError as error:
        response = error
    with response:
        response.text = response.read().decode()
    return response


def eventually(look):
    deadline = time.monotonic() + 30
    while not (seen := look()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return seen


def command_line(pid):
    try:
        return Path(f"/proc/{pid}/cmdline").read_text()
    except OSError:
        return ""


def workers(server):
    children = [pid for path in Path(f"/proc/{server.pid}/task").glob("*/children") for pid in path.read_text().split()]
    return [int(pid) for pid in children if "spawn_main" in command_line(pid)]


def sql(site, statement):
    with closing(sqlite3.connect(site.database)) as database, database:
        return database.execute(statement).fetchall()


def test_the_printed_link_signs_in_once_and_a_new_start_prints_a_new_one(site):
    first = site.serve("--no-worker")
    assert "/sign-in/" in visit(first.address + "/password/").url
    assert "Sign out" in visit(first.link).text
    assert visit(first.link).status == 403
    first.terminate()
    assert first.wait(30) == 0
    assert first.link.split("/")[-2] not in first.stderr.read()
    assert "Sign out" in visit(site.serve("--no-worker").link).text


def test_it_starts_private_healthy_and_backed_up(site):
    server = site.serve("--no-worker")
    assert server.address.startswith("http://127.0.0.1:")
    assert site.data.stat().st_mode & 0o777 == 0o700
    assert json.loads(visit(server.address + "/health").text) == {"status": "ok"}
    assert visit(server.address + "/static/app.css").status == 200
    assert visit(server.address + "/health", Host="elsewhere.example").status == 400
    [backup] = eventually(lambda: list(site.data.glob("backups/*-daily.sqlite3")))
    with closing(sqlite3.connect(backup)) as copy:
        assert copy.execute("SELECT count(*) FROM auth_user").fetchall() == [(1,)]


def test_a_killed_worker_is_replaced_and_none_outlives_a_killed_server(site):
    server = site.serve()
    eventually(lambda: len(workers(server)) == 2)
    first, other = workers(server)
    os.kill(first, signal.SIGKILL)
    [second] = eventually(lambda: set(workers(server)) - {first, other})
    server.kill()
    eventually(lambda: not any("spawn_main" in command_line(pid) for pid in (second, other)))


def test_a_worker_stops_cleanly_when_asked(site):
    worker = site.start("-m", "personindex_site", "worker")
    assert "Waiting for runs" in worker.stderr.readline()
    worker.terminate()
    assert worker.wait(30) == 0


def test_a_busy_port_is_one_clear_line(site):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        result = site.run("serve", "--port", str(port))
    assert result.returncode == 2
    assert (
        result.errors == f"personindex: Port {port} is in use. Stop what runs there, or choose another with --port.\n"
    )


def test_it_backs_up_before_it_migrates_and_refuses_a_newer_database(site):
    site.run("account", "ann")
    sql(site, "DROP TABLE django_session")
    sql(site, "DELETE FROM django_migrations WHERE app = 'sessions'")
    assert site.run("account", "ann").returncode == 0
    assert len(list(site.data.glob("backups/*-before-upgrade.sqlite3"))) == 1
    assert sql(site, "SELECT * FROM django_session") == []

    sql(site, "INSERT INTO django_migrations (app, name, applied) VALUES ('disambig', '9999_later', '2030-01-01')")
    result = site.run("serve", "--port", "0")
    assert result.returncode == 2
    assert "newer version" in result.errors


def test_it_keeps_the_last_seven_backups(site):
    site.data.mkdir(mode=0o700)
    (site.data / "backups").mkdir()
    for day in range(1, 10):
        old = site.data / "backups" / f"2020-01-0{day}T000000-daily.sqlite3"
        old.touch()
        os.utime(old, (0, 0))
    site.serve("--no-worker")
    eventually(lambda: len(list(site.data.glob("backups/*"))) == 7)
    assert min(site.data.glob("backups/*")).name.startswith("2020-01-04")


def test_a_damaged_database_is_named_and_left_alone(site):
    site.data.mkdir()
    site.database.write_text("not a database " * 100)
    result = site.run("serve", "--port", "0")
    assert (result.returncode, result.errors.count("\n")) == (2, 1)
    assert site.database.read_text() == "not a database " * 100


def test_it_does_not_take_over_a_shared_folder(site):
    site.data.mkdir()
    site.data.chmod(0o755)
    (site.data / "minutes.txt").touch()
    assert "Choose a new data folder" in site.run("serve", "--port", "0").errors
    assert site.data.stat().st_mode & 0o777 == 0o755


def test_account_finds_the_folder_and_the_port_that_were_served_last(site, tmp_path):
    site.env["HOME"] = str(tmp_path / "home")
    server = site.serve("--no-worker")
    del site.env["PERSONINDEX_DATA"]
    made, reset = (site.run("account", name, cwd=tmp_path).output for name in ("ann", "Ann"))
    assert str(site.data) in made and "Made the account ann" in made and "ann exists already" in reset
    assert reset.split()[-1].startswith(server.address)
    assert "Choose a password" in visit(reset.split()[-1]).text
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize("url", ["names", "postgress://ann:hush@host/db", "postgres://ann:hush#@host:x/db"])
def test_a_malformed_database_url_is_named_but_not_shown(site, url):
    site.env["DATABASE_URL"] = url
    result = site.run("worker")
    assert (result.returncode, result.errors.count("\n")) == (2, 1)
    assert "DATABASE_URL" in result.errors and "hush" not in result.errors


@pytest.fixture
def public(site):
    site.env["PERSONINDEX_URL"] = "https://names.example.org"
    return site


def test_the_deployment_check_is_clean_behind_a_tls_proxy(public):
    check = public.start("manage.py", "check", "--deploy", "--fail-level", "WARNING")
    assert "no issues" in check.communicate(timeout=60)[0]


def test_a_server_prints_no_sign_in_link_and_sets_secure_cookies(public):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    assert public.serve("--no-worker", "--port", str(port)).link == "https://names.example.org"
    response = visit(f"http://127.0.0.1:{port}/sign-in/", Host="names.example.org")
    assert "Secure" in response.headers["Set-Cookie"]
    assert "max-age" in response.headers["Strict-Transport-Security"]
    assert "https://names.example.org/password/" in public.run("account", "ann").output
