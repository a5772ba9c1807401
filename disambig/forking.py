"""Work on a second core, in a forked copy of this process, so that only its result has to be sent."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import BinaryIO, NoReturn, TypeVar, cast

T = TypeVar("T")


@contextmanager
def meanwhile(work: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """Start `work`, and give the call that waits for its result or raises its error.

    Forking is safe only on Linux and with one thread. Elsewhere that call does the work itself.
    """
    if sys.platform != "linux" or threading.active_count() > 1:
        yield work
        return
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as pipe:
        with os.fdopen(writing, "wb") as back:
            if not (child := os.fork()):
                pipe.close()
                _send(work, back)
        try:
            yield lambda: cast(T, _received(pipe))
        finally:
            os.kill(child, signal.SIGKILL)  # it has ended, unless its result was not waited for
            os.waitpid(child, 0)


def _send(work: Callable[[], object], pipe: BinaryIO) -> NoReturn:
    try:
        try:
            outcome = pickle.dumps(work())
        except Exception as error:
            outcome = pickle.dumps(error)
        pipe.write(outcome)
        pipe.flush()
    finally:
        os._exit(0)  # whatever is open or half written is the parent's


def _received(pipe: BinaryIO) -> object:
    try:
        outcome = pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        raise ChildProcessError("a part of the work was stopped from outside, perhaps for lack of memory.") from None
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
