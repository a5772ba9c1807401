"""The ways in which two names of one person may differ. Each is a bit, so that a comparison vector is one integer."""

from enum import Enum, auto
from functools import cache
from typing import NamedTuple


class Kind(Enum):
    LITERAL = auto()  # the shorter name fits the other to the letter
    VARIANT = auto()  # it may be linked, if the odds are high enough
    UNUSUAL = auto()  # the same, but only in a file that spells freely; elsewhere it is asked about
    DOUBT = auto()  # it is always asked about, however likely, because relatives differ so
    CLASH = auto()  # the same, and no third name can bring the two together either


class Difference(NamedTuple):
    kind: Kind
    open_to: str  # whose names can differ so
    reason: str


DIFFERENCES = {
    "initial": Difference(Kind.LITERAL, "full", "the initial fits"),
    "surname initial": Difference(Kind.LITERAL, "full", "the surname's initial fits"),
    "monogram": Difference(Kind.LITERAL, "full", "the initials fit"),
    "surname only": Difference(Kind.LITERAL, "named", "the surname fits"),
    "given name only": Difference(Kind.LITERAL, "full", "the given name fits"),
    "ruler": Difference(Kind.LITERAL, "rank", "the given name fits, with its title or number"),
    "middle initial": Difference(Kind.LITERAL, "middle", "a middle name is shortened"),
    "middle dropped": Difference(Kind.LITERAL, "middle", "a middle name is left out"),
    "inner initial": Difference(Kind.LITERAL, "full", "the initials fit the syllables of the given name"),
    "other part": Difference(Kind.LITERAL, "named", "a given name read as a surname, or the reverse"),
    "joined": Difference(Kind.LITERAL, "named", "two words are written as one"),
    "number": Difference(Kind.LITERAL, "generation", "only one has a generation or number"),
    "same dates": Difference(Kind.LITERAL, "dated", "the life dates agree"),
    "other address": Difference(Kind.LITERAL, "address", "another address"),
    "middle added": Difference(Kind.VARIANT, "full", "the shorter name has a further initial or middle name"),
    "first initial dropped": Difference(Kind.VARIANT, "middle", "a first initial is left out"),
    "second surname": Difference(Kind.VARIANT, "surnames", "a second surname is left out"),
    "first surname": Difference(Kind.VARIANT, "surnames", "the first of two surnames is left out"),
    "particle": Difference(Kind.VARIANT, "particle", "the particle differs"),
    "order": Difference(Kind.VARIANT, "full", "the same words in another order"),
    "spelling": Difference(Kind.VARIANT, "any", "spelt differently, spoken alike"),
    "nickname": Difference(Kind.VARIANT, "full", "a nickname or a short form of the given name"),
    "ending": Difference(Kind.VARIANT, "any", "a word has another ending"),
    "case ending": Difference(Kind.VARIANT, "any", "the same name in another grammatical case"),
    "beginning": Difference(Kind.VARIANT, "any", "one word is the beginning of the other"),
    "typo": Difference(Kind.VARIANT, "any", "one letter apart"),
    "handle": Difference(Kind.VARIANT, "full", "the handle or address is made of the name"),
    "one title": Difference(Kind.VARIANT, "rank", "only one has a title"),
    "titles": Difference(Kind.VARIANT, "rank", "the titles differ"),
    "respelling": Difference(Kind.UNUSUAL, "any", "a few letters apart"),
    "two given names": Difference(Kind.UNUSUAL, "full", "the given names are alike, but each is a name of its own"),
    "two surnames": Difference(Kind.UNUSUAL, "any", "the surnames are alike, but each is a name of its own"),
    "translation": Difference(Kind.DOUBT, "full", "two forms of one given name"),
    "cut short": Difference(Kind.UNUSUAL, "middle", "one name is a part of the other"),
    "first dropped": Difference(Kind.DOUBT, "middle", "one lacks the first name: a middle name in use, or a parent"),
    "renamed": Difference(Kind.DOUBT, "full", "the same given names, so the surname may have changed"),
    "junior": Difference(Kind.DOUBT, "generation", "only one has a generation"),
    "title alone": Difference(Kind.DOUBT, "rank", "only a title or number tells them apart"),
    "other names": Difference(Kind.DOUBT, "address", "different names with the same address or handle"),
    "other surname": Difference(Kind.DOUBT, "surnames", "one of two surnames differs"),
    "other words": Difference(Kind.DOUBT, "middle", "each name has a word that the other lacks"),
    "other syllable": Difference(Kind.DOUBT, "full", "the given names differ in a syllable"),
    "near dates": Difference(Kind.DOUBT, "dated", "the life dates differ by a few years"),
    "other first name": Difference(Kind.CLASH, "middle", "the first name differs"),
    "other middle name": Difference(Kind.CLASH, "middle", "a middle name differs"),
    "swapped": Difference(Kind.CLASH, "middle", "the given names are in another order"),
    "sex ending": Difference(Kind.CLASH, "any", "the endings differ, as a sister's and a brother's do"),
    "other sex": Difference(Kind.CLASH, "full", "a man's name and a woman's"),
    "wife": Difference(Kind.CLASH, "named", "a married woman may be written under her husband's name"),
    "contradiction": Difference(Kind.CLASH, "any", "their generations, titles or life dates contradict each other"),
}
_BITS = {name: 1 << at for at, name in enumerate(DIFFERENCES)}


@cache
def bits(*names: str) -> int:
    return sum(_BITS[name] for name in names)


def _of_kind(*kinds: Kind) -> int:
    return bits(*(name for name, difference in DIFFERENCES.items() if difference.kind in kinds))


LITERAL = _of_kind(Kind.LITERAL)
UNUSUAL = _of_kind(Kind.UNUSUAL)
DOUBTS = _of_kind(Kind.DOUBT, Kind.CLASH)
CLASHES = _of_kind(Kind.CLASH)
CONTRADICTION = bits("contradiction")
SHORTENED = bits("initial", "surname initial", "monogram", "surname only", "given name only")
RESPELT = bits("spelling", "ending", "beginning", "typo", "respelling", "case ending")
TWINS = bits("wife", "other sex", "sex ending", "contradiction")  # life dates that agree do not rule these out
SPOUSES = bits("wife", "contradiction")
JUNIOR = bits("junior")
# Parents, children, couples and siblings differ so. They share their rows too, so no context can tell either.
RELATIVES = bits("first dropped", "junior", "sex ending", "other sex", "wife", "title alone")
RELATIVES |= bits("other first name", "two given names", "translation", "other syllable")


@cache
def reasons(differences: int) -> tuple[str, ...]:
    return tuple(DIFFERENCES[name].reason for name, bit in _BITS.items() if differences & bit) or ("the same name",)
