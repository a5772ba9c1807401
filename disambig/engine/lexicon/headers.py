"""What the words of a header say about its column. They are listed, by kind, in `words/headers.txt`."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from anyascii import anyascii

from disambig.engine.lexicon import word_sets
from disambig.table import Role

_EAST_ASIAN = "\u2e80-\ud7af"  # stays as it is, a word a sign: spelt out, too many signs would be alike
_FOREIGN = re.compile(f"[^\0-\x7f{_EAST_ASIAN}]+")
_WORD = re.compile(rf"[A-Z]{{2,}}s(?![a-z])|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[{_EAST_ASIAN}]")  # also in recordedBy
_LONGEST_TERM = 4  # words
_LONGEST_HEADER = 200
_PARTS = {
    "first": Role.FIRST,
    "middle": Role.MIDDLE,
    "last": Role.LAST,
    "second": Role.SECOND,
    "maiden": Role.BIRTH,
    "suffix": Role.SUFFIX,
}
_BARE_PARTS = {"first": "first", "given": "first", "middle": "middle", "last": "last", "family": "last"}
_OF = frozenset({"of", "de", "del", "du", "des", "der", "do", "da", "di", "van", "with", "in", "at", "for"})
_SUBJECTS = (
    "scheme",
    "email",
    "code",
    "person",
    "kin",
    "place",
    "address",
    "thing",
    "reference",
    "date",
    "birth",
    "death",
)


class Term(NamedTuple):
    """A word of a header, or several that are listed as one."""

    key: str
    kinds: frozenset[str]


def header_words(header: str) -> list[str]:
    """In lower-case ASCII."""
    plain = _FOREIGN.sub(lambda run: _spelt(run[0]), header[:_LONGEST_HEADER].replace("(s)", ""))
    return [word.lower() for word in _WORD.findall(plain)]


@lru_cache(4096)
def terms(header: str) -> tuple[Term, ...]:
    words, found = header_words(header), []
    if words and words[-1] in _BARE_PARTS:  # "Owner first", but not "First author"
        return (*terms(" ".join(words[:-1])), Term(words[-1], frozenset({_BARE_PARTS[words[-1]]})))
    while words:
        size = next((size for size in range(_LONGEST_TERM, 1, -1) if _listed("".join(words[:size]))), 1)
        key, words = "".join(words[:size]), words[size:]
        found.append(_listed(key) or _compound(key))
    return tuple(found)


def means(header: str, *kinds: str) -> bool:
    """Whether the header has a word of one of these kinds."""
    return any(term.kinds.intersection(kinds) for term in terms(header))


def subject(header: str) -> str:
    """The kind of the word that the header is about: "person" for "Ship owner", and "thing" for "Owner's ship"."""
    head = ""
    for term in terms(header):
        if head and term.key in _OF:  # "Place of author"
            break
        head = next((kind for kind in _SUBJECTS if kind in term.kinds), head)
    return {"kin": "person", "place": "thing", "address": "thing"}.get(head, head)


def part_by_header(header: str) -> Role | None:
    """The part of a name that a header announces."""
    return next((role for term in terms(header) for kind, role in _PARTS.items() if kind in term.kinds), None)


def bearer(header: str) -> frozenset[str]:
    """The words that say whose name or number it is: "father" in "Father's first name"."""
    general = {*_PARTS, "name", "code", "scheme", "email"}
    return frozenset(term.key for term in terms(header) if not term.kinds & general) - _OF - {"s"}


def _spelt(letters: str) -> str:
    """One letter may become several, which must not look like the start of a word."""
    return anyascii(letters).upper() if letters.isupper() else anyascii(letters).replace("'", "")


def _listed(key: str) -> Term | None:
    return next((Term(form, kinds) for form in (key, key.removesuffix("s")) if (kinds := _kinds().get(form))), None)


def _compound(key: str) -> Term:
    """The last part of a compound says what it is. A short ending proves little: "Ort" ends "report"."""
    endings = (
        _kinds().get("*" + key[at:]) for at in range(3, len(key) - 2) if len(key) - at > 3 or key[at - 1] in "sn"
    )
    return Term(key, next(filter(None, endings), frozenset()))


@cache
def _kinds() -> dict[str, frozenset[str]]:
    kinds: dict[str, frozenset[str]] = {}
    for kind, words in word_sets("headers.txt").items():
        for word in words:
            key = "".join(header_words(word))
            for form in (key, "*" + key) if word.startswith("*") else (key,):
                kinds[form] = kinds.get(form, frozenset()) | {kind}
    return kinds
