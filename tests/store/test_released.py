"""A database that the first release wrote opens whole.

released.json.gz holds that database's rows, and the persons, mentions and redirects that the release exported from it.
Its one project has every kind of decision, with runs and a new version between them.
"""

import gzip
import json
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client
from django.urls import reverse

from disambig import store
from disambig.models import Audit, Decision, Invitation, Member, Project, Scoring, Token
from tests.sheet import Sheet

RELEASED = json.loads(gzip.decompress(Path(__file__).with_name("released.json.gz").read_bytes()))
QUEEN = (17, 18, 19)  # the rows that a run of the release took out of their merge again
FIRST = [("disambig", "0001_initial")]


@pytest.fixture
def sheet(transactional_db):
    with connection.schema_editor() as editor:
        for table in connection.introspection.table_names():
            if table.startswith("disambig_"):
                editor.execute(editor.sql_delete_table % {"table": table})
    MigrationRecorder(connection).migration_qs.filter(app="disambig").delete()
    try:
        load(MigrationExecutor(connection).migrate(FIRST).apps)
    finally:
        call_command("migrate", verbosity=0)
    return Sheet(Project.objects.get(), User.objects.get(username="olga"))


@transaction.atomic
def load(apps):
    models = [apps.get_model(label) for label in RELEASED["rows"]]
    for model, rows in zip(models, RELEASED["rows"].values(), strict=True):
        model.objects.bulk_create(model(**row) for row in rows)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def as_released(records, columns):
    return json.loads(json.dumps([record[:columns] for record in records]))


def links(mentions):
    return {(one[2], one[6]): (one[12], one[13]) for one in mentions}


def undo(sheet, kind, nth=0):
    decision = Decision.objects.in_force().filter(kind=kind)[nth]
    later = store.resting_on(decision)
    for one in [*later, decision]:
        store.undo(sheet.origin(), one.pk)
    return [one.kind for one in later]


def test_everything_is_there_and_outlasts_runs(sheet):
    for model in (Decision, Member, Token, Invitation, Audit, Scoring):
        assert model.objects.count() == len(RELEASED["rows"][model._meta.label]) > 0
    persons, mentions = sheet.export()
    assert as_released(persons, 12) == RELEASED["persons"]
    assert [one[:14] for one in as_released(mentions, 16)] == [one[:14] for one in RELEASED["mentions"]]
    client = Client()
    client.force_login(sheet.user)
    pages = [reverse(name, args=[sheet.project.pk]) for name in ("overview", "queue", "persons", "history")]
    pages += [reverse("undo", args=[sheet.project.pk, one.pk]) for one in sheet.in_force()]
    for page in [*pages, reverse("audit", args=[sheet.project.pk, Audit.objects.get().pk])]:
        assert client.get(page).status_code == 200
    for method in ("default", "baseline", "default"):
        Project.objects.update(method=method)
        persons, mentions = sheet.run().export()
        now = links(mentions)
        assert now[24, "gardener"][0] == links(RELEASED["mentions"])[24, "gardener"][0]
        assert len({person for (row, _), (person, _) in now.items() if row in (*QUEEN, 22, 23)}) == 1
        assert sheet.person("Ida von Berg").identifiers == ["orcid:0000-0002-1825-0097"]
        assert [sheet.person(name).mentions for name in ("Peter Marsh", "Peter Marsh the younger")] == [4, 2]
        assert RELEASED["redirects"].items() <= store.redirects(sheet.generation).items()
    was = {at: link for at, link in links(RELEASED["mentions"]).items() if link[0] and at[0] not in QUEEN}
    assert {at: now[at] for at in was} == was
    assert list(sheet.generation.missing.values()) == [1]


@pytest.mark.parametrize("runs", [0, 2])
def test_its_decisions_can_be_undone(sheet, runs):
    for _ in range(runs):
        sheet.run()
    assert undo(sheet, "merge") == []
    assert sheet.who("Ellen Wood")[0] == "Ellen Wood"
    assert undo(sheet, "add a mention") == ["confirm"]
    assert "gardener" not in [one.text for one in sheet.export()[1]]
    undo(sheet, "correct")
    assert sheet.who("Mark Dunne Ferris")[1] == "linked"
    undo(sheet, "split", 1)
    assert sheet.who("Martin, Chloe")[0] == "Chloe Martin"
    assert undo(sheet, "split") == ["keep whole"]
    assert sheet.person("Peter Marsh").mentions == 6
    undo(sheet, "not a person")
    assert sheet.who("Victor Hall")[0] == "Victor Hall"
    undo(sheet, "edit")
    assert sheet.run().person("Ida Berg").identifiers == []
