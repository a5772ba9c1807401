"""The two worker processes beside the server: started again when they die, and gone when the server goes."""

import logging
import multiprocessing
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import wait

from personindex_site.startup import start_django

logger = logging.getLogger(__name__)


@contextmanager
def supervised_workers() -> Iterator[None]:
    """Two, so that one project's long run does not hold up another's upload."""
    stopping = threading.Event()
    threads = [threading.Thread(target=_supervise, args=[stopping, relief]) for relief in (False, True)]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        for thread in threads:
            thread.join()


def _supervise(stopping: threading.Event, relief: bool) -> None:
    while True:
        process = multiprocessing.get_context("spawn").Process(target=_work, args=[relief])
        process.start()
        while process.is_alive() and not stopping.wait(0.2):
            pass
        process.kill()  # a run in hand is safe to repeat, and the next worker resumes it
        process.join()
        if stopping.wait(1):
            return
        logger.warning("The worker ended with status %s, and is started again.", process.exitcode)


def _work(relief: bool) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)  # an expert waits for the server, and seldom for a worker
    start_django(None)

    from personindex_site.worker import work

    logging.getLogger("personindex_site.worker").setLevel(logging.WARNING)  # the link stays the last word
    work(relief)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(0)
