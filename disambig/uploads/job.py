"""The life of an upload's steps: handed to a worker, carried out, or taken up again if that worker dies."""

from typing import Any

from django.db import transaction
from django.db.models import F, Q
from django.utils.timezone import now
from django_tasks import task

from disambig.models import Project, Upload
from disambig.store.attempts import ATTEMPTS, WORKER_DIED, Stopped, attempt, fail, own, silent
from disambig.uploads import adding, deleting, storage
from disambig.uploads.preview import make_preview

State, Step = Upload.State, Upload.Step
OVERTAKEN = "Something has changed since this preview was made, so nothing was added. Check it once more."


def queued(step: Upload.Step) -> dict[str, Any]:
    """The fields that start a step."""
    return {"step": step, "state": State.QUEUED, "spent": F("attempts"), "error": "", "heartbeat": now()}


def closed() -> dict[str, Any]:
    return queued(Step.CLEAR) | {"preview": {}, "choices": {}}


def hand_over(upload: Upload, at_once: bool = False) -> None:
    if at_once:
        take_step.call(upload.pk)
    else:
        Upload.objects.filter(pk=upload.pk, state=State.QUEUED).update(heartbeat=now())
        transaction.on_commit(lambda: take_step.enqueue(upload.pk), robust=True)  # or else `recover` does


def recover() -> None:
    """Called by each worker every second or so: take up dead steps, and go on with deleted projects."""
    uploads = Upload.objects.defer("preview", "choices")
    for upload in uploads.filter(silent(), state=State.RUNNING):
        _take_up(upload, WORKER_DIED)
    for upload in uploads.filter(silent() | Q(heartbeat=None), state=State.QUEUED, project__deleted=False):
        hand_over(upload)
    for upload in uploads.filter(state=State.FAILED, pending__isnull=False)[:1]:
        deleting.delete_tables(upload.pending.filter(pending__state=State.FAILED))
    for project in Project.objects.filter(deleted=True):
        deleting.purge(project)


@task(priority=10)  # someone is waiting at a preview, so it goes before runs
def take_step(upload_id: int) -> None:
    """Safe to repeat: it does nothing unless a step is waiting."""
    while upload := _claim(upload_id):
        attempt(upload, _work, _take_up)


def _work(upload: Upload) -> None:
    deleting.delete_tables(upload.pending.all())  # of an attempt that broke off
    try:
        STEPS[upload.step](upload)
    except Stopped:
        if not Upload.objects.filter(pk=upload.pk).exclude(step=Step.CLEAR).exists():
            storage.remove_folder(upload.project_id, upload.pk)  # it was discarded while this attempt wrote there
        raise


def _read(upload: Upload, remark: str = "") -> None:
    _finish(upload, state=State.DONE, step=Step.READ, error=remark, preview=make_preview(upload))


def _add(upload: Upload) -> None:
    try:
        adding.add(upload, lambda: _finish(upload, **closed()))
    except adding.Overtaken:
        _read(upload, OVERTAKEN)


def _clear(upload: Upload) -> None:
    storage.remove_folder(upload.project_id, upload.pk)
    _finish(upload, state=State.DONE)


STEPS = {Step.READ.value: _read, Step.ADD.value: _add, Step.CLEAR.value: _clear}


def _finish(upload: Upload, **fields: Any) -> None:
    if not own(upload).update(**fields, finished=now()):
        raise Stopped


@transaction.atomic
def _claim(upload_id: int) -> Upload | None:
    waiting = Upload.objects.filter(pk=upload_id, state=State.QUEUED, project__deleted=False)
    if waiting.update(state=State.RUNNING, attempts=F("attempts") + 1, heartbeat=now()):
        return Upload.objects.select_related("project").get(pk=upload_id)
    return None


def _take_up(upload: Upload, cause: str) -> None:
    if upload.attempts - upload.spent >= ATTEMPTS:
        fail(upload, cause)
    else:
        own(upload).update(state=State.QUEUED, heartbeat=None)
