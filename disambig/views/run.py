"""The progress of a run, which a page polls for, and its buttons."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRefresh

from disambig.errors import InputError
from disambig.models import Member, Project
from disambig.uploads import changes
from disambig.views.access import Request, project_view, require_role


@require_http_methods(["GET", "HEAD", "POST"])
@project_view(Member.Role.VIEWER)
def run(request: Request, project: Project) -> HttpResponse:
    if request.method == "POST":
        require_role(request, Member.Role.REVIEWER)
        try:
            changes.cancel_run(project) if request.POST.get("action") == "cancel" else changes.run_again(project)
        except InputError as error:
            messages.error(request, str(error))
    if not request.htmx:
        return redirect("overview", project.pk)
    progress = changes.progress_of(project)
    if not progress.busy:
        return HttpResponseClientRefresh()
    if request.GET.get("stamp") == progress.stamp:
        return HttpResponse(status=204)
    return render(request, "runs/under_way.html", {"progress": progress})
