"""The words of a name to its parts."""

import re
from functools import lru_cache
from itertools import repeat
from sys import intern
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from disambig.engine.lexicon import (
    fold,
    given_name_share,
    is_given_name,
    is_surname,
    is_vietnamese,
    surname_share,
    vocabulary,
)
from disambig.engine.lexicon.affixes import titles_in
from disambig.engine.mentions.tokens import Flags
from disambig.engine.names import Name, Spelling
from disambig.engine.numbering import Index

Letters = NDArray[np.bytes_]
Words = NDArray[np.object_]

DOUBTED = 0.6  # the certainty of a name with a mark of doubt
_PEERS = ("", "noble", "count", "viscount", "baron", "cardinal", "archbishop", "bishop")  # go by their surnames
_INITIALS = re.compile(r"\w(?:\.\w)+")
_PATRONYMIC = re.compile(r"(?:[oe]vich|[oe]vn|ichn)[aeiouy]{0,2}m?$|(?:sz|sdr|sdochter)$")
_SUPPLIED = str.maketrans("", "", "[?]")


class Found(NamedTuple):
    """A name in a text."""

    start: int
    end: int
    spelling: Spelling

    @staticmethod
    def of(text: str, start: int, name: Name, certainty: float = 1.0) -> "Found":
        return Found(start, start + len(text), Spelling(text, name, certainty=certainty))


def doubted(spelling: Spelling) -> Spelling:
    return spelling._replace(certainty=min(spelling.certainty, DOUBTED), pattern="names with a mark of doubt")


def plain_name(text: str) -> Name:
    """The parts of a handle's words or of another name, which the tagger has not read as one."""
    words = text.split()
    if len(words) < 2:
        return Name(text) if given_name_share(text) > surname_share(text) else Name(last=text)
    if len(words) == 2 and is_given_name(words[1]) and not is_surname(words[1]) and not is_given_name(words[0]):
        return Name(words[1], "", words[0])
    at = next((at for at, word in enumerate(words) if word in vocabulary("particle") and len(word) > 1), len(words) - 1)
    return Name(" ".join(words[:at][:1]), " ".join(words[1:at]), " ".join(words[at:]))


def names_of(words: Words, parts: Letters, dots: Flags, sizes: Index) -> list[Name]:
    """The words of the names, end to end. Each has the letter of its `Part`, and whether a dot follows it."""
    name, firsts = np.repeat(np.arange(len(sizes)), sizes), np.cumsum(sizes) - sizes
    at = np.arange(len(name))
    inner = at < np.maximum.reduceat(at * ~among(parts, "TD"), firsts)[name]
    mixed = ~np.logical_and.reduceat(np.fromiter(map(str.isupper, words), bool), firsts)[name]
    letters = parts.tobytes().decode()
    written = np.array(list(map(_written, words, letters, dots.tolist(), inner.tolist(), mixed.tolist())), object)
    given, surname, particles, suffix, title = (
        _joined(written, name, among(parts, wanted), len(sizes)) for wanted in ("GA", "SF", "P", "X", "T")
    )
    threes = np.flatnonzero(sizes > 2)
    threes = threes[(parts[firsts[threes, None] + range(3)] == [b"F", b"A", b"A"]).all(axis=1)]
    for one in _vietnamese({one: (surname[one], given[one]) for one in threes.tolist()}):
        given[one] = "".join(given[one].rpartition(" ")[::-1])  # there the given name comes last
    for one in np.flatnonzero(title).tolist():
        own = slice(firsts[one], firsts[one] + sizes[one])
        if letters[own].lstrip("TG") == "S" and _is_ruler(title[one], words[own][-1], alone=not given[one]):
            given[one], surname[one] = f"{given[one]} {surname[one]}".strip(), ""
    for one in np.flatnonzero(particles).tolist():
        surname[one] = (particles[one] + " " * particles[one][-1].isalpha() + surname[one]).strip()
    first, _, middle = zip(*map(str.partition, given, repeat(" ")), strict=True) if len(sizes) else ((), (), ())
    # Every later stage looks the parts up, which is quickest when equal ones are one object.
    return list(map(Name, map(intern, first), middle, map(intern, surname), suffix, title))


def among(parts: Letters, wanted: str) -> Flags:
    return np.isin(parts.view(np.uint8), list(wanted.encode()))


def _joined(words: Words, name: Index, wanted: Flags, names: int) -> Words:
    """For each name, its wanted words with spaces between them."""
    words, name, joined = words[wanted], name[wanted], np.full(names, "", object)
    opens = np.diff(name, prepend=-1) > 0
    words[~opens] = " " + words[~opens]
    joined[name[opens]] = np.add.reduceat(words, np.flatnonzero(opens))
    return joined


def ends_with_dot(word: str, part: str) -> bool:
    """Whether a dot after a name's last word is that word's own."""
    return _written(word, part, True, False, True).endswith(".")


@lru_cache(maxsize=1 << 16)
def _written(word: str, part: str, dot: bool, inner: bool, mixed: bool) -> str:
    """A word without an editor's brackets, with its own dot, and as several words if it is several initials."""
    if "[" in word:
        word = word.translate(_SUPPLIED)
    if part in "GA" and (letters := _initials(word, mixed)):
        return " ".join(letters)
    short = len(word) == 1 or word[-2] in ".-" or (part in "GA" and dot and fold(word) in vocabulary("short_given"))
    return word + "." * (dot and (short or inner or part in "TP" or (part == "X" and len(word) < 5)))


def _vietnamese(names: dict[int, tuple[str, str]]) -> list[int]:
    """Of names by surname and given names: those that are Vietnamese, as their accents show here or elsewhere."""
    accented = {fold("".join(name)) for name in names.values() if is_vietnamese(name[0], " ".join(name))}
    return [at for at, name in names.items() if fold("".join(name)) in accented] if accented else []


def _is_ruler(title: str, word: str, alone: bool) -> bool:
    """Rulers go by their given names, even by one that is a surname too."""
    given = is_given_name(word) and (alone or given_name_share(word) > surname_share(word))
    return given and any(each.rank not in _PEERS for each in titles_in(title))


def may_be_surname_only(word: str) -> bool:
    """Whether nothing speaks for a given name: no list, no inflection of a listed one, no ending of a patronymic."""
    key = fold(word)
    if is_given_name(key):
        return surname_share(key) > 3 * given_name_share(key)
    stems = (key[:-cut] + ending for cut in (1, 2, 3) for ending in ("", "a") if len(key) - cut > 2)
    inflected = not is_surname(key) and any(map(is_given_name, stems))
    return len(key) > 3 and word.istitle() and word.isalpha() and not inflected and not _PATRONYMIC.search(key)


def _initials(word: str, mixed: bool) -> list[str]:
    """The letters of "J.K" or "JK", if the word is several initials."""
    if len(word) > 4 and "." not in word:
        return []
    if _INITIALS.fullmatch(word):
        return [f"{letter}." for letter in word[::2]]
    if len(word) == 1 or not word.isalpha() or word.istitle():
        return []
    vowels = sum(letter in "aeiouy" for letter in fold(word))
    if len(word) == 2:
        return list(word) if not is_given_name(word) or (mixed and word.isupper()) else []
    return list(word) if not is_given_name(word) and (not vowels or (mixed and word.isupper() and vowels < 2)) else []
