"""A cache whose hits cost no Python call."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(dict[Key, Value]):
    def __init__(self, compute: Callable[[Key], Value]) -> None:
        self.compute = compute

    def __missing__(self, key: Key) -> Value:
        value = self[key] = self.compute(key)
        return value
