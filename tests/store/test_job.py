import json
from datetime import timedelta

import pytest
from django.utils.timezone import now

from disambig import jobs, store
from disambig.engine import propose as engine
from disambig.models import Generation, Mention, Person, Row, Run
from disambig.store import generations
from disambig.store.job import RUNS
from disambig.store.tables import save_table
from disambig.table import Column, Role, Table

CELLS = ["Arthur Sullivan", "Logan Sullivan", "Sullivan", "Helen Ward", "Ward"]
LONG_AGO = now() - timedelta(hours=1)


@pytest.fixture
def sheet(sheet):
    return sheet.upload(CELLS)


@pytest.fixture
def meanwhile(monkeypatch):
    """Have something happen once, while the engine works."""

    def arrange(event):
        def propose(*arguments):
            monkeypatch.undo()
            event()
            return engine.propose(*arguments)

        monkeypatch.setattr(engine, "propose", propose)

    return arrange


def test_a_second_run_changes_nothing(sheet):
    before, old = sheet.export(), sheet.generation
    assert sheet.run().generation != old
    assert sheet.export() == before


def test_ids_outlast_rows_that_arrive_before_them(sheet):
    ids = {person.name: person.person_id for person in sheet.export()[0]}
    keys = Row.objects.order_by("id").values_list("key", flat=True)
    sheet.upload(["Ward, Helen", *CELLS[1:], "Arthur Sullivan"], [None, *keys[1:], keys[0]])
    assert {person.name: person.person_id for person in sheet.export()[0]} == ids


def test_a_decision_made_during_a_run_is_in_its_index(sheet, meanwhile):
    ref, key = sheet.mention("Sullivan").ref, sheet.person("Logan Sullivan").key
    meanwhile(lambda: store.assign(sheet.origin(), [ref], key))
    assert sheet.run().who("Sullivan") == ("Logan Sullivan", "confirmed")


@pytest.mark.parametrize("learning", [False, True])
def test_a_run_starts_again_if_very_many_mentions_are_decided_on_meanwhile(sheet, meanwhile, monkeypatch, learning):
    def confirm():
        store.confirm(sheet.origin(), [sheet.person(name).key for name in ("Arthur Sullivan", "Helen Ward")])
        monkeypatch.setattr(generations, "IN_PLACE", 1)

    if learning:
        store.cannot_be_known(sheet.origin(), [sheet.mention("Sullivan").ref])
    meanwhile(confirm)
    sheet.run()
    assert sheet.generation.through == sheet.in_force()[-1].pk
    assert {one.name for one in sheet.export()[0] if one.status == "confirmed"} == {"Arthur Sullivan", "Helen Ward"}


def test_a_cancelled_run_leaves_the_index(sheet, meanwhile):
    old = sheet.generation
    meanwhile(lambda: store.cancel(sheet.project))
    assert store.run_now(sheet.project).state == "cancelled"
    assert sheet.generation == old


def test_a_failed_run_says_why_and_leaves_the_index(sheet):
    old = sheet.generation
    table = save_table(sheet.project, Table("sums.csv", "", (Column("Sum", ["12", "n/a"], Role.PEOPLE),), [2, 3]))
    sheet.project.tables.update(live=False)
    sheet.project.tables.filter(pk=table.pk).update(live=True)
    run = store.run_now(sheet.project)
    assert (run.state, sheet.generation) == ("failed", old)
    assert "No names of people" in run.error


def test_runs_of_one_project_do_not_overlap(sheet, meanwhile):
    second = []
    meanwhile(lambda: second.append(store.run_now(sheet.project)))
    sheet.run()
    assert second[0].state == "queued"


def test_the_run_of_a_dead_worker_is_taken_up_again(sheet):
    run = Run.objects.create(project=sheet.project, state="running", attempts=1, heartbeat=LONG_AGO)
    jobs.recover()
    RUNS.carry_out(run.pk)
    run.refresh_from_db()
    assert (run.state, run.attempts) == ("done", 2)


def test_a_run_that_keeps_killing_its_worker_fails_with_a_reason(sheet):
    run = Run.objects.create(project=sheet.project, state="running", attempts=3, heartbeat=LONG_AGO)
    jobs.recover()
    run.refresh_from_db()
    assert run.state == "failed"
    assert "worker stopped" in run.error


def test_answers_share_one_learning_run(sheet):
    store.confirm(sheet.origin(), [sheet.person("Helen Ward").key])
    store.cannot_be_known(sheet.origin(), [sheet.mention("Sullivan").ref])
    assert sheet.project.runs.get(state="queued").learning


def test_a_run_counts_the_questions_that_an_answer_settled(sheet):
    store.merge(sheet.origin(), [sheet.person(name).key for name in ("Arthur Sullivan", "Logan Sullivan")])
    assert store.run_now(sheet.project).settled == 1
    assert sheet.who("Sullivan") == ("Arthur Sullivan", "linked")


def test_a_replaced_generation_is_deleted_once_nobody_holds_it(sheet):
    old = sheet.generation
    sheet.run()
    jobs.recover()
    assert Mention.objects.of(old.pk).exists()
    Generation.objects.filter(pk=old.pk).update(kept_until=LONG_AGO)
    jobs.recover()
    assert not Mention.objects.of(old.pk).exists()
    assert list(Generation.objects.all()) == [sheet.generation]


@pytest.mark.only_on("postgresql")  # SQLite plans without statistics
def test_the_planner_knows_the_size_of_a_new_generation(sheet):
    sheet.upload([f"{first} {last}" for first in ("Ann", "Tom", "Eve") for last in ("Lee", "Hall", "Ward", "Shaw")])
    plan = Person.objects.filter(generation=sheet.generation).explain(format="json")
    assert json.loads(plan)[0]["Plan"]["Plan Rows"] >= 6  # an estimate; it is 1 where the generation is unknown
