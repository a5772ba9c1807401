"""What a result is scored against, and how written names are compared with it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from disambig.engine.names import Name

FIRST_ROW = 2  # below the header
COLUMN = "data"  # where the four-file format keeps its texts


class Label(NamedTuple):
    """One true mention."""

    row: int  # as a spreadsheet program shows it
    column: str
    text: str
    person: str = ""
    first: str = ""
    middle: str = ""
    last: str = ""
    file: str = ""  # with `sheet`, needed only where the result covers several tables
    sheet: str = ""
    start: int | None = None  # in its cell

    @property
    def name(self) -> Name:
        return Name(self.first, self.middle, self.last)


@dataclass(frozen=True)
class Truth:
    labels: Sequence[Label]
    columns: Sequence[str]  # mentions in other columns are not scored
    has_identity: bool = True
    has_parse: bool = True
    partial: bool = False  # some mentions carry no label, and are not scored
    not_persons: Sequence[Label] = ()  # a mention found on one of these is wrong, even in a partial truth
    persons: Mapping[str, Name] = field(default_factory=dict)  # a challenge's, as fully as its cells write them
    full_names: Mapping[str, Name] = field(default_factory=dict)  # only a truth in the four-file format has them


@lru_cache(maxsize=1 << 16)
def words(text: str) -> tuple[str, ...]:
    """The runs of letters, without case and accents."""
    bare = "".join(sign for sign in unicodedata.normalize("NFKD", text) if not unicodedata.combining(sign))
    return tuple(re.findall(r"[^\W\d_]+", bare.casefold()))


def letters(text: str) -> str:
    return "".join(words(text))


def name_key(name: Name) -> tuple[str, ...]:
    return letters(name.first), letters(name.middle), letters(name.last)


def fitting(written: Iterable[Name], persons: Mapping[str, Name]) -> dict[Name, list[str]]:
    """For each written name, the persons that it fits. It is ambiguous when they are two or more."""
    keys = {person: name_key(name) for person, name in persons.items()}
    by_word: dict[str, list[str]] = {}
    for person, (first, _, last) in keys.items():
        for word in {first, last, first[:1], last[:1]}:
            by_word.setdefault(word, []).append(person)
    fits = {}
    for name in set(written):
        key = name_key(name)
        fits[name] = [person for person in by_word.get(key[2] or key[0], keys) if _fits(key, keys[person])]
    return fits


def _fits(written: tuple[str, ...], whole: tuple[str, ...]) -> bool:
    parts = [(part, full) for part, full in zip(written, whole, strict=True) if part]
    if len(parts) == 1:  # a lone word may be either name
        return parts[0][0] in (whole[0], whole[2])
    return all(part in (full, full[:1]) for part, full in parts)


def as_written(labels: Iterable[Label]) -> dict[str, Name]:
    """Each person, as fully as the labels ever write them: all that a result could know."""
    persons: dict[str, Name] = {}
    for label in labels:
        known = persons.get(label.person, Name())
        persons[label.person] = Name(*(max(pair, key=len) for pair in zip(known, label.name, strict=True)))
    return persons
