import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_cycle_collection() -> Iterator[None]:
    """A run or a request makes objects that last until its end, so looking for garbage among them only costs time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def keep_until_exit(value: object) -> None:
    """The system takes back a process's memory at once, where Python would free millions of objects one by one."""
    cycle = [value]
    cycle.append(cycle)  # only the collector frees a cycle, and it never looks at what is frozen
    gc.freeze()
