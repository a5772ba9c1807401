"""Labelled cells, generated from the grammar in cells.txt and tongues.txt, and from Faker's names."""

import importlib
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from anyascii import anyascii

from disambig.engine.lexicon import log_shares, vocabulary, word_sets
from disambig.engine.lexicon.vectors import vectors

_GRAMMAR = "cells.txt", "tongues.txt"
_LOREM = ("de_DE", "es_ES", "fr_FR", "it_IT", "nl_NL", "pl_PL", "ru_RU", "da_DK", "cs_CZ", "la", "el_GR", "uk_UA")
_LOREM += ("ar_AA", "he_IL")
# The kinds of file that are hardly ever in capitals or in small letters throughout.
_PLAIN = ("notes", "sentences", "foreign", "german_prose", "abroad", "arabic", "records", "nobility", "credits")
_JARGON = 15  # cells, from which a file can show that a word is its own jargon
_OWN = ("first", "middle", "last", "second")  # a person keeps these


class Cell(NamedTuple):
    text: str
    parts: str  # a letter for each character: a `Part`, or one of the looser labels of `examples.py`
    begins: frozenset[int]  # where a name begins


class _Choice(NamedTuple):
    """What stands in braces."""

    options: tuple[str, ...]
    part: str


@cache
def _rules() -> dict[str, tuple[list[str], list[float] | None]]:
    """Each rule's alternatives, with their weights if it gives any."""
    grammar = "".join((Path(__file__).parent / file).read_text(encoding="utf-8") for file in _GRAMMAR)
    text = re.sub(r"(?m)^#.*\n", "", grammar)
    sections = re.split(r"(?m)^\[([\w.]+)\]\n", text)
    rules = {}
    for name, body in zip(sections[1::2], sections[2::2], strict=True):
        options = [option for line in body.splitlines() if line for option in _split(line, " | ")]
        weighted = [re.fullmatch(r"(?:([\d.]+)\* )?(.*)", option).groups() for option in options]
        weights = [float(weight or 1) for weight, _ in weighted] if weighted[0][0] else None
        rules[name] = [template for _, template in weighted], weights
    return rules


def _split(text: str, separator: str) -> list[str]:
    """At the separators outside braces."""
    found: list[str] = []
    for part in text.split(separator):
        if found and found[-1].count("{") > found[-1].count("}"):
            found[-1] += separator + part
        else:
            found.append(part)
    return found


@cache
def _parsed(template: str) -> list[str | _Choice]:
    items: list[str | _Choice] = []
    depth = start = 0
    for at, sign in enumerate(template):
        if depth == 0 and sign in "{^":
            items += [template[start:at], *["^"] * (sign == "^")]
            start = at + 1
        depth += (sign == "{") - (sign == "}")
        if depth == 0 and sign == "}":
            body, part = re.fullmatch(r"(.*?)(?::([A-Zop*]))?", template[start:at]).groups("")
            items.append(_Choice(tuple(_split(body, "|")), part))
            start = at + 1
    return [item for item in (*items, template[start:]) if item]


@cache
def _names(locale: str, kind: str) -> list[str]:
    provider = importlib.import_module(f"faker.providers.person.{locale}").Provider
    lists = (getattr(provider, name) for name in dir(provider) if re.match(rf"{kind}_names", name))
    names = {name for names in lists if isinstance(names, list | tuple | dict) for name in names}
    return sorted(name for name in names if " " not in name and "." not in name and len(name) > 1) or _names("en", kind)


@cache
def _words(source: str) -> list[str]:
    if source in _LOREM:
        words = importlib.import_module(f"faker.providers.lorem.{source}").Provider.word_list
        return [word.lower() for word in words if word.isalpha()]
    if source.startswith("@"):
        return sorted(vocabulary(source[1:]))
    if source == "anywhere":  # the frequent words of a hundred languages
        return [word for word in vectors().rows if len(word) > 4 and word.isalpha() and word.islower()]
    if source == "eponym":  # surnames that towns bear too: Gladstone, Darwin
        return sorted(log_shares("surnames.txt").keys() & set(_words("town")) - set(_words("city")))
    if source in ("common", "usual"):
        return [
            word for word, share in log_shares("ordinary.txt").items() if share > (-10 if source == "common" else -13)
        ]
    return sorted((word_sets("world.txt") | word_sets("places.txt") | word_sets("regions.txt"))[source])


def _is_turned(cell: Cell) -> bool:
    """Whether it has a name such as "Baker Susan"."""
    return any(
        cell.text[m.start() + 1] == " " and cell.text[m.end() - 1].islower() for m in re.finditer("F-AA", cell.parts)
    )


