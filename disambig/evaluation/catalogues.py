"""The names that the generator draws from. scripts/build_catalogues.py writes the built-in lists."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from random import Random
from typing import Literal

from disambig.engine.lexicon import is_given_name, is_ordinary_word, is_surname
from disambig.errors import InputError

ONSETS = ("b", "br", "ch", "d", "dr", "f", "g", "h", "j", "k", "l", "m", "n", "p", "r", "s", "sk", "t", "v", "z")
VOWELS = ("a", "e", "i", "o", "u", "a", "e", "o", "ai", "ou")
CODAS = ("", "", "", "k", "l", "m", "n", "r", "s", "th")


class Catalogue(StrEnum):
    ENGLISH = "english"
    INTERNATIONAL = "international"  # from 28 locales, in Latin, Greek and Cyrillic letters
    INVENTED = "invented"  # in none of the engine's word lists, with nothing to tell first names from last


def draw(source: Catalogue | Sequence[str], kind: Literal["first", "last"], random: Random) -> Iterator[str]:
    """Names in random order. Invented ones never run out."""
    if source is Catalogue.INVENTED:
        return _invented(random)
    if isinstance(source, Catalogue):
        source = read_catalogue(Path(__file__).parent / "names" / f"{source}-{kind}.txt")
    return iter(random.sample(source, len(source)))


def read_catalogue(path: Path) -> list[str]:
    """One name a line."""
    try:
        names = [name for line in path.read_text(encoding="utf-8-sig").splitlines() if (name := line.strip())]
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text") from error
    for name in names:
        if not name[0].isalpha():
            raise InputError(f"{path} lists {name!r}, but a name begins with a letter")
    return names


def _invented(random: Random) -> Iterator[str]:
    while True:
        syllables = (random.choice(ONSETS) + random.choice(VOWELS) for _ in range(random.randint(2, 3)))
        name = "".join(syllables) + random.choice(CODAS)
        if not (is_given_name(name) or is_surname(name) or is_ordinary_word(name)):
            yield name.capitalize()
