"""The lifecycle of background jobs: handed to a worker, claimed, heard from, cancelled, and recovered if it dies.

A job is a row (see `models.Job`). The task queue only wakes a worker, so a task that is lost or repeated does no harm.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any, Generic, TypeVar

from django.db import DatabaseError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils.timezone import now
from django_tasks import task

from disambig.errors import InputError, is_disk_full
from disambig.models import Job, Project

J = TypeVar("J", bound=Job)
State = Job.State
UNDER_WAY = (State.QUEUED, State.RUNNING)
LEARNING = "learning"  # the queue of the runs that follow from decisions
BEAT = timedelta(seconds=2)
SILENCE = timedelta(seconds=20)  # after which a worker counts as dead
ATTEMPTS = 3
WORKER_DIED = "The worker stopped several times in the middle of this. It may be out of memory."
logger = logging.getLogger(__name__)
_lifecycles: dict[str, "Lifecycle[Any]"] = {}


class Stopped(Exception):
    """The job was cancelled, or given to another worker."""


class Lifecycle(Generic[J]):
    """One kind of job. A higher `priority` goes first.

    `work` must be safe to repeat, and ends with `finish`. `tidy` clears away what such jobs leave behind.
    """

    def __init__(
        self, model: type[J], work: Callable[[J], None], tidy: Callable[[], None] = lambda: None, priority: int = 0
    ) -> None:
        self.model, self.work, self.tidy, self.priority = model, work, tidy, priority
        _lifecycles[model.__name__] = self

    def hand_over(self, job: J) -> None:
        """Wake a worker once the transaction commits. If that fails, `recover` tries again."""
        self.waiting().filter(pk=job.pk).update(heartbeat=now())
        wake = _carry_out.using(priority=self.priority, queue_name=self.queue(job))
        transaction.on_commit(lambda: wake.enqueue(self.model.__name__, job.pk), robust=True)

    def carry_out(self, job_id: int) -> None:
        """Do the job in this process, for as long as it is waiting: its work may queue a further step."""
        while job := self.claim(job_id):
            self._attempt(job)

    def recover(self) -> None:
        for job in self.model._default_manager.filter(silent(), state=State.RUNNING):
            self.take_up(job, WORKER_DIED)
        for job in self.due():
            self.hand_over(job)
        self.tidy()

    def queue(self, job: J) -> str:
        return "default"

    def waiting(self) -> QuerySet[J]:
        return self.model._default_manager.filter(_wanted(), state=State.QUEUED)

    def due(self) -> QuerySet[J]:
        """The waiting jobs that no worker has been woken for, or none that came."""
        return self.waiting().filter(silent() | Q(heartbeat=None))

    def claim(self, job_id: int) -> J | None:
        """Start a new attempt, unless the job has stopped waiting."""
        started = {"state": State.RUNNING, "attempts": F("attempts") + 1, "heartbeat": now()}
        with transaction.atomic():
            claimed = self.waiting().filter(pk=job_id).update(**started)
            return self.model._default_manager.get(pk=job_id) if claimed else None

    def take_up(self, job: J, cause: str) -> None:
        """Queue a broken-off job again, or fail it with the `cause` if that has not helped."""
        if job.tries >= ATTEMPTS:
            fail(job, cause)
        else:
            own(job).update(state=State.QUEUED, heartbeat=None)

    def _attempt(self, job: J) -> None:
        try:
            with heartbeat(job):
                self.work(job)
        except Stopped:
            cancel(own(job))
        except InputError as error:
            fail(job, str(error))
        except DatabaseError as error:
            logger.exception("Job %s lost the database", job.pk)
            connection.close_if_unusable_or_obsolete()
            cause = "The server's disk is full." if is_disk_full(error) else "The server's log has the cause."
            self.take_up(job, f"The database could not store the result. {cause}")
        except MemoryError:
            logger.exception("Job %s ran out of memory", job.pk)
            fail(job, "There was not enough memory. The server's log has the details.")
        except Exception:
            logger.exception("Job %s failed", job.pk)
            fail(job, "The program met a fault of its own. The server's log has the details.")


@task()
def _carry_out(kind: str, job_id: int) -> None:
    _lifecycles[kind].carry_out(job_id)


def recover() -> None:
    """Take up the jobs of dead workers, and hand over those that are due. Each worker calls it every second or so."""
    for lifecycle in _lifecycles.values():
        lifecycle.recover()


def report(job: Job, **fields: Any) -> None:
    """Set fields of a running job, or raise `Stopped` if this attempt is no longer wanted."""
    if not own(job).filter(_wanted()).update(**fields):
        raise Stopped


def finish(job: Job, **fields: Any) -> None:
    report(job, **{"state": State.DONE, "finished": now(), **fields})


def cancel(jobs: QuerySet[J]) -> None:
    """A running job stops at its next `report`."""
    jobs.filter(state__in=UNDER_WAY).update(state=State.CANCELLED, finished=now())


def fail(job: Job, cause: str) -> None:
    own(job).update(state=State.FAILED, error=cause, finished=now())


def own(job: J) -> QuerySet[J]:
    """The job, as long as this attempt is still the one that counts."""
    return type(job)._default_manager.filter(pk=job.pk, state=State.RUNNING, attempts=job.attempts)


def _wanted() -> Q:
    return Q(project__in=Project.objects.filter(deleted=False))


def silent() -> Q:
    return Q(heartbeat__lt=now() - SILENCE)


@contextmanager
def heartbeat(job: Job) -> Iterator[None]:
    """Show from another thread that the job's worker is alive."""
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
