"""Looking a project's persons up in authority services, as a job that stores its findings batch by batch."""

import threading
import time
from collections.abc import Iterator, Sequence
from functools import partial

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Count, Exists, OuterRef, QuerySet

from disambig import jobs
from disambig.engine.names import Name
from disambig.errors import InputError
from disambig.models import Finding, Lookup, Mention, Person, Project
from disambig.reconcile.client import Client, Record, ServiceError
from disambig.reconcile.ranking import Sought, ranked
from disambig.reconcile.services import Service

BETWEEN_BATCHES = 0.5  # seconds; the public services are run by volunteers
LOOKING_AGAIN = 0.5  # seconds after which a waiting job sees that it was cancelled
NO_DATES = "The service failed to give life dates, so some candidates have none."


def switched_on(project: Project) -> dict[str, Service]:
    """A consent lapses when the installation drops the service, or moves it to another host."""
    given = set(project.consents.values_list("service", "host"))
    return {name: service for name, service in settings.AUTHORITIES.items() if (name, service.host) in given}


def switch_on(project: Project, service: Service, owner: str) -> None:
    project.consents.update_or_create(service=service.name, defaults={"host": service.host, "given_by": owner})


@transaction.atomic
def switch_off(project: Project, service: Service) -> None:
    project.consents.filter(service=service.name).delete()
    cancel(project, service)


def cancel(project: Project, service: Service) -> None:
    jobs.cancel(project.lookups.filter(service=service.name))


@transaction.atomic
def request(project: Project, service: Service, key: str = "", confirmed_only: bool = False) -> Lookup:
    """For one person, or for all that are left. A look-up that failed or was cancelled is resumed by asking again."""
    same = project.locked().lookups.filter(service=service.name, key=key)
    if under_way := same.filter(state__in=jobs.UNDER_WAY).first():
        return under_way
    same.delete()
    lookup = project.lookups.create(service=service.name, key=key, confirmed_only=confirmed_only)
    LOOKUPS.hand_over(lookup)
    return lookup


def unidentified(project: Project, service: Service) -> QuerySet[Person]:
    """The persons without an identifier of this service. An e-mail address in place of a name is never sent."""
    return _persons(project).exclude(identifiers__icontains=f'"{service.name}:')


def left_to_ask(project: Project, service: Service) -> QuerySet[Person]:
    """Also those who have been renamed since they were looked up."""
    answered = _findings_of_each(project, service).exclude(state=Finding.State.FAILED)
    return unidentified(project, service).exclude(Exists(answered))


def queue(project: Project, service: Service) -> QuerySet[Finding]:
    """The findings to decide on, the best fit first. Undoing an acceptance brings its finding back."""
    waiting = unidentified(project, service).filter(key=OuterRef("key"))
    findings = project.findings.filter(Exists(waiting), service=service.name, state=Finding.State.OPEN)
    return findings.order_by("-points", "id")


def _active_years(persons: Sequence[Person]) -> dict[int, dict[int, int]]:
    """By person, the mentions in each year."""
    years: dict[int, dict[int, int]] = {person.pk: {} for person in persons}
    mentions = Mention.objects.filter(group__person__in=persons, row__year__gt=0).order_by()
    for person, year, count in mentions.values_list("group__person", "row__year").annotate(Count("id")):
        years[person][year] = count
    return years


def _persons(project: Project) -> QuerySet[Person]:
    live = project.generations.filter(live=True).values_list("id", flat=True).first()
    return Person.objects.filter(generation=live or 0).listed().exclude(name__contains="@")


def _findings_of_each(project: Project, service: Service) -> QuerySet[Finding]:
    return project.findings.filter(service=service.name, key=OuterRef("key"), name=OuterRef("name"))


def _work(lookup: Lookup) -> None:
    client = Client(_service(lookup), partial(_wait, lookup))
    done, total = 0, 1 if lookup.key else _left(lookup, client.service).count()
    jobs.report(lookup, done=0, total=total)
    for batch in _batches(lookup, client):
        _wait(lookup, BETWEEN_BATCHES if done else 0, "")
        years = _active_years(batch)
        try:
            results = client.look_up([person.name for person in batch])
        except ServiceError:
            if not lookup.key:
                _store(lookup, [_finding(lookup, person, Finding.State.FAILED) for person in batch])
            raise
        done += len(batch)
        findings = [_found(lookup, one, years[one.pk], records) for one, records in zip(batch, results, strict=True)]
        _store(lookup, findings, done=done, total=max(done, total))
    jobs.finish(lookup, remark="" if client.gives_dates else NO_DATES)


def _batches(lookup: Lookup, client: Client) -> Iterator[list[Person]]:
    """The most mentioned first. The names of a batch that failed come last and singly: one may have been the cause."""
    project, service, size = lookup.project, client.service, client.batch_size
    if lookup.key:
        yield from ([person] for person in list(_persons(project).filter(key=lookup.key)))
        return
    tried = Exists(_findings_of_each(project, service))
    while batch := list(_left(lookup, service).exclude(tried).order_by("-mentions", "id")[:size]):
        yield batch
    failed = project.findings.filter(service=service.name, state=Finding.State.FAILED).order_by("id")
    for key in list(failed.values_list("key", flat=True)):
        yield from ([person] for person in list(_left(lookup, service).filter(key=key)))


def _left(lookup: Lookup, service: Service) -> QuerySet[Person]:
    left = left_to_ask(lookup.project, service)
    return left.filter(confirmed=True) if lookup.confirmed_only else left


def _service(lookup: Lookup) -> Service:
    if not (service := switched_on(lookup.project).get(lookup.service)):
        raise InputError("The service has been switched off.")
    return service


def _wait(lookup: Lookup, seconds: float, why: str) -> None:
    until = time.monotonic() + seconds
    while (left := until - time.monotonic()) > 0:
        jobs.report(lookup, remark=why and f"{why} Trying again in {left:.0f} s.")
        time.sleep(min(left, LOOKING_AGAIN))
    jobs.report(lookup, remark="")
    _service(lookup)


def _finding(lookup: Lookup, person: Person, state: Finding.State) -> Finding:
    return Finding(project=lookup.project, service=lookup.service, key=person.key, name=person.name, state=state)


def _found(lookup: Lookup, person: Person, years: dict[int, int], records: Sequence[Record]) -> Finding:
    finding = _finding(lookup, person, Finding.State.OPEN if records else Finding.State.EMPTY)
    name = Name(person.first, person.middle, person.last, person.suffix)
    if fitted := ranked(Sought(name, years, person.born, person.died), records):
        finding.candidates = [record._asdict() | {"fits": fits} for record, fits in fitted]
        finding.points = sum(fit.points for fit in fitted[0][1])
    return finding


@transaction.atomic
def _store(lookup: Lookup, findings: Sequence[Finding], **progress: int) -> None:
    project = lookup.project.locked()
    jobs.report(lookup, remark="", **progress)
    project.findings.filter(service=lookup.service, key__in=[one.key for one in findings]).delete()
    Finding.objects.bulk_create(findings)


class _InThread(jobs.Lifecycle[Lookup]):
    """A look-up mostly waits for the network, so it leaves its worker free for runs."""

    def carry_out(self, job_id: int) -> None:
        threading.Thread(target=self._in_thread, args=[job_id], name="look-up", daemon=True).start()

    def _in_thread(self, job_id: int) -> None:
        try:
            super().carry_out(job_id)
        finally:
            connection.close()


LOOKUPS = _InThread(Lookup, _work, priority=10)
