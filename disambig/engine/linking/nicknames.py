"""Which given names stand for each other."""

from collections import defaultdict
from functools import cache

from nicknames import name_triplets

from disambig.engine.linking.words import listed, sound


def equivalents(given: str) -> frozenset[str]:
    """The sounds of the names that someone called `given` may also go by."""
    return _equivalents().get(sound(given), frozenset())


def is_short(given: str) -> bool:
    """Whether it is short for a longer name. Chris must wait for Christopher and Christine, or it would join them."""
    return given in _short_names()


@cache
def _pairs() -> list[tuple[str, str]]:
    english = [(long, short) for long, relation, short in name_triplets() if relation == "has_nickname"]
    return english + [(long, short) for short, long in listed("abbreviations.txt")]


@cache
def _short_names() -> frozenset[str]:
    return frozenset(short for long, short in _pairs() if len(short) < len(long))


@cache
def _equivalents() -> dict[str, frozenset[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for family in (*_pairs(), *listed("equivalents.txt")):
        sounds = set(map(sound, family))
        for each in sounds:
            found[each] |= sounds - {each}
    return {each: frozenset(others) for each, others in found.items()}
