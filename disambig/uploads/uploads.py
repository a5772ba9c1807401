"""What a user does with an upload: send it, change its preview, add it or discard it. Each is safe to repeat."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet, Sum
from django.utils.timezone import now

from disambig.errors import InputError
from disambig.jobs import heartbeat
from disambig.models import Project, Upload
from disambig.sheets import MAX_BYTES
from disambig.uploads import adding, job, storage
from disambig.uploads.choices import Choices
from disambig.uploads.preview import first_glance

State, Step = Upload.State, Upload.Step
# Up to these sizes a step takes less time than handing it to a worker, who may be busy with a run.
LIGHT_BYTES, LIGHT_ROWS = 300_000, 5_000


def open_uploads(project: Project) -> QuerySet[Upload]:
    return project.uploads.exclude(step=Step.CLEAR)


def receive(project: Project, user: User, token: str, files: Sequence["UploadedFile[bytes]"], content: str) -> Upload:
    """It starts as a running job, so that it is taken up like one if the server dies while the files are kept."""
    listed = [{"name": file.name, "size": file.size} for file in files]
    fields = {"user": user, "files": listed, "content": content, "state": State.RUNNING, "heartbeat": now()}
    upload, created = project.uploads.get_or_create(token=token, defaults=fields)
    if not created:
        return upload
    try:
        with heartbeat(upload):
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
    """Take in what the preview shows."""
    if upload.busy or upload.step == Step.CLEAR:
        return upload
    if upload.state == State.FAILED and upload.step == Step.READ:
        return _read(upload, [])
    adding.check(upload)
    return _start(upload, Step.ADD, _unless_adding(upload).filter(attempts=upload.attempts, state=upload.state))


def discard(upload: Upload) -> None:
    """An attempt that is under way finds at its end that it no longer counts."""
    with transaction.atomic():
        upload.project.locked()
        open_uploads(upload.project).filter(pk=upload.pk).update(**job.closed())
    job.hand_over(upload, at_once=not upload.pending.exists())


def _read(upload: Upload, files: Sequence[int]) -> Upload:
    if not _is_light(upload):
        _unless_adding(upload).update(preview=first_glance(upload, files))
    return _start(upload, Step.READ, _unless_adding(upload))


def _start(upload: Upload, step: Upload.Step, if_still: QuerySet[Upload]) -> Upload:
    if if_still.update(**job.queued(step)):
        job.hand_over(upload, at_once=_is_light(upload))
    return Upload.objects.get(pk=upload.pk)


def _unless_adding(upload: Upload) -> QuerySet[Upload]:
    stored = open_uploads(upload.project).filter(pk=upload.pk)
    return stored.exclude(step=Step.ADD, state__in=[State.QUEUED, State.RUNNING])


def _is_light(upload: Upload) -> bool:
    rows = upload.project.tables.aggregate(rows=Sum("size", default=0))["rows"]
    return bool(sum(file["size"] for file in upload.files) <= LIGHT_BYTES and rows <= LIGHT_ROWS)
