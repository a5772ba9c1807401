"""Work on a second core, in a forked copy of this process, so that only its result has to be sent."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, NoReturn, TypeVar, cast

T = TypeVar("T")


@contextmanager
def meanwhile(work: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """Start `work`, and give the call that waits for its result or raises its error.

    Where this process cannot be forked, that call does the work itself.
    """
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as pipe:
        with os.fdopen(writing, "wb") as back:
            if (child := _fork()) == 0:
                pipe.close()
                _send(work, back)
        try:
            yield work if child is None else lambda: cast(T, _received(pipe))
        finally:
            if child:
                os.kill(child, signal.SIGTERM)  # it has ended, unless its result was not waited for
                os.waitpid(child, 0)


def _fork() -> int | None:
    """It is safe only on Linux, with one thread, and if nothing else waits for this process's children."""
    if sys.platform == "linux" and threading.active_count() == 1 and signal.getsignal(signal.SIGCHLD) == signal.SIG_DFL:
        # A child would lose a signal that came before it had a handler of its own.
        mask, child = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM]), None
        with suppress(OSError):  # no memory or no process is left
            child = os.fork()
        if child != 0:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        return child
    return None


def _send(work: Callable[[], object], pipe: BinaryIO) -> NoReturn:
    try:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its temporary files are removed
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
        try:
            outcome = work()
        except Exception as error:
            outcome = error
        pickle.dump(outcome, pipe)  # the other side unpacks it as it comes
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
