"""An upload's steps: receive it, read it for a preview, then add or discard it. Each is safe to repeat.

Reading, adding and clearing away are jobs, which a small upload does at once and a large one leaves to a worker.
"""

from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import F, QuerySet, Sum
from django.utils.timezone import now

from disambig import jobs
from disambig.errors import InputError
from disambig.models import Project, Upload
from disambig.sheets import MAX_BYTES
from disambig.uploads import adding, deleting, storage
from disambig.uploads.changes import open_uploads
from disambig.uploads.choices import Choices
from disambig.uploads.preview import first_glance, make_preview

State, Step = Upload.State, Upload.Step
# Up to these sizes a step takes less time than handing it to a worker, who may be busy with a run.
LIGHT_BYTES, LIGHT_ROWS = 300_000, 5_000
OVERTAKEN = "Something has changed since this preview was made, so nothing was added. Check it once more."


def receive(project: Project, user: User, token: str, files: Sequence["UploadedFile[bytes]"], content: str) -> Upload:
    """It starts as a running job, so that it is taken up like one if the server dies while the files are kept."""
    listed = [{"name": file.name, "size": file.size} for file in files]
    fields = {"user": user, "files": listed, "content": content, "state": State.RUNNING, "heartbeat": now()}
    upload, created = project.uploads.get_or_create(token=token, defaults=fields)
    if not created:
        return upload
    try:
        with jobs.heartbeat(upload):
            for at, file in enumerate(files):
                if (file.size or 0) <= MAX_BYTES:  # reading refuses the others by their size
                    storage.keep(upload, str(at), file)
    except InputError:
        discard(upload)
        raise
    return _read(upload, range(len(files)))


def choose(upload: Upload, choices: Choices) -> Upload:
    """Keep what the user has set, and read the files again if that bears on them."""
    before = Choices(upload.choices)
    if choices == before or not _unless_adding(upload).update(choices=choices.fields):
        return upload
    upload.choices = choices.fields
    files = [file for file in range(len(upload.files)) if choices.options(file) != before.options(file)]
    return _read(upload, files) if files or upload.content == Upload.Content.PEOPLE else upload


def add(upload: Upload) -> Upload:
    """Take in the upload with the choices that it has here, whatever an earlier request that came late has stored."""
    if upload.busy or upload.step == Step.CLEAR:
        return upload
    if upload.state == State.FAILED and upload.step == Step.READ:
        return _read(upload, [])
    adding.check(upload)
    unchanged = _unless_adding(upload).filter(attempts=upload.attempts, state=upload.state)
    return _start(upload, Step.ADD, unchanged, choices=upload.choices)


def discard(upload: Upload) -> None:
    """An attempt that is under way finds at its end that it no longer counts."""
    with transaction.atomic():
        upload.project.locked()
        open_uploads(upload.project).filter(pk=upload.pk).update(**_closed())
    _hand_over(upload, at_once=not upload.pending.exists())


def leaves_project_empty(upload: Upload) -> bool:
    """Whether its project was made by dropping files, and has nothing else to show for itself."""
    project = upload.project
    if not project.uploads.filter(token=project.token).exists() or project.members.count() > 1:
        return False
    return not (
        open_uploads(project).exists() or project.tables.filter(pending=None).exists() or project.decisions.exists()
    )


def _read(upload: Upload, files: Sequence[int]) -> Upload:
    if not _is_light(upload):
        _unless_adding(upload).update(preview=first_glance(upload, files))
    return _start(upload, Step.READ, _unless_adding(upload))


def _start(upload: Upload, step: Upload.Step, if_still: QuerySet[Upload], **fields: Any) -> Upload:
    if if_still.update(**_queued(step), **fields):
        _hand_over(upload, at_once=_is_light(upload))
    return Upload.objects.get(pk=upload.pk)


def _unless_adding(upload: Upload) -> QuerySet[Upload]:
    stored = open_uploads(upload.project).filter(pk=upload.pk)
    return stored.exclude(step=Step.ADD, state__in=[State.QUEUED, State.RUNNING])


def _is_light(upload: Upload) -> bool:
    rows = upload.project.tables.aggregate(rows=Sum("size", default=0))["rows"]
    return bool(sum(file["size"] for file in upload.files) <= LIGHT_BYTES and rows <= LIGHT_ROWS)


def _queued(step: Upload.Step) -> dict[str, Any]:
    """The fields that start a step."""
    return {"step": step, "state": State.QUEUED, "spent": F("attempts"), "error": "", "heartbeat": now()}


def _closed() -> dict[str, Any]:
    return _queued(Step.CLEAR) | {"preview": {}, "choices": {}}


def _hand_over(upload: Upload, at_once: bool = False) -> None:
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


def _make_preview(upload: Upload, remark: str = "") -> None:
    jobs.finish(upload, step=Step.READ, error=remark, preview=make_preview(upload))


def _add(upload: Upload) -> None:
    try:
        adding.add(upload, lambda: jobs.finish(upload, **_closed(), encoding=adding.encoding_of(upload)))
    except adding.Overtaken:
        _make_preview(upload, OVERTAKEN)


def _clear(upload: Upload) -> None:
    storage.remove_folder(upload.project_id, upload.pk)
    jobs.finish(upload)


STEPS = {Step.READ.value: _make_preview, Step.ADD.value: _add, Step.CLEAR.value: _clear}
UPLOADS = jobs.Lifecycle(Upload, _work, _tidy, priority=10)  # someone is waiting at a preview
