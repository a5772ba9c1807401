"""The process that carries out runs."""

import logging
import time
import uuid

from django.db import Error, connections
from django_tasks_db.management.commands.db_worker import Worker
from django_tasks_db.models import DBTaskResult

from disambig import runs
from personindex_site.logs import describe

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.1
TIDY_SECONDS = 0.5
RETRY_SECONDS = 3


def work() -> None:
    """Until a signal, which lets the task in hand finish. A database that is away is waited for."""
    worker = Worker(
        queue_names=["*"],
        excluded_queue_names=[],
        backend_name="default",
        worker_id=uuid.uuid4().hex,
        batch=True,
        interval=0,
        startup_delay=False,
        max_tasks=None,
    )
    worker.configure_signals()
    logger.info("Waiting for runs.")
    tidy_at = 0.0
    while worker.running:
        try:
            if time.monotonic() >= tidy_at:
                _tidy()
                tidy_at = time.monotonic() + TIDY_SECONDS
            worker.run()
            time.sleep(POLL_SECONDS)
        except Error as error:
            logger.warning(f"Waiting for the database. {describe(error)}")
            connections.close_all()
            time.sleep(RETRY_SECONDS)


def _tidy() -> None:
    runs.recover()
    DBTaskResult.objects.finished().delete()  # a run keeps its own outcome, and a traceback may quote a cell
