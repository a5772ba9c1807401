"""Which given names stand for each other."""

from collections import defaultdict
from functools import cache
from itertools import permutations

from nicknames import name_triplets
from rapidfuzz.distance import OSA

from disambig.engine.lexicon import given_name_share
from disambig.engine.linking import differences as d
from disambig.engine.linking.words import listed, sound


def equivalents(given: str) -> dict[str, int]:
    """The sounds of the names that someone called `given` may also go by, each as a nickname or a translation."""
    return _equivalents().get(sound(given), {})


def is_short(given: str) -> bool:
    """Whether it is short for a longer name. Chris must wait for Christopher and Christine, or it would join them."""
    return given in _short_names() or is_clipped(given)


def is_clipped(given: str) -> bool:
    """Th. or Chr., which nobody is called."""
    return 1 < len(given) < 4 and given.isascii() and set(given).isdisjoint("aeiouy")


def is_diminutive(short: str, long: str) -> bool:
    """Jim and Jimmy, Kate and Katie: both are short for the same name."""
    stems = short, short + short[-1], short.removesuffix("e")
    if not long.endswith(("y", "ie")) or long.removesuffix("ie").removesuffix("y") not in stems:
        return False
    return is_short(short) and _share_a_name(short, long)


def are_short_for_one_name(a: str, b: str) -> bool:
    """Meg and Maggie."""
    return is_short(a) and is_short(b) and _share_a_name(a, b)


def _share_a_name(a: str, b: str) -> bool:
    return not equivalents(a).keys().isdisjoint(equivalents(b))


def outranks(short: str, long: str) -> bool:
    """A name far commoner than the one that it might be short for is meant as it stands."""
    pet_name = long.startswith(short) or (short.endswith("y") and short[-2:-1] == short[-3:-2])  # Larry
    return not pet_name and given_name_share(short) > max(2 * given_name_share(long), 5e-4)


def sex_of(given: str) -> str:
    """`m` or `f` for a common name that hardly anyone of the other sex bears."""
    return _sexes().get(given, "")


@cache
def _english() -> list[tuple[str, str, bool]]:
    """Each name with a short form, and whether that is a name of its own."""
    nicknames = [(long, short) for long, relation, short in name_triplets() if relation == "has_nickname"]
    nicknames += [(long, short) for short, long in listed("abbreviations.txt")]
    return [(long, short, _is_a_name_of_its_own(short, long)) for long, short in nicknames]


def _is_a_name_of_its_own(short: str, long: str) -> bool:
    """The package also lists Marie for Mary, Louis for Louise and John for Jonathan."""
    clipped = len(long) > len(short) + 1 and long.startswith(short)
    diminutive = short.endswith("y") or (short.endswith("ie") and short[:-2] != long[:-1])
    return outranks(short, long) or (len(short) > 4 and OSA.distance(short, long) < 3 and not (clipped or diminutive))


@cache
def _short_names() -> frozenset[str]:
    return frozenset(short for long, short, own in _english() if len(short) < len(long) and not own)


@cache
def _sexes() -> dict[str, str]:
    return {name: sex for sex, *names in listed("sexes.txt") for name in names}


@cache
def _equivalents() -> dict[str, dict[str, int]]:
    found: dict[str, dict[str, int]] = defaultdict(dict)

    def relate(names: list[str], difference: int) -> None:
        for a, b in permutations(map(sound, names), 2):
            if a != b and (b not in found[a] or difference < found[a][b]):
                found[a][b] = difference

    for long, short, own in _english():
        relate([long, short], d.TRANSLATION if own else d.NICKNAME)
    for forms in listed("equivalents.txt"):
        relate("/".join(forms).split("/"), d.TRANSLATION)
        for swapped in forms:
            relate(swapped.split("/"), d.NICKNAME)
    return dict(found)
