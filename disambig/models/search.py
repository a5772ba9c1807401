"""The plain forms in which names are searched and sorted, the same on every database."""

import re
from collections.abc import Iterable

from anyascii import anyascii


def searchable(texts: Iterable[str]) -> str:
    """The distinct words in lower-case ASCII, each after a space, so that a search can ask for a word's start."""
    words = re.findall(r"[a-z0-9]+", anyascii(" ".join(texts)).lower())
    return "".join(f" {word}" for word in dict.fromkeys(words))


def sortable(first: str, middle: str, last: str) -> str:
    return anyascii(f"{last} {first} {middle}").lower().strip()
