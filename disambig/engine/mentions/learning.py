"""Measure a column's habits on a sample of its pieces."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set

from disambig.engine.lexicon import fold
from disambig.engine.mentions.found import Form, Found
from disambig.engine.mentions.habits import Habits
from disambig.engine.mentions.kinds import Case, Kind
from disambig.engine.mentions.parser import Shapes
from disambig.engine.mentions.pieces import spread_sample
from disambig.engine.mentions.reader import Reader
from disambig.engine.mentions.tokens import split_words

_SAMPLE, _LONGEST = 400, 400  # pieces, and characters of each


def sample_of(texts: Iterable[str]) -> list[str]:
    """The same whatever the order of the rows, so that sorting a sheet changes no reading."""
    return [text[:_LONGEST] for text in spread_sample(sorted(texts), _SAMPLE)]


def habits_of(texts: Sequence[str], shapes: Shapes, reader: Reader, first_letters: Mapping[str, Set[str]]) -> Habits:
    """`first_letters` has, for each surname, those of the given names that the file writes out."""
    readings = [[found for found in reader.read(text) if found.form is not Form.LEFTOVER] for text in texts]
    words = [[shapes.kinds[shapes.number(word)] for word in split_words(text)[1::2]] for text in texts]
    names = [found for reading in readings for found in reading]
    kinds = [kind for piece in words for kind in piece]
    forms = Counter(found.form for found in names if len(found.name.first.strip(".")) > 1)
    alone = sum(
        len(reading) == 1 and reading[0].name.first == text.strip()
        for text, reading in zip(texts, readings, strict=True)
    )
    whole = sum(
        len(reading) == 1 and _is_whole(reading[0], text) for text, reading in zip(texts, readings, strict=True)
    )
    named = sum(len(" ".join(found.name).split()) for found in names)
    return Habits(
        reversed=_reversed(forms),
        initials_last=_initials_last(names),
        comma=_comma(texts, readings),
        any_case=_any_case(kinds),
        codes=_codes(words, names, first_letters),
        lone_given=alone >= max(2, 0.01 * len(names)),
        only_names=whole >= max(5, 0.75 * len(texts)),
        firms=_firms(words, readings),
        prose=len(kinds) > 8 * len(texts) and named < 0.3 * len(kinds),
    )


def _is_whole(found: Found, text: str) -> bool:
    return bool(found.name.first and found.name.last) and found.end - found.start >= len(text.strip(" .")) - 1


def _reversed(forms: Counter[Form]) -> float:
    """Names that tell nothing of their order are first read as natural, so the reversed ones count double."""
    odds = (2 * forms[Form.REVERSED] + 0.3) / (forms[Form.NATURAL] + 4)
    return max(-4, min(5, round(math.log(odds) + 2.5)))


def _initials_last(names: Sequence[Found]) -> float:
    trailing = sum(found.form is Form.REVERSED and len(found.name.first.strip(".")) == 1 for found in names)
    return 2 if trailing >= max(2, 0.15 * len(names)) else -1 if len(names) > 20 * trailing + 20 else 0


def _comma(texts: Sequence[str], readings: Sequence[Sequence[Found]]) -> float:
    """Does a comma turn a name round here, or part one name from the next?"""
    with_comma = [reading for text, reading in zip(texts, readings, strict=True) if "," in text and reading]
    turned = sum(any(found.form is Form.COMMA for found in reading) for reading in with_comma)
    listed = sum(len(reading) > 1 and all(found.form is not Form.COMMA for found in reading) for reading in with_comma)
    return max(-3, min(6, round(2 * math.log((turned + 1) / (listed + 1)))))


def _firms(words: Sequence[Sequence[Kind]], readings: Sequence[Sequence[Found]]) -> bool:
    nameless = (piece for piece, reading in zip(words, readings, strict=True) if not reading)
    firms = sum(any(kind.tags & {"organisation", "legal_form"} for kind in piece) for piece in nameless)
    return firms >= max(3, 0.1 * len(readings))


def _any_case(kinds: Sequence[Kind]) -> bool:
    cases = Counter(kind.case for kind in kinds if kind.name >= 2 and not kind.tags - {"paired"})
    lower, upper = (cases[case] / (cases.total() + 2) for case in (Case.LOWER, Case.UPPER))
    return lower > 0.7 or (lower > 0.1 and upper > 0.1)


def _codes(words: Sequence[Sequence[Kind]], names: Sequence[Found], first_letters: Mapping[str, Set[str]]) -> bool:
    """Capitals after a surname are no initials where plain codes abound, or where they fit nobody of that surname."""
    plain = sum(
        "code" in kind.tags or (len(piece) == 1 and "capitals" in kind.tags) for piece in words for kind in piece
    )
    trailing = [found.name for found in names if found.form is Form.REVERSED and len(found.name.first) == 1]
    checked = [name for name in trailing if name.middle and fold(name.last) in first_letters]
    misfits = sum(fold(name.first) not in first_letters[fold(name.last)] for name in checked)
    return plain + 2 * misfits > len(trailing)
