"""A run's work: make the index from the tables and the log, and put it in the place of the live one in one step.

After an upload that means a new generation, written beside the live one. After a decision it mostly means a few rows,
which are amended in place.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import orjson
from django.db import transaction
from django.db.models import F, Q, TextField
from django.db.models.functions import Cast
from django.utils.timezone import now

from disambig.decisions.anchors import members_of
from disambig.decisions.apply import apply
from disambig.decisions.ids import Earlier, Ids
from disambig.decisions.kinds import Entry
from disambig.decisions.placing import Placed, place
from disambig.decisions.resolve import resolve
from disambig.engine import proposal as proposed
from disambig.engine import propose as engine
from disambig.engine.constraints import Settings
from disambig.engine.names import Name
from disambig.errors import InputError
from disambig.index import Index
from disambig.models import Column, Generation, Group, Mention, Person, Project, Question, Row, SetAside, Table, bulk
from disambig.models.queries import among
from disambig.questions.errors_left import errors_left
from disambig.store.cells import Cells
from disambig.store.change import Change
from disambig.store.enforcing import enforce
from disambig.store.lookups import last_decision
from disambig.store.members import count_unrecorded, read_entries, record_members
from disambig.store.rows import Rows, Written
from disambig.store.tables import Source, refresh_years
from disambig.table import NAME_ROLES, Role

READING, STORING = "Reading the tables", "Storing the index"
STAGES = (READING, *engine.STAGES, STORING)
IN_PLACE = 5000  # rows: to amend more would keep the experts waiting for the project's lock
LAPS = 5
FOR_A_PAGE = timedelta(seconds=20)
FOR_AN_EXPORT = timedelta(minutes=30)
STORED = (Question, Mention, Group, Person, SetAside)


class Outdated(Exception):
    """So many mentions were decided on during a run that enforcing them one by one would keep the experts waiting."""


@dataclass
class _Kept:
    """What a worker keeps of its last run, since the next is mostly on the same tables and nearly the same log."""

    tables: object = None  # what tells whether they are the same
    source: Source = field(default_factory=lambda: Source([]))
    stages: engine.Kept = field(default_factory=engine.Kept)
    entries: dict[tuple[int, str], Entry] = field(default_factory=dict)  # by id and token
    earlier: dict[tuple[Any, ...], Earlier] = field(default_factory=dict)  # by the stored row
    written: tuple[object, Written | None] = (None, None)  # a revision of a generation, and its mentions

    def load(self, tables: Sequence[Table]) -> Source:
        columns = list(Column.objects.filter(table__in=tables).values_list("id", "role", "identifies"))
        if self.tables != (signature := ([(one.pk, one.created) for one in tables], columns)):
            self.tables, self.source = None, Source([])  # frees the memory first
            self.stages, self.written = engine.Kept(), (None, None)
            self.tables, self.source = signature, Source.load(tables)
        return self.source

    def log(self, project: Project, through: int) -> list[Entry]:
        tokens = dict(project.decisions.filter(id__lte=through).values_list("id", "token"))
        fresh = read_entries(project, (id for id, token in tokens.items() if (id, token) not in self.entries))
        known = self.entries | {(entry.id, tokens[entry.id]): entry for entry in fresh}
        self.entries = {key: known[key] for key in tokens.items()}
        return list(self.entries.values())

    def ids(self, live: Generation | None) -> dict[str, Earlier]:
        """The senior first. A generation from the first release, which has no revision, is in no such order."""
        persons = Person.objects.filter(generation=live).order_by(
            *(["id"] if live and live.revision else ["-mentions", "id"])
        )
        rows = persons.values_list("key", "successor", *(Cast(one, TextField()) for one in ("proposed", "traces")))
        self.earlier = {row: self.earlier.get(row) or _earlier(*row) for row in (rows if live else ())}
        return {row[0]: one for row, one in self.earlier.items()}

    def take_written(self, generation: Generation) -> Written | None:
        (revision, written), self.written = self.written, (None, None)
        return written if revision == _revision(generation) else None


_kept = _Kept()


@dataclass
class Prepared:
    """An index that nobody sees yet: stored as a new generation, or else as the rows that the live one lacks."""

    rows: Rows
    fields: dict[str, Any]  # of its generation

    @property
    def in_place(self) -> bool:
        return self.rows.generation.live


def prepare(project: Project, settings: Settings, progress: Callable[[str], None], learning: bool = False) -> Prepared:
    """A `learning` run follows from decisions alone."""
    progress(READING)
    with transaction.atomic():
        project = project.locked()
        tables, live = list(project.tables.filter(live=True).order_by("lineage")), project.generation
        table_ids, through = [table.pk for table in tables], last_decision(project)
        same_tables = live is not None and live.tables == table_ids
        generation = (
            live
            if live and live.revision and same_tables and learning
            else project.generations.create(tables=table_ids)
        )
    for table in tables:
        refresh_years(table)
    source = _kept.load(tables)
    placed, ids = place(resolve(_kept.log(project, through)), source.places), Ids(_kept.ids(live), source.places)
    proposal = engine.propose(source.tables, placed.constraints, settings, progress, _kept.stages)
    ticked = any(column.role in NAME_ROLES for table in source.tables for column in table.columns)
    if ticked and not len(proposal.mentions) and not proposal.mentions.unlikely and not through:
        raise InputError("No names of people were found. Check which columns hold people.")
    progress(STORING)
    index = apply(proposal, placed, ids.carry)
    rows = Rows(
        generation, source, index, ids, placed.decided.deferred, not same_tables, _kept.take_written(generation)
    )
    if generation.live and sum(map(len, rows.differences)) > IN_PLACE:
        rows = Rows(project.generations.create(tables=table_ids), source, index, ids, rows.deferred, False, None)
    _write_ahead(rows)
    return Prepared(rows, {"through": through, **_figures(index, placed)})


def _write_ahead(rows: Rows) -> None:
    """All that needs no lock on the project."""
    if rows.generation.live:
        Generation.objects.filter(pk=rows.generation.pk).update(revision=F("revision") + 1)
        for difference in rows.differences:
            difference.retouch()
    else:
        for difference in rows.differences:
            difference.write(rows.generation)
        bulk.analyse(Row, *STORED)


def take_over(prepared: Prepared, finish: Callable[[int], None]) -> None:
    """Enforce the decisions made meanwhile and make it live. `finish` is told how many questions the run settled."""
    generation, seen = prepared.rows.generation, prepared.fields["through"]
    for _ in range(0 if prepared.in_place else LAPS):  # each leaves less to do while experts have to wait
        seen = _catch_up(generation, seen)
    with transaction.atomic():
        project = generation.project.locked()
        if count_unrecorded(project) > IN_PLACE:
            raise Outdated
        record_members(project, Q())  # while the groups that they stand in are still there
        finish(
            _amend(prepared.rows, last_decision(project) > seen) if prepared.in_place else _replace(project, generation)
        )
        _catch_up(generation, seen)
        Generation.objects.filter(pk=generation.pk).update(live=True, revision=F("revision") + 1, **prepared.fields)
        generation.refresh_from_db(fields=["revision"])
    _kept.written = _revision(generation), prepared.rows.written


def hold(generation: Generation, time: timedelta = FOR_AN_EXPORT) -> None:
    """Keep a generation for a reader, even if a run replaces it."""
    until = now() + time
    Generation.objects.filter(pk=generation.pk).exclude(kept_until__gt=until).update(kept_until=until)


def discard(generation: Generation) -> None:
    for model in STORED:
        bulk.delete_block(model, generation.pk)
    generation.delete()


def _earlier(key: str, successor: str, identity: str, traces: str) -> Earlier:
    name, *parts, others = orjson.loads(identity)
    return Earlier(proposed.Person(Name(*parts), name, tuple(others), key), successor, members_of(orjson.loads(traces)))


def _revision(generation: Generation) -> object:
    return generation.pk, generation.created, generation.revision


def _figures(index: Index, placed: Placed) -> dict[str, Any]:
    columns = (one for table in index.tables for one in table.columns if one.role in (Role.PEOPLE, Role.LAST))
    cells = sum(len(one.cells) - one.cells.count("") for one in columns)
    return {"cells": cells, "missing": placed.missing, **errors_left(index)._asdict()}


def _catch_up(generation: Generation, after: int) -> int:
    """Enforce whatever the log holds after a decision, and return the last."""
    project = generation.project
    later = read_entries(project, project.decisions.filter(id__gt=after).values_list("id", flat=True))
    if sum(len(subject.members) for entry in later for subject in entry.subjects) > IN_PLACE:
        raise Outdated
    for entry in later:
        with transaction.atomic(savepoint=False):
            enforce(Change(generation, entry.id, Cells(generation)), entry)
        bulk.let_others_write()
    return later[-1].id if later else after


def _replace(project: Project, new: Generation) -> int:
    if not (old := project.generation):
        return 0
    Generation.objects.filter(pk=old.pk).update(live=False)
    hold(old, FOR_A_PAGE)
    waiting = Question.objects.filter(generation=old, state=Question.State.OPEN)
    return waiting.exclude(key__in=Question.objects.filter(generation=new).values("key")).count()


def _amend(rows: Rows, overtaken: bool) -> int:
    """If clicks have `overtaken` the run, they may have used groups that it takes for empty, and changed counts."""
    settled = Question.objects.filter(among("id", rows.questions.gone), state=Question.State.OPEN).count()
    change = Change(rows.generation, None, Cells(rows.generation))
    if overtaken:
        mentions = Mention.objects.filter(
            among("id", [*(row[0] for row in rows.mentions.changed), *rows.mentions.gone])
        )
        change.groups.update(mentions.values_list("group", flat=True), rows.groups.gone)
        change.groups.update(row[0] for row in rows.groups.changed)
        change.groups.update(row[5] for row in (*rows.mentions.changed, *rows.mentions.added))
        change.persons.update(row[0] for row in rows.persons.changed)
        rows.groups.gone = []
    for difference in rows.differences:
        difference.write(rows.generation)
    change.finish()
    return settled
