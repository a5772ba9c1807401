"""What the titles, particles and suffixes of a name say about its bearer."""

import re
from functools import cache

from disambig.engine.lexicon import Title, fold, titles, vocabulary, word_sets

_NUMERAL = re.compile(r"x{0,3}(ix|iv|v?i{0,3})")
# These mean a generation only in a name's suffix: "d. J.", "d. Ä.", "2nd".
_SHORT_GENERATIONS = {"dj": "jr", "da": "sr", "dae": "sr", "dm": "middle", "nd": "ii", "rd": "iii"}
_SHORT_GENERATIONS |= {"second": "ii", "third": "iii"}


def titles_in(text: str) -> list[Title]:
    """The known titles of a `Name.title`. German writes the feminine of an abbreviation after its full stop: Hz.in."""
    keys = map(fold, re.split(r"[\s.-]+", text.replace(".in", "in")))
    return [titles()[key] for key in keys if key in titles()]


def generation_of(suffix: str) -> str:
    """The generation in a `Name.suffix`: "jr", "sr", "middle", "nephew", "grandson", a Roman numeral, or nothing."""
    for key in map(fold, (suffix, *suffix.split())):
        if key in _generations():
            return _generations()[key]
        if key and _NUMERAL.fullmatch(key):
            return key
    return ""


@cache
def _generations() -> dict[str, str]:
    return _SHORT_GENERATIONS | {way: name for name, ways in word_sets("suffixes.txt").items() for way in ways}


@cache
def particles() -> frozenset[str]:
    """The small words of surnames, folded, with those that join two surnames."""
    small = frozenset().union(*map(vocabulary, ("particle", "inner_particle", "joiner", "of", "rare_particle")))
    return small - vocabulary("part_of_surname")
