"""The process that carries out runs."""

import logging
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from django.conf import settings
from django.db import Error, connection
from django_tasks_db.management.commands.db_worker import Worker
from django_tasks_db.models import DBTaskResult

from disambig import jobs
from personindex_site import database
from personindex_site.collector import without_cycle_collection
from personindex_site.logs import describe

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.1
RELIEF_POLL_SECONDS = 0.4
TIDY_SECONDS = 0.5
RETRY_SECONDS = 3


class _Worker(Worker):
    def run_task(self, db_task_result: "DBTaskResult[Any, Any]") -> None:
        with without_cycle_collection():
            super().run_task(db_task_result)
        DBTaskResult.objects.finished().delete()  # a job keeps its own outcome, and a traceback may quote a cell


def work(relief: bool = False) -> None:
    """Until a signal, which lets the task in hand finish.

    A `relief` worker takes what the other has no time for, but leaves it the runs that follow from decisions.
    """
    import_module(settings.ROOT_URLCONF)  # which loads every kind of job
    worker = _Worker(
        queue_names=["*"],
        excluded_queue_names=[jobs.LEARNING] if relief else [],
        backend_name="default",
        worker_id=uuid.uuid4().hex,
        batch=False,
        interval=RELIEF_POLL_SECONDS if relief else POLL_SECONDS,
        startup_delay=False,
        max_tasks=None,
    )
    worker.configure_signals()
    if not relief:
        threading.Thread(target=_tidy, daemon=True).start()
    logger.info("Waiting for runs.")
    while worker.running:
        with _surviving():
            worker.run()


def _tidy() -> None:
    while True:
        with _surviving():
            jobs.recover()
            database.checkpoint()
        time.sleep(TIDY_SECONDS)


@contextmanager
def _surviving() -> Iterator[None]:
    try:
        yield
        return
    except Error as error:
        logger.warning(f"Waiting for the database. {describe(error)}")
    except Exception:
        logger.exception("The worker met a fault, and goes on.")
    connection.close()
    time.sleep(RETRY_SECONDS)
