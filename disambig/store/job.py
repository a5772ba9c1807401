"""The life of a run: asked for, handed to a worker, carried out, or taken up again if its worker dies."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils.timezone import now
from django_tasks import task

from disambig.engine.constraints import Method, Namesakes, Settings
from disambig.models import Generation, Project, Run
from disambig.store.attempts import ATTEMPTS, WORKER_DIED, Stopped, attempt, fail, own, silent
from disambig.store.generations import Outdated, discard, prepare, take_over

State = Run.State
PAUSE = timedelta(seconds=1)  # a learning run waits for the answers that follow at once


@transaction.atomic
def request_run(project: Project) -> Run:
    """Ask for a run. One that waits already serves this request too."""
    project.locked()
    run, _ = Run.objects.update_or_create(project=project, state=State.QUEUED, defaults={"learning": False})
    _hand_over(run)
    return run


def run_now(project: Project) -> Run:
    """Carry out a run in this process, for scripts that have no worker."""
    run, _ = Run.objects.get_or_create(project=project, state=State.QUEUED)
    carry_out.call(run.pk)
    project.__dict__.pop("generation", None)
    return Run.objects.get(pk=run.pk)


def give_way() -> None:
    """For a long job that holds a worker: carry out the runs that wait."""
    for run_id in list(Run.objects.filter(state=State.QUEUED).order_by("id").values_list("id", flat=True)):
        carry_out.call(run_id)


@transaction.atomic
def cancel(project: Project) -> None:
    runs = project.locked().runs
    runs.filter(state=State.QUEUED).update(state=State.CANCELLED, finished=now())
    runs.filter(state=State.RUNNING).update(cancelling=True)


def recover() -> None:
    """Called by each worker every second or so: take up dead runs, start the ones that are due, and tidy up."""
    for run in Run.objects.filter(silent(), state=State.RUNNING):
        _take_up(run, WORKER_DIED)
    busy = Run.objects.filter(state=State.RUNNING).values("project")
    due = Run.objects.filter(silent() | Q(heartbeat=None, created__lt=now() - PAUSE), state=State.QUEUED)
    for run in due.exclude(project__in=busy):
        _hand_over(run)
    unread = Generation.objects.filter(Q(kept_until__lt=now()) | Q(kept_until=None) & ~Q(project__in=busy), live=False)
    for generation in unread[:1]:
        discard(generation)


@task()
def carry_out(run_id: int) -> None:
    """Safe to repeat: it does nothing unless the run still waits and its project has no other going."""
    if not (run := _claim(run_id)):
        return
    attempt(run, _work, _take_up)
    for waiting in Run.objects.filter(project=run.project_id, state=State.QUEUED, learning=False):
        _hand_over(waiting)


def _work(run: Run) -> None:
    def report(**fields: Any) -> None:
        if not own(run).filter(cancelling=False).update(**fields):
            raise Stopped

    settings = Settings(Method(run.method), Namesakes(run.namesakes))
    while True:
        generation = prepare(run.project, settings, lambda stage: report(stage=stage))
        with suppress(Outdated):
            return take_over(generation, lambda settled: report(state=State.DONE, settled=settled, finished=now()))


def _hand_over(run: Run) -> None:
    Run.objects.filter(pk=run.pk).update(heartbeat=now())
    transaction.on_commit(lambda: carry_out.enqueue(run.pk), robust=True)  # if that fails, `recover` tries again


@transaction.atomic
def _claim(run_id: int) -> Run | None:
    project = Project.objects.select_for_update(no_key=True, of=["self"]).filter(runs=run_id, deleted=False).first()
    if project is None:
        return None
    waiting = project.runs.filter(pk=run_id, state=State.QUEUED)
    if project.runs.filter(state=State.RUNNING).exists():
        waiting.update(heartbeat=None)
        return None
    if run := waiting.first():
        run.state, run.attempts, run.heartbeat = State.RUNNING, run.attempts + 1, now()
        run.method, run.namesakes = project.method, project.namesakes
        run.save()
    return run


@transaction.atomic
def _take_up(run: Run, cause: str) -> None:
    """Queue a broken-off run again, in place of any that waits, or fail it if that has not helped."""
    runs = run.project.locked().runs
    if own(run).filter(cancelling=True).update(state=State.CANCELLED, finished=now()):
        return
    if run.attempts >= ATTEMPTS:
        fail(run, cause)
    elif own(run).exists():
        waiting = runs.filter(state=State.QUEUED)
        learning = run.learning and not waiting.filter(learning=False).exists()
        waiting.delete()
        own(run).update(state=State.QUEUED, learning=learning, stage="", heartbeat=None)
