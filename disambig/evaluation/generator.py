"""The generator of Schröder et al., "The Person Index Challenge": an index of persons, and messy texts about them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from random import Random
from typing import Literal

from disambig.engine.lexicon import is_given_name, is_ordinary_word, is_surname
from disambig.engine.names import Name
from disambig.errors import InputError
from disambig.evaluation.texts import Case, join, write_person
from disambig.evaluation.truth import COLUMN, FIRST_ROW, Label, Truth, as_written, letters
from disambig.table import Column, Role, Table

ONSETS = ("b", "br", "ch", "d", "dr", "f", "g", "h", "j", "k", "l", "m", "n", "p", "r", "s", "sk", "t", "v", "z")
VOWELS = ("a", "e", "i", "o", "u", "a", "e", "o", "ai", "ou")
CODAS = ("", "", "", "k", "l", "m", "n", "r", "s", "th")


class Catalogue(StrEnum):
    ENGLISH = "english"
    INTERNATIONAL = "international"  # from 28 locales, in Latin, Greek and Cyrillic letters
    INVENTED = "invented"  # in none of the engine's word lists, with nothing to tell first names from last


def draw(source: Catalogue | Sequence[str], kind: Literal["first", "last"], random: Random) -> Iterator[str]:
    """Names in random order. Invented ones never run out."""
    if source is Catalogue.INVENTED:
        return _invented(random)
    if isinstance(source, Catalogue):
        source = read_catalogue(Path(__file__).parent / "names" / f"{source}-{kind}.txt")
    return iter(random.sample(source, len(source)))


def read_catalogue(path: Path) -> list[str]:
    """One name a line."""
    try:
        names = [name for line in path.read_text(encoding="utf-8-sig").splitlines() if (name := line.strip())]
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text") from error
    for name in names:
        if not name[0].isalpha():
            raise InputError(f"{path} lists {name!r}, but a name begins with a letter")
    return names


def _invented(random: Random) -> Iterator[str]:
    while True:
        syllables = (random.choice(ONSETS) + random.choice(VOWELS) for _ in range(random.randint(2, 3)))
        name = "".join(syllables) + random.choice(CODAS)
        if not (is_given_name(name) or is_surname(name) or is_ordinary_word(name)):
            yield name.capitalize()


@dataclass(frozen=True)
class Groups:
    """`count` groups, each of `size` persons who share a name."""

    count: int = 3
    size: int = 3

    @property
    def persons(self) -> int:
        return self.count * self.size


@dataclass(frozen=True)
class Recipe:
    """The defaults are the settings of the authors' published example."""

    seed: int = 0
    persons: int = 100
    texts: int = 300
    max_per_text: int = 4  # the paper writes 0 for one person a text
    middle_names: int = 5
    same_last: Groups = Groups()
    same_first: Groups = Groups()
    first_names: Catalogue | Sequence[str] = Catalogue.ENGLISH
    last_names: Catalogue | Sequence[str] = Catalogue.ENGLISH
    case: Case = Case.PROPER

    def __post_init__(self) -> None:
        groups = self.same_last.count, self.same_last.size, self.same_first.count, self.same_first.size
        if min(self.persons, self.texts) < 1:
            raise InputError("there must be at least one person and one text")
        if min(self.max_per_text, self.middle_names, *groups) < 0:
            raise InputError("the persons per text, the middle names and the ambiguity cannot be negative")
        if (needed := self.same_last.persons + self.same_first.persons) > self.persons:
            raise InputError(f"this ambiguity takes {needed} persons, but there are only {self.persons}")
        if self.middle_names > self.persons:
            raise InputError(f"{self.middle_names} middle names are too many for {self.persons} persons")


@dataclass(frozen=True)
class Challenge:
    recipe: Recipe
    texts: Sequence[str]
    truth: Truth

    @property
    def table(self) -> Table:
        numbers = range(FIRST_ROW, FIRST_ROW + len(self.texts))
        return Table("messy-persons.csv", "", (Column(COLUMN, self.texts, Role.PEOPLE),), numbers)


def generate(recipe: Recipe) -> Challenge:
    random = Random(recipe.seed)
    names = _persons(recipe, random)
    most = min(max(recipe.max_per_text, 1), len(names))
    texts, labels, seen = [], [], set()
    for row in range(FIRST_ROW, FIRST_ROW + recipe.texts):
        pieces = []
        for person in random.sample(range(len(names)), random.randint(1, most)):
            piece, text, name = write_person(names[person], person not in seen, recipe.case, random)
            seen.add(person)
            pieces.append(piece)
            labels.append(Label(row, COLUMN, text, str(person), name.first, name.middle, name.last))
        texts.append(join(pieces, random))
    full_names = {str(person): name for person, name in enumerate(names)}
    return Challenge(recipe, texts, Truth(labels, [COLUMN], persons=as_written(labels), full_names=full_names))


def _persons(recipe: Recipe, random: Random) -> list[Name]:
    used: set[str] = set()
    firsts = _unused(draw(recipe.first_names, "first", random), used, "first")
    lasts = _unused(draw(recipe.last_names, "last", random), used, "last")
    names = []
    for _ in range(recipe.same_last.count):
        last = next(lasts)
        names += [Name(next(firsts), "", last) for _ in range(recipe.same_last.size)]
    for _ in range(recipe.same_first.count):
        first = next(firsts)
        names += [Name(first, "", next(lasts)) for _ in range(recipe.same_first.size)]
    names += [Name(next(firsts), "", next(lasts)) for _ in range(recipe.persons - len(names))]
    plain = recipe.persons - recipe.middle_names
    return names[:plain] + [name._replace(middle=next(firsts)) for name in names[plain:]]


def _unused(names: Iterator[str], used: set[str], kind: str) -> Iterator[str]:
    for name in names:
        if letters(name) not in used:
            used.add(letters(name))
            yield name
    raise InputError(f"the catalogue has too few {kind} names for so many persons; invented names never run out")
