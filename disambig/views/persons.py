"""The person index: search, sort and page it; confirm or merge several at once."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render

from disambig import decisions
from disambig.browsing.lines import lines
from disambig.browsing.listing import ORDERS, SHOWN, Listing
from disambig.models import Member, Person, Project
from disambig.views.access import Request, project_view, require_role
from disambig.views.deciding import decide, is_repeated, number, origin

PAGE = 50
MOST_CHOSEN = 500
STALE = "This list has changed since the page was shown. Look again, then confirm."


@project_view(Member.Role.VIEWER)
def persons(request: Request, project: Project) -> HttpResponse:
    if request.method == "POST":
        require_role(request, Member.Role.REVIEWER)
    if not project.generation:
        return render(request, "index/none_yet.html", {"title": "Persons"})
    show, order = request.GET.get("show", ""), request.GET.get("order", "")
    listing = Listing(
        project.generation,
        request.GET.get("q", ""),
        show if show in SHOWN else "",
        order if order in ORDERS else "name",
    )
    if request.method == "POST":
        return _decide(request, project, listing)
    page = Paginator(listing.persons().values_list("id", flat=True), PAGE).get_page(request.GET.get("page"))
    everyone = Person.objects.filter(generation=project.generation).defer("proposed", "contexts", "search")
    found = Person.objects.defer("proposed", "contexts", "search").in_bulk(list(page))
    keys = request.GET.getlist("key")[:MOST_CHOSEN]
    chosen = sorted(everyone.filter(key__in=keys, successor=""), key=lambda one: keys.index(one.key)) if keys else []
    shown = [*chosen, *(found[id] for id in page if found[id] not in chosen)]
    rows = lines(project.generation, shown)
    context = {"listing": listing, "page": page, "rows": rows, "chosen": chosen, "tabs": SHOWN}
    return render(request, "index/persons.html#list" if request.htmx else "index/persons.html", context)


def _decide(request: Request, project: Project, listing: Listing) -> HttpResponse:
    by, keys = origin(request, "persons"), request.POST.getlist("key")
    action = request.POST.get("action")
    if action == "merge":
        known = decisions.standing(listing.generation, keys)
        keys.sort(key=lambda key: known[key].precedence if key in known else ())
        if decide(request, decisions.merge, by, keys):
            return redirect("person", project.pk, keys[0])
    elif action == "confirm ready":
        ready = list(Listing(listing.generation, listing.search, "ready").persons().values_list("key", flat=True))
        if len(ready) == number(request.POST.get("count")) or is_repeated(by):
            decide(request, decisions.confirm, by, ready)
        else:
            messages.warning(request, STALE)
    else:
        decide(request, decisions.confirm, by, keys)
    query = request.GET.copy()
    query.pop("key", None)
    return redirect(f"{request.path}?{query.urlencode()}")
