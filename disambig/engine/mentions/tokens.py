"""Texts to tokens: their words, and the gaps between the words. Every pattern here takes linear time."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from disambig.engine.lexicon import (
    DEBRIS,
    LEAD_BYTE,
    SECOND_BYTE,
    fold,
    is_garbled,
    is_given_name,
    is_surname,
    vocabulary,
)
from disambig.engine.mentions.pieces import CUT, sizes_of
from disambig.engine.names import Floats, Ints
from disambig.engine.numbering import Index, numbered, ranges, used_of

Flags = NDArray[np.bool_]

_BATCH = 1000  # texts that are split in one call
_APART = frozenset("\x1d\x1e<>=")  # no name goes on across a link, an address or one of these signs
_LETTER = r"[^\W\d_²³¹¼-¾⁰-₉]"  # raised digits mark footnotes
# Accents and vowel signs that stand as characters of their own.
_MARKS = r"\xad\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e\ufe20-\ufe2f"
_WITHIN = rf"""
    [-‐‑`´‘~?¡-¿∙√≈≤≥⌠⌡÷](?={_LETTER})
  | ['’](?![sS]\b)(?={_LETTER})
  | [{_MARKS}{DEBRIS}]
  | (?<=[{LEAD_BYTE}])[{SECOND_BYTE}]
  | (?<=[^\x00-\x7f])_(?=[a-z])
  | (?<=[a-z]{{2}})\d(?=[a-z]{{1,30}}\b)
  | (?<=\bO)"(?={_LETTER})
  | \[{_LETTER}{{1,20}}\??\]
"""
EPITHET = re.compile(
    r"(?:d\.[ ]?[ÄJMä]|D\.[ ]?Ä)(?=\.(?![ ]?(?!von|zu)\w{3})|\0|$)|de[rn][ ](?:Ältere|Jüngere|Mittlere|Große)n?\b"
    r"|the[ ](?:[Ee]lder|[Yy]ounger|Great)\b(?![ ][A-Z])|le[ ]Jeune\b"
)
_WORD = re.compile(
    rf"""(
    [A-Z][a-z]+(?=[ ,\0]) | [a-z]{{4,}}(?=[ ,]) | \0  # most tokens, at once
  | {EPITHET.pattern} | (?i:et\.?\ ?al)\b(?!\ [A-Z]) | von\ und\ zu\b | Ph\.\ ?D\b
  | (?:Ed|Psy|Pharm|Th|Sc)\.D\b | [BMD]\.(?:Sc|Phil|Eng|Ed|Div|Mus|Litt)\b | LL\.[BMD]\b | (?<=\ )['’]t\b
  | (?i:v/d|[sdwc]/o|a/[lp])\b | (?<=\ )[dD](?:e|ell)?['’](?!\w)
  | {_LETTER}(?:\.-?{_LETTER}(?![\w{_MARKS}])){{1,5}}
  | (?!(?<=\w['’])[sS]\b){_LETTER}+(?:(?:{_WITHIN}){_LETTER}*)*(?:\.(?:in|a(?<=Mag\.a))\b)?
  | \d\w*
  | [&+]
    )""",
    re.VERBOSE,
)


class Runs(NamedTuple):
    """Stretches of tokens: the first of each, and the one after its last."""

    first: Index
    last: Index

    def highest(self, values: Floats) -> Floats:
        sizes = self.last - self.first
        return np.maximum.reduceat(values[ranges(self.first, sizes)], np.cumsum(sizes) - sizes)


@dataclass(frozen=True)
class Tokens:
    """The words of many texts in reading order, as parallel arrays."""

    words: list[str]  # the distinct ones
    gaps: list[str]
    text: Ints  # which text the token is in
    start: Ints  # in that text
    word: Ints  # position in `words`
    before: Ints  # positions in `gaps`
    after: Ints

    def __len__(self) -> int:
        return len(self.word)

    @cached_property
    def end(self) -> Ints:
        return self.start + sizes_of(self.words)[self.word]

    @cached_property
    def joined(self) -> Flags:
        """Whether the token before is its neighbour in the text, with no address, link or left-out token between."""
        apart = np.roll(self.followed_by(lambda gap: not _APART.isdisjoint(gap)), 1)
        touches = np.roll(self.end, 1) + sizes_of(self.gaps)[self.before] == self.start
        joined: Flags = touches & ~apart & (np.diff(self.text, prepend=-1) == 0)
        return joined

    def followed_by(self, is_wanted: Callable[[str], bool]) -> Flags:
        return np.fromiter(map(is_wanted, self.gaps), bool)[self.after]

    def runs(self, inside: Flags, begins: Flags) -> Runs:
        continues = inside & np.roll(inside, 1) & self.joined & ~begins
        return Runs(np.flatnonzero(inside & ~continues), np.flatnonzero(inside & ~np.roll(continues, -1)) + 1)

    def only(self, kept: Flags) -> "Tokens":
        arrays = self.text, self.start, self.word, self.before, self.after
        return Tokens(self.words, self.gaps, *(array[kept] for array in arrays))


def tokenise(texts: Sequence[str]) -> Tokens:
    """The texts are split as one, with `CUT` as a word between them, so that no Python code runs for a text."""
    distinct, item = numbered(chain.from_iterable(_split(texts)))
    cases = Counter(map(str.lower, distinct))
    parts = [[item] if item[1:].islower() else _parted(item, cases) for item in distinct]
    distinct, number = numbered(chain.from_iterable(parts), first=CUT)
    sizes = sizes_of(parts)
    item = number[ranges((np.cumsum(sizes) - sizes)[item], sizes[item])]
    gap, word, ends = item[::2], item[1::2], np.cumsum(sizes_of(distinct)[item])
    at = np.flatnonzero(word)
    text = np.cumsum(word == 0, dtype=np.int32)[at]
    start = ends[::2][at] - np.append(0, ends[1::2][word == 0])[text]
    words, word = used_of(distinct, word[at])
    gaps, gap = used_of(distinct, gap)
    return Tokens(words, gaps, text, start.astype(np.int32), word, gap[at], gap[at + 1])


def _split(texts: Sequence[str]) -> Iterator[list[str]]:
    """Gap, word, gap, word and so on."""
    for at in range(0, len(texts), _BATCH):
        yield _WORD.split(CUT.join([*texts[at : at + _BATCH], ""]))[:-1]


def _parted(item: str, cases: Counter[str]) -> list[str]:
    """A joined word as its words, with empty gaps between them. `cases` counts the file's ways to case each word."""
    words = camel_words(item)
    if len(words) == 1 or cases[item.lower()] > 1:
        return [item]
    known = any(len(word) > 2 and (cases[word.lower()] or is_surname(word)) for word in words)
    return [part for word in words for part in ("", word)][1:] if known or min(map(len, words)) > 2 else [item]


def camel_words(word: str) -> list[str]:
    """The words of "JohnSmith". "McKay" and "LeMaitre" are one word."""
    if word[1:].islower() or word.isupper() or len(word) > 60 or not word.replace("-", "").isalpha():
        return [word]
    cuts = [at for at in range(1, len(word)) if word[at].isupper() and word[at - 1] != "-"]
    words = [word[start:end] for start, end in pairwise([0, *cuts, len(word)])]
    sizes = list(map(len, words))
    # Letters in random case make many short words.
    regular = word[0].isupper() and max(sizes) >= 3 and len(words) <= 4 and sizes.count(2) < 2
    if not regular or fold(words[0].rpartition("-")[2]) in vocabulary("prefix"):
        return [word]
    return [word] if is_surname(word) or is_given_name(word) or is_garbled(word) else words
