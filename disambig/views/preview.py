"""An upload before it is added. The form is sent at each change, and again and again while a worker has the upload."""

from typing import Any
from zlib import crc32

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect

from disambig import uploads
from disambig.errors import InputError
from disambig.models import Member, Project, Upload
from disambig.uploads.adding import way_of
from disambig.uploads.choices import ENCODINGS, ROLES, SEPARATOR_BY_NAME, Choices, holds_people
from disambig.uploads.preview import sheets_of
from disambig.views.access import Request, project_view
from disambig.views.deciding import report


@require_http_methods(["GET", "HEAD", "POST"])
@project_view(Member.Role.OWNER)
def preview(request: Request, project: Project, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(project.uploads, pk=upload_id)
    if request.method == "POST":
        upload = _act(request, upload)
    if upload.step == Upload.Step.CLEAR:
        return _leave(request, upload)
    if request.method == "POST" and not request.htmx:
        return redirect("preview", project.pk, upload.pk)
    stamp = _stamp(upload)
    if request.htmx and (request.POST or request.GET).get("stamp") == stamp:
        return HttpResponse(status=204)
    sheets = list(sheets_of(upload.preview))
    context = {
        "upload": upload,
        "files": _with_choices(upload),
        "list": upload.preview.get("list"),
        "stamp": stamp,
        "encodings": ENCODINGS,
        "separators": SEPARATOR_BY_NAME,
        "roles": ROLES,
        "usable": bool(sheets),
        "has_people": any(holds_people(one["chosen"]) for sheet in sheets for one in sheet["columns"]),
        "first": not project.tables.filter(live=True).exists(),
    }
    return render(request, "intake/preview.html" + ("#form" if request.htmx else ""), context)


def _act(request: Request, upload: Upload) -> Upload:
    if "discard" in request.POST:
        uploads.discard(upload)
        return Upload.objects.get(pk=upload.pk)
    try:
        chosen = uploads.choose(upload, Choices.from_form(request.POST.dict()))
        if "add" not in request.POST or chosen.adding or chosen.step == Upload.Step.CLEAR:
            return chosen
        if request.POST.get("stamp") not in (None, _stamp(chosen)):
            raise InputError("The preview has changed, so nothing was added yet. Check it once more.")
        return uploads.add(chosen)
    except InputError as error:
        messages.error(request, str(error))
        return upload


def _leave(request: Request, upload: Upload) -> HttpResponse:
    """To where the outcome shows, and can be undone."""
    project = upload.project
    page = "overview" if not project.generation and project.tables.filter(live=True).exists() else "files"
    if decision := project.decisions.filter(token=upload.token).first():
        report(request, decision)
    address = reverse(page, args=[project.pk])
    return HttpResponseClientRedirect(address) if request.htmx else redirect(address)


def _stamp(upload: Upload) -> str:
    """What the page would show, apart from the user's own choices."""
    return str(crc32(ascii((upload.step, upload.busy, upload.error, upload.preview)).encode()))


def _with_choices(upload: Upload) -> list[dict[str, Any]]:
    choices, files = Choices(upload.choices), upload.preview.get("files", [])
    for file in files:
        file["chosen"] = {kind: choices.get(kind, file["id"]) for kind in ("encoding", "separator")}
    for sheet in sheets_of(upload.preview):
        sheet |= {"used": choices.uses(sheet["id"], sheet.get("copy", False)), "way": way_of(sheet, choices)}
        sheet["chosen_header"] = choices.get("header", sheet["id"])
        for column in sheet["columns"]:
            column["chosen"] = choices.role(column["id"], column["role"])
        for doubt in sheet.get("overlap", {}).get("doubts", ()):
            doubt["chosen"] = choices.get("row", doubt["key"]) or doubt["suggested"]
    return list(files)
