"""The people who came from a list: the spellings linked to each, those proposed, and who has no mention."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render

from disambig import jobs, store
from disambig.models import Generation, Member, Person, Project, Question, ref
from disambig.models.queries import among
from disambig.models.search import starting_words
from disambig.store.lookups import by_key
from disambig.views import summaries
from disambig.views.access import Request, project_view, require_role
from disambig.views.deciding import decide, origin
from disambig.views.persons import PAGE, spellings_of, tabs

Queue = Question.Queue
SHOWN = {"": "All", "proposed": "With proposals", "linked": "Mentioned", "none": "No mention"}
FAIR = 0.05  # the probability from which a mention is proposed for its third and later candidates too
PERSON, MENTIONS = "person", "mentions"  # what a proposal would give to the listed person


@dataclass
class Proposal:
    """Another entry of the index, or the ambiguous mentions of one spelling, that may be a listed person."""

    text: str
    question: str  # the key of the first that asks about it
    reasons: list[str]
    person: Person | None = None
    refs: list[str] = field(default_factory=list)
    odds: list[float] = field(default_factory=list)
    years: str = ""

    @property
    def probability(self) -> float:
        return sum(self.odds) / len(self.odds)

    @property
    def likely(self) -> bool:
        """More likely than not, so that no mention is likely for two persons."""
        return min(self.odds) > 0.5

    @property
    def size(self) -> int:
        return self.person.mentions if self.person else len(self.refs)

    @property
    def value(self) -> str:
        """For the form. It names the very mentions that were counted on the page."""
        return f"{PERSON} {self.person.key}" if self.person else " ".join([MENTIONS, *self.refs])


class Line(NamedTuple):
    person: Person
    years: str
    spellings: list[tuple[str, int]]
    proposals: list[Proposal]


@project_view(Member.Role.VIEWER)
def listed(request: Request, project: Project) -> HttpResponse:
    if request.method == "POST":
        require_role(request, Member.Role.REVIEWER)
    if not (generation := project.generation):
        return render(request, "index/none_yet.html", {"title": "Persons"})
    if request.method == "POST":
        decide(request, store.accept, origin(request, "list"), _accepted(request.POST))
        return redirect(request.get_full_path())
    search, show = request.GET.get("q", ""), request.GET.get("show", "")
    members = Person.objects.filter(generation=generation, seeded=True).listed().order_by("sort", "key")
    sizes = dict(members.values_list("key", "mentions"))
    asked = _asked(generation, sizes)
    keys = list(members.filter(starting_words(search)).values_list("key", flat=True) if search else sizes)
    lists = {
        "": keys,
        "proposed": [key for key in keys if key in asked],
        "linked": [key for key in keys if sizes[key]],
        "none": [key for key in keys if not sizes[key]],
    }
    page = Paginator(lists.get(show, keys), PAGE).get_page(request.GET.get("page"))
    context = {
        "tabs": tabs(generation),
        "lists": [(name, label, len(lists[name])) for name, label in SHOWN.items()],
        "chosen": show if show in lists else "",
        "search": search,
        "updating": project.runs.filter(state__in=jobs.UNDER_WAY).exists(),
        "page": page,
        "lines": _lines(generation, list(page), asked),
    }
    return render(request, "index/listed.html#list" if request.htmx else "index/listed.html", context)


def _accepted(form: QueryDict) -> dict[str, tuple[list[str], list[str]]]:
    """By listed person, the keys of the other entries and the refs of the mentions that were ticked."""
    accepted: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for name, values in form.lists():
        for kind, _, rest in (value.partition(" ") for value in values if name.startswith("for:")):
            others, refs = accepted[name.removeprefix("for:")]
            others += [rest] if kind == PERSON else []
            refs += rest.split() if kind == MENTIONS else []
    return dict(accepted)


class Asked(NamedTuple):
    question: int
    rank: int  # of the listed person among a mention's candidates
    other: str | None  # the key of the possible duplicate


def _asked(generation: Generation, members: Iterable[str]) -> dict[str, list[Asked]]:
    """By listed person, the open questions that have them as one of the two likeliest answers, or a fair one."""
    asked, keys, merged = defaultdict(list), set(members), store.redirects(generation)
    questions = store.waiting(generation).filter(queue__in=[Queue.DUPLICATES, Queue.AMBIGUOUS])
    for id, queue, *proposed in questions.values_list("id", "queue", "person__key", "other__key"):
        pair = [merged.get(key, key) for key in proposed]
        for rank, (key, other) in enumerate([pair, pair[::-1]]):
            if key in keys and not (other in keys if queue == Queue.DUPLICATES else rank and key == other):
                asked[key].append(Asked(id, rank, other if queue == Queue.DUPLICATES else None))
    crowded = questions.filter(queue=Queue.AMBIGUOUS, data__candidates__2__1__gte=FAIR)
    for id, data in crowded.values_list("id", "data"):
        ranked = [merged.get(key, key) for key, probability, _ in data["candidates"] if probability >= FAIR]
        for rank, key in enumerate(ranked[2:], 2):
            if key in keys and key not in ranked[:rank]:
                asked[key].append(Asked(id, rank, None))
    return asked


def _lines(generation: Generation, keys: list[str], asked: dict[str, list[Asked]]) -> list[Line]:
    own = [one for key in keys for one in asked.get(key, ())]
    persons = by_key(generation, [*keys, *(one.other for one in own if one.other)])
    brief, written = summaries.in_brief(generation, persons.values()), spellings_of([persons[key] for key in keys])
    questions = _questions(one.question for one in own)
    lines = []
    for key in keys:
        proposals: dict[tuple[str, str | None], Proposal] = {}
        for id, rank, other in asked.get(key, ()):
            question, person = questions[id], persons.get(other or "")
            odds, reasons = question["pair"] if person else question["candidates"][rank][1:3]
            text = person.name if person else question["text"]
            proposal = proposals.setdefault((text, other), Proposal(text, question["key"], reasons, person))
            proposal.odds.append(odds)
            proposal.refs += [] if person else [question["ref"]]
            proposal.years = brief[person.pk].years if person else ""
        ranked, pk = sorted(proposals.values(), key=lambda one: -one.probability), persons[key].pk
        lines.append(Line(persons[key], brief[pk].years, written[pk].most_common(), ranked))
    return lines


def _questions(ids: Iterable[int]) -> dict[int, dict[str, Any]]:
    fields = (
        "id",
        "key",
        "data",
        "mention__row__key",
        "mention__column__key",
        "mention__start",
        "mention__group__text",
    )
    return {
        id: data | {"key": key, "pair": (data.get("probability"), data.get("reasons")), "ref": place[0] and ref(*place)}
        for id, key, data, *place in Question.objects.filter(among("id", ids)).values_list(*fields)
    }
