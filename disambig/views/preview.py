"""An upload before it is added. The form is sent at each change, and again and again while a worker has the upload."""

from typing import Any
from zlib import crc32

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect, reswap

from disambig.errors import InputError
from disambig.models import Member, Project, Upload
from disambig.uploads import deleting, roles, steps
from disambig.uploads.adding import way_of
from disambig.uploads.choices import ENCODINGS, SEPARATOR_BY_NAME, Choices
from disambig.uploads.preview import sheets_of
from disambig.views.access import Request, project_view
from disambig.views.deciding import report
from disambig.views.settings import NAMESAKES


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
    if not request.htmx:
        return render(request, "uploads/preview.html", _context(upload, stamp))
    if (request.POST or request.GET).get("stamp") != stamp:
        return render(request, "uploads/preview.html#form", _context(upload, stamp))
    if upload.busy:
        return HttpResponse(status=204)
    return reswap(render(request, "uploads/preview.html#outcomes", _context(upload, stamp)), "none")


def _context(upload: Upload, stamp: str) -> dict[str, Any]:
    project, sheets = upload.project, list(sheets_of(upload.preview))
    return {
        "upload": upload,
        "files": _with_choices(upload),
        "list": upload.preview.get("list"),
        "id_header": Choices(upload.choices).get("id", "list"),
        "stamp": stamp,
        "encodings": ENCODINGS,
        "separators": SEPARATOR_BY_NAME,
        "namesake_settings": NAMESAKES,
        "namesakes": Choices(upload.choices).get("setting", "namesakes") or project.namesakes,
        "usable": bool(sheets),
        "has_people": any(sheet["roles"]["people"] for sheet in sheets),
        "first": not project.tables.filter(live=True).exists(),
    }


def _act(request: Request, upload: Upload) -> Upload:
    if "discard" in request.POST:
        steps.discard(upload)
        return Upload.objects.get(pk=upload.pk)
    try:
        chosen = steps.choose(upload, Choices.from_form(request.POST.dict()))
        if "add" not in request.POST or chosen.adding or chosen.step == Upload.Step.CLEAR:
            return chosen
        if request.POST.get("stamp") not in (None, _stamp(chosen)):
            raise InputError("The preview has changed, so nothing was added yet. Check it once more.")
        return steps.add(chosen)
    except InputError as error:
        messages.error(request, str(error))
        return upload


def _leave(request: Request, upload: Upload) -> HttpResponse:
    """To where the outcome shows, and can be undone."""
    project = upload.project
    if "discard" in request.POST and steps.leaves_project_empty(upload):
        deleting.delete_project(project)
        return redirect("projects")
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
        sheet |= {"used": choices.uses(sheet), "way": way_of(sheet, choices)}
        sheet["chosen_header"] = choices.get("header", sheet["id"])
        sheet |= {"update": choices.get("update", sheet["id"]), "roles": roles.form(sheet["columns"], choices)}
        for doubt in sheet.get("overlap", {}).get("doubts", ()):
            doubt["chosen"] = choices.get("row", doubt["key"]) or doubt["suggested"]
    return list(files)
