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
_MEASURE = re.compile(r"[-+$€£]\S*|\d+[.,]\d+|\d\d?:\d\d(:\d\d)?|\d\d?|\S*%")
_WORD = re.compile(r"[^\W\d_]+")


class PersonColumn(NamedTuple):
    header: str
    rows: Sequence[str]  # the sampled rows' names, with their parts joined


def is_date(column: Profile) -> bool:
    if column.subject in ("date", "birth", "death"):
        return column.share(year) >= 0.5 or column.dates >= 0.5
    if column.dates >= 0.7:
        return column.subject not in ("code", "reference", "scheme")
    # Any four digits might be a year, but row numbers never repeat.
    return not column.subject and column.years >= 0.95 and column.size > 2 and column.unique < 1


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
        return cited * (3 + round(column.used * column.unique, 1))
    if column.unique < 0.9 or column.used < 0.9 or means(column.header, "thing", "place", "person"):
        return 0
    lettered = column.share(lambda cell: cell[0].isalpha()) >= 0.9
    if column.subject == "code" or column.header == "#":
        return (column.numbered >= 0.9) * (2 + lettered / 2)
    return lettered and column.numbered >= 0.9 and column.size > 2 and column.share(_ends_in_number) >= 0.7


def _ends_in_number(cell: str) -> bool:
    return any(map(str.isdigit, cell.split()[-1])) and not cell.startswith("http")


def identified(column: Profile, at: int, people: dict[int, PersonColumn]) -> int | None:
    """The position of the person column whose people this one identifies, if it does."""
    by_form = column.addresses > 0.7 or column.share(_AUTHORITY.fullmatch) > 0.7 or means(column.header, "scheme")
    by_header = column.subject == "code" and means(column.header, "person", "kin") and column.numbered >= 0.7
    if not (column.size and (by_form or by_header or _may_be_code(column))):
        return None
    whose, merits = bearer(column.header), {}
    for to, person in people.items():
        rows = Agreement(column.rows, person.rows)
        named = bool(whose & bearer(person.header))
        another = means(column.header, "person", "kin") and means(person.header, "person", "kin") and not named
        if by_form or by_header:
            fits = rows.allows(few_values=not by_form) and (not another or rows.proves() or rows.spelt_out >= 0.5)
        else:
            fits = rows.proves()
        if fits:
            merits[to] = (rows.spelt_out >= 0.5, rows.proves(), named, to < at, -abs(at - to))
    return max(merits, key=merits.__getitem__, default=None)


def _may_be_code(column: Profile) -> bool:
    if (
        column.subject not in ("", "code")
        or column.unique > 0.98
        or means(column.header, "thing", "place", "reference")
    ):
        return False
    return column.share(_MEASURE.fullmatch) < 0.5 and column.codes >= 0.9 and not is_date(column)


class Agreement:
    """How the values of a column go with the names in the same rows."""

    def __init__(self, values: Sequence[str], names: Sequence[str]) -> None:
        rows = [(value, name) for value, name in zip(values, names, strict=True) if value.strip() and name.strip()]
        self.values, self.names = len({value for value, _ in rows}), len({name for _, name in rows})
        self.one_name = [_alike(one, other) for one, other in _first_and_last(rows)]
        self.one_value = [one == other for one, other in _first_and_last((name, value) for value, name in rows)]
        spelt = [any(len(word) > 2 and word in fold(value) for word in _words(name)) for value, name in rows[:50]]
        self.spelt_out = sum(spelt) / max(len(spelt), 1)  # as in an e-mail address

    def allows(self, few_values: bool) -> bool:
        """The rows of one value have one name. A collector's running numbers are far more than the collectors."""
        alike = sum(self.one_name) >= 0.7 * len(self.one_name)
        return alike and self.values > 0 and not (few_values and self.values > 3 * self.names)

    def proves(self) -> bool:
        """Values and names go together both ways, and often enough that it is no chance."""
        return all(sum(outcomes) >= 0.85 * (len(outcomes) + 1) for outcomes in (self.one_name, self.one_value))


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
