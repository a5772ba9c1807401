"""How one word of a name may stand for another."""

import math
import re

from rapidfuzz.distance import OSA

from disambig.engine.linking import differences as d
from disambig.engine.linking.census import Tally
from disambig.engine.linking.nicknames import equivalents, is_clipped, is_diminutive, outranks
from disambig.engine.linking.words import is_initial, sound

# The differences, and the evidence: how much likelier the agreement is for one person than for two.
Match = tuple[int, float]

INITIAL_RARITY = 12.0
COMMON = 5e-4  # the share of all people who bear a name
LOOKALIKES = 4  # a name has several, and the evidence is shared among them
# By length: one in how many unknown words falls within a slip of a given word by chance.
SLIP_RARITY = (0, 0, 0, 0, 300, 2_000, 10_000, 50_000)
ENDINGS = ("a", "e", "o", "i", "y", "ya", "ia", "ine", "ina", "ette")  # they often tell a sister from a brother
# Nearly any two syllables make a Chinese given name, so Xiaoping is no slip for Xiaoming.
_PINYIN = re.compile(r"(?=.*(?:ng|[xq]|zh|[iu]an|ao))(?:(?:[zcs]h|[bcdfghj-np-tw-z])[aeiou]{1,3}(?:ng?)?){2}")


def given_match(a: str, b: str, tally: Tally) -> Match | None:
    if a == b:
        return 0, INITIAL_RARITY if is_initial(a) else tally.rarity(a)
    if len(a) > len(b):
        a, b = b, a
    if not (a.isascii() and b.isascii()):
        return None
    if len(a) == 1:
        return (d.INITIAL, INITIAL_RARITY) if b[0] == a else None
    differences = _given_difference(a, b, tally)
    if not differences:
        return None
    choices = (
        math.sqrt(1 + min(len(equivalents(a)), len(equivalents(b))))
        if differences & (d.NICKNAME | d.TRANSLATION)
        else 1
    )
    choices = LOOKALIKES if differences == d.SIMILAR else choices
    return differences, min(tally.rarity(a), tally.rarity(b)) / choices


def _given_difference(short: str, long: str, tally: Tally) -> int:
    a, b = sound(short), sound(long)
    if long == short + "e" and short.endswith("e") and tally.is_listed(long):  # René and Renée
        return d.ENDING
    if a == b:
        return d.SPELLING
    if len(a) > 4 and a[:-1] == b[:-1] and {a[-1], b[-1]} == {"a", "e"}:  # Johanna and Johanne, or Diana and Diane
        return d.TRANSLATION if min(tally.share(short), tally.share(long)) > COMMON else d.SPELLING
    if (is_clipped(short) and long.startswith(short)) or is_diminutive(short, long):
        return d.NICKNAME
    related = equivalents(short).get(b)
    if related != d.NICKNAME and _differ_in_ending(short, long):
        return d.ENDING
    if related:
        return d.TRANSLATION if len(long) > len(short) + 2 and outranks(short, long) else related
    if len(short) > 2 and long.startswith(short) and len(long) > len(short) + 1:
        return d.SIMILAR if tally.is_listed(short) else d.NICKNAME
    slips = _slips(short, long)
    if slips == 1 and len(long) > 3:
        both_names = tally.is_established(short, long) and tally.is_established(long, short)
        too_short = len(long) == 4 and sorted(short) != sorted(long)  # Jing and Ying, but not Jhon and John
        chinese = len(short) == len(long) and _PINYIN.fullmatch(short) and _PINYIN.fullmatch(long)
        return d.SIMILAR if both_names or too_short or chinese else d.SLIP
    return d.SIMILAR if slips == 2 and len(short) > 5 else 0


def surname_match(a: str, b: str, tally: Tally, compared: int) -> Match | None:
    if a == b:
        return 0, INITIAL_RARITY if is_initial(a) else tally.rarity(a, compared)
    if len(a) > len(b):
        a, b = b, a
    if not (a.isascii() and b.isascii()):
        return None
    if len(a) == 1:
        return (d.LAST_INITIAL, INITIAL_RARITY) if b[0] == a else None
    if sound(a) == sound(b):
        return d.SPELLING, min(tally.rarity(a), tally.rarity(b))
    slips = _slips(a, b)
    if slips > 2 or len(a) < 2 + 2 * slips:
        return None
    if _differ_in_ending(a, b) and "a" in (a[-1], b[-1]):
        return d.ENDING, min(tally.rarity(a), tally.rarity(b))
    if slips == 2 or (tally.is_established(a, b) and tally.is_established(b, a)):
        return d.SIMILAR, min(tally.rarity(a), tally.rarity(b)) / LOOKALIKES**slips
    return d.SLIP, SLIP_RARITY[min(len(b), len(SLIP_RARITY) - 1)]


def _slips(a: str, b: str) -> int:
    slips = OSA.distance(a, b, score_cutoff=2)
    return slips if slips == 1 or len(a) < 7 else min(slips, OSA.distance(sound(a), sound(b), score_cutoff=2))


def _differ_in_ending(short: str, long: str) -> bool:
    """Daniel and Daniela, Mario and Maria, Ivanov and Ivanova, Kowalski and Kowalska."""
    if long.startswith(short):
        return long[len(short) :] in ENDINGS
    return short[:-1] == long[:-1] and "a" in (short[-1], long[-1]) and short[-1] in ENDINGS and long[-1] in ENDINGS
