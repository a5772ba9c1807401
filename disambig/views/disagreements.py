"""The labels that one method contradicts or leaves as questions, with the cells that they are about."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from disambig.models import Job, Member, Project
from disambig.quality.board import Board
from disambig.quality.judging import Outcome
from disambig.quality.scoring import KEPT, Shown
from disambig.views.access import Request, project_view

PAGE = 30


@require_safe
@project_view(Member.Role.VIEWER)
def disagreements(request: Request, project: Project) -> HttpResponse:
    if not (scoring := project.scorings.filter(state=Job.State.DONE).last()):
        return redirect("evaluation", project.pk)
    board, asked = Board(scoring), request.GET
    at = scoring.methods.index(asked["method"]) if asked.get("method") in scoring.methods else 0
    outcome = Outcome.ASKS if asked.get("outcome") == Outcome.ASKS else Outcome.DIFFERS
    bulk = bool(asked.get("bulk"))
    lines = board.lines(bulk)
    line = next((line for line in lines if line.statement == asked.get("statement", "")), lines[0] if lines else None)
    found = scoring.disagreements.filter(method=scoring.methods[at], outcome=outcome, bulk=bulk)
    if line and line.statement:
        found = found.filter(statement=line.statement)
    found = found.select_related("decision").defer("decision__anchors", "decision__details", "decision__shown")
    page = Paginator(found, PAGE).get_page(asked.get("page"))
    context = {
        "name": board.names[at],
        "tabs": [(name, one, getattr(one, outcome)) for name, one in zip(board.names, line.tallies, strict=True)]
        if line
        else [],
        "method": scoring.methods[at],
        "outcome": outcome,
        "bulk": bulk,
        "line": line,
        "tally": line.tallies[at] if line else None,
        "cut": line and getattr(line.tallies[at], outcome) > page.paginator.count and KEPT,
        "page": page,
        "found": [(one.decision, [Shown(*values) for values in one.mentions]) for one in page],
    }
    return render(request, "evaluation/disagreements.html", context)
