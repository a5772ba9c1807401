"""The words of one name to its parts."""

import re
from functools import lru_cache
from sys import intern
from typing import NamedTuple

from disambig.engine.lexicon import fold, given_name_share, is_given_name, is_surname, surname_share, vocabulary
from disambig.engine.lexicon.affixes import titles_in
from disambig.engine.names import Name, Spelling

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


def name_of(words: list[str], parts: str, dots: bytes) -> Name:
    """Each word comes with the letter of its `Part`, and with whether a dot follows it."""
    mixed, last_own = not "".join(words).isupper(), len(parts.rstrip("TD")) - 1
    given: list[str] = []
    surname: list[str] = []
    fields = {"G": given, "A": given, "S": surname, "F": surname}
    for at, word in enumerate(words):
        fields.setdefault(parts[at], []).extend(_written(word, parts[at], dots[at], at < last_own, mixed))
    title, particles = " ".join(fields.get("T", ())), " ".join(fields.get("P", ()))
    if parts.startswith("FAA") and fold(words[0]) in vocabulary("vietnamese") and not "".join(words).isascii():
        given = [given[-1], *given[:-1]]  # there the given name comes last
    if title and parts.lstrip("TG") == "S" and _is_ruler(title, words[-1], alone=not given):
        given, surname = given + surname, []
    last = (particles + " " * particles[-1:].isalpha() + " ".join(surname)).strip()
    # Every later stage looks the parts up, which is quickest when equal ones are one object.
    return Name(given[0] if given else "", " ".join(given[1:]), intern(last), " ".join(fields.get("X", ())), title)


def ends_with_dot(word: str, part: str) -> bool:
    """Whether a dot after a name's last word is that word's own."""
    return _written(word, part, True, False, True)[-1].endswith(".")


@lru_cache(maxsize=1 << 16)
def _written(word: str, part: str, dot: int, inner: bool, mixed: bool) -> tuple[str, ...]:
    """A word without an editor's brackets, with its own dot, and as several words if it is several initials."""
    if "[" in word:
        word = word.translate(_SUPPLIED)
    if part in "GA" and (letters := _initials(word, mixed)):
        return tuple(letters)
    short = len(word) == 1 or word[-2] in ".-" or (part in "GA" and fold(word) in vocabulary("short_given"))
    return (intern(word + "." * (dot and (short or inner or part in "TP" or (part == "X" and len(word) < 5)))),)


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
