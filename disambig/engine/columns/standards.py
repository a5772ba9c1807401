"""Exports whose headers are fixed, such as Darwin Core. They are listed in `lexicon/words/standards.toml`."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

from disambig.engine.columns.profiles import Profile
from disambig.engine.lexicon import FOLDER

FEWEST_SIGNS = 3


@dataclass(frozen=True)
class Standard:
    signs: Sequence[str]
    people: Sequence[str]
    dates: Sequence[str]
    reference: Sequence[str]
    context: Sequence[str]
    identifiers: dict[str, str] = field(default_factory=dict)

    def covers(self, header: str) -> bool:
        return _key(header) in {_key(one) for listed in (*self.people, *self.context) for one in listed.split("|")}


def standard_of(headers: Iterable[str]) -> Standard | None:
    keys = set(map(_key, headers))
    signs = [(len(keys.intersection(map(_key, standard.signs))), standard) for standard in _standards()]
    most, standard = max(signs, key=lambda pair: pair[0])
    return standard if most >= FEWEST_SIGNS else None


def headed(listed: str, headers: dict[int, str]) -> list[int]:
    """The positions of these headers ("A | B"), in the order listed."""
    return [at for key in map(_key, listed.split("|")) for at, header in headers.items() if _key(header) == key]


def positions(listed: str, columns: dict[int, Profile]) -> list[int]:
    """Likewise, of the columns that are not empty."""
    return headed(listed, {at: one.header for at, one in columns.items() if one.size})


@cache
def _standards() -> list[Standard]:
    return [Standard(**fields) for fields in tomllib.loads((FOLDER / "standards.toml").read_text("utf-8")).values()]


@lru_cache(4096)
def _key(header: str) -> str:
    """Without a namespace, as in "dwc:recordedBy"."""
    return re.sub(r"^\w+:(//.*/)?|[\W_]", "", header.strip().lower())
