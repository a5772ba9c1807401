"""A run's work: write a new generation beside the live one, then let it take over in one step."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Sum
from django.utils.timezone import now

from disambig.engine import propose as engine
from disambig.engine.constraints import Method, Settings
from disambig.errors import InputError
from disambig.models import Generation, Group, Mention, Person, Project, Question, Status, Subject, bulk
from disambig.store.carry import carry
from disambig.store.constraints import lessons
from disambig.store.deciding.log import last_decision
from disambig.store.deciding.overlay import catch_up, replay
from disambig.store.previous import read_previous
from disambig.store.questions import with_shared_identifiers
from disambig.store.store import store
from disambig.store.tables import Source, refresh_years
from disambig.table import Role

READING, STORING = "Reading the tables", "Storing the index"
STAGES = (READING, *engine.STAGES, STORING)
LAPS = 5
FOR_A_PAGE = timedelta(seconds=20)
FOR_AN_EXPORT = timedelta(minutes=30)


class Outdated(Exception):
    """The engine has merged away someone whom an expert decided on while it worked."""


def prepare(project: Project, settings: Settings, progress: Callable[[str], None]) -> Generation:
    """A complete generation that nobody sees yet."""
    progress(READING)
    with transaction.atomic():
        project = project.locked()
        tables, live = list(project.tables.filter(live=True).order_by("lineage")), project.generation
        generation = project.generations.create(tables=[table.pk for table in tables], through=last_decision(project))
    for table in tables:
        refresh_years(table)
    source = Source.load(tables)
    previous = read_previous(live, source)
    learnt = lessons(generation, previous, source)
    if settings.method != Method.DEFAULT:  # the published methods take no constraints
        learnt = replace(learnt, held=[one for one in previous.mentions if one.link.person in learnt.named])
    proposal = engine.propose(source.tables, learnt.constraints, settings, progress)
    if tables and not len(proposal.mentions) and not generation.through:
        raise InputError("No names of people were found. Check which columns hold people.")
    progress(STORING)
    proposal = with_shared_identifiers(proposal, learnt.constraints.persons)
    store(generation, source, carry(proposal, source, previous, learnt))
    columns = (column for table in source.tables for column in table.columns)
    generation.cells = sum(sum(map(bool, one.cells)) for one in columns if one.role in (Role.PEOPLE, Role.LAST))
    replay(generation)
    links = Mention.objects.of(generation.pk).filter(decision=None, group__status=Status.LINKED)
    generation.doubt = links.aggregate(doubt=Sum(1 - F("confidence"), default=0))["doubt"]
    return generation


def take_over(generation: Generation, finish: Callable[[int], None]) -> None:
    """Lay the decisions made meanwhile over it and make it live. `finish` is told how many questions that settled."""
    _check_subjects(generation)
    seen = generation.through
    for _ in range(LAPS):  # each is shorter than the last, and leaves less to do while experts have to wait
        seen = catch_up(generation, seen)
    with transaction.atomic():
        project = generation.project.locked()
        _check_subjects(generation)
        catch_up(generation, seen)
        finish(_settled(project.generation, generation))
        if old := project.generation:
            Generation.objects.filter(pk=old.pk).update(live=False)
            hold(old, FOR_A_PAGE)
        generation.live = True
        generation.save(update_fields=["live", "cells", "doubt"])


def hold(generation: Generation, time: timedelta = FOR_AN_EXPORT) -> None:
    """Keep a generation for a reader, even if a run replaces it."""
    until = now() + time
    Generation.objects.filter(pk=generation.pk).exclude(kept_until__gt=until).update(kept_until=until)


def discard(generation: Generation) -> None:
    for model in (Question, Mention, Group, Person):
        bulk.delete_block(model, generation.pk)
    generation.delete()


def _check_subjects(generation: Generation) -> None:
    late = Subject.objects.filter(decision__project=generation.project_id, decision__gt=generation.through)
    merged = Person.objects.filter(generation=generation, successor__gt="", key__in=late.values("key"))
    if any(proposed[-1] for proposed in merged.values_list("proposed", flat=True)):
        raise Outdated


def _settled(old: Generation | None, new: Generation) -> int:
    waiting = Question.objects.filter(generation=old, state=Question.State.OPEN)
    return waiting.exclude(key__in=Question.objects.filter(generation=new).values("key")).count() if old else 0