class Writer:
    """Writes the cells of one file, which has its own kind, conventions and people."""

    def __init__(self, random: Random, size: int, kind: str = "") -> None:
        self._random = random
        self._evenness = random.choice((0.15, 0.4, 1.0, 3.0))
        self._weights: dict[str, list[float]] = {}
        self._person: dict[str, str] = {"culture": ""}
        self._kind = kind or random.choices(*_rules()["kind"])[0]
        self._people: list[dict[str, str]] = [{} for _ in range(2 + int(size * random.choice((0.15, 0.5, 3, 20))))]
        self._unlisted = random.choice((0.03, 0.1, 0.25, 0.6))  # the share of names that no list holds
        # Most files never put a surname first without a comma.
        self._orderly = self._kind not in ("roll", "eastern", "indian") and random.random() < 0.6
        self._language = random.choice(_LOREM)
        self._tongue = random.choice(_rules()["tongue"][0]) if self._kind == "abroad" else ""
        plain = self._kind in _PLAIN
        cases = (str, str.upper, str.lower)
        shares = [(100, 1, 2), (1, 0, 0), (0, 1, 0), (0, 0, 1), (2, 1, 1)]
        often = (50, 50, 1, 1, 0) if plain else (2, 1, 8, 0, 2) if self._kind == "indian" else (40, 40, 10, 5, 5)
        self._cases = cases, random.choices(shares, often)[0]
        jargon = [self._spliced(_words(self._language)) for _ in range(2)]
        self._tags = jargon if size >= _JARGON else _words("@note")
        self._sources = self._terminals()

    def _terminals(self) -> dict[str, Callable[[], str]]:
        choice, between = self._random.choice, self._random.randint
        return {
            "forename": lambda: self._name("first"),
            "family": lambda: self._name("last"),
            "ascii_forename": lambda: anyascii(self._name("first")).replace("'", ""),
            "ascii_family": lambda: anyascii(self._name("last")).replace("'", ""),
            "i1": lambda: self._initial("first"),
            "i2": lambda: self._initial("middle"),
            "capital": lambda: choice(ascii_uppercase),
            "word": lambda: choice(_words(choice(("common", "usual")))),
            "lorem": lambda: choice(_words(choice((self._language, self._language, "anywhere")))),
            "deutsch": lambda: choice(_words("de_DE")),
            "invented": lambda: self._spliced(_words("town")),
            "town": lambda: choice(_words(choice(("town", "town", "place", "city"))))[:14],
            "eponym": lambda: choice(_words("eponym")),
            "land": lambda: choice(_words(choice(("land", "region")))),
            "province": lambda: choice((choice(_words("state")).upper(), choice(_words("region")))),
            "language": lambda: choice(("English", "French", "German", "American", choice(_words("language")))),
            "tag": lambda: choice(self._tags),
            "year": lambda: str(between(1100, 2024)),
            "number": lambda: str(between(1, choice((30, 999, 9999)))),
            "address": lambda: "".join(self._random.choices(ascii_lowercase, k=6)) + "@example.org",
        }

    def cell(self) -> Cell:
        cells = (self._cell() for _ in range(5))
        return next((cell for cell in cells if not (self._orderly and _is_turned(cell))), Cell("", "", frozenset()))

    def _cell(self) -> Cell:
        recased = self._random.choices(*self._cases)[0]
        text, parts, begins, opening = "", "", set(), False
        for words, part in self._expand("{cell}", ""):
            if words == "^":
                opening = not part
                continue
            words = recased(words) if words != " " or self._random.random() > 0.004 else "  "
            if opening and (letter := re.search(r"\w", words)):
                begins.add(len(text) + letter.start())
                opening = False
            text, parts = text + words, parts + (part or "-") * len(words)
        return Cell(text, parts, frozenset(begins))

    def _expand(self, template: str, part: str) -> Iterator[tuple[str, str]]:
        for item in _parsed(template):
            if item == "^":
                self._next_person()
            if isinstance(item, str):
                yield item, part
            else:
                yield from self._option(self._random.choice(item.options), part or item.part)

    def _option(self, option: str, part: str) -> Iterator[tuple[str, str]]:
        if option.startswith("~"):
            yield from ((words.lower(), its_part) for words, its_part in self._option(option[1:], part))
            return
        name = option.lower()
        if name in _OWN:
            written = [(self._own(name), part)]
        elif name in self._sources:
            written = [(self._sources[name](), part)]
        elif name.startswith("@") and len(name) > 1:
            written = [(self._random.choice(_words(name)), part)]
        elif (template := self._alternative(name)) is not None:
            written = list(self._expand(template, part))
        else:
            name, written = option, list(self._expand(option, part))
        for at, (words, its_part) in enumerate(written):
            if option != name:
                words = words.upper() if option.isupper() else words if at else words[:1].upper() + words[1:]
            yield words, its_part

    def _alternative(self, name: str) -> str | None:
        rules = _rules()
        variants = f"{name}.{self._person['culture']}", f"{name}.{self._kind}", f"{name}.{self._tongue}", name
        rule = next(filter(rules.__contains__, variants), None)
        if rule is None:
            return None
        templates, weights = rules[rule]
        if weights and rule not in self._weights:
            self._weights[rule] = [w * (self._random.gammavariate(self._evenness, 1) + 0.003) for w in weights]
        return self._random.choices(templates, self._weights.get(rule))[0]

    def _text(self, template: str) -> str:
        return "".join(words for words, _ in self._expand(template, "-"))

    def _next_person(self) -> None:
        person = self._random.choice(self._people)
        if not person:
            self._person = {"culture": ""}
            person["culture"] = self._text("{culture}")
            self._person = person
            person["locale"] = self._alternative("locale") or ""
        self._person = person

    def _own(self, name: str) -> str:
        if name not in self._person:
            self._person[name] = self._text(self._alternative(name) or "")
        return self._person[name]

    def _initial(self, name: str) -> str:
        return re.sub(r"[\Wʻʿ]", "", self._own(name))[:1].upper()

    def _name(self, kind: str) -> str:
        names = _names(self._person.get("locale", "en"), kind)
        return self._spliced(names) if self._random.random() < self._unlisted else self._random.choice(names)

    def _spliced(self, words: Sequence[str]) -> str:
        """A word that sounds like these, and is in no list."""
        one, two = self._random.choice(words), self._random.choice(words)
        return one[: self._random.randint(2, 4)] + two[1:][-self._random.randint(3, 5) :].lower()


def generated_files(seed: int, cells: int, kind: str = "") -> Iterator[list[Cell]]:
    """Files of all sizes, with about so many cells in all."""
    random = Random(seed)
    while cells > 0:
        size = random.choices((1, 2, 5, 15, 60, 250), (300, 60, 50, 30, 20, 4))[0]
        writer = Writer(random, size, kind)
        yield [writer.cell() for _ in range(size)]
        cells -= size
