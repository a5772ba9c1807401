"""A word's kind: all that the grammar knows of it. Kinds are coarse, so that many texts share one shape."""

import re
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from disambig.engine.lexicon import (
    fold,
    given_name_share,
    headings,
    is_given_name,
    is_ordinary_word,
    is_surname,
    log_shares,
    surname_share,
    vocabulary,
    word_sets,
)
from disambig.engine.mentions.tokens import EPITHET, camel_words, is_garbled

# Log shares of a word that a list lacks. Lists of given names are the more complete, so a stranger leans to a surname.
_RARE_GIVEN, _RARE_SURNAME, _RARE_WORD, _VOCABULARY_WORD = -15.0, -14.5, -16.5, -8.5
_COMMON_VOCABULARY = frozenset({"function", "nobody", "note", "cue", "doubt", "organisation"})
NEVER, KNOWN = -9, 6  # the two ends of `Kind.name`

_NUMERAL = re.compile(r"(?=[IVX])X{0,2}(?:IX|IV|V?I{0,3})|iii?|iv|2nd|3rd|[4-6]th")
_INITIALS = re.compile(r"\w(?:\.-?\w|-\w)*")
_CODE = re.compile(r"\w\w?(?:-\w)+")
_PATRONYMIC = ("ovich", "evich", "ovic", "evic", "ovitch", "evitch", "ovna", "evna", "ivna", "ichna")
# Two syllables of Chinese, with a spelling that few other languages have, are a given name.
_PINYIN = re.compile(r"(?=.*(?:zh|x[iu]|qi|[aeio]ng))(?:(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])[aeiou]{1,3}(?:ng?)?){2}")
_TWO_SYLLABLES = re.compile(r"[A-Z][a-z]{0,5}-[a-z]{1,6}")  # "Min-jun"
_PREFIX = re.compile(r"(?:[dl]['’]|(?:al|el|de|van|von)-)(?=\w)")
_ABBREVIATED = frozenset({"title", "particle", "legal_form", "short_given"})
_SMALL_WORDS = frozenset({"function", "conjunction", "particle", "inner_particle"})
_NOTHING: frozenset[str] = frozenset()


class Case(IntEnum):
    LOWER = 0
    TITLE = 1
    UPPER = 2


class Kind(NamedTuple):
    case: Case
    name: int  # log odds that it is a name rather than another word
    lean: int  # log odds that, as a name, it is a given name rather than a surname
    tags: frozenset[str]  # its headings in the vocabulary, and what its form tells
    initials: tuple[int, ...] = ()  # where its letters stand, if it may be initials

    @property
    def is_abbreviation(self) -> bool:
        """Whether a dot after it is likely to be its own."""
        return bool(self.initials and "capitals" not in self.tags) or (self.name < 2 and bool(self.tags & _ABBREVIATED))


JOINED = Kind(Case.TITLE, NEVER, 0, frozenset({"joined"}))  # "SusanBaker", which is parted before it is read


@dataclass(frozen=True)
class FileWords:
    """What the file and the decisions tell of single words, by their keys."""

    lean: Mapping[str, float] = field(default_factory=dict)  # for each word of a sure name
    not_names: Set[str] = frozenset()
    frequent: Set[str] = frozenset()  # the first and last words of the names that prose has often


def kind_of(word: str, file: FileWords) -> Kind:
    if len(word) > 3 and word.isalpha() and (word[1:].islower() or (word.isupper() and len(word) > 5)):  # most words
        return _word_kind(word, fold(word), _case_of(word), file)
    if word in ("&", "+"):
        return Kind(Case.LOWER, NEVER, 0, frozenset({"conjunction", "sign"}))
    if word[0].isdigit():
        return Kind(Case.LOWER, NEVER, 0, frozenset({"numeral" if _NUMERAL.fullmatch(word) else "number"}))
    if EPITHET.fullmatch(word):
        return Kind(Case.TITLE, NEVER, 0, frozenset({"generation", "epithet"}))
    if word[-1] in "'’" and len(word) < 6:  # "Ambrosio, Ugo D'"
        return Kind(Case.LOWER, NEVER, 0, frozenset({"elided"}))
    key = fold(word)
    if prefix := _PREFIX.match(word):
        word = word[prefix.end() :]
    case = _case_of(word)
    tags = headings().get(key, _NOTHING)
    if len(word) <= 11 and (short := _short_kind(word, key, case, tags, file)):
        return short
    if case is Case.TITLE and key not in file.lean and len(parts := camel_words(word)) > 1:
        known = any(len(part) > 2 and (fold(part) in file.lean or is_surname(part)) for part in parts)
        if known or min(map(len, parts)) > 2:
            return JOINED
    return _word_kind(word, key, case, file)


def _case_of(word: str) -> Case:
    return Case.LOWER if word.islower() else Case.UPPER if word.isupper() else Case.TITLE


def _word_kind(word: str, key: str, case: Case, file: FileWords) -> Kind:
    tags = headings().get(key, _NOTHING)
    if len(key) > 8 and not tags and key.endswith(_organisation_endings()) and not is_surname(key):
        tags = frozenset({"organisation"})
    if key in file.not_names:
        return Kind(case, NEVER, 0, tags | {"note"})
    name, lean = _name_odds(word, key, tags, file)
    tags = _tags(key, tags, name, bool(file.frequent))
    return Kind(case, name, lean, tags | {"frequent"} if key in file.frequent else tags)


