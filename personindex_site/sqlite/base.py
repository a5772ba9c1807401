"""SQLite has one lock for writers, and no queue for it.

Left to itself, a waiting writer looks ever more rarely, in the end every 100 ms, and so misses the short pauses that
a run leaves between its writes. Here the threads of a process queue, and the first of them looks every millisecond.
"""

import threading
import time
from collections.abc import Callable
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

PATIENCE = 30  # seconds
_queue = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    # Either holds 64 bits. But only an `integer` primary key finds its row without a second index.
    data_types = base.DatabaseWrapper.data_types | {"BigIntegerField": "integer"}

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self.execute_wrappers.append(_in_turn)

    def get_new_connection(self, conn_params: Any) -> Any:
        opened = super().get_new_connection(conn_params | {"timeout": PATIENCE})
        opened.execute("PRAGMA busy_timeout=0")
        return opened


def _in_turn(execute: Callable[..., Any], *statement: Any) -> Any:
    """A transaction takes the lock as it begins, so a statement that finds it taken has done nothing yet."""
    try:
        return execute(*statement)
    except OperationalError as error:
        if not _is_busy(error):
            raise
    deadline = time.monotonic() + PATIENCE
    with _queue:
        while True:
            try:
                return execute(*statement)
            except OperationalError as error:
                if not _is_busy(error) or time.monotonic() > deadline:
                    raise
            time.sleep(0.001)


def _is_busy(error: OperationalError) -> bool:
    return getattr(error.__cause__, "sqlite_errorname", "") in ("SQLITE_BUSY", "SQLITE_BUSY_RECOVERY")
