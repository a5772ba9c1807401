"""What is known of a word before any file is read. The lists are loaded on first use."""

import math
import re
import unicodedata
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from anyascii import anyascii

FOLDER = Path(__file__).parent / "words"
UNLISTED = -17.0  # the log share of a name that no list holds
_NO_LETTER = re.compile(r"[^a-z]+")
# What a wrong decoding leaves of a letter: debris, or a lead byte and a second one.
DEBRIS = r"\ufffd\x80-\x9f\u2500-\u25a0"
LEAD_BYTE, SECOND_BYTE = "Â-ÅÌÐÑ", r"\x80-\xbf€‚ƒ„…†‡ˆ‰‹ŒŽ‘’“”•–—˜™›œŸ_"
_GARBLED = re.compile(
    rf"[{DEBRIS}]|[{LEAD_BYTE}](?![Ž’\xa0])[{SECOND_BYTE}]|[a-z][ÃÌа-я]|[а-я][a-z_]|\w[?~¡-©«-¬®-³µ¶¸¹»-¿]\w"
)
# Letters that no other language has, and common names whose letters Romanian, Yoruba or Croatian have too.
_VIETNAMESE = re.compile(r"[ơưạảấ-ặẻế-ệỉỏố-ợủứ-ỹ]|\b(?:văn|thị|ngọc|lý|lâm|đào|đoàn|hà)\b", re.IGNORECASE)
_SUSPECT = re.compile("[^ ->@-}ß-ſ]")  # all but plain ASCII and small accented letters


def fold(text: str) -> str:
    """The key under which a word is listed: its letters, in lower-case ASCII."""
    plain = (text if text.isascii() else anyascii(text)).lower()
    return plain if plain.isalpha() else _NO_LETTER.sub("", plain)


def is_garbled(text: str) -> bool:
    """Whether the text shows the marks of a wrong decoding."""
    return _SUSPECT.search(text) is not None and _GARBLED.search(text) is not None


def _sections(file: str) -> dict[str, list[str]]:
    """A list's words by the `[heading]` that they stand under."""
    text = re.sub(r"#.*", "", (FOLDER / file).read_text(encoding="utf-8"))
    return {heading: body.split() for heading, _, body in (part.partition("]") for part in text.split("[")[1:])}


@cache
def log_shares(file: str) -> dict[str, float]:
    shares: dict[str, float] = {}
    for heading, words in _sections(file).items():
        shares.update(zip(words, repeat(float(heading))))
    return shares


@cache
def word_sets(file: str) -> dict[str, frozenset[str]]:
    return {heading: frozenset(words) for heading, words in _sections(file).items()}


class Title(NamedTuple):
    rank: str  # "duke" for Duchess and Herzog alike; nothing for Dr or Mrs
    sex: str  # "m", "f" or nothing
    own_name: bool  # a Miss or a Ms never goes by a husband's given name


@cache
def titles() -> dict[str, Title]:
    lines = re.sub(r"#.*\n", "", (FOLDER / "titles.txt").read_text(encoding="utf-8")).splitlines()
    return {
        way: Title("" if rank in ("-", "miss") else rank, sex.strip("-"), rank == "miss")
        for rank, sex, *ways in map(str.split, lines)
        for way in ways
    }


@cache
def _vocabulary() -> dict[str, frozenset[str]]:
    ranks = frozenset(way for way, title in titles().items() if title.rank)
    generations = frozenset[str]().union(*word_sets("suffixes.txt").values())
    return word_sets("vocabulary.txt") | {
        "rank": ranks,
        "title": frozenset(titles()) - ranks,
        "generation": generations,
    }


def vocabulary(heading: str) -> frozenset[str]:
    """The words under a heading of vocabulary.txt, or those that are a "title", a "rank" or a "generation"."""
    return _vocabulary()[heading]


@cache
def headings() -> dict[str, frozenset[str]]:
    """For each word of the vocabulary, the headings that it stands under."""
    found: dict[str, frozenset[str]] = {}
    for heading, words in _vocabulary().items():
        for word in words:
            found[word] = found.get(word, frozenset()) | {heading}
    return found


def is_given_name(word: str) -> bool:
    """Whether this is an established given name, and so no slip for another."""
    return fold(word) in log_shares("given.txt")


def is_surname(word: str) -> bool:
    return fold(word) in log_shares("surnames.txt")


def is_vietnamese(surname: str, name: str) -> bool:
    """Whether a name is written with accents, and its surname or its letters are Vietnamese."""
    if name.isascii():
        return False
    return fold(surname) in vocabulary("vietnamese") or bool(_VIETNAMESE.search(unicodedata.normalize("NFC", name)))


def is_ordinary_word(word: str) -> bool:
    return fold(word) in log_shares("ordinary.txt")


def is_place(text: str) -> bool:
    return fold(text) in word_sets("places.txt")["place"]


def is_region(text: str) -> bool:
    return fold(text) in word_sets("regions.txt")["region"]


def given_name_share(word: str) -> float:
    """Roughly what share of all people bear this given name: 0.007 for John, 4e-8 for one that is not listed."""
    return math.exp(log_shares("given.txt").get(fold(word), UNLISTED))


def surname_share(word: str) -> float:
    """Roughly what share of all people bear this surname."""
    return math.exp(log_shares("surnames.txt").get(fold(word), UNLISTED))
