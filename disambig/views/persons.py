"""The list of persons: search, sort and page it, and decide on several at once."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlencode

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from disambig import store
from disambig.engine.names import Name, whole
from disambig.models import Generation, Group, Member, Person, Project, Question
from disambig.models.search import starting_words
from disambig.store.lookups import by_key
from disambig.views import summaries
from disambig.views.access import Request, project_view, require_role
from disambig.views.deciding import decide, digest, is_repeated, origin
from disambig.views.evidence import Layouts, columns_of, people_columns

PAGE = 50
MOST_CHOSEN = 500
NAMESAKE_ROWS, NAMESAKE_TRAITS = 5, 3  # read and shown, to tell two of one name apart
STALE = "This list has changed since the page was shown. Look again, then confirm."
SHOWN = {"": "All", "ready": "Ready to confirm", "asked": "In question", "confirmed": "Confirmed"}
ORDERS = {
    "name": ("sort", "key"),
    "-name": ("-sort", "key"),
    "mentions": ("mentions", "sort", "key"),
    "-mentions": ("-mentions", "sort", "key"),
}


@dataclass(frozen=True)
class Listing:
    generation: Generation
    search: str = ""
    show: str = ""
    order: str = "name"

    def persons(self) -> QuerySet[Person]:
        persons = Person.objects.filter(self._matching(), generation=self.generation).listed()
        persons = persons.order_by(*ORDERS[self.order])
        if self.show == "confirmed":
            return persons.filter(confirmed=True)
        if self.show == "asked":
            return persons.filter(id__in=self._in_question())
        if self.show == "ready":
            return persons.filter(confirmed=False).exclude(id__in=self._in_question())
        return persons

    def _matching(self) -> Q:
        """An id that was merged away finds the person whom it leads to."""
        holders = store.standing(self.generation, [self.search.strip()]) if self.search.strip() else {}
        return starting_words(self.search) | Q(*(Q(pk=person.pk) for person in holders.values()))

    def _in_question(self) -> QuerySet[Question, tuple[int | None]]:
        """The ids of the persons whom an unanswered question is about, or who are among its two likeliest answers.

        One question stands for all the doubtful finds that are alike.
        """
        doubted = Group.objects.filter(generation=self.generation, doubtful=True, decision=None, size__gt=0)
        asked = store.waiting(self.generation)
        one, other = (asked.exclude(**{field: None}).values_list(field) for field in ("person", "other"))
        return one.union(other, doubted.exclude(person=None).values_list("person"), all=True)


class Line(NamedTuple):
    person: Person
    summary: summaries.Summary
    written: list[str]  # the other spellings
    telling: list[summaries.Trait]  # from its rows, if someone else has the same name


@project_view(Member.Role.VIEWER)
def persons(request: Request, project: Project) -> HttpResponse:
    if request.method == "POST":
        require_role(request, Member.Role.REVIEWER)
    if not (generation := project.generation):
        return render(request, "index/none_yet.html", {"title": "Persons"})
    search, show, order = (request.GET.get(name, "") for name in ("q", "show", "order"))
    listing = Listing(generation, search, show if show in SHOWN else "", order if order in ORDERS else "name")
    if request.method == "POST":
        return _decide(request, project, listing)
    keys = list(listing.persons().values_list("key", flat=True))
    page = Paginator(keys, PAGE).get_page(request.GET.get("page"))
    chosen = request.GET.getlist("key")[:MOST_CHOSEN]
    shown = dict.fromkeys([*(key for key in chosen if key not in page.object_list), *page])
    found = by_key(generation, shown)
    rows = _lines(project, generation, [found[key] for key in shown if key in found and found[key].listed])
    context = {
        "listing": listing,
        "tabs": tabs(generation),
        "page": page,
        "rows": rows,
        "dated": any(row.summary.by_year for row in rows),
        "roles": len({column.header for column in people_columns(columns_of(generation))}) > 1,
        "chosen": set(chosen),
        "digest": digest(keys) if listing.show == "ready" else "",
    }
    return render(request, "index/persons.html#list" if request.htmx else "index/persons.html", context)


def tabs(generation: Generation) -> dict[str, object]:
    return {"shown": SHOWN, "has_list": Person.objects.filter(generation=generation, seeded=True).exists()}


def spellings_of(persons: Sequence[Person]) -> dict[int, Counter[str]]:
    """By person id. A name that is spread over columns is given whole."""
    written: dict[int, Counter[str]] = defaultdict(Counter)
    groups = Group.objects.filter(person__in=persons, size__gt=0).order_by("text")
    for person_id, size, text, *name in groups.values_list("person", "size", "text", *Name._fields):
        written[person_id][whole(text, Name(*name))] += size
    return written


def _decide(request: Request, project: Project, listing: Listing) -> HttpResponse:
    by, keys = origin(request, "persons"), request.POST.getlist("key")
    match request.POST.get("action"):
        case "merge":
            return redirect(f"{reverse('merge', args=[project.pk])}?{urlencode({'key': keys}, doseq=True)}")
        case "not a person":
            decide(request, store.remove, by, keys)
        case "confirm ready":
            ready = list(listing.persons().values_list("key", flat=True))
            if digest(ready) == request.POST.get("digest") or is_repeated(by):
                decide(request, store.confirm, by, ready)
            else:
                messages.warning(request, STALE)
        case _:
            decide(request, store.confirm, by, keys)
    query = request.GET.copy()
    query.pop("key", None)
    return redirect(f"{request.path}?{query.urlencode()}")


def _lines(project: Project, generation: Generation, persons: Sequence[Person]) -> list[Line]:
    brief, written = summaries.in_brief(generation, persons), spellings_of(persons)
    telling = _telling(project, generation, persons)
    return [Line(one, brief[one.pk], _others(one, written[one.pk]), telling.get(one.pk, [])) for one in persons]


def _others(person: Person, spellings: Counter[str]) -> list[str]:
    return [text for text, _ in spellings.most_common() if text not in (person.name, person.heading)]


def _telling(project: Project, generation: Generation, persons: Sequence[Person]) -> dict[int, list[summaries.Trait]]:
    """For those who have a namesake, what their rows hold. What the namesake's rows lack comes first."""
    alike = Person.objects.filter(generation=generation, sort__in={one.sort for one in persons}).listed()
    shared = set(alike.values("name").annotate(count=Count("*")).filter(count__gt=1).values_list("name", flat=True))
    if not (namesakes := [one for one in persons if one.name in shared]):
        return {}
    summed = dict(
        zip(namesakes, summaries.of_persons(generation, Layouts(project), namesakes, NAMESAKE_ROWS), strict=True)
    )
    holders = Counter((one.name, trait) for one in namesakes for trait in summed[one].shares)

    def rarest(person: Person) -> list[summaries.Trait]:
        commonest = [trait for trait, _ in summed[person].shares.most_common()]
        return sorted(commonest, key=lambda trait: holders[person.name, trait])[:NAMESAKE_TRAITS]

    return {one.pk: rarest(one) for one in namesakes}
