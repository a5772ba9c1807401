"""What a written name tells about who is meant: one at a time as a form, and many at once as a table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from disambig.engine.linking.words import is_initial
from disambig.engine.numbering import Index, used_of

T = TypeVar("T")
Words = tuple[str, ...]


class Shape(IntEnum):
    """From the fullest to the shortest, which is the order in which names are placed."""

    FULL = 0  # Ann Lee
    GIVEN = 1  # Ann Mary, Ann L., Queen Anne
    INITIALS = 2  # A. Lee
    LONE = 3  # Lee, Ann, AML


class Qualifiers(NamedTuple):
    """What tells people of one name apart."""

    generation: str = ""
    ranks: frozenset[str] = frozenset()
    sex: str = ""
    born: int = 0
    died: int = 0
    kin: str = ""  # of someone named through a relative: 王質女 is the daughter of 王質
    tones: str = ""  # of a Vietnamese given name: Hùng is not Hưng, but Hung may be either
    married: bool = False  # a Mrs may go by her husband's given name, and a Miss or a Ms never does


UNQUALIFIED = Qualifiers()


class Form(NamedTuple):
    """All that a written name tells about who is meant, and nothing else."""

    shape: Shape
    given: Words
    last: Words  # without particles
    particles: Words = ()
    qualifiers: Qualifiers = UNQUALIFIED


def form_of(given: Words, last: Words, small: Words = (), qualifiers: Qualifiers = UNQUALIFIED) -> Form:
    return Form(shape_of(given, last, qualifiers), given, last, small, qualifiers)


def shape_of(given: Words, last: Words, qualifiers: Qualifiers) -> Shape:
    if not given:
        return Shape.LONE
    if len(given[0]) == 1 and all(map(is_initial, given)):
        return Shape.INITIALS if last and not is_initial(last[0]) else Shape.LONE
    if last:
        return Shape.GIVEN if len(last) == 1 and is_initial(last[0]) else Shape.FULL
    return Shape.GIVEN if len(given) > 1 or qualifiers.ranks or qualifiers.generation else Shape.LONE


class Entry(NamedTuple):
    """The spellings of one form, or all those of one personal address."""

    forms: tuple[Form, ...]  # of one shape, the fullest first
    address: str = ""


@dataclass(frozen=True)
class Part(Generic[T]):
    """One part of many forms. Few of its values differ, so each form has only the number of its value."""

    values: list[T]
    number: Index

    def __getitem__(self, at: int) -> T:
        return self.values[self.number.item(at)]

    def __iter__(self) -> Iterator[T]:
        return map(self.values.__getitem__, self.number.tolist())

    @property
    def is_there(self) -> NDArray[np.bool_]:
        return np.array(list(map(bool, self.values)), bool)[self.number]

    def plus(self, values: list[T]) -> "Part[T]":
        return Part(self.values + values, np.append(self.number, len(self.values) + np.arange(len(values))))

    def take(self, at: Index) -> "Part[T]":
        return Part(*used_of(self.values, self.number[at]))


@dataclass(frozen=True)
class FormTable:
    given: Part[Words]
    last: Part[Words]
    particles: Part[Words]
    qualifiers: Part[Qualifiers]

    def __len__(self) -> int:
        return len(self.given.number)

    def __getitem__(self, at: int) -> Form:
        return form_of(self.given[at], self.last[at], self.particles[at], self.qualifiers[at])

    def plus(self, forms: Sequence[Form]) -> "FormTable":
        return FormTable(
            self.given.plus([form.given for form in forms]),
            self.last.plus([form.last for form in forms]),
            self.particles.plus([form.particles for form in forms]),
            self.qualifiers.plus([form.qualifiers for form in forms]),
        )

    def take(self, at: Index) -> "FormTable":
        return FormTable(self.given.take(at), self.last.take(at), self.particles.take(at), self.qualifiers.take(at))


@dataclass(frozen=True)
class EntryTable:
    first_forms: FormTable
    special: Mapping[int, Entry]  # the entries that are more than their first form

    @staticmethod
    def of(entries: Sequence[Entry]) -> "EntryTable":
        return EntryTable(FormTable(*(Part([], np.zeros(0, np.int64)) for _ in range(4))), {}).plus(entries)

    def __len__(self) -> int:
        return len(self.first_forms)

    def __getitem__(self, at: int) -> Entry:
        return self.special.get(at) or Entry((self.first_forms[at],))

    def has_words(self, at: int, form: Form) -> bool:
        """Whether one of an entry's forms has just the words of this one."""
        if at in self.special:
            return any((own.given, own.last) == (form.given, form.last) for own in self.special[at].forms)
        return self.first_forms.given[at] == form.given and self.first_forms.last[at] == form.last

    def __iter__(self) -> Iterator[Entry]:
        return map(self.__getitem__, range(len(self)))

    def plus(self, entries: Sequence[Entry]) -> "EntryTable":
        special = {**self.special, **dict(enumerate(entries, len(self)))}
        return EntryTable(self.first_forms.plus([entry.forms[0] for entry in entries]), special)
