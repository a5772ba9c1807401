"""The persons to choose from, as the expert types."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from disambig.models import Member, Project, Question
from disambig.views.access import Request, project_view
from disambig.views.queue import options


@require_safe
@project_view(Member.Role.VIEWER)
def search(request: Request, project: Project) -> HttpResponse:
    text, found = request.GET.get("q", ""), []
    if generation := project.generation:
        asked = Question.objects.filter(generation=generation, key=request.GET.get("question", "")).first()
        found = options.search(generation, text, asked.data.get("candidates", ()) if asked else ())
    return render(request, "queue/options.html", {"options": found, "searched": text.strip()})
