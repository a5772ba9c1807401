"""The life of a scoring and of an audit's freezing: asked for, carried out, or taken up again if the worker dies."""

import secrets
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F, Q
from django.utils.timezone import now
from django_tasks import task

from disambig.errors import InputError
from disambig.models import Audit, Job, Project, Scoring
from disambig.quality.freezing import freeze, thaw
from disambig.quality.methods import METHODS
from disambig.quality.scoring import score
from disambig.store.attempts import ATTEMPTS, WORKER_DIED, Stopped, attempt, fail, own, silent

State = Job.State
UNDER_WAY = (State.QUEUED, State.RUNNING)
AUDIT_SIZES = (50, 100, 200, 400)
WORK: dict[str, tuple[Any, Callable[..., None]]] = {"Scoring": (Scoring, score), "Audit": (Audit, freeze)}


@transaction.atomic
def request_scoring(project: Project, methods: Collection[str]) -> Scoring:
    """It takes the place of any other that is under way. The last result stands until this one has its own."""
    if not (chosen := [method for method in METHODS if method in methods]):
        raise InputError("Choose at least one method.")
    if same := project.locked().scorings.filter(state__in=UNDER_WAY, methods=chosen).first():
        return same
    cancel_scoring(project)
    scoring = project.scorings.create(methods=chosen)
    _hand_over(scoring)
    return scoring


def cancel_scoring(project: Project) -> None:
    project.scorings.filter(state__in=UNDER_WAY).update(state=State.CANCELLED, finished=now())


@transaction.atomic
def request_audit(project: Project, size: int | None, token: str = "") -> Audit:
    """The seed is nobody's choice, so that nobody can choose the draw."""
    if size not in AUDIT_SIZES:
        raise InputError("Choose how many mentions to check.")
    if not project.locked().generation:
        raise InputError("This project has no index yet.")
    drawing = {"size": size, "seed": secrets.randbits(31)}
    audit, new = project.audits.get_or_create(token=token or secrets.token_hex(), defaults=drawing)
    if new:
        _hand_over(audit)
    return audit


def recover() -> None:
    """Called by each worker every second or so. It also clears away the audits that were discarded."""
    for model, _ in WORK.values():
        for job in model.objects.filter(silent(), state=State.RUNNING):
            _take_up(job, WORKER_DIED)
        for job in model.objects.filter(silent() | Q(heartbeat=None), state=State.QUEUED, project__deleted=False):
            _hand_over(job)
    for audit in Audit.objects.filter(state=State.CANCELLED)[:1]:
        thaw(audit)
        audit.delete()


@task(priority=-10)  # runs go first, since experts are answering meanwhile
def carry_out(kind: str, job_id: int) -> None:
    """Safe to repeat: it does nothing unless the job still waits."""
    model, work = WORK[kind]
    with transaction.atomic():
        waiting = model.objects.filter(pk=job_id, state=State.QUEUED, project__deleted=False)
        if not waiting.update(state=State.RUNNING, attempts=F("attempts") + 1, heartbeat=now()):
            return
        job = model.objects.select_related("project").get(pk=job_id)
    attempt(job, partial(work, report=partial(_report, job)), _take_up)


def _report(job: Any, **fields: Any) -> None:
    if not own(job).filter(project__deleted=False).update(**fields):
        raise Stopped


def _hand_over(job: Job) -> None:
    type(job)._default_manager.filter(pk=job.pk, state=State.QUEUED).update(heartbeat=now())
    transaction.on_commit(lambda: carry_out.enqueue(type(job).__name__, job.pk), robust=True)  # or else `recover` does


def _take_up(job: Job, cause: str) -> None:
    if job.attempts >= ATTEMPTS:
        fail(job, cause)
    else:
        own(job).update(state=State.QUEUED, heartbeat=None)
