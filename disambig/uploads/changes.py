"""Changes to what an index is made from: the versions of tables in use, their columns' roles, and the settings.

Each is recorded with the values before and after, so that it applies, cancels and undoes as a whole. None loses a
decision.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.db import transaction
from django.db.models import Max, Q, QuerySet

from disambig import jobs, models, store
from disambig.errors import InputError
from disambig.models import Change, Project, Run, Table, Upload
from disambig.store import STAGES
from disambig.table import Column

Values = dict[str, Any]  # by "table:LINEAGE", "column:ID" or "setting:NAME"
SETTINGS = ("method", "namesakes")


@contextmanager
def recorded(project: Project, summary: str, undoes: Change | None = None) -> Iterator[None]:
    """Record what the block changes, if anything, and ask for the run that follows it."""
    with transaction.atomic():
        old = _values(project.locked())
        yield
        new = _values(project.locked())
        # The columns of a table that comes or goes are part of that table.
        compared = {name for name in old | new if name.startswith("table:")} | (old.keys() & new.keys())
        if changed := [name for name in compared if old.get(name) != new.get(name)]:
            before, after = ({name: values.get(name) for name in changed} for values in (old, new))
            newest = project.generations.aggregate(newest=Max("id", default=0))["newest"]
            project.changes.create(summary=summary, before=before, after=after, undoes=undoes, generation=newest)
            store.request_run(project)


def use(table: Table) -> None:
    """Make this the version that runs read."""
    summary = f"Restored {table}" if table.removed else f"Went to another version of {table}"
    with recorded(table.project, summary):
        put_to_use(table)


def put_to_use(table: Table) -> None:
    _put(table.project, {f"table:{table.lineage}": [table.pk, True]})


def remove(table: Table) -> None:
    with recorded(table.project, f"Removed {table}"):
        table.project.tables.filter(pk=table.pk, live=True).update(live=False, removed=True)


def set_roles(table: Table, columns: Sequence[Column]) -> None:
    """`columns` has the roles, in the table's order."""
    with recorded(table.project, f"Changed the roles in {table}"):
        for stored, column in zip(table.columns.all(), columns, strict=True):
            if (stored.role, stored.identifies) != (column.role, column.identifies):
                table.columns.filter(pk=stored.pk).update(role=column.role, identifies=column.identifies)


def reverse(change: Change, undo: bool) -> None:
    """Undo a change, or apply it again. That is a change too, so it can be cancelled."""
    with recorded(change.project, f"{'Undid' if undo else 'Applied again'}: {change}", undoes=change):
        change.refresh_from_db()
        if undo != (change.state == Change.State.APPLIED):  # the request has come twice
            return
        if not _is_reversible(change, _values(change.project.locked())):
            raise InputError("A later change stands in the way. Undo that one first.")
        _put(change.project, change.before if undo else change.after)
        _mark(change, Change.State.UNDONE if undo else Change.State.APPLIED)


def latest(project: Project, most: int) -> list[tuple[Change, bool]]:
    """The newest first, each with whether it can be undone or applied again."""
    values = _values(project)
    return [(one, _is_reversible(one, values)) for one in project.changes.filter(undoes=None).reverse()[:most]]


@transaction.atomic
def cancel_run(project: Project) -> None:
    """Stop the run, and take back the changes that the index does not follow yet. The first tables stay."""
    project = project.locked()
    if not project.runs.filter(state__in=jobs.UNDER_WAY, cancelling=False).exists():
        if project.runs.order_by("id").values_list("state", flat=True).last() == Run.State.DONE:
            raise InputError("The run had already finished. What it changed can be undone under Files.")
        return
    store.cancel(project)
    project.changes.filter(state=Change.State.CANCELLED).update(state=Change.State.UNDONE)
    if project.generation:
        waiting = project.changes.filter(generation__gte=project.generation.pk).reverse()
        for change in waiting.values_list("id", flat=True):
            _take_back(project.changes.get(pk=change))


