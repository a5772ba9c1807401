"""A project's tables, and the way in for more files."""

from collections.abc import Sequence
from hashlib import sha256
from uuid import uuid4

from django.conf import settings
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.db.models import prefetch_related_objects
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from disambig.errors import InputError
from disambig.models import Member, Project, Upload
from disambig.models.queries import among
from disambig.sheets import limits
from disambig.table import NAME_ROLES
from disambig.uploads import changes, steps
from disambig.views.access import Request, project_view, require_role

SET_ASIDE_SHOWN, CHANGES_SHOWN = 50, 5


@require_http_methods(["GET", "HEAD", "POST"])
@project_view(Member.Role.VIEWER)
def files(request: Request, project: Project) -> HttpResponse:
    if request.method == "POST":
        require_role(request, Member.Role.OWNER)
        return _reverse(request, project) if "change" in request.POST else _upload(request, project)
    tables = [versions for versions in changes.lineages(project) if versions[0].live or versions[0].removed]
    prefetch_related_objects([versions[0] for versions in tables], "columns")
    log = project.decisions.in_force().select_related("user").defer("anchors", "details", "shown")
    set_aside = log.filter(among("id", map(int, project.generation.missing if project.generation else ()))).reverse()
    context = {
        "tables": tables,
        "name_roles": NAME_ROLES,
        "changes": changes.latest(project, CHANGES_SHOWN),
        "set_aside": set_aside[:SET_ASIDE_SHOWN],
        "set_aside_count": set_aside.count(),
        **for_dropping(),
    }
    return render(request, "uploads/files.html", context)


def _reverse(request: Request, project: Project) -> HttpResponse:
    id = request.POST["change"]
    change = get_object_or_404(project.changes, pk=id if id.isdecimal() and len(id) < 19 else 0)
    try:
        changes.reverse(change, undo="undo" in request.POST)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("files", project.pk)


def _upload(request: Request, project: Project) -> HttpResponse:
    content = Upload.Content.PEOPLE if request.POST.get("content") == "people" else Upload.Content.TABLES
    if not (sent := request.FILES.getlist("files")):
        messages.error(request, "Choose a file first.")
    elif upload := take_files(request, project, request_token(request, sent, content), sent, content):
        return redirect("preview", project.pk, upload.pk)
    return redirect("files", project.pk)


def take_files(
    request: Request,
    project: Project,
    token: str,
    sent: Sequence["UploadedFile[bytes]"],
    content: str = Upload.Content.TABLES,
) -> Upload | None:
    """None, with a message for each file, if it is plain at once that none can be read."""
    try:
        upload = steps.receive(project, request.user, token, sent, content)
    except InputError as error:
        messages.error(request, str(error))
        return None
    causes = [file["error"] for file in upload.preview.get("files", ()) if file.get("gone")]
    if len(causes) < len(sent):
        return upload
    steps.discard(upload)
    for cause in causes:
        messages.error(request, cause)
    return None


def for_dropping() -> dict[str, object]:
    """What a page with a drop zone needs."""
    return {
        "token": uuid4().hex,
        "megabytes": limits.MAX_BYTES // limits.MEGABYTE,
        "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    }


def request_token(request: Request, sent: Sequence["UploadedFile[bytes]"], *more: str) -> str:
    """The same for a request that is sent twice, but not for other files sent from the same page."""
    drawn = request.POST.get("token") or uuid4().hex
    return sha256(ascii((request.user.pk, drawn, [(one.name, one.size) for one in sent], more)).encode()).hexdigest()
