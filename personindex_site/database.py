"""Bringing the database up to this version, and keeping copies of an SQLite one."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from disambig.errors import InputError

BACKUPS_KEPT = 7
MIGRATION_LOCK = 0x50494458  # any number that all processes share


def prepare() -> None:
    try:
        with _alone():
            _migrate()
    except DatabaseError as error:
        hint = ". Its disk may be full." if "disk I/O" in str(error) else ""
        raise InputError(f"The database cannot be used: {error}{hint}") from error


def _migrate() -> None:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    applied = {key for key in loader.applied_migrations if key[0] in loader.migrated_apps}
    replaced = {key for migration in loader.replacements.values() for key in migration.replaces}
    if applied - set(loader.disk_migrations) - replaced:
        raise InputError("The database comes from a newer version of Person Index. Upgrade, or restore a backup.")
    if executor.migration_plan(loader.graph.leaf_nodes()):
        if applied and connection.vendor == "sqlite":
            back_up("before-upgrade")
        call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def _alone() -> Iterator[None]:
    """Processes that start together on PostgreSQL take turns. The lock goes with the connection."""
    try:
        if connection.vendor == "postgresql":
            connection.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        yield
    finally:
        connection.close()


def checkpoint() -> None:
    """Copy SQLite's log into the database file, as far as that holds nobody up."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")


def backups() -> list[Path]:
    """Oldest first."""
    return sorted((settings.DATA / "backups").glob("*.sqlite3"))


def back_up_daily() -> None:
    yesterday = (datetime.now(UTC) - timedelta(days=1)).timestamp()
    if connection.vendor == "sqlite" and all(path.stat().st_mtime < yesterday for path in backups()):
        back_up("daily")


def back_up(reason: str) -> None:
    folder: Path = settings.DATA / "backups"
    folder.mkdir(exist_ok=True)
    draft = folder / "unfinished"
    draft.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(connection.settings_dict["NAME"])) as database:
            database.execute("VACUUM INTO ?", [str(draft)])  # a snapshot, which holds up no writer
        draft.replace(folder / f"{datetime.now(UTC):%Y-%m-%dT%H%M%S}-{reason}.sqlite3")
    except sqlite3.Error as error:
        raise InputError(f"The database could not be backed up: {error}") from error
    finally:
        draft.unlink(missing_ok=True)
    for old in backups()[:-BACKUPS_KEPT]:
        old.unlink()
