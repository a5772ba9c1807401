"""A column's profile: what a sample of its cells looks like."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVar

from disambig.engine import lexicon
from disambig.engine.dates import year
from disambig.engine.lexicon import fold, is_given_name, is_ordinary_word, is_place, is_surname, vocabulary
from disambig.engine.lexicon.headers import means, subject
from disambig.engine.mentions import read_cells
from disambig.engine.names import Spelling
from disambig.table import Column

T = TypeVar("T")
SAMPLED_ROWS = 2000
_FEWEST_CELLS, _MOST_CELLS, _CHARACTERS, _LONGEST = 40, 120, 6000, 600
_WORD = re.compile(r"[^\W\d_]+")
_NAME_PART = re.compile(r"[^\d@/;]{1,40}")
_ADDRESS = re.compile(r"[^\s@]+@[^\s@]+\.\w+")
_CODE = re.compile(r"(?=.*\d)[^\s@]+|https?://\S+")
_NUMBERED = re.compile(r"(?!.*\b(1\d|20)\d\d\b)[^\d@]{1,40}\d[^@]{0,20}")  # "MS Douce 302", but not with life dates
_DAY = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.]) ?\d\d?\3 ?\d{4}|\d\d?/\d\d?/\d\d|\d{4}-[01]\d)([T /].{0,25})?"
)
_SHORT_DAY = re.compile(r"\d\d?[-/ ](\w{3})[-/ ]\d\d( .{0,12})?")
_YEAR = re.compile(r"\W*(ca?\.? ?)?(1[2-9]\d|20[0-4])\d(s|\.0| ?[-–/] ?\d{2,4})?\W*")
_POSTAL = re.compile(r"(?s)\d{1,5}\w?,? .{5,100} (\d{5}(-\d{4})?|[A-Z]{1,2}\d\w? \d[A-Z]{2})")
_BINOMIAL = re.compile(r"[A-Z][a-z]+ ([a-z]{3,}(?:[aei]|[ieu]s|um|ns|or|[ae]x))( (?:var\.|subsp\.|[(A-Z]).{0,60})?")
_FIRST_EAST_ASIAN = "\u2e80"


class Profile:
    """Shares of a column's distinct cells. Each is worked out when first asked for, so most columns are never read."""

    def __init__(self, column: Column) -> None:
        self.header = column.header
        self.subject = subject(column.header)
        self.rows = spread_sample(column.cells, SAMPLED_ROWS)  # the same rows in every column of a table
        self.cells = _distinct_sample(self.rows, column.cells)
        self.size = len(self.cells)

    def share(self, test: Callable[[str], object]) -> float:
        return sum(1 for cell in self.cells if test(cell)) / max(self.size, 1)

    @cached_property
    def used(self) -> float:
        """Of the rows, those that fill it."""
        return 1 - self.rows.count("") / max(len(self.rows), 1)

    @cached_property
    def unique(self) -> float:
        """Distinct cells to filled ones."""
        return len(set(self.rows) - {""}) / max(len(self.rows) - self.rows.count(""), 1)

    @cached_property
    def worded(self) -> bool:
        """Whether it could hold names at all."""
        if self.share(_WORD.search) <= 0.2 or all(map(_is_no_name, self.cells)):
            return False
        return max(self.codes, self.dates, self.share(_is_calendar_word)) < 0.8

    @cached_property
    def addresses(self) -> float:
        return self.share(_ADDRESS.fullmatch)

    @cached_property
    def codes(self) -> float:
        """Are one word with a digit in it, or a link."""
        return self.share(_CODE.fullmatch)

    @cached_property
    def numbered(self) -> float:
        """Are a few words and a number, as shelfmarks are."""
        return self.share(lambda cell: _CODE.fullmatch(cell) or _NUMBERED.fullmatch(cell))

    @cached_property
    def dates(self) -> float:
        return self.share(_is_date)

    @cached_property
    def years(self) -> float:
        return self.share(_YEAR.fullmatch)

    @cached_property
    def towns(self) -> float:
        """End with a comma and a state or country. One "Pendry, LA" proves nothing."""
        return self.share(_is_town) * self.size / (self.size + 1)

    @cached_property
    def streets(self) -> float:
        return self.share(_is_street)

    @cached_property
    def species(self) -> float:
        return self.share(lambda cell: (name := _BINOMIAL.fullmatch(cell)) and not is_ordinary_word(name[1]))

    @cached_property
    def firms(self) -> float:
        return self.share(_is_firm)

    @cached_property
    def sentences(self) -> float:
        return self.share(_is_sentence)

    @cached_property
    def short(self) -> float:
        """Could be one part of a name."""
        return self.share(lambda cell: _NAME_PART.fullmatch(cell) and cell.count(" ") < 4)

    @cached_property
    def given(self) -> float:
        return self.share(lambda cell: _given_name_odds(cell) >= 1)

    @cached_property
    def surname(self) -> float:
        return self.share(lambda cell: 0 < _given_name_odds(cell) < 1)

    @cached_property
    def suffix(self) -> float:
        return self.share(lambda cell: fold(cell) in vocabulary("generation") or not cell.strip("IVX. "))

    @cached_property
    def other(self) -> float:
        """Are a place or an ordinary word."""
        return self.share(lambda cell: is_place(cell) or is_ordinary_word(cell) or lexicon.is_region(cell))

    @cached_property
    def names(self) -> dict[str, list[Spelling]]:
        found = zip(self.cells, read_cells(self.cells), strict=True) if self.worded else ()
        return {cell: kept for cell, names in found if (kept := [one for one in names if _is_plausible(one)])}

    @cached_property
    def named(self) -> float:
        """Hold a name."""
        return len(self.names) / max(self.size, 1)

    @cached_property
    def filled(self) -> float:
        """Hold little but names."""
        return self.share(self._is_filled)

    @cached_property
    def full(self) -> float:
        """Hold little but names, one of them with both first and last name."""
        return self.share(
            lambda cell: self._is_filled(cell) and any(one.name.first and one.name.last for one in self.names[cell])
        )

    @cached_property
    def sure(self) -> float:
        """Hold a name that the word lists or its form bear out."""
        sure = (max(_sureness(one, _is_sentence(cell)) for one in names) for cell, names in self.names.items())
        return sum(sure) / max(self.size, 1)

    @cached_property
    def varied(self) -> float:
        """Distinct names to cells with a name. It is low for "Ashmole 1", "Ashmole 2" and so on."""
        return len({one.name for names in self.names.values() for one in names}) / max(len(self.names), 1)

    def _is_filled(self, cell: str) -> bool:
        named = _letters(" ".join(part for one in self.names.get(cell, ()) for part in (*one.name, one.address)))
        return named >= 0.6 * _letters(cell) > 0


