"""How one word of a name may stand for another: by its sound, as a nickname, with another ending, or by a typo."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache

from rapidfuzz.distance import OSA, Levenshtein, Prefix

from disambig.engine.lexicon import given_name_share, is_given_name, is_surname, surname_share
from disambig.engine.lexicon.given_names import established, is_clipped, is_short, related_names, sex_of
from disambig.engine.linking.words import remembered, sound, undoubled

# These often tell a sister from a brother.
_SEX_ENDINGS = ("a", "e", "o", "i", "y", "ya", "ia", "ine", "ina", "ette")
_FEMININE_SURNAME = re.compile(r"(.*(?:ov|ev|in|sk|ck))(?:a|aya)")  # Ivanova, Kowalska
_MASCULINE_ENDINGS = ("", "i", "y", "iy", "yy")
_PLAIN_ENDINGS = (*_MASCULINE_ENDINGS, "a", "aya")
_INFLECTED_SURNAME = re.compile(r"(.*(?:ov|ev|in|sk|ck))(?:oy|ym|uyu|ogo|omu|iego|iemu|iej)")  # Ivanovoy, Kowalskiego
_PINYIN = re.compile(r"(?:(?:[zcs]h|[bcdfghj-np-tw-z])[aeiou]{1,3}(?:ng?)?){1,2}")
_PINYIN_SOUND = re.compile(r"ng|[xq]|zh|[iu]an|ao")


def equivalents(given: str) -> Mapping[str, bool]:
    """The sounds of the other forms of a given name, each with whether one person freely goes by both."""
    return _equivalents().get(sound(given), {})


@cache
def _equivalents() -> dict[str, dict[str, bool]]:
    found: dict[str, dict[str, bool]] = defaultdict(dict)
    for one, other, free in related_names():
        a, b = sound(one), sound(other)
        if a != b:
            found[a][b] = found[b][a] = free or found[a].get(b, False)
    return dict(found)


@cache
def _other_names() -> frozenset[tuple[str, str]]:
    """Jon is short for Jonathan, but John is not, though it sounds the same."""
    free = {frozenset(pair) for *pair, is_free in related_names() if is_free}
    return frozenset((a, b) for a, b, _ in related_names() if {a, b} not in free and len(a) > len(b) + 2)


@remembered
def relation(a: str, b: str, given: bool) -> tuple[str, ...]:
    """The differences between two unequal words, or none if neither can stand for the other."""
    short, long = sorted((a, b), key=lambda word: (len(word), word))
    if not (a.isascii() and b.isascii()):
        return ()
    return _given_relation(short, long) if given else _surname_relation(short, long)


def _given_relation(short: str, long: str) -> tuple[str, ...]:
    free, change = equivalents(short).get(sound(long)), _change(short, long)
    if (is_clipped(short) and long.startswith(short)) or _is_diminutive(short, long):
        return ("nickname",)
    if free and (long, short) not in _other_names():
        return ("spelling",) if len(short) > 5 and OSA.distance(short, long) == 1 else ("nickname",)
    if free is None and not change:
        return ()
    if change != "spelling" and _are_pinyin(short, long):
        return ("other syllable",)
    are_two = _are_two_given_names(short, long)
    if _differ_in_sex_ending(short, long) and (change != "spelling" or short.endswith("e")):
        return ("sex ending",) if are_two or sex_of(short) or sex_of(long) else ("ending", "two given names")
    if {sex_of(short), sex_of(long)} == {"m", "f"}:
        return ("other sex",)
    if change == "spelling":
        return (change,)
    if not change:
        return ("translation",)
    return (change, "two given names") if are_two or free is not None else (change,)


def _surname_relation(short: str, long: str) -> tuple[str, ...]:
    for one, other in ((short, long), (long, short)):
        if (feminine := _FEMININE_SURNAME.fullmatch(one)) and other.removeprefix(feminine[1]) in _MASCULINE_ENDINGS:
            return ("sex ending",)
    if (inflected := _INFLECTED_SURNAME.fullmatch(long)) and short.removeprefix(inflected[1]) in _PLAIN_ENDINGS:
        return ("case ending",)
    change = _change(short, long)
    if change in ("", "spelling"):
        return (change,) if change else ()
    return (change, "two surnames") if _are_two_names(short, long, is_surname, surname_share) else (change,)


def _change(short: str, long: str) -> str:
    """How two words differ, by their letters alone."""
    if sound(short) == sound(long) or (len(short) > 3 and undoubled(short) == undoubled(long)):
        return "spelling"
    stem = Prefix.similarity(short, long)
    if stem > 2 and len(short) - stem < (3 if stem > 4 else 2) and len(long) - stem < 4:
        return "ending"
    if stem == len(short) > 2:
        return "beginning"
    edits = min(OSA.distance(short, long), OSA.distance(sound(short), sound(long)))
    if edits == 1 and len(long) > 3:
        return "typo"
    return "respelling" if 3 * edits <= len(long) and edits < 5 and len(short) > 3 else ""


def _differ_in_sex_ending(short: str, long: str) -> bool:
    """Daniel and Daniela, Mario and Maria, Cornelis and Cornelia, but not Johanna and Johanne."""
    stem = Prefix.similarity(short, long)
    if stem == len(short):
        return long[stem:] in _SEX_ENDINGS
    tails = {short[stem:], long[stem:]}
    feminine = tails & {"a", "ra"} and tails <= {*_SEX_ENDINGS, "ra", "er", "es", "us", "s"}
    return bool(feminine) and not _are_both_feminine(short, long)


def _are_both_feminine(short: str, long: str) -> bool:
    """Johanna and Johanne."""
    return short[:-1] == long[:-1] and {short[-1], long[-1]} == {"a", "e"} and "m" not in (sex_of(short), sex_of(long))


def _is_diminutive(short: str, long: str) -> bool:
    """Jim and Jimmy, Kate and Katie: both are short for the same name."""
    stems = short, short + short[-1], short.removesuffix("e")
    if not long.endswith(("y", "ie")) or long.removesuffix("ie").removesuffix("y") not in stems:
        return False
    return is_short(short) and not equivalents(short).keys().isdisjoint(equivalents(long))


def _are_pinyin(a: str, b: str) -> bool:
    """Nearly any two syllables make a Chinese given name, so Xiaoping is no typo for Xiaoming."""
    return bool(_PINYIN.fullmatch(a) and _PINYIN.fullmatch(b) and _PINYIN_SOUND.search(f"{a} {b}"))


def _are_two_given_names(short: str, long: str) -> bool:
    if len(short) == len(long) == 4 and sorted(short) != sorted(long):  # Jing and Ying, but not Jhon and John
        return True
    return _are_two_names(short, long, lambda word: is_given_name(word) or word in established(), given_name_share)


def _are_two_names(a: str, b: str, is_listed: Callable[[str], bool], share: Callable[[str], float]) -> bool:
    """The lists hold the commonest typos too: Micheal, Elizbeth. A changed letter more often makes another name."""
    if not (is_listed(a) and is_listed(b)):
        return False
    rare, common = sorted((share(a), share(b)))
    if a[0] != b[0] or OSA.distance(a, b) > 1:
        return True
    if sorted(a) == sorted(b):
        return 15 * rare >= common
    return rare >= 3e-5 or (500 if len(a) == len(b) else 50) * rare >= common


@remembered
def edits(a: str, b: str) -> tuple[str, ...]:
    """What turns one word into the other, in either direction: `ee/i`, or `/e$` at the end."""
    a, b = sorted((a, b))
    if len(a) == len(b) and OSA.distance(a, b) == 1 < Levenshtein.distance(a, b):
        return ("swap",)
    found, i, j = [], 0, 0
    for same in Levenshtein.editops(a, b).as_matching_blocks():
        ours, theirs = sorted((a[i : same.a], b[j : same.b]))
        if not ours and len(theirs) == 1 and theirs in a[max(i - 1, 0) : i + 1] and theirs not in "aeiou":
            found.append("double")
        elif theirs:
            found.append(f"{'' if i or j else '^'}{ours}/{theirs}{'' if same.size else '$'}")
        i, j = same.a + same.size, same.b + same.size
    return tuple(found)
