from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from disambig.models import Member, Project
from disambig.uploads import deleting
from disambig.views.access import Request, project_view


@require_http_methods(["GET", "HEAD", "POST"])
@project_view(Member.Role.OWNER)
def delete_project(request: Request, project: Project) -> HttpResponse:
    if request.method == "POST" and request.POST.get("sure"):
        deleting.delete_project(project)
        messages.success(request, f"Deleted “{project}”.")
        return redirect("projects")
    return render(request, "uploads/delete.html", {"decisions": project.decisions.in_force().count()})
