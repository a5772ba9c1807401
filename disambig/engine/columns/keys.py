"""The columns that say who, when and which row: identifiers, dates and the reference."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from disambig.engine.columns.profiles import Profile
from disambig.engine.dates import year
from disambig.engine.lexicon import fold
from disambig.engine.lexicon.headers import bearer, means

_AUTHORITY = re.compile(r"(\S*/)?000\d-\d{4}-\d{4}-\d{3}[\dxX]\b.*|\S*(viaf\.org|d-nb\.info/gnd|isni\.org)/.*")
_DOI = re.compile(r"10\.\d{4,}/")
_MEASURE = re.compile(r"[-+$€£]\S*|\d+[.,]\d+|\d\d?:\d\d(:\d\d)?|\d\d?|\S*%")
_NUMBERS = re.compile(r"[A-Za-z-]*\d+(\s*[;|,]\s*[A-Za-z-]*\d+)*;?")  # one for each name of a list
_BETWEEN = re.compile(r" ?[;|] ?")
_NUMBERED_TITLE = re.compile(r"\D{0,20}\d")  # "Box 12", "[X018] Family papers"
_WORD = re.compile(r"[^\W\d_]+")


class PersonColumn(NamedTuple):
    header: str
    rows: Sequence[str]  # the sampled rows' names, with their parts joined


def is_date(column: Profile) -> bool:
    if column.subject in ("date", "birth", "death"):
        are_counts = column.share(str.isdigit) == 1 and column.years < 0.9  # "Deaths"
        return not are_counts and (column.share(year) >= 0.5 or column.dates >= 0.5)
    if column.dates >= 0.7:
        return column.subject not in ("code", "reference", "scheme")
    if column.subject or column.years < 1 or column.size < 3:
        return False
    # Any four digits might be a year, but row numbers never repeat, and measurements spread wider.
    years = list(map(year, column.cells))
    return column.unique < 1 and max(years) - min(years) < 300


def find_dates(columns: dict[int, Profile]) -> list[int]:
    """When a record was last changed says nothing of its people."""
    return [at for at, one in columns.items() if not means(one.header, "upkeep") and is_date(one)]


def find_reference(columns: dict[int, Profile]) -> int | None:
    merits = {at: merit for at, one in columns.items() if (merit := _merit_as_reference(one))}
    return max(merits, key=merits.__getitem__, default=None)


def _merit_as_reference(column: Profile) -> float:
    """A shelfmark may serve several rows. A column with no such header must number them."""
    if column.used < 0.5 or column.subject in ("person", "email", "scheme") or is_date(column):
        return 0
    if means(column.header, "reference") and column.subject != "thing":
        cited = column.share(lambda cell: len(cell) <= 100 and any(map(str.isdigit, cell))) >= 0.7
        return cited * ((3 if column.unique >= 0.2 else 1) + round(column.used * column.unique, 1))
    if means(column.header, "container") and column.subject in ("", "code", "thing") and column.size > 2:
        return 0.5 * (column.share(_NUMBERED_TITLE.match) >= 0.7)
    if column.used < 0.9 or means(column.header, "thing", "place", "address", "person"):
        return 0
    if column.unique < 0.9:
        return column.subject == "code" and column.unique >= 0.3 and column.numbered >= 0.9 and column.size >= 10
    lettered = column.share(lambda cell: cell[0].isalpha() or _DOI.match(cell)) >= 0.9
    if column.subject == "code" or column.header == "#":
        return (column.numbered >= 0.9) * (2 + lettered / 2)
    return lettered and column.numbered >= 0.9 and column.size > 2 and column.share(_ends_in_number) >= 0.7


def _ends_in_number(cell: str) -> bool:
    return any(map(str.isdigit, cell.split()[-1])) and not cell.startswith("http")


def identified(column: Profile, at: int, people: dict[int, PersonColumn]) -> int | None:
    """The position of the person column whose people this one identifies, if it does."""
    if not (column.size and (_is_personal(column) or _is_personal_number(column) or _may_be_code(column))):
        return None
    merits = {}
    for to, person in people.items():
        rows = Agreement(column.rows, person.rows)
        shared_words = len(bearer(column.header) & bearer(person.header))
        # "Manager ID" is not that of the "Reviewer", unless the rows say so.
        both_say_whose = all(means(one, "person", "kin") for one in (column.header, person.header))
        is_anothers = both_say_whose and len(people) > 1 and not (shared_words or rows.spelt_out)
        if rows.proves() or (_fits(column, rows, shared_words > 0) and not is_anothers):
            merits[to] = (rows.spelt_out, rows.proves(), shared_words, round(rows.constancy), to < at, -abs(at - to))
    return max(merits, key=merits.__getitem__, default=None)


def _fits(column: Profile, rows: "Agreement", named: bool) -> bool:
    """Whether the rows allow what the header or the form of the cells claims."""
    if not rows.values or sum(rows.one_name) < 0.7 * len(rows.one_name):
        return False
    if column.addresses > 0.7:
        return named or rows.spelt_out or rows.constancy >= 0.5
    # A collector's running numbers are far more than the collectors.
    return _is_personal(column) or (_is_personal_number(column) and rows.values <= 3 * rows.names)


def _is_personal(column: Profile) -> bool:
    return column.addresses > 0.7 or column.share(_AUTHORITY.fullmatch) > 0.7 or means(column.header, "scheme")


def _is_personal_number(column: Profile) -> bool:
    are_numbers = column.numbered >= 0.7 or column.share(_NUMBERS.fullmatch) >= 0.7
    return column.subject == "code" and means(column.header, "person", "kin") and are_numbers


def _may_be_code(column: Profile) -> bool:
    if column.subject not in ("", "code") or means(column.header, "thing", "place", "address", "reference"):
        return False
    if column.share(_BETWEEN.search) >= 0.3:
        return column.share(_NUMBERS.fullmatch) >= 0.9
    if column.unique > 0.98:
        return False
    return column.share(_MEASURE.fullmatch) < 0.5 and column.codes >= 0.9 and not is_date(column)


class Agreement:
    """How the values of a column go with the names in the same rows."""

    def __init__(self, values: Sequence[str], names: Sequence[str]) -> None:
        cells = zip(values, names, strict=True)
        rows = [pair for value, name in cells if value.strip() and name.strip() for pair in _aligned(value, name)]
        self.values, self.names = len({value for value, _ in rows}), len({name for _, name in rows})
        self.one_name = [_alike(one, other) for one, other in _first_and_last(rows)]
        self.one_value = [one == other for one, other in _first_and_last((name, value) for value, name in rows)]
        self.constancy = (sum(self.one_value) + 3) / (len(self.one_value) + 3)  # few repeats prove nothing
        spelt = [any(len(word) > 2 and word in fold(value) for word in _words(name)) for value, name in rows[:50]]
        self.spelt_out = 2 * sum(spelt) > len(spelt)  # as in an e-mail address

    def proves(self) -> bool:
        """Values and names go together both ways, and often enough that it is no chance."""
        return all(sum(outcomes) >= 0.85 * (len(outcomes) + 1) for outcomes in (self.one_name, self.one_value))


def _aligned(value: str, name: str) -> Iterable[tuple[str, str]]:
    """Two lists of one length go together item by item."""
    values, names = (_BETWEEN.split(cell.strip("; ")) for cell in (value, name))
    return zip(values[:50], names, strict=False) if len(values) == len(names) else [(value, name)]


def _first_and_last(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """For some keys that repeat, what goes with each in its first row and in its last."""
    groups = defaultdict(list)
    for key, other in pairs:
        groups[key].append(other)
    return [(others[0], others[-1]) for others in groups.values() if len(others) > 1][:200]


def _alike(name: str, other: str) -> bool:
    """Whether two names share a word, as one person's do after a marriage or with a nickname."""
    return name == other or any(len(word) > 1 for word in _words(name) & _words(other))


def _words(name: str) -> set[str]:
    return set(map(fold, _WORD.findall(name[:200])))
