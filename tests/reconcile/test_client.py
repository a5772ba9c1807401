import shutil
import socket
import sqlite3
import subprocess
from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from json import dumps

import pytest
from django.urls import reverse

from disambig.errors import InputError
from disambig.models import Token
from disambig.reconcile import client as module
from disambig.reconcile.client import Client, Record, ServiceError
from disambig.reconcile.services import KNOWN, Service, read_services
from tests.authority import Authority

ANN = Record("wikidata:Q1", "Ann Lee", "botanist", "http://www.wikidata.org/entity/Q1", 1880, 1950)


@pytest.fixture
def pauses():
    return []


@pytest.fixture
def asker(authority, pauses):
    authority.records = [("Q1", "Ann Lee", "botanist", 1880, 1950)]
    return Client(authority.service(), lambda seconds, why: seconds and pauses.append(seconds))


def test_it_sends_names_and_then_asks_for_the_candidates_dates(asker, authority):
    assert asker.look_up(["Ann Lee", "Tom Berg"]) == [[ANN], []]
    assert authority.requests == [
        {
            "queries": {
                f"q{at}": {"query": name, "limit": 10, "type": "Q5"} for at, name in enumerate(["Ann Lee", "Tom Berg"])
            }
        },
        {"extend": {"ids": ["Q1"], "properties": [{"id": "P569"}, {"id": "P570"}]}},
    ]


@pytest.mark.parametrize(
    ("name", "description", "expected"),
    [
        ("Lee, Ann, 1736-1784", "", ("Lee, Ann", 1736, 1784)),
        ("Lee, Ann (1936-....)", "", ("Lee, Ann", 1936, None)),
        ("Ann Lee", "preacher (1736–1784)", ("Ann Lee", 1736, 1784)),
        ("Ann Lee", "mayor (1990–1994)", ("Ann Lee", None, None)),
        ("Lee, Ann, active 1736-1784", "", ("Lee, Ann, active 1736-1784", None, None)),
    ],
)
def test_dates_are_otherwise_read_from_the_name_or_the_description(asker, authority, name, description, expected):
    authority.records = [("Q1", name, description, None, None)]
    ((found,),) = asker.look_up(["Lee"])
    assert (found.name, found.born, found.died) == expected


def test_an_id_that_its_scheme_does_not_allow_is_left_out(asker, authority):
    authority.records.append(("banana", "Bo Lee", "", None, None))
    assert asker.look_up(["Ann Lee"]) == [[ANN]]


@pytest.mark.parametrize(
    ("template", "link"), [("https://example.org/{{id}}", "https://example.org/a%231"), ("javascript:{{id}}", "")]
)
def test_another_services_record_is_linked_by_its_view_template(authority, template, link):
    authority.records, authority.manifest["view"] = [("a#1", "Ann Lee", "", None, None)], {"url": template}
    ((found,),) = Client(authority.service("staff"), lambda *_: None).look_up(["Ann Lee"])
    assert (found.identifier, found.link) == ("staff:a#1", link)


def test_a_batch_is_no_larger_than_the_service_takes(asker, authority):
    authority.manifest["batchSize"] = 4
    authority.refuses = lambda fields: 413 if len(fields.get("queries", ())) > 2 else None
    assert asker.batch_size == 4
    assert asker.look_up(["a", "b", "c", "Ann Lee"])[3] == [ANN]
    assert authority.batches[1:] == [["a", "b"], ["c", "Ann Lee"]]


def test_it_tries_again_and_waits_as_long_as_it_is_told(asker, authority, pauses):
    date = format_datetime(datetime.now(UTC) + timedelta(seconds=300), usegmt=True)
    authority.faults = [500, (429, {"Retry-After": "120"}), (503, {"Retry-After": date})]
    assert asker.look_up(["Ann Lee"]) == [[ANN]]
    assert pauses == [module.PAUSES[0], 120, pytest.approx(300, abs=60)]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (401, "refused the request"),
        ((429, {"Retry-After": "86400"}), "is busy"),
        *((body, "does not allow") for body in (b"<html>", b"[]", b"{}", b'{"q0": {"result": [7]}}', b"[" * 99_999)),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_pass_is_not_tried_again(asker, authority, fault, message):
    authority.faults = [fault]
    with pytest.raises(ServiceError, match=message):
        asker.look_up(["Ann Lee"])
    assert len(authority.requests) == 1


