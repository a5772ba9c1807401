"""The progress of a run, which a page polls for, and its buttons."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRefresh

from disambig import store
from disambig.models import Member, Project
from disambig.uploads.progress import progress_of
from disambig.views.access import Request, project_view, require_role


@require_http_methods(["GET", "HEAD", "POST"])
@project_view(Member.Role.VIEWER)
def run(request: Request, project: Project) -> HttpResponse:
    if request.method == "POST":
        require_role(request, Member.Role.REVIEWER)
        if request.POST.get("action") == "cancel":
            store.cancel(project)
        elif not progress_of(project).run:
            store.request_run(project)
    if not request.htmx:
        return redirect("overview", project.pk)
    progress = progress_of(project)
    if not progress.busy:
        return HttpResponseClientRefresh()
    if request.GET.get("stamp") == progress.stamp:
        return HttpResponse(status=204)
    return render(request, "runs/under_way.html", {"progress": progress})
