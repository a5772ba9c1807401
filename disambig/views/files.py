"""A project's tables, and the way in for more files."""

from collections.abc import Sequence
from hashlib import sha256
from uuid import uuid4

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.db.models import prefetch_related_objects
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from disambig import uploads
from disambig.errors import InputError
from disambig.models import Member, Project, Upload
from disambig.sheets import limits
from disambig.uploads.tables import lineages
from disambig.views.access import Request, project_view, require_role

SET_ASIDE_SHOWN = 50


@require_http_methods(["GET", "HEAD", "POST"])
@project_view(Member.Role.VIEWER)
def files(request: Request, project: Project) -> HttpResponse:
    if request.method == "POST":
        return _upload(request, project)
    tables = lineages(project)
    prefetch_related_objects([versions[0] for versions in tables], "columns")
    log = project.decisions.in_force().select_related("user").defer("anchors", "details", "shown")
    set_aside = log.filter(effects__generation=project.generation, effects__missing__gt=0).reverse()
    context = {
        "tables": tables,
        "set_aside": set_aside[:SET_ASIDE_SHOWN],
        "set_aside_count": set_aside.count(),
        **for_dropping(),
    }
    return render(request, "intake/files.html", context)


def _upload(request: Request, project: Project) -> HttpResponse:
    require_role(request, Member.Role.OWNER)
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
        upload = uploads.receive(project, request.user, token, sent, content)
    except InputError as error:
        messages.error(request, str(error))
        return None
    causes = [file["error"] for file in upload.preview.get("files", ()) if file.get("gone")]
    if len(causes) < len(sent):
        return upload
    uploads.discard(upload)
    for cause in causes:
        messages.error(request, cause)
    return None


def for_dropping() -> dict[str, object]:
    """What a page with a drop zone needs."""
    return {"token": uuid4().hex, "megabytes": limits.MAX_BYTES // limits.MEGABYTE}


def request_token(request: Request, sent: Sequence["UploadedFile[bytes]"], *more: str) -> str:
    """The same for a request that is sent twice, but not for other files sent from the same page."""
    drawn = request.POST.get("token") or uuid4().hex
    return sha256(ascii((request.user.pk, drawn, [(one.name, one.size) for one in sent], more)).encode()).hexdigest()
