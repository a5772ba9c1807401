"""What a cell looks like, as far as the layout of a sheet depends on it."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from disambig.engine import lexicon
from disambig.engine.lexicon.headers import terms

LONGEST_LABEL = 80
LONGEST_NOTE = 500
WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")  # also the parts of recordedBy
COMMON_SHARE = 5e-6
INITIAL = re.compile(r"(?<![\w.-])[A-Z]\.|, *[A-Z]$")
PARTICLE = re.compile(r"[a-z]{1,3}|[a-z]{1,2}['’-]\w+")


@lru_cache(4096)
def is_value(cell: str) -> bool:
    """A number, a date, a code or a link."""
    if cell.startswith(("http://", "https://")):
        return True
    return len(cell) <= 40 and 0 < 3 * sum(map(str.isdigit, cell)) >= sum(map(str.isalpha, cell))


def is_label(cell: str) -> bool:
    """Worded as headers are: "Author", "Date of birth", "recordedBy", but not "Gary Player"."""
    if len(cell) > LONGEST_LABEL or "@" in cell or is_value(cell) or INITIAL.search(cell):
        return False
    words = [term for term in terms(cell) if len(term.key) > 1 or not term.key.isascii()]
    others = [term.key for term in words if not term.kinds - {"calendar"} and not term.key.isdigit()]
    if not any(term.kinds - {"calendar"} for term in words if len(term.key) > 1 or len(words) == 1):
        return False
    if not words[-1].key.isascii():  # Chinese, Japanese or Korean
        return len(cell) <= 8
    return 2 * len(others) <= len(words) + 1 and all(map(_is_plain_word, others))


def is_unlisted_word(cell: str) -> bool:
    """One word that no list of names holds."""
    return cell.isalpha() and not (lexicon.is_given_name(cell) or lexicon.is_surname(cell))


def is_like_name(cell: str) -> bool:
    """Shaped as a full name or a list of them, or else a well-known name."""
    words = cell[:LONGEST_LABEL].replace(",", " ").split()
    if not words or is_label(cell) or any(map(str.isdigit, words[0])) or is_plain(cell):
        return False
    if words[0].isalpha() and words[0].upper() == words[0].lower():  # a script without capitals
        return len(words[0]) <= 12
    if len(words) <= 3 and any(_look_up(word).common_name for word in words):
        return True
    capitals = sum(word[0].isupper() for word in words)
    return capitals > 1 and all(not word[0].islower() or PARTICLE.fullmatch(word) for word in words)


def has_name(cell: str) -> bool:
    """Whether a well-known name stands in it that is no everyday word, or two in a row that may be."""
    words = re.findall(r"[^\W\d_]+", cell[:LONGEST_NOTE])
    names = [word[0].isupper() and _look_up(word).common_name for word in words]
    sure = (named and not _look_up(word).ordinary for word, named in zip(words, names, strict=True))
    return any(sure) or any(map(all, pairwise(names)))


def is_plain(cell: str) -> bool:
    """Made of everyday words that hardly anyone is called by."""
    words = WORD.findall(cell[:LONGEST_LABEL])
    return bool(words) and cell.isascii() and all(len(word) > 1 and _is_plain_word(word) for word in words)


def is_prose(cell: str) -> bool:
    """Mostly everyday words, or too many words for a name."""
    words = cell[:LONGEST_NOTE].split()
    everyday = sum(len(word) <= 2 or _look_up(word).ordinary for word in words)
    return (len(words) > 5 or 2 * everyday > len(words)) and not is_like_name(cell)


class Word(NamedTuple):
    ordinary: bool
    common_name: bool


def _is_plain_word(word: str) -> bool:
    return (word.islower() and len(word) <= 2) or _look_up(word) == Word(ordinary=True, common_name=False)


def _look_up(word: str) -> Word:
    share = max(lexicon.given_name_share(word), lexicon.surname_share(word))
    return Word(lexicon.is_ordinary_word(word), word.isalpha() and share > COMMON_SHARE)
