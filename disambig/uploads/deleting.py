"""Really removing tables and projects. Rows have no cascade in the database, so they go first, a chunk at a time."""

import time
from collections.abc import Iterable

from django.db import connection, transaction

from disambig import store
from disambig.models import FrozenMention, Job, Project, Row, Table, bulk
from disambig.uploads import storage

LIGHT_ROWS = 5_000


def delete_project(project: Project) -> None:
    """It is out of everyone's reach at once. A worker removes what is large, or what a job still writes to."""
    with transaction.atomic():
        Project.objects.filter(pk=project.locked().pk).update(deleted=True)
        project.members.all().delete()
        store.cancel(project)
    if sum(project.tables.values_list("size", flat=True)) <= LIGHT_ROWS:
        purge(project)


def purge(project: Project) -> None:
    """Safe to repeat. The project's own row goes last, so that `recover` finds whatever a crash has left."""
    if any(jobs.filter(state=Job.State.RUNNING).exists() for jobs in (project.runs, project.uploads, project.audits)):
        return
    storage.remove_folder(project.pk)
    for generation in project.generations.all():
        store.discard(generation)
    for audit in project.audits.all():
        bulk.delete_block(FrozenMention, audit.pk)
    delete_tables(project.tables.all())
    Project.objects.filter(pk=project.pk).delete()
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            for _ in range(600):  # the log holds copies of the deleted pages, and cannot be emptied while it is read
                if not cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    break
                time.sleep(0.05)


def delete_tables(tables: Iterable[Table]) -> None:
    for table in tables:
        bulk.delete_block(Row, table.pk)
        Table.objects.filter(pk=table.pk).delete()


def delete_unfinished(tables: Iterable[Table]) -> None:
    """Those that never went live. A commit can succeed though it reports a fault, so the database is asked."""
    delete_tables([table for table in tables if not Table.objects.filter(pk=table.pk, pending=None).exists()])
