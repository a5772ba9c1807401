"""The log and the labels as downloads."""

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from disambig.models import Member, Project
from disambig.quality.dataset import labels_zip
from disambig.quality.log_file import decisions_csv
from disambig.views.access import Request, project_view


@require_safe
@project_view(Member.Role.VIEWER)
def decisions(request: Request, project: Project) -> HttpResponseBase:
    return StreamingHttpResponse(decisions_csv(project), headers=_saved_as("decisions.csv", "text/csv; charset=utf-8"))


@require_safe
@project_view(Member.Role.VIEWER)
def labels(request: Request, project: Project) -> HttpResponse:
    if not project.generation:
        messages.warning(request, "There are no labels until the project has an index.")
        return redirect("evaluation", project.pk)
    return HttpResponse(labels_zip(project.generation), headers=_saved_as("labels.zip", "application/zip"))


def _saved_as(name: str, content_type: str) -> dict[str, str | None]:
    return {"Content-Type": content_type, "Content-Disposition": content_disposition_header(True, name)}