def _take_back(change: Change) -> None:
    if change.state == Change.State.APPLIED:
        _put(change.project, change.before)
        _mark(change, Change.State.CANCELLED)


@transaction.atomic
def run_again(project: Project) -> None:
    """With the changes that were taken back, if the last run was cancelled."""
    progress = progress_of(project.locked())
    if not progress.run:
        for change in progress.taken_back:
            reverse(change, undo=False)
        store.request_run(project)


def lineages(project: Project) -> list[list[Table]]:
    """The versions of each table: the one that is in use or was removed, and then the others, newest first."""
    tables = project.tables.filter(pending=None).order_by("lineage", "-live", "-removed", "-id")
    return [list(versions) for _, versions in groupby(tables, lambda table: table.lineage)]


def _values(project: Project) -> Values:
    tables = project.tables.filter(Q(live=True) | Q(removed=True)).values_list("lineage", "id", "live")
    columns = models.Column.objects.filter(table__project=project, table__live=True)
    return (
        {f"table:{lineage}": version for lineage, *version in tables}
        | {f"column:{id}": role for id, *role in columns.values_list("id", "role", "identifies")}
        | {f"setting:{name}": getattr(project, name) for name in SETTINGS}
    )


def _put(project: Project, values: Values) -> None:
    for name, value in values.items():
        kind, _, id = name.partition(":")
        if kind == "setting":
            Project.objects.filter(pk=project.pk).update(**{id: value})
        elif kind == "column":
            models.Column.objects.filter(pk=id).update(role=value[0], identifies=value[1])
        else:
            project.tables.filter(lineage=id).update(live=False, removed=False)
            if value:
                project.tables.filter(pk=value[0]).update(live=value[1], removed=not value[1], pending=None)


def _is_reversible(change: Change, values: Values) -> bool:
    expected = change.after if change.state == Change.State.APPLIED else change.before
    return all(values.get(name) == value for name, value in expected.items())


def _mark(change: Change, state: Change.State) -> None:
    """To take back an undo is to apply again what it undid, and so on."""
    Change.objects.filter(pk=change.pk).update(state=state)
    if undone := change.undoes:
        _mark(undone, Change.State.UNDONE if undone.state == Change.State.APPLIED else Change.State.APPLIED)


@dataclass(frozen=True)
class Progress:
    """What is under way in a project, for its pages to show."""

    uploads: list[Upload]
    run: Run | None  # one that somebody asked for, if it waits or runs
    broken: Run | None  # the last, if it failed or was cancelled and none follows

    stages = STAGES

    @property
    def busy(self) -> bool:
        return bool(self.run) or any(upload.adding for upload in self.uploads)

    @property
    def passed(self) -> int:
        """How many stages are behind it."""
        return STAGES.index(self.run.stage) if self.run and self.run.stage in STAGES else 0

    @property
    def taken_back(self) -> list[Change]:
        """The changes that were cancelled with the last run."""
        if not self.broken or self.broken.state != Run.State.CANCELLED:
            return []
        return list(self.broken.project.changes.filter(state=Change.State.CANCELLED))

    @property
    def stamp(self) -> str:
        """It changes with what is shown, so that a poll replaces no button under the pointer for nothing."""
        run = self.run and (self.run.pk, self.run.state, self.passed, self.run.cancelling)
        return "-".join(map(str, [*(run or ()), *(upload.pk for upload in self.uploads if upload.adding)]))


def progress_of(project: Project) -> Progress:
    uploads = list(open_uploads(project).defer("preview", "choices"))  # first, since adding one starts a run
    runs = list(project.runs.order_by("-id")[:2])
    going = [run for run in reversed(runs) if run.state in jobs.UNDER_WAY]
    ended = next((run for run in runs if run not in going), None)
    asked = next((run for run in going if not run.learning), None)
    return Progress(uploads, asked, ended if ended and ended.state != Run.State.DONE and not asked else None)


def open_uploads(project: Project) -> QuerySet[Upload]:
    return project.uploads.exclude(step=Upload.Step.CLEAR)
