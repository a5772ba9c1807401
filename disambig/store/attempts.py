"""What every job shares: one attempt counts at a time, it is heard from while it lives, and it fails with a reason."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import TypeVar

from django.db import DatabaseError, connection
from django.db.models import Q, QuerySet
from django.utils.timezone import now

from disambig.errors import InputError
from disambig.models import Job

J = TypeVar("J", bound=Job)
BEAT = timedelta(seconds=2)
SILENCE = timedelta(seconds=20)  # after which a worker counts as dead
ATTEMPTS = 3
WORKER_DIED = "The worker stopped several times in the middle of this. It may be out of memory."
logger = logging.getLogger(__name__)


class Stopped(Exception):
    """The job was cancelled, or given to another worker."""


def attempt(job: J, work: Callable[[J], None], take_up: Callable[[J, str], None]) -> None:
    """Do a claimed job's `work`, which marks it done. `take_up` gets it, with the cause, if trying again may help."""
    try:
        with heartbeat(job):
            work(job)
    except Stopped:
        own(job).update(state=Job.State.CANCELLED, finished=now())
    except InputError as error:
        fail(job, str(error))
    except DatabaseError:
        logger.exception("Job %s lost the database", job.pk)
        connection.close_if_unusable_or_obsolete()
        take_up(job, "The database could not store the result. Its disk may be full.")
    except Exception as error:
        logger.exception("Job %s failed", job.pk)
        cause = (
            "There was not enough memory." if isinstance(error, MemoryError) else "The program met a fault of its own."
        )
        fail(job, f"{cause} The server's log has the details.")


def fail(job: Job, cause: str) -> None:
    own(job).update(state=Job.State.FAILED, error=cause, finished=now())


def own(job: J) -> QuerySet[J]:
    """The job, as long as this attempt is still the one that counts."""
    return type(job)._default_manager.filter(pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts)


def silent() -> Q:
    return Q(heartbeat__lt=now() - SILENCE)


@contextmanager
def heartbeat(job: Job) -> Iterator[None]:
    done = threading.Event()

    def beat() -> None:
        while not done.wait(BEAT.total_seconds()):
            with suppress(DatabaseError):
                own(job).update(heartbeat=now())
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        done.set()
