"""The first page: the user's projects, and a new one from files or from the sample."""

from pathlib import PurePath

from django.contrib import messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.db.models import Count, OuterRef, Subquery, Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from disambig.models import Member, Project, Question, Table
from disambig.uploads import sample
from disambig.uploads.deleting import delete_project
from disambig.views.access import Request
from disambig.views.files import for_dropping, request_token, take_files


@require_http_methods(["GET", "HEAD", "POST"])
def projects(request: Request) -> HttpResponse:
    if request.method == "POST":
        return _create(request)
    tables = Table.objects.filter(project=OuterRef("project"), live=True).values("project")
    questions = Question.objects.filter(
        generation__project=OuterRef("project"), generation__live=True, state=Question.State.OPEN
    ).values("generation")
    members = Member.objects.filter(user=request.user).select_related("project").order_by("-project")
    counted = members.annotate(
        rows=Subquery(tables.annotate(total=Sum("size")).values("total")),
        questions=Subquery(questions.annotate(total=Count("*")).values("total")),
    )
    return render(request, "uploads/projects.html", {"members": counted, **for_dropping()})


def _create(request: Request) -> HttpResponse:
    name, files = " ".join(request.POST.get("name", "").replace("\0", "").split()), request.FILES.getlist("files")
    if "sample" in request.POST:
        name, files = "Sample: the Halloran letters", [SimpleUploadedFile(sample.FILE, sample.sample_csv())]
    if not name and not files:
        messages.error(request, "Choose a file, or give the project a name.")
        return redirect("projects")
    token = request_token(request, files, name)
    with transaction.atomic():
        defaults = {"name": (name or PurePath(files[0].name or "").stem)[:200]}
        project, created = Project.objects.get_or_create(token=token, defaults=defaults)
        if created:
            project.members.create(user=request.user, role=Member.Role.OWNER)
    if not files:
        return redirect("files", project.pk)
    if upload := take_files(request, project, token, files):
        return redirect("preview", project.pk, upload.pk)
    if created:
        delete_project(project)
    return redirect("projects")
