"""What a sample of a column looks like to the grammar."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from disambig.engine.lexicon import (
    fold,
    headings,
    is_given_name,
    is_ordinary_word,
    is_place,
    is_region,
    is_surname,
    vocabulary,
    word_sets,
)
from disambig.engine.mentions.found import Form, Found
from disambig.engine.mentions.kinds import listed_odds
from disambig.engine.mentions.pieces import cut, spread_sample
from disambig.engine.mentions.reader import Reader

_FEWEST_CELLS, _MOST_CELLS, _CHARACTERS, _LONGEST = 40, 120, 6000, 600
_WORD = re.compile(r"[^\W\d_]+")
_NAME_PART = re.compile(r"[^\d@/;]{1,40}")
_FIRST_EAST_ASIAN = "\u2e80"


@dataclass(frozen=True)
class Profile:
    """Shares of a column's distinct cells."""

    size: int = 0
    named: float = 0  # hold a name
    filled: float = 0  # hold little but names
    full: float = 0  # hold little but names, one of them with both first and last name
    sure: float = 0  # hold a name that the word lists or its form bear out
    addresses: float = 0  # are an e-mail address
    towns: float = 0  # end with a comma and a state or country
    sentences: float = 0  # are mostly words in small letters
    short: float = 0  # could be one part of a name
    given: float = 0  # are a listed given name
    surname: float = 0
    suffix: float = 0
    other: float = 0  # are a place or an ordinary word


def profile_of(column: Sequence[str], reader: Reader) -> Profile:
    cells = _sample(column)
    size = len(cells)
    if sum(map(bool, map(_WORD.search, cells))) <= 0.2 * size:
        return Profile(size)
    names = _names(cells, reader)
    filled = [found for cell, found in zip(cells, names, strict=True) if _is_filled(cell, found)]
    leans = list(map(_lean, cells))
    return Profile(
        size,
        named=sum(map(bool, names)) / size,
        filled=len(filled) / size,
        full=sum(any(found.name.first and found.name.last for found in cell) for cell in filled) / size,
        sure=sum(max(map(_sureness, found), default=0) for found in names) / size,
        addresses=sum("@" in cell and " " not in cell.strip() for cell in cells) / size,
        towns=sum(map(_is_town, cells)) / (size + 1),  # one "Pendry, LA" proves nothing
        sentences=sum(map(_is_sentence, cells)) / size,
        short=sum(bool(_NAME_PART.fullmatch(cell)) and cell.count(" ") < 4 for cell in cells) / size,
        given=sum(lean > 0 for lean in leans) / size,
        surname=sum(lean < 0 for lean in leans) / size,
        suffix=sum(fold(cell) in vocabulary("generation") or not cell.strip("IVX. ") for cell in cells) / size,
        other=sum(is_place(cell) or is_ordinary_word(cell) for cell in cells) / size,
    )


def _sample(cells: Sequence[str]) -> list[str]:
    """Distinct cells from all over the column."""
    distinct = sorted(set(spread_sample(cells, 2000)))
    if len(distinct) < _FEWEST_CELLS:  # it may be filled only here and there
        distinct = sorted(set(cells))
    written = [cell[:_LONGEST] for cell in spread_sample(distinct, 3 * _MOST_CELLS) if cell.strip(" -?")]
    written = [cell for cell in written if len(cell) > 30 or fold(cell) not in vocabulary("nobody")]
    affordable = _CHARACTERS * len(written) // (sum(map(len, written)) + 1)
    return list(spread_sample(written, max(_FEWEST_CELLS, min(_MOST_CELLS, affordable))))


def _names(cells: list[str], reader: Reader) -> list[list[Found]]:
    pieces = cut(cells)
    names: list[list[Found]] = [[] for _ in cells]
    for row, text in zip(pieces.place[:, 1].tolist(), pieces.text.tolist(), strict=True):
        names[row] += (found for found in reader.read(pieces.texts[text]) if _is_plausible(found))
    return names


def _is_plausible(found: Found) -> bool:
    """ "Rosa canina" is how species and sentences are written."""
    return found.form is not Form.LEFTOVER and not (found.name.first.istitle() and found.name.last.islower())


def _is_filled(cell: str, names: list[Found]) -> bool:
    named = sum(len(word) for found in names for word in _WORD.findall(" ".join((*found.name, found.address))))
    return named >= 0.6 * sum(map(len, _WORD.findall(cell))) > 0


def _is_sentence(cell: str) -> bool:
    words = cell.split()
    return len(words) > 2 and sum(map(str.islower, words)) >= 0.4 * len(words)


def _is_town(cell: str) -> bool:
    town, _, region = cell.rpartition(", ")
    return bool(town) and (
        is_region(region) or (region.isupper() and region.lower() in word_sets("regions.txt")["state"])
    )


def _sureness(found: Found) -> float:
    first, _, last, _, title = found.name
    if found.address or (title and not is_place(title + last + first)):
        return 1
    if not (first and last) or is_place(first + last):
        return 0
    if last >= _FIRST_EAST_ASIAN:  # many other words begin with the sign of a surname
        return 0.6 * (found.certainty == 1)
    if is_ordinary_word(last) and not is_surname(last):
        return 0
    listed = is_given_name(first) and is_surname(last) and not is_ordinary_word(first)
    return len(first.strip(".")) == 1 or _lean(first.split("-")[0]) > 0 or listed


def _lean(text: str) -> float:
    """Above zero for a listed given name, below for a listed surname, and zero for anything else."""
    key = fold(text)
    if not (is_given_name(key) or is_surname(key)) or any(map(str.isdigit, text)):
        return 0
    name, lean = listed_odds(key, headings().get(key, frozenset()), capital=True)
    return (lean or 0.1) if name >= 2 and len(key) > 2 else 0
