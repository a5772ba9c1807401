"""The words of names, reduced to what does not change with the typist."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from anyascii import anyascii

from disambig.engine.lexicon import is_garbled

remembered = lru_cache(maxsize=1 << 18)

_MARKS = re.compile(r"['’‘`´ʼʻʾʿ\[\]()?\u200e\u200f]")
_BREAKS = re.compile(r"[\s\d!-/:-@\[-`{-~\u2010-\u2015·・“”„«»]+")
# Other scripts lose too much in ASCII: 张伟 and 章伟 are both Zhang Wei.
_ALPHABETIC = re.compile(r"[\0-\u052f\u1e00-\u1fff]*")
_NO_LETTER = re.compile(r"[^a-z]+")
_TRANSCRIBED = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "đ": "dj"})
_SOUNDS = {"ae": "a", "oe": "o", "ue": "u", "ee": "i", "oo": "u", "ph": "f", "dt": "t", "tz": "s", "z": "s", "ai": "ei"}
_SOUNDS |= {"ay": "ei", "mac": "mk", "c": "k", "y": "i", "j": "i", "w": "v", "x": "ks", "d": "t", "h": ""}
_SOUND = re.compile(
    r"^mac(?=[^ehi]...)|[aou]e|(?<=.)(?:ee|oo)(?=..)|ph|dt|tz|a[iy](?=.)|c(?![heiy])|[ywx]|z(?!h)|(?<=.)j|(?<=[lnr])d$"
    r"|(?<=[aeiou])h(?![aeiouy])|(?<=[bdgkt])h"
)
_DOUBLE = re.compile(r"(.)(?=\1)")


@remembered
def words(text: str) -> tuple[str, ...]:
    """In lower case, without accents and apostrophes, and with Greek and Cyrillic in Latin letters."""
    if text.isascii() and text.isalpha():
        return (text.lower(),)
    if is_garbled(text):
        with suppress(UnicodeError):
            text = text.encode("cp1252").decode()
    pieces = _BREAKS.split(_MARKS.sub("", unicodedata.normalize("NFKC", text)).lower())
    return tuple(filter(None, map(_plain, pieces)))


def _plain(word: str) -> str:
    return _NO_LETTER.sub("", anyascii(word).lower()) if _ALPHABETIC.fullmatch(word) else word


def is_initial(word: str) -> bool:
    return len(word) == 1 and word.isascii()


def transcriptions(texts: Iterable[str]) -> dict[str, str]:
    """`koestler` to `kostler` where the texts hold Köstler. Without that proof, Michael would become Michal."""
    found: dict[str, str] = {}
    for text in texts:
        if not text.isascii():
            written_out = unicodedata.normalize("NFC", text).lower().translate(_TRANSCRIBED)
            found.update(pair for pair in zip(words(written_out), words(text), strict=False) if pair[0] != pair[1])
    return found


@remembered
def sound(word: str) -> str:
    """A phonetic key: equal for Carl and Karl, Meyer and Maier, Deepak and Dipak."""
    if len(word) < 3:
        return word
    return undoubled(_SOUND.sub(lambda match: _SOUNDS[match[0]], word))


def undoubled(word: str) -> str:
    return _DOUBLE.sub("", word)
