"""The full name that a document holds where it holds the string that was searched for."""

import re
from collections import Counter
from typing import NamedTuple

from disambig.engine.finders import is_first_name
from disambig.engine.lexicon import is_given_name, is_ordinary_word, is_surname
from disambig.engine.published.chinese import name_end
from disambig.engine.published.features import HAN, HAN_RUN, STOP_WORDS

LETTER = rf"[^\W\d_{HAN}]"
REST_OF_WORD = re.compile(rf"{LETTER}*(?:-(?=[A-Z]){LETTER}+)?")
WORD_BEFORE = re.compile(rf"({LETTER}+) $")
WORD_AFTER = re.compile(rf" ({LETTER}+)")
THING_BEFORE = re.compile(
    r"\b(?:Lake|Mount|Fort|Port|River|Cape|Hurricane|USS|HMS|(?:Gulf|Bay|City|State|University) of) $"
)
THING_AFTER = re.compile(
    r" (?:Street|Road|Avenue|Square|Bridge|River|Valley|Sea|Island|County|Airport|Station|Stadium|Hotel|Hospital|"
    r"(?:Elementary |Middle |High )?School|College|University|Foundation|Museum|Company|Corporation|Inc|Ltd)\b(?! of)"
)
PLACE_BEFORE = re.compile(r"\b(?:[Ii]n|[Nn]ear|[Aa]cross|[Tt]he) $")


class Hit(NamedTuple):
    name: str
    start: int
    end: int


def search_pattern(query: str) -> re.Pattern[str]:
    """Letter case, spacing, dots and middle initials do not matter. A hit begins where a word does."""
    if HAN_RUN.fullmatch(query):
        return re.compile(query)
    body = r"(?:\.\s*|\s+)(?:(?-i:[A-Z])\.? ){0,2}".join(map(re.escape, query.replace(".", " ").split()))
    return re.compile(rf"(?<!{LETTER}){body}", re.IGNORECASE)


def recognise(text: str, query: str) -> Hit | None:
    """Of several full names, the one written most, and then the shortest. None where the string is no person."""
    read = _chinese if HAN_RUN.fullmatch(query) else _alphabetic
    hits = [hit for match in search_pattern(query).finditer(text) if (hit := read(text, query, *match.span()))]
    counts = Counter(hit.name for hit in hits)
    return min(hits, key=lambda hit: (-counts[hit.name], len(hit.name)), default=None)


def _chinese(text: str, query: str, start: int, end: int) -> Hit | None:
    full = name_end(text, start, end)
    return None if full is None else Hit(text[start:full], start, full)


def _alphabetic(text: str, query: str, start: int, end: int) -> Hit | None:
    rest = match[0] if (match := REST_OF_WORD.match(text, end)) else ""
    name, end = query + rest, end + len(rest)
    before, lone = text[max(0, start - 40) : start], " " not in query
    if THING_BEFORE.search(before) or THING_AFTER.match(text, end):
        return None
    if text[start:end].islower() and all(map(is_ordinary_word, name.split())):
        return None
    if (word := WORD_BEFORE.search(before)) and _is_name(word[1], lone) and is_first_name(word[1]):
        return Hit(f"{word[1]} {name}", start - len(word[0]), end)
    if lone and (word := WORD_AFTER.match(text, end)) and _is_name(word[1], lone):
        return Hit(f"{name} {word[1]}", start, word.end())
    return None if lone and PLACE_BEFORE.search(before) else Hit(name, start, end)


def _is_name(word: str, wanted: bool) -> bool:
    """A name that is also an ordinary word counts only where the query still wants its other half."""
    if not word.istitle() or word.lower() in STOP_WORDS:
        return False
    return not is_ordinary_word(word) or (wanted and (is_given_name(word) or is_surname(word)))
