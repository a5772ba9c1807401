"""Runs as jobs. A project has at most one that waits and one that is running."""

import gc
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.timezone import now

from disambig import jobs
from disambig.engine.constraints import Method, Namesakes, Settings
from disambig.models import Generation, Project, Run
from disambig.store.generations import Outdated, discard, prepare, take_over

State = Run.State


@transaction.atomic
def request_run(project: Project) -> Run:
    """Ask for a run. One that waits already serves this request too."""
    project.locked()
    run, _ = Run.objects.update_or_create(project=project, state=State.QUEUED, defaults={"learning": False})
    RUNS.hand_over(run)
    return run


def request_learning(project: Project) -> None:
    """After a decision, while the project is locked."""
    run, is_new = Run.objects.get_or_create(project=project, state=State.QUEUED, defaults={"learning": True})
    if is_new:
        RUNS.hand_over(run)


def run_now(project: Project) -> Run:
    """Carry out a run in this process, for scripts that have no worker."""
    run, _ = Run.objects.get_or_create(project=project, state=State.QUEUED)
    RUNS.carry_out(run.pk)
    project.__dict__.pop("generation", None)
    return Run.objects.get(pk=run.pk)


def give_way() -> None:
    """For a long job that holds a worker: carry out the runs that wait."""
    for run_id in list(Run.objects.filter(state=State.QUEUED).order_by("id").values_list("id", flat=True)):
        RUNS.carry_out(run_id)


@transaction.atomic
def cancel(project: Project) -> None:
    runs = project.locked().runs
    jobs.cancel(runs.filter(state=State.QUEUED))
    runs.filter(state=State.RUNNING).update(cancelling=True)


def _work(run: Run) -> None:
    def report(**fields: Any) -> None:
        if not jobs.own(run).filter(cancelling=False).update(**fields):
            raise jobs.Stopped

    settings = Settings(Method(run.method), Namesakes(run.namesakes))
    while True:
        with suppress(Outdated):
            return take_over(
                prepare(run.project, settings, lambda stage: report(stage=stage), run.learning),
                lambda settled: report(state=State.DONE, settled=settled, finished=now()),
            )
        gc.collect()  # a worker collects only between jobs, and each try leaves a whole index behind


def _discard_unread() -> None:
    unread = Q(kept_until__lt=now()) | Q(kept_until=None) & ~Q(project__in=_busy_projects())
    for generation in Generation.objects.filter(unread, live=False)[:1]:
        discard(generation)


def _busy_projects() -> QuerySet[Run, Any]:
    return Run.objects.filter(state=State.RUNNING).values("project")


class _Runs(jobs.Lifecycle[Run]):
    def queue(self, job: Run) -> str:
        return jobs.LEARNING if job.learning else super().queue(job)

    def due(self) -> QuerySet[Run]:
        return super().due().exclude(project__in=_busy_projects())

    def carry_out(self, job_id: int) -> None:
        super().carry_out(job_id)
        for following in self.waiting().filter(heartbeat=None).exclude(project__in=_busy_projects()):
            self.hand_over(following)

    @transaction.atomic
    def claim(self, job_id: int) -> Run | None:
        """Only while its project has no other run going. It takes the project's settings as they are now."""
        project = Project.objects.select_for_update(no_key=True, of=["self"]).filter(runs=job_id).first()
        if project is None:
            return None
        waiting = self.waiting().filter(pk=job_id)
        if project.runs.filter(state=State.RUNNING).exists():
            waiting.update(heartbeat=None)
            return None
        waiting.update(method=project.method, namesakes=project.namesakes)
        return super().claim(job_id)

    @transaction.atomic
    def take_up(self, job: Run, cause: str) -> None:
        """A broken-off run takes the place of any that waits."""
        waiting = job.project.locked().runs.filter(state=State.QUEUED)
        jobs.cancel(jobs.own(job).filter(cancelling=True))
        learning = job.learning and not waiting.filter(learning=False).exists()
        if job.tries < jobs.ATTEMPTS and jobs.own(job).update(learning=learning, stage=""):
            waiting.delete()
        super().take_up(job, cause)


RUNS = _Runs(Run, _work, _discard_unread)
