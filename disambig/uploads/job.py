"""An upload's steps as jobs: read it, add it, and clear away what it has left."""

from typing import Any

from django.db.models import F
from django.utils.timezone import now

from disambig import jobs
from disambig.models import Project, Upload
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
        UPLOADS.carry_out(upload.pk)
    else:
        UPLOADS.hand_over(upload)


def _tidy() -> None:
    """Remove the tables of a failed step, and go on with deleted projects."""
    for upload in Upload.objects.defer("preview", "choices").filter(state=State.FAILED, pending__isnull=False)[:1]:
        deleting.delete_tables(upload.pending.filter(pending__state=State.FAILED))
    for project in Project.objects.filter(deleted=True):
        deleting.purge(project)


def _work(upload: Upload) -> None:
    deleting.delete_tables(upload.pending.all())  # of an attempt that broke off
    try:
        STEPS[upload.step](upload)
    except jobs.Stopped:
        if not Upload.objects.filter(pk=upload.pk).exclude(step=Step.CLEAR).exists():
            storage.remove_folder(upload.project_id, upload.pk)  # it was discarded while this attempt wrote there
        raise


def _read(upload: Upload, remark: str = "") -> None:
    jobs.finish(upload, step=Step.READ, error=remark, preview=make_preview(upload))


def _add(upload: Upload) -> None:
    try:
        adding.add(upload, lambda: jobs.finish(upload, **closed()))
    except adding.Overtaken:
        _read(upload, OVERTAKEN)


def _clear(upload: Upload) -> None:
    storage.remove_folder(upload.project_id, upload.pk)
    jobs.finish(upload)


STEPS = {Step.READ.value: _read, Step.ADD.value: _add, Step.CLEAR.value: _clear}
UPLOADS = jobs.Lifecycle(Upload, _work, _tidy, priority=10)  # someone is waiting at a preview
