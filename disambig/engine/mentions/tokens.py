"""Text to words and the gaps between them. Every pattern here takes time in proportion to the text."""

import re
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from disambig.engine.lexicon import fold, is_given_name, is_surname, vocabulary

_LETTER = r"[^\W\d_²³¹¼-¾⁰-₉]"  # raised digits mark footnotes
# Accents and vowel signs that stand as characters of their own.
_MARKS = r"\xad\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e\ufe20-\ufe2f"
# What a wrong decoding leaves of a letter: debris, or a lead byte and a second one.
_DEBRIS = r"\ufffd\x80-\x9f\u2500-\u25a0"
_LEAD, _SECOND = "Â-ÅÌÐÑ", r"\x80-\xbf€‚ƒ„…†‡ˆ‰‹ŒŽ‘’“”•–—˜™›œŸ_"
_WITHIN = rf"""
    [-‐‑`´~?¡-¿∙√≈≤≥⌠⌡÷](?={_LETTER})
  | ['’](?![sS]\b)(?={_LETTER})
  | [{_MARKS}{_DEBRIS}]
  | (?<=[{_LEAD}])[{_SECOND}]
  | (?<=[^\x00-\x7f])_(?=[a-z])
  | (?<=[a-z]{{2}})\d(?=[a-z]{{1,30}}\b)
  | (?<=\bO)"(?={_LETTER})
  | \[{_LETTER}{{1,20}}\]
"""
EPITHET = re.compile(
    r"(?:d\.[ ]?[ÄJMä]|D\.[ ]?Ä)(?=\.(?![ ]?(?!von|zu)\w{3})|$)|de[rn][ ](?:Ältere|Jüngere|Mittlere|Große)n?\b"
    r"|the[ ](?:Elder|Younger|Great)\b|le[ ]Jeune\b"
)
_WORD = re.compile(
    rf"""(
    [A-Z][a-z]+(?=[ ,]|$)  # most words, at once
  | {EPITHET.pattern} | (?i:et\.?\ ?al)\b(?!\ [A-Z]) | von\ und\ zu\b | Ph\.\ ?D\b
  | (?:Ed|Psy|Pharm|Th|Sc)\.D\b | [BMD]\.(?:Sc|Phil|Eng|Ed|Div|Mus|Litt)\b | LL\.[BMD]\b | (?<=\ )['’]t\b
  | v/d\b | (?<=\ )[dD](?:e|ell)?['’](?!\w)
  | {_LETTER}(?:\.-?{_LETTER}(?!{_LETTER})){{1,5}}
  | ^{_LETTER}{{2,}}\?(?=\ [A-Z])  # its last letter was lost
  | (?!(?<=\w['’])[sS]\b){_LETTER}+(?:(?:{_WITHIN}){_LETTER}*)*(?:\.(?:in|a(?<=Mag\.a))\b)?
  | \d\w*
  | [&+]
    )""",
    re.VERBOSE,
)
_WORD_START = re.compile(rf"{_LETTER}|[\d&+]|['’]t$")
_GARBLED = re.compile(
    rf"[{_DEBRIS}]|[{_LEAD}](?![Ž’\xa0])[{_SECOND}]|[a-z][ÃÌа-я]|[а-я][a-z_]|\w[?~¡-©«-¬®-³µ¶¸¹»-¿]\w|\w\?[ ]"
)
_SUSPECT = re.compile("[^ ->@-}ß-ſ]")  # all but plain ASCII and small accented letters

split_words = _WORD.split  # gap, word, gap, ..., gap


class Join(IntEnum):
    """How firmly a gap parts two words."""

    SPACE = 0
    COMMA = 1
    BREAK = 2


class Gap(NamedTuple):
    join: Join
    dot: bool  # it begins with a dot, which may belong to the word before
    stop: bool  # that dot could end a sentence
    possessive: bool = False
    wide: bool = False  # several spaces


def is_word(item: str) -> bool:
    return _WORD_START.match(item) is not None


def gap_of(text: str) -> Gap:
    dot = text.startswith(".")
    rest = text[dot:].strip().strip("_[]").strip()
    if rest in ("", "'", "’") or text == ".-":
        return Gap(Join.SPACE, dot, dot and len(text) > 1, wide="  " in text)
    return Gap(Join.COMMA if rest.strip(". ") == "," else Join.BREAK, dot, False, rest.lower() in ("'s", "’s"))


def is_garbled(text: str) -> bool:
    """Whether the text shows the marks of a wrong decoding."""
    return _SUSPECT.search(text) is not None and _GARBLED.search(text) is not None


def camel_words(word: str) -> list[str]:
    """The words of "JohnSmith". "McKay" and "LeMaitre" are one word."""
    if word[1:].islower() or word.isupper() or len(word) > 60 or not word.replace("-", "").isalpha():
        return [word]
    cuts = [at for at in range(1, len(word)) if word[at].isupper() and word[at - 1] != "-"]
    words = [word[start:end] for start, end in pairwise([0, *cuts, len(word)])]
    sizes = list(map(len, words))
    # Letters in random case make many short words.
    regular = word[0].isupper() and max(sizes) >= 3 and len(words) <= 4 and sizes.count(2) < 2
    prefixed = fold(words[0].rpartition("-")[2]) in vocabulary("prefix")
    return (
        words if regular and not (prefixed or is_surname(word) or is_given_name(word) or is_garbled(word)) else [word]
    )
