from dataclasses import replace

import pytest
from django.db import connection
from django.urls import reverse

from disambig import store
from disambig.reconcile import client as reconciling
from disambig.reconcile import lookups
from disambig.table import Column, Role

NAMES = ["Ann Lee", "Ann Lee", "Tom Berg", "Ida Quill"]
RECORDS = [
    ("Q1", "Ann Lee", "preacher", 1736, 1784),
    ("Q2", "Ann Lee", "singer", 1967, None),
    ("Q3", "Robert Lee", "general", 1880, 1950),
    ("Q4", "Ann Lee", "botanist", 1880, 1950),
    ("Q5", "Tom Berg", "<b>sailor</b>", None, None),
]


class Desk:
    def __init__(self, client, project, work):
        self.client, self.project, self.work = client, project, work

    def post(self, name, argument="wikidata", **fields):
        fields = {"seen": store.last_decision(self.project)} | fields
        return self.client.post(reverse(name, args=[self.project.pk, argument]), fields, follow=True)

    def page(self, **query):
        return self.client.get(reverse("authorities", args=[self.project.pk]), query)

    def look_up(self, who="all"):
        self.post("authority", start=who)
        self.work()

    def queue(self):
        cards = self.page().context["cards"]
        return {card.person.name: [one["identifier"][9:] for one in card.candidates] for card in cards}


@pytest.fixture
def off(work, client, sheet, project, authority, monkeypatch):
    monkeypatch.setattr(reconciling, "PAUSES", (0.001,))
    monkeypatch.setattr(lookups, "BETWEEN_BATCHES", 0)
    authority.records = RECORDS
    sheet.upload_columns((Column("Who", NAMES, Role.PEOPLE), Column("Year", ["1910", "1920", "", ""], Role.DATE)))
    return Desk(client, project, work)


@pytest.fixture
def desk(off, authority):
    off.post("switch_authority", host=authority.service().host)
    return off


def test_nothing_is_sent_until_an_owner_has_been_told_and_has_agreed(off, authority, sheet):
    told = off.post("switch_authority")
    assert f"will be sent to <strong>{authority.service().host}" in told.text
    assert off.post("authority", start="all").status_code == 404
    off.post("look_up", sheet.person("Ann Lee").key)
    off.work()
    assert authority.requests == []
    assert off.post("switch_authority", "unlisted", host="example.org").status_code == 404


def test_consent_lapses_when_the_installation_changes_the_host(desk, authority, settings):
    desk.post("authority", start="all")
    url = authority.service().url.replace("127.0.0.1", "localhost")
    settings.AUTHORITIES = {"wikidata": replace(authority.service(), url=url)}
    desk.work()
    assert authority.requests == []
    assert "No service is switched on" in desk.page().text


def test_candidates_are_ranked_by_name_and_active_years(desk):
    desk.look_up()
    assert desk.queue() == {"Ann Lee": ["Q4", "Q3", "Q1", "Q2"], "Tom Berg": ["Q5"]}
    page = desk.page().text
    assert all(text in page for text in ("1880–1950", "2 mentions, 1910–1920", "born too late", "&lt;b&gt;sailor"))


def test_accepting_is_a_decision_that_outlasts_a_run_and_can_be_undone(desk, sheet):
    desk.look_up()
    desk.post("authority", key=sheet.person("Ann Lee").key, accept="wikidata:Q4")
    ann = sheet.run().person("Ann Lee")
    assert (ann.identifiers, ann.born, ann.died, list(desk.queue())) == (["wikidata:Q4"], 1880, 1950, ["Tom Berg"])
    store.undo(sheet.origin(), sheet.in_force()[-1].pk)
    assert (sheet.person("Ann Lee").born, list(desk.queue())) == (None, ["Ann Lee", "Tom Berg"])


def test_a_second_identifier_or_one_that_was_not_offered_is_refused(desk, sheet):
    desk.look_up()
    for identifier in ("Q9", "Q4", "Q1"):
        desk.post("authority", key=sheet.person("Ann Lee").key, accept=f"wikidata:{identifier}")
    assert sheet.person("Ann Lee").identifiers == ["wikidata:Q4"]


def test_two_persons_with_one_identifier_become_a_question(desk, sheet):
    store.edit(sheet.origin(), {sheet.person("Ida Quill").key: {"identifiers": ["wikidata:Q4"]}})
    desk.look_up()
    assert "<bdi>Ida Quill</bdi> has this identifier" in desk.page().text
    desk.post("authority", key=sheet.person("Ann Lee").key, accept="wikidata:Q4")
    (question,) = sheet.run().questions("duplicates")
    assert {question.person.name, question.other.name} == {"Ann Lee", "Ida Quill"}


def test_none_of_these_is_not_asked_again_unless_from_the_persons_page(desk, sheet, authority):
    desk.look_up()
    desk.post("authority", key=sheet.person("Tom Berg").key, reject="")
    desk.look_up()
    assert (list(desk.queue()), len(authority.batches)) == (["Ann Lee"], 1)
    desk.post("look_up", sheet.person("Tom Berg").key)
    desk.work()
    assert authority.batches[1:] == [["Tom Berg"]]
    assert "Accept Wikidata Q5" in desk.page(person=sheet.person("Tom Berg").key).text


def test_only_the_confirmed_can_be_sent_and_never_an_address(desk, sheet, authority):
    store.edit(sheet.origin(), {sheet.person("Ida Quill").key: {"name": "ida@example.org"}})
    store.confirm(sheet.origin(), [sheet.person("Tom Berg").key])
    desk.look_up("confirmed")
    desk.look_up()
    assert authority.batches == [["Tom Berg"], ["Ann Lee"]]


def test_a_look_up_that_failed_goes_on_where_it_stopped_and_the_failed_name_comes_last(desk, authority):
    authority.manifest["batchSize"] = 1
    authority.refuses = lambda fields: 500 if len(authority.batches) > 1 else None
    desk.look_up()
    assert "Wikidata has a fault (HTTP 500)" in desk.page().text
    assert list(desk.queue()) == ["Ann Lee"]
    (failed,), authority.requests, authority.refuses = authority.batches[-1], [], lambda fields: None
    desk.look_up()
    assert authority.batches == [list({"Tom Berg", "Ida Quill"} - {failed}), [failed]]
    assert "has a fault" not in desk.page().text


def test_switching_off_stops_a_look_up_before_its_next_request(desk, authority, project):
    def switch_off(handler):
        lookups.switch_off(project, authority.service())
        connection.close()
        handler.send(503)

    authority.faults = [None, switch_off]
    desk.look_up()
    assert (len(authority.batches), project.lookups.get().state) == (1, "cancelled")
