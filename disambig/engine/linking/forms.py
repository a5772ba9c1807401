"""A form: all that a written name tells about who is meant, and nothing else."""

import re
from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from disambig.engine.linking.words import is_initial, listed, remembered, transcriptions, words
from disambig.engine.mentions.found import make
from disambig.engine.names import Name, Spelling

Words = tuple[str, ...]

DATE_TOLERANCE = 1
LONGEST_LIFE = 110

_SMALL_WORDS = """a af al am an and auf av bin d da dal das de degli dei del della dem den der des di do dos du e el et
    i ibn im in la las le les lo los of op t te ten ter the u und v van vd vom von y zu zum zur"""
PARTICLES = frozenset(_SMALL_WORDS.split())  # with the words that join two surnames
_GENERATIONS = {
    "jr": "jr jnr jun junior dj younger jungere jungeren fils filho hijo jeune",
    "sr": "sr snr sen senior da dae elder altere alteren pere aine",
    "middle": "dm mittlere mittleren",
    "ii": "nd second",
    "iii": "rd third",
}
_GENERATION = {way: generation for generation, ways in _GENERATIONS.items() for way in ways.split()}
_UNMARRIED = frozenset(["ms", "miss", "mlle", "mademoiselle", "frl", "fraulein", "srta"])
_ROMAN = re.compile(r"x{0,3}(ix|iv|v?i{0,3})")
_YEAR = re.compile(r"\d{3,4}")
_DIED = re.compile(r"\s*\(?\s*(d\b|died|gest|ob\b|†|\+|\??\s*[-–])", re.IGNORECASE)
_ACTIVE = re.compile(r"\b(fl|active|tätig)\b", re.IGNORECASE)


class Shape(IntEnum):
    """From the fullest to the shortest, which is the order in which names are linked."""

    FULL = 0  # Ann Lee
    GIVEN = 1  # Ann Mary, Ann L., Queen Anne
    INITIALS = 2  # A. Lee
    LONE = 3  # Lee, Ann


class Marks(NamedTuple):
    """What tells people of one name apart."""

    generation: str = ""
    ranks: frozenset[str] = frozenset()
    sex: str = ""
    born: int = 0
    died: int = 0
    kin: str = ""  # of someone named through a relative: 王質女 is the daughter of 王質
    own_name: bool = False  # a Miss or a Ms never goes by a husband's given name

    def contradict(self, other: "Marks") -> bool:
        if self.kin != other.kin:
            return True
        if any(a and b and a != b for a, b in ((self.generation, other.generation), (self.sex, other.sex))):
            return True
        if any(a and b and abs(a - b) > DATE_TOLERANCE for a, b in ((self.born, other.born), (self.died, other.died))):
            return True
        lives = (self.born, other.died), (other.born, self.died)
        return any(born and died and not 0 <= died - born <= LONGEST_LIFE for born, died in lives)


UNMARKED = Marks()


class Form(NamedTuple):
    shape: Shape
    given: Words
    last: Words  # without particles
    particles: Words = ()
    marks: Marks = UNMARKED

    @property
    def fullness(self) -> tuple[int, ...]:
        parts = self.given + self.last
        marks = 0 if self.marks is UNMARKED else sum(map(bool, self.marks))
        return -self.shape, len(parts), len(parts) - list(map(len, parts)).count(1), marks


class FormReader:
    """Reads names in the light of the transcriptions and apostrophes that `names` attest."""

    def __init__(self, names: Iterable[Name]) -> None:
        parts = {part for name in names for part in name[:3]}
        self._plain: Mapping[str, str] = transcriptions(parts)
        self._elided = {words(part) for part in parts if part[1:2] in ("'", "’")}
        self._given = cache(self._words)
        self._last = cache(self._surname)
        self.form = cache(self._form)

    def _form(self, name: Name, life_dates: str = "") -> Form:
        first, middle, surname, suffix, title = name
        if (
            self._elided and len(middle) == 1 and words(middle + surname) in self._elided
        ):  # Sean O Malley, beside an O'Malley
            middle, surname = "", middle + surname
        given = self._given(f"{first} {middle}" if middle else first)
        last, particles = self._last(surname)
        marks = _marks(suffix, title, life_dates) if suffix or title or life_dates else UNMARKED
        return make(Form, (_shape(given, last, marks), given, last, particles, marks))

    def forms(self, spelling: Spelling) -> tuple[Form, ...]:
        """The name's form, then those of its other names."""
        form = self.form(spelling.name, spelling.life_dates)
        if not (form.given or form.last):  # no letters: it is only itself
            form = form._replace(last=(spelling.text or "?",))
        if not spelling.other_names:
            return (form,)
        others = (self.form(_completed(other, spelling.name), spelling.life_dates) for other in spelling.other_names)
        return form, *(other for other in others if other.given or other.last)

    def _words(self, text: str) -> Words:
        return tuple([self._plain.get(word, word) for word in words(text)])

    def _surname(self, text: str) -> tuple[Words, Words]:
        every = self._words(text)
        if len(every) > 1 and every[0] in ("saint", "sainte", "ste"):
            every = "st", *every[1:]
        proper = tuple([word for word in every if word not in PARTICLES]) or every[-1:]
        return proper, every[: every.index(proper[0])] if proper else ()


def _completed(other: Name, name: Name) -> Name:
    """A nickname keeps the rest of the name, and a name at birth keeps the given names."""
    if other.last in ("", name.last) and other.first:
        return name._replace(first=other.first, middle=other.middle or name.middle)
    return other if other.first else other._replace(first=name.first, middle=name.middle)


def _shape(given: Words, last: Words, marks: Marks) -> Shape:
    if not given:
        return Shape.LONE
    if len(given[0]) == 1 and all(map(is_initial, given)):
        return Shape.INITIALS if last and not is_initial(last[0]) else Shape.LONE
    if last:
        return Shape.GIVEN if len(last[0]) == len(last) == 1 and is_initial(last[0]) else Shape.FULL
    return Shape.GIVEN if len(given) > 1 or marks.ranks or marks.generation else Shape.LONE


@remembered
def _marks(suffix: str, title: str, life_dates: str) -> Marks:
    # German writes the feminine of an abbreviation after its full stop: Hz.in.
    titles = [_titles()[word] for word in words(title.replace(".in", "in")) if word in _titles()]
    ranks = frozenset(rank for rank, _ in titles if rank != "-")
    sexes = {sex for _, sex in titles if sex != "-"}
    kin = "".join(word for word in words(suffix) if not word.isascii())
    sex = sexes.pop() if len(sexes) == 1 else ""
    return Marks(_generation(suffix), ranks, sex, *_years(life_dates), kin, not _UNMARRIED.isdisjoint(words(title)))


@cache
def _titles() -> dict[str, tuple[str, str]]:
    return {way: (rank, sex) for rank, sex, *ways in listed("titles.txt") for way in ways}


def _generation(suffix: str) -> str:
    """A suffix may hold degrees as well."""
    parts = words(suffix)
    for word in ("".join(parts), *parts):
        if word in _GENERATION:
            return _GENERATION[word]
        if word and _ROMAN.fullmatch(word):
            return word
    return ""


def _years(life_dates: str) -> tuple[int, int]:
    years = [] if _ACTIVE.search(life_dates) else [int(year) for year in _YEAR.findall(life_dates)]
    if len(years) == 1:
        return (0, years[0]) if _DIED.match(life_dates) else (years[0], 0)
    return (years[0], years[-1]) if years else (0, 0)
