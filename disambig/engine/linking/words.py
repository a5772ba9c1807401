"""The words of names, reduced to what does not change with the typist."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path

from anyascii import anyascii

from disambig.engine.mentions.tokens import is_garbled

remembered = lru_cache(maxsize=1 << 18)

_MARKS = re.compile(r"['’‘`´ʼʻ\[\]()?]")
_BREAKS = re.compile(r"[\s\d!-/:-@\[-`{-~\u2010-\u2015·・“”„«»]+")
# Other scripts lose too much in ASCII: 张伟 and 章伟 are both Zhang Wei.
_ALPHABETIC = re.compile(r"[\0-\u052f\u1e00-\u1fff]*")
_NO_LETTER = re.compile(r"[^a-z]+")
_TRANSCRIBED = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "đ": "dj"})
_SOUNDS = {"ae": "a", "oe": "o", "ue": "u", "ph": "f", "th": "t", "dt": "t", "tz": "z", "ai": "ei", "ay": "ei"}
_SOUNDS |= {"mac": "mk", "c": "k", "y": "i", "j": "i", "w": "v", "x": "ks", "d": "t", "h": ""}
_SOUND = re.compile(
    r"^mac(?=[^ehi]...)|[aou]e|[pt]h|dt|tz|a[iy](?=.)|c(?![heiy])|[ywx]|(?<=.)j|(?<=[lnr])d$|(?<=[aeiou])h(?![aeiouy])"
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
    """Equal for spellings that are spoken alike: Carl and Karl, Meyer and Maier, Schulze and Schultze."""
    if len(word) < 3:
        return word
    return _DOUBLE.sub("", _SOUND.sub(lambda match: _SOUNDS[match[0]], word))


@cache
def listed(file: str) -> list[list[str]]:
    """The words on each line of one of this package's lists."""
    lines = (Path(__file__).parent / "lists" / file).read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


class Neighbours:
    """Finds the words about one slip from a word: two such words are equal once each has lost at most one letter."""

    def __init__(self, vocabulary: Iterable[str]) -> None:
        self._by_rest: dict[str, list[str]] = defaultdict(list)
        self._circles: dict[str, list[list[str]]] = {}  # for each word and each of its rests: the sounds that have it
        for word in vocabulary:
            spoken = sound(word)
            circles = self._circles[word] = [self._by_rest[rest] for rest in _rests(word)]
            for circle in circles:
                circle.append(spoken)

    def sounds(self, word: str) -> list[str]:
        """Of the words near `word`, other than its own."""
        circles = self._circles.get(word) or filter(None, map(self._by_rest.get, _rests(word)))
        near = set(chain.from_iterable(circles))
        near.discard(sound(word))
        return sorted(near)


def _rests(word: str) -> set[str]:
    if not (4 <= len(word) <= 30 and word.isascii()):
        return set()
    return {way[:at] + way[at + 1 :] for way in {word, sound(word)} for at in range(len(way) + 1)}
