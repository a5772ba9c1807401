"""Looking persons up in authority files: switching a service on, the job's progress, and the queue of candidates."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST, require_safe

from disambig import jobs, store
from disambig.engine import identifiers
from disambig.models import Finding, Generation, Member, Person, Project
from disambig.reconcile import lookups
from disambig.reconcile.services import Service
from disambig.views.access import Request, project_view
from disambig.views.deciding import decide, is_repeated, origin

PAGE = 10


class Card(NamedTuple):
    finding: Finding
    service: Service
    person: Person
    candidates: list[dict[str, Any]]

    @property
    def is_open(self) -> bool:
        return bool(self.candidates) and not any(one["accepted"] for one in self.candidates)


@require_safe
@project_view(Member.Role.VIEWER)
def authorities(request: Request, project: Project) -> HttpResponse:
    """One service's queue, or with `?person=` what each service offers for that person."""
    if not (generation := project.generation):
        return render(request, "index/none_yet.html", {"title": "Authorities"})
    services, seen = lookups.switched_on(project), store.last_decision(project)
    context: dict[str, Any] = {"listed": settings.AUTHORITIES.values(), "services": services, "seen": seen, "cards": []}
    if "person" in request.GET:
        person = _person(generation, request.GET["person"])
        findings = list(project.findings.filter(key=person.key, service__in=services).order_by("service"))
        context |= {"person": person, "lookups": project.lookups.filter(key=person.key, service__in=services)}
        context["cards"] = _cards(generation, [one for one in findings if one.state != Finding.State.FAILED])
    elif service := services.get(request.GET.get("service", "")) or next(iter(services.values()), None):
        page = Paginator(lookups.queue(project, service), PAGE).get_page(request.GET.get("page"))
        left = lookups.left_to_ask(project, service)
        context |= {
            "service": service,
            "page": page,
            "cards": _cards(generation, list(page)),
            "lookups": project.lookups.filter(key="", service=service.name),
            "left": left.count(),
            "confirmed_left": left.filter(confirmed=True).count(),
            "empty": project.findings.filter(service=service.name, state=Finding.State.EMPTY).count(),
        }
    context["under_way"] = any(one.state in jobs.UNDER_WAY for one in context.get("lookups", ()))
    return render(request, "authorities/page.html", context)


@require_safe
@project_view(Member.Role.VIEWER)
def progress(request: Request, project: Project) -> HttpResponse:
    """The page is loaded again when nothing is under way any more."""
    found = project.lookups.filter(key=request.GET.get("person", ""), state__in=jobs.UNDER_WAY)
    if "person" not in request.GET:
        found = found.filter(service=request.GET.get("service", ""))
    if not found:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "authorities/page.html#progress", {"lookups": found})


@project_view(Member.Role.OWNER)
def switch(request: Request, project: Project, name: str) -> HttpResponse:
    if not (service := settings.AUTHORITIES.get(name)):
        raise Http404
    if "off" in request.POST:
        lookups.switch_off(project, service)
        messages.success(request, f"{service.label} is switched off. The identifiers that were accepted stay.")
    elif request.POST.get("host") == service.host:
        lookups.switch_on(project, service, request.user.get_username())
        messages.success(request, f"{service.label} is switched on. Nothing is sent until someone starts a look-up.")
    else:
        return render(request, "authorities/consent.html", {"service": service})
    return _back(project, service=name)


@require_POST
@project_view(Member.Role.REVIEWER)
def look_up(request: Request, project: Project, key: str) -> HttpResponse:
    """One person, in every service that is switched on."""
    person = _person(project.generation, key)
    if "@" in person.name:
        messages.warning(request, "An e-mail address is never sent. Give the person a name first.")
        return _back(project, person=person.key)
    for service in lookups.switched_on(project).values():
        lookups.request(project, service, person.key)
    return _back(project, person=person.key)


@require_POST
@project_view(Member.Role.REVIEWER)
def act(request: Request, project: Project, name: str) -> HttpResponse:
    if not (service := lookups.switched_on(project).get(name)):
        raise Http404
    asked = request.POST
    if "cancel" in asked:
        lookups.cancel(project, service)
    elif "start" in asked:
        lookups.request(project, service, confirmed_only=asked["start"] == "confirmed")
    else:
        finding = get_object_or_404(project.findings, service=name, key=asked.get("key", ""))
        if "accept" in asked:
            _accept(request, service, finding, asked["accept"])
        elif "reject" in asked:
            project.findings.filter(pk=finding.pk).update(state=Finding.State.REJECTED)
            messages.success(request, f"None of the candidates is {finding.name}. The person's page can look again.")
        if "alone" in asked:
            return _back(project, person=finding.key)
    return _back(project, service=name, page=asked.get("page", "1"))


def _accept(request: Request, service: Service, finding: Finding, identifier: str) -> None:
    """Life dates that the person has already are kept."""
    person = _person(request.member.project.generation, finding.key)
    record = next((one for one in finding.candidates if one["identifier"] == identifier), None)
    by = origin(request, "authorities", {"service": service.label, "candidate": record})
    if not record:
        messages.warning(request, "The candidates have changed meanwhile. Nothing was accepted.")
    elif identifiers.clash(person.identifiers, [identifier]) and not is_repeated(by):
        messages.warning(request, f"{person} has another {service.label} identifier. Remove that one first.")
    else:
        values = {"identifiers": identifiers.normalised([*person.identifiers, identifier])}
        dates = {field: record[field] for field in ("born", "died") if record[field] and not getattr(person, field)}
        decide(request, store.edit, by, {person.key: values | dates})


def _cards(generation: Generation, findings: Sequence[Finding]) -> list[Card]:
    persons = store.standing(generation, [finding.key for finding in findings])
    holders = _holders(generation, {finding.service for finding in findings})

    def shown(record: dict[str, Any], person: Person) -> dict[str, Any]:
        key, label = identifiers.key(record["identifier"]), identifiers.label(record["identifier"])
        accepted = key in map(identifiers.key, person.identifiers)
        return record | {"label": label, "accepted": accepted, "holder": holders.get(key)}

    return [
        Card(one, settings.AUTHORITIES[one.service], person, [shown(record, person) for record in one.candidates])
        for one in findings
        if (person := persons.get(one.key))
    ]


def _holders(generation: Generation, schemes: set[str]) -> dict[str, str]:
    """For each identifier of these schemes, the name of a person who has it."""
    having = Q(*(Q(identifiers__icontains=f'"{scheme}:') for scheme in schemes), _connector=Q.OR)
    persons = Person.objects.filter(having, generation=generation).listed().values_list("name", "identifiers")
    return {identifiers.key(one): name for name, theirs in persons for one in theirs} if schemes else {}


def _person(generation: Generation | None, key: str) -> Person:
    if not generation or not (person := store.standing(generation, [key]).get(key)):
        raise Http404
    return person


def _back(project: Project, **query: str) -> HttpResponse:
    return redirect(f"{reverse('authorities', args=[project.pk])}?{urlencode(query)}")
