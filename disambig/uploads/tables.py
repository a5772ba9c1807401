"""Changes to the tables that a project holds. None loses a decision, and each can be reversed."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from django.db import transaction

from disambig.errors import InputError
from disambig.models import Project, Table
from disambig.store import request_run
from disambig.table import Role


def lineages(project: Project) -> list[list[Table]]:
    """The versions of each table: the live one, if it has not been removed, and then the others, newest first."""
    tables = project.tables.filter(pending=None).order_by("lineage", "-live", "-id")
    return [list(versions) for _, versions in groupby(tables, lambda table: table.lineage)]


@transaction.atomic
def use(table: Table) -> None:
    """Make this the version that runs read."""
    versions = table.project.locked().tables.filter(lineage=table.lineage)
    if versions.filter(pk=table.pk, live=False).update(live=True):
        versions.exclude(pk=table.pk).update(live=False)
        request_run(table.project)


@transaction.atomic
def remove(table: Table) -> None:
    if table.project.locked().tables.filter(pk=table.pk, live=True).update(live=False):
        request_run(table.project)


@transaction.atomic
def set_roles(table: Table, roles: Mapping[int, Role]) -> None:
    """By the id of the column."""
    project = table.project.locked()
    columns = list(table.columns.all())
    check_roles([roles.get(column.pk, Role(column.role)) for column in columns])
    changed = [column.pk for column in columns if roles.get(column.pk, column.role) != column.role]
    for id in changed:
        table.columns.filter(pk=id).update(role=roles[id])
    if changed and table.live:
        request_run(project)


def check_roles(roles: Sequence[Role]) -> None:
    if {Role.FIRST, Role.MIDDLE, Role.SUFFIX} & {*roles} and Role.LAST not in roles:
        raise InputError("A name spread over columns needs a “Last name” column. For names on their own, use “People”.")