@cache
def _organisation_endings() -> tuple[str, ...]:
    return tuple(vocabulary("organisation_ending"))


def _short_kind(word: str, key: str, case: Case, tags: frozenset[str], file: FileWords) -> Kind | None:
    """Initials, numerals and codes."""
    if len(word) > 1 and not word.isascii():
        tags -= {"particle", "function", "cue", "conjunction", "joiner"} if case is Case.UPPER else _NOTHING
    if word in ("t", "T"):
        tags -= {"particle"}
    if _NUMERAL.fullmatch(word):
        tags |= {"numeral"}
        if len(word) > 3 or (word.islower() and len(word) > 1):
            return Kind(case, NEVER, 0, tags)
    if _INITIALS.fullmatch(word) and word.count("-") < 2:
        letters = (0,) if "-" in word else tuple(range(0, len(word), 2))
        return Kind(case, NEVER, 0, tags if word.isascii() else tags & {"irish"}, letters)
    if "." in word and "degree" in tags:
        return Kind(case, NEVER, 0, frozenset({"degree"}))
    if case is not Case.TITLE and _CODE.fullmatch(word):
        return Kind(case, NEVER, 0, frozenset({"code"}))
    listed = bool(tags) or is_surname(key) or is_given_name(key) or is_ordinary_word(key)
    if word.isalpha() and len(word) <= (3 if case is Case.UPPER else 2 if case is Case.LOWER and not listed else 0):
        name, lean = _name_odds(word, key, tags, file)
        tags |= {"capitals", "listed"} if listed else {"capitals"}
        return Kind(case, name if name > 2 or listed else min(name, -3), lean, tags, tuple(range(len(word))))
    return None


def _tags(key: str, tags: frozenset[str], name: int, in_prose: bool) -> frozenset[str]:
    if tags:
        return tags
    if key in word_sets("spanish-surnames.txt")["spanish"]:
        return frozenset({"paired"})
    if key[2:].endswith(_PATRONYMIC):
        return frozenset({"patronymic"})
    if key in log_shares("ordinary.txt") and (name < KNOWN or in_prose):
        return frozenset({"ordinary"})
    if name == KNOWN:
        return tags
    if key in word_sets("places.txt")["place"] and max(given_name_share(key), 3 * surname_share(key)) < 1e-4:
        return frozenset({"place"})
    return frozenset({"abbreviation"}) if len(key) < 5 and not set(key) & set("aeiouy") and name <= 2 else tags


def _name_odds(word: str, key: str, tags: frozenset[str], file: FileWords) -> tuple[int, int]:
    name, lean = listed_odds(key, tags, not word.islower())
    lean = min(lean, 0) if "eastern" in tags else lean
    if "-" in word and name == 2:
        parts = [listed_odds(part, headings().get(part, _NOTHING), True) for part in map(fold, word.split("-", 3))]
        name = max(part[0] for part in parts)
        name = name if min(parts)[0] > -5 else min(name, 2 if word[0].isupper() and name > 2 else 0)
        lean = sum(part[1] for part in parts) / len(parts) if max(map(len, word.split("-"))) > 4 else 2
    elif not word.isascii() and ((word[0].isupper() and not tags) or is_garbled(word)):  # "Bücking" is not "bucking"
        name = max(name, 2)
    if key in file.lean:
        ordinary = word.islower() and (tags or key in log_shares("ordinary.txt"))
        ordinary = ordinary or ("function" in tags and name < 0 and word.isupper())
        name = max(name, 2 if name > NEVER else -3) if ordinary else KNOWN
        lean = file.lean[key]
    if "-" in word and file.lean.get(key, 0) >= 0 and _TWO_SYLLABLES.fullmatch(word):
        lean = 6
    return name, 2 * round(max(-6, min(6, lean)) / 2) or (1 if lean > 0 else 0)


@lru_cache(maxsize=1 << 16)
def listed_odds(key: str, tags: frozenset[str], capital: bool = False) -> tuple[int, float]:
    """`Kind.name` and `Kind.lean`, by the word lists alone."""
    given, surname = log_shares("given.txt").get(key), log_shares("surnames.txt").get(key)
    ordinary = _VOCABULARY_WORD if tags & _COMMON_VOCABULARY else log_shares("ordinary.txt").get(key)
    if given is None and surname is None:
        if ordinary is None and not tags:
            return 2, 4.0 if _PINYIN.fullmatch(key) else 0.5 * log_shares("endings.txt").get(key[-3:], 0.0)
        return (NEVER if tags - _SMALL_WORDS or (tags and not capital) else -3 if (ordinary or 0) <= -13 else -5), -2.0
    given, surname = given or _RARE_GIVEN, surname or _RARE_SURNAME
    odds = max(given, surname) - (ordinary or _RARE_WORD)
    odds += 1 if ordinary is None else 2.5 * capital
    name = 4 if odds >= 3 else 2 if odds >= 1.5 else 0 if odds >= -1 else -3 if odds >= -4.5 else -5
    return name, min(given - surname, 6.0) if surname > -14 or given > _RARE_GIVEN else -2.0
