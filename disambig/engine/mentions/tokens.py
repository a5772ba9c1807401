"""Text to words and the gaps between them. Every pattern here takes time in proportion to the text."""

import re
from enum import IntEnum
from typing import NamedTuple

# Accents and vowel signs that stand as characters of their own, and what a decoder leaves of a letter that it lost.
_MARKS = (
    r"\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e\ufe20-\ufe2f\ufffd\x80-\x9f\xad"
)
_SECOND_BYTE = r"\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ"
_LETTER = r"[^\W\d_]"
_WITHIN = rf"""
    [{_MARKS}]
  | (?<=[Â-ÅÌÐÑ])[{_SECOND_BYTE}_]
  | [-‐‑`´~?¡-¿](?={_LETTER}) | ['’](?![sS]\b)(?={_LETTER}) | (?<=[a-z]{{2}})\d(?=[a-z]+\b)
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
  | Ph\.\ ?D\b
  | (?!(?<=['’])[sS]\b){_LETTER}++(?:(?:{_WITHIN}){_LETTER}*+)*+(?:\.in\b)?
  | \d++(?:\w++)?
  | [&+]
    )""",
    re.VERBOSE,
)
_GARBLED = re.compile(
    rf"[\ufffd\x80-\x9f]|[Â-ÅÌÐÑ][{_SECOND_BYTE}_](?<![Â-ÅÌÐÑ][ŠŽšž’\xa0])|\w[?~¡-³µ¶¸-¿]\w|[a-z][ÃÌ]"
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


def gap_of(text: str) -> Gap:
    dot = text.startswith(".")
    rest = text[dot:].strip().strip("_[]").strip()
    if rest in ("", "'", "’") and "\t" not in text:
        return Gap(Join.SPACE, dot, dot and len(text) > 1)
    return Gap(Join.COMMA if rest.strip(". ") == "," else Join.BREAK, dot, False)


def is_garbled(text: str) -> bool:
    """Whether the text shows the marks of a wrong decoding."""
    return _GARBLED.search(text) is not None
