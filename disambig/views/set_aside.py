"""What was read as a place or an organisation, and so is in no entry. One click makes it a person."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render

from disambig import store
from disambig.models import Member, Mention, Project, Row, SetAside
from disambig.models.search import starting_words
from disambig.views.access import Request, project_view, require_role
from disambig.views.deciding import decide, origin
from disambig.views.evidence import columns_of
from disambig.views.persons import PAGE, tabs


@project_view(Member.Role.VIEWER)
def set_aside(request: Request, project: Project) -> HttpResponse:
    if request.method == "POST":
        require_role(request, Member.Role.REVIEWER)
    if not (generation := project.generation):
        return render(request, "index/none_yet.html", {"title": "Persons"})
    if request.method == "POST":
        decide(request, store.make_person, origin(request, "set aside"), request.POST.get("text", ""))
        return redirect(request.get_full_path())
    search = request.GET.get("q", "")
    texts = SetAside.objects.filter(starting_words(search), generation=generation).listed().order_by("-size", "text")
    page = Paginator(texts, PAGE).get_page(request.GET.get("page"))
    rows, columns = Row.objects.in_bulk([one.spans[0][0] for one in page]), columns_of(generation).in_bulk()
    examples = [
        Mention(row=rows[row], column=columns[column], start=start, end=end)
        for row, column, start, end in (one.spans[0] for one in page)
    ]
    context = {
        "page": page,
        "lines": list(zip(page, examples, strict=True)),
        "search": search,
        "tabs": tabs(generation),
    }
    return render(request, "index/set_aside.html#list" if request.htmx else "index/set_aside.html", context)