def hang(handler):
    handler.server.closing.wait()


def trickle(handler):
    handler.send(200, **{"Content-Length": 10**6})
    with suppress(OSError):
        while not handler.server.closing.wait(0.01):
            handler.wfile.write(b" ")


def break_off(handler):
    handler.send(200, b'{"q0"', **{"Content-Length": 100})


@pytest.mark.parametrize(
    ("fault", "message"), [(hang, "in time"), (trickle, "in time"), (break_off, "cannot be reached")]
)
def test_a_service_that_never_answers_in_full_is_given_up(asker, authority, monkeypatch, pauses, fault, message):
    monkeypatch.setattr(module, "TIMEOUT", 0.3)
    authority.refuses = lambda fields: fault
    with pytest.raises(ServiceError, match=message):
        asker.look_up(["Ann Lee"])
    assert pauses == list(module.PAUSES)


def test_candidates_are_kept_if_only_their_dates_fail(asker, authority):
    authority.refuses = lambda fields: 400 if "extend" in fields else None
    assert asker.look_up(["Ann Lee"]) == [[ANN._replace(born=None, died=None)]]
    assert not asker.gives_dates


def test_names_follow_a_redirect_on_the_same_host_only(asker, authority):
    with closing(Authority()) as other:
        authority.faults = [(301, {"Location": "/api/"}), None, None, (307, {"Location": other.service().url})]
        assert asker.look_up(["Ann Lee"]) == [[ANN]]
        with pytest.raises(ServiceError, match="has moved"):
            asker.look_up(["Ann Lee"])
        assert other.requests == []


def test_it_reads_our_own_service(live_server, transactional_db, sheet, project):
    sheet.upload(["Ann Lee", "Tom Berg"])
    path = reverse("reconcile", args=[Token(project=project, maker=project.members.get()).issue()])
    ((found,), nobody) = Client(Service("house", "House", live_server.url + path), lambda *_: None).look_up(
        ["Lee, Ann", "Bo Orr"]
    )
    assert (found.identifier, found.name, nobody) == (f"house:{sheet.person('Ann Lee').key}", "Ann Lee", [])


@pytest.mark.skipif(not shutil.which("datasette"), reason="needs datasette-reconcile, in an environment of its own")
def test_it_reads_datasette_reconcile(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db.db")) as database, database:
        database.execute("create table people (id text primary key, name text, about text, born text, died integer)")
        database.execute("insert into people values ('Q1', 'Ann Lee', 'botanist', '1880-05-01', 1950)")
    plugin = {"datasette-reconcile": {"id_field": "id", "name_field": "name", "description_field": "about"}}
    (tmp_path / "metadata.json").write_text(dumps({"databases": {"db": {"tables": {"people": {"plugins": plugin}}}}}))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["datasette", "db.db", "--metadata", "metadata.json", "--port", str(port)]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("running on" in line for line in server.stderr)
            service = Service("wikidata", "Test", f"http://127.0.0.1:{port}/db/people/-/reconcile", "", "born", "died")
            asker = Client(service, lambda *_: None)
            assert (asker.batch_size, asker.look_up(["Ann Lee", "Tom Berg"])) == (10, [[ANN], []])
        finally:
            server.terminate()


def test_an_installation_chooses_among_the_known_services_and_adds_its_own():
    assert (read_services(""), read_services("{}")) == (KNOWN, {})
    assert read_services('{"gnd": {"url": "http://localhost:9/"}, "staff": {"url": "https://example.org/r"}}') == {
        "gnd": replace(KNOWN["gnd"], url="http://localhost:9/"),
        "staff": Service("staff", "staff", "https://example.org/r"),
    }


@pytest.mark.parametrize(
    "text", ["gnd", '["gnd"]', '{"x": {}}', '{"gnd": {"url": "file:///a"}}', '{"gnd": {"uri": ""}}']
)
def test_a_faulty_list_of_services_is_refused(text):
    with pytest.raises(InputError, match="PERSONINDEX_AUTHORITIES"):
        read_services(text)
