import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_cycle_collection() -> Iterator[None]:
    """A run makes millions of objects that last until its end, so looking for garbage among them only costs time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
