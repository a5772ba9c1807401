"""Which given names stand for each other."""

from collections import defaultdict
from functools import cache
from itertools import permutations

from nicknames import name_triplets
from rapidfuzz.distance import OSA

from disambig.engine.linking import differences as d
from disambig.engine.linking.words import listed, sound
from disambig.engine.mentions import given_name_share


def equivalents(given: str) -> dict[str, int]:
    """The sounds of the names that someone called `given` may also go by, each as a nickname or a translation."""
    return _equivalents().get(sound(given), {})


def is_short(given: str) -> bool:
    """Whether it is short for a longer name. Chris must wait for Christopher and Christine, or it would join them."""
    return given in _short_names()


def outranks(short: str, long: str) -> bool:
    """A name far commoner than the one that it might be short for is meant as it stands."""
    return not long.startswith(short) and given_name_share(short) > max(2 * given_name_share(long), 5e-4)


def is_masculine(given: str) -> bool:
    """Known only of the commonest names."""
    return given in _masculine()


@cache
def _english() -> list[tuple[str, str]]:
    nicknames = [(long, short) for long, relation, short in name_triplets() if relation == "has_nickname"]
    return nicknames + [(long, short) for short, long in listed("abbreviations.txt")]


def _is_a_name_of_its_own(short: str, long: str) -> bool:
    """The package also lists Marie for Mary, Louis for Louise and John for Jonathan."""
    clipped = len(long) > len(short) + 1 and long.startswith(short)
    diminutive = short.endswith("y") or (short.endswith("ie") and short[:-2] != long[:-1])
    return outranks(short, long) or (len(short) > 4 and OSA.distance(short, long) < 3 and not (clipped or diminutive))


@cache
def _short_names() -> frozenset[str]:
    return frozenset(a for b, a in _english() if len(a) < len(b) and not _is_a_name_of_its_own(a, b))


@cache
def _masculine() -> frozenset[str]:
    return frozenset(forms[0].partition("/")[0] for sex, *forms in listed("equivalents.txt") if sex == "m")


@cache
def _equivalents() -> dict[str, dict[str, int]]:
    found: dict[str, dict[str, int]] = defaultdict(dict)

    def relate(names: list[str], difference: int) -> None:
        for a, b in permutations(dict.fromkeys(map(sound, names)), 2):
            found[a][b] = min(difference, found[a].get(b, difference))

    for long, short in _english():
        relate([long, short], d.TRANSLATION if _is_a_name_of_its_own(short, long) else d.NICKNAME)
    for _, *forms in listed("equivalents.txt"):
        relate("/".join(forms).split("/"), d.TRANSLATION)
        for swapped in forms:
            relate(swapped.split("/"), d.NICKNAME)
    return dict(found)
