"""Text to words and the gaps between them. Every pattern here takes time in proportion to the text."""

import re
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from disambig.engine.mentions.lexicon import fold, is_given_name, is_surname, vocabulary

# Accents and vowel signs that stand as characters of their own, and what a decoder leaves of a letter that it lost.
_MARKS = r"\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e\ufe20-\ufe2f\ufffd\x80-\x9f\xad\u2500-\u25a0"
_SECOND_BYTE = r"\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ"
_LETTER = r"[^\W\d_]"
_WITHIN = rf"""
    [{_MARKS}]
  | (?<=[Â-ÅÌÐÑ])[{_SECOND_BYTE}_]
  | (?<=[^\x00-\x7f])_(?=[a-z]) | [-‐‑`´~?¡-¿∙√≈≤≥⌠⌡÷](?={_LETTER}) | ['’](?![sS]\b)(?={_LETTER}) | (?<=[a-z]{{2}})\d(?=[a-z]+\b)
  | (?<=\bO)"(?={_LETTER})
  | \[{_LETTER}{{1,20}}\]
"""
_WORD = re.compile(
    rf"""(
    (?=[dDtlev])(?:
        d\.\ ?[ÄJM](?=\.(?!\ ?\w{{3}})|$) | der\ (?:Ältere|Jüngere|Mittlere|Große)\b | [t]he\ (?:Elder|Younger|Great)\b
      | le\ Jeune\b | et\.?\ ?al\b | von\ und\ zu\b
    )
  | {_LETTER}(?:\.-?{_LETTER}(?!{_LETTER})){{1,5}}
  | (?<=\ )['’]t\b
  | ^{_LETTER}{{2,}}+\?(?=\ [A-Z])  # the last letter was lost
  | Ph\.\ ?D\b
  | (?!(?<=\w['’])[sS]\b){_LETTER}++(?:(?:{_WITHIN}){_LETTER}*+)*+(?:\.in\b)?
  | \d++(?:\w++)?
  | [&+]
    )""",
    re.VERBOSE,
)
_GARBLED = re.compile(
    rf"[\ufffd\x80-\x9f\u2500-\u25a0]|[a-z][а-я]|[а-я][a-z_]|[Â-ÅÌÐÑ][{_SECOND_BYTE}_](?<![Â-ÅÌÐÑ][ŠŽšž’\xa0])|\w[?~¡-³µ¶¸-¿]\w|\w\? |[a-z][ÃÌ]"
)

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


def is_word(item: str) -> bool:
    return item[:1].isalnum() or item in ("&", "+", "'t", "’t")


def gap_of(text: str) -> Gap:
    dot = text.startswith(".")
    rest = text[dot:].strip().strip("_[]").strip()
    if rest in ("", "'", "’") or text == ".-":
        return Gap(Join.SPACE, dot, dot and len(text) > 1)
    return Gap(Join.COMMA if rest.strip(". ") == "," else Join.BREAK, dot, False, rest.lower() in ("'s", "’s"))


def is_garbled(text: str) -> bool:
    """Whether the text shows the marks of a wrong decoding."""
    return _GARBLED.search(text) is not None


def camel_words(word: str) -> list[str]:
    """The words of "JohnSmith", but "McKay" and "LeMaitre" are one word."""
    if word[1:].islower() or not word.replace("-", "").isalpha() or word.isupper() or len(word) > 60:
        return [word]
    cuts = [0, *(at for at, letter in enumerate(word) if at and letter.isupper() and word[at - 1] != "-"), len(word)]
    words = [word[start:end] for start, end in pairwise(cuts)]
    sizes = sorted(map(len, words))
    # Letters in random case make many short words, and initials make at most three.
    regular = word[0].isupper() and sizes[-1] >= 3 and len(words) <= 4 and sizes.count(2) < 2
    listed = (
        is_surname(word)
        or is_given_name(word)
        or fold(words[0].rpartition("-")[2]) in vocabulary("particle") - {"v", "d", "ben"}
    )
    return words if regular and not listed and words[0] != "Fitz" else [word]