def spread_sample(items: Sequence[T], size: int) -> Sequence[T]:
    return items[:: len(items) // size + 1]


def _distinct_sample(rows: Sequence[str], every: Sequence[str]) -> list[str]:
    """Distinct cells from all over the column, and fewer where they are long."""
    distinct = set(rows)
    if len(distinct) < _FEWEST_CELLS and 2 * rows.count("") > len(rows):  # filled only here and there
        distinct = set(every)
    written = [cell.strip()[:_LONGEST] for cell in spread_sample(sorted(distinct), 3 * _MOST_CELLS)]
    written = [cell for cell in written if cell.strip(" -?")]
    written = [cell for cell in written if not cell[:1].isalpha() or fold(cell[:30]) not in vocabulary("nobody")]
    affordable = _CHARACTERS * len(written) // (sum(map(len, written)) + 1)
    return list(spread_sample(written, max(_FEWEST_CELLS, min(_MOST_CELLS, affordable))))


def _letters(text: str) -> int:
    return sum(map(len, _WORD.findall(text)))


def _is_no_name(cell: str) -> bool:
    return cell.isalpha() and is_ordinary_word(cell) and not _given_name_odds(cell)


def _is_calendar_word(cell: str) -> bool:
    return len(cell) < 12 and cell.rstrip(".").isalpha() and means(cell, "calendar")


def _is_date(cell: str) -> bool:
    if _DAY.fullmatch(cell):
        return True
    if short := _SHORT_DAY.fullmatch(cell):
        return _is_calendar_word(short[1])
    words = _WORD.findall(cell) if year(cell) else []
    return any(map(_is_calendar_word, words)) and all(len(word) <= 3 or _is_calendar_word(word) for word in words)


def _is_sentence(cell: str) -> bool:
    words = cell.split()
    return len(words) > 2 and sum(map(str.islower, words)) >= 0.4 * len(words)


def _is_town(cell: str) -> bool:
    town, _, region = cell.rpartition(", ")
    is_state = region.isupper() and region.lower() in lexicon.word_sets("regions.txt")["state"]
    return bool(town) and ";" not in town and (is_state or lexicon.is_region(region))


def _is_street(cell: str) -> bool:
    words = cell.split()
    is_bare = 1 < len(words) < 6 and fold(words[-1]) in vocabulary("street") and "," not in cell
    return is_bare or bool(_POSTAL.fullmatch(cell))


def _is_firm(cell: str) -> bool:
    words = [fold(word) for word in cell.split()]
    if not 1 < len(words) <= 8 or _is_sentence(cell):
        return False
    has_legal_form = words[-1] in vocabulary("legal_form") and len(words[-1]) > 2
    return has_legal_form or not vocabulary("organisation").isdisjoint(words)


def _is_plausible(found: Spelling) -> bool:
    """The reader takes the column for one of people, and so makes names of "Very High" and "Rosa canina" too."""
    first, _, last, *_ = found.name
    if found.certainty < 0.5 or (first.istitle() and last.islower()):
        return False
    words = [word for word in _WORD.findall(" ".join(found.name[:3])) if len(word) > 2]
    return not words or not all(_is_no_name(word) or fold(word) in vocabulary("title") for word in words)


def _sureness(found: Spelling, in_sentence: bool) -> float:
    first, _, last, _, title = found.name
    if found.address or (title and not is_place(title + last + first)):
        return 1
    if not (first and last) or is_place(first + last) or is_place(found.text) or lexicon.is_region(found.text):
        return 0
    if last >= _FIRST_EAST_ASIAN:  # many other words begin with the sign of a surname
        return 0.6 * (found.certainty >= 0.75)
    if is_ordinary_word(last) and not is_surname(last):
        return 0
    if in_sentence and found.certainty >= 0.95 and found.text.istitle():  # the words around it bear it out
        return 1
    listed = is_given_name(first) and is_surname(last) and not is_ordinary_word(first)
    return len(first.strip(".")) == 1 or _given_name_odds(first.split("-")[0]) >= 1 or listed


def _given_name_odds(text: str) -> float:
    """Above 1 for a given name, below for a surname, and 0 for a word that is neither, or more often no name."""
    key = fold(text)
    if len(key) < 3 or not (is_given_name(key) or is_surname(key)) or any(map(str.isdigit, text)):
        return 0
    given, surname = lexicon.given_name_share(key), lexicon.surname_share(key)
    return 0 if is_ordinary_word(key) and max(given, surname) < 5e-5 else given / surname
