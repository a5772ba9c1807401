"""Which given names stand for each other, and whose they are. All words are folded."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations

from nicknames import name_triplets
from rapidfuzz.distance import OSA

from disambig.engine.lexicon import FOLDER, given_name_share


def sex_of(given: str) -> str:
    """`m` or `f` for a common name that hardly anyone of the other sex bears."""
    return _sexes().get(given, "")


def is_short(given: str) -> bool:
    """Whether it is short for a longer name."""
    return given in _short_names() or is_clipped(given)


def is_clipped(given: str) -> bool:
    """Th. or Chr., which nobody is called."""
    return 1 < len(given) < 4 and given.isascii() and set(given).isdisjoint("aeiouy")


@cache
def established() -> frozenset[str]:
    """Common given names that the word lists lack."""
    return frozenset(name for line in _lines("established.txt") for name in line)


def related_names() -> Iterator[tuple[str, str, bool]]:
    """Pairs of names, and whether one person freely goes by both. If not, they are two forms of one name."""
    yield from _nicknames()
    for line in _lines("equivalents.txt"):
        yield from ((a, b, False) for a, b in combinations("/".join(line).split("/"), 2))
        yield from ((a, b, True) for swapped in line for a, b in combinations(swapped.split("/"), 2))


@cache
def _nicknames() -> list[tuple[str, str, bool]]:
    listed = [(long, short) for long, relation, short in name_triplets() if relation == "has_nickname"]
    ours = [(long, short, True) for short, *names in _lines("short-names.txt") for long in names]
    return [(long, short, not _is_a_name_of_its_own(short, long)) for long, short in listed] + ours


def _is_a_name_of_its_own(short: str, long: str) -> bool:
    """The `nicknames` package also gives Erin for Aaron, Marie for Mary and John for Jonathan."""
    if long.startswith(short):
        return len(short) > 4 and len(long) == len(short) + 1
    share = given_name_share(short)
    if share > 1e-4 and short[:2] not in long:
        return True
    if short.endswith("y") and short[-2:-1] == short[-3:-2]:  # Larry
        return False
    diminutive = short.endswith("y") or (short.endswith("ie") and short[:-2] != long[:-1])
    alike = len(short) > 4 and OSA.distance(short, long) < 3 and not diminutive
    return alike or share > max(2 * given_name_share(long), 5e-4)


@cache
def _short_names() -> frozenset[str]:
    return frozenset(short for long, short, free in _nicknames() if free and len(short) < len(long))


@cache
def _sexes() -> dict[str, str]:
    return {name: sex for sex, *names in _lines("sexes.txt") for name in names}


def _lines(file: str) -> list[list[str]]:
    lines = (FOLDER / file).read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]
