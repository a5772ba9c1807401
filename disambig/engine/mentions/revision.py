"""A name put right by the way in which the file writes the same words elsewhere."""

from collections.abc import Iterable
from functools import cache

from disambig.engine.lexicon import fold, is_given_name, is_place, is_region, is_surname, vocabulary, word_sets
from disambig.engine.mentions.found import Form
from disambig.engine.mentions.gazetteer import HYPHEN, UNORDERED, Gazetteer, Keys, Parts
from disambig.engine.names import Name


class Reviser:
    def __init__(self, file: Gazetteer) -> None:
        self._file = file
        self._models = _by_words(file.pairs) | _by_words(file.sure) | _by_words(file.answered)
        particles = vocabulary("particle")
        self._compounds = {surname for _, surname in file.sure if len(surname) > 1 and surname[0] not in particles}
        self._parts_hyphens = self._hyphens_join_two_names()
        self._places = word_sets("places.txt")["place"]
        self._is_region = cache(is_region)

    def revised(self, name: Name, form: Form) -> Name | None:
        """The name with its words divided as the file divides them elsewhere, or None if it is a place."""
        if form in UNORDERED and name.first:
            given, surname = parts = self._file.parts(name)
            place = "".join(given + surname) in self._places
            if place and name.last.isascii() and len(given[0]) > 1 and parts not in self._file.sure:
                return None
            model = self._by_compound(parts) or self._models.get(parts.words)
            if model and model != parts:
                name = _divided(name, parts, model)
        elif form is Form.COMMA and self._is_region(name.first + name.middle) and _is_town(name):
            return None
        joined = "-" in name.first and not name.middle and len(words := HYPHEN.split(name.first)) == 2
        if joined and (self._parts_hyphens or self._is_written_apart(name)):
            return name._replace(first=words[0], middle=words[1])
        return name

    def _by_compound(self, parts: Parts) -> Parts | None:
        """Reads "A. Vaughan Williams" in the light of "Vaughan Williams, Ralph"."""
        words = parts.given + parts.surname
        for at in range(min(len(parts.given), 4)):
            if words[at:] in self._compounds and parts not in self._file.sure:
                return Parts(words[:at], words[at:])
        return None

    def _hyphens_join_two_names(self) -> bool:
        """Whether most names like "Mary-Beth" are written apart elsewhere, so that the rest are two names too."""
        joined = {name for name in self._file.hyphenated if name.last and HYPHEN.search(name.first)}
        return 2 <= sum(self._is_written_apart(name, alone=True) for name in joined) >= 0.5 * len(joined)

    def _is_written_apart(self, name: Name, alone: bool = False) -> bool:
        first, middle, *_ = map(fold, HYPHEN.split(name.first))
        ways: list[Keys] = [(first, middle), (first, middle[:1]), (first[:1], middle[:1]), *[(first,)] * alone]
        surname = self._file.parts(name).surname
        return any(Parts(given, surname) in self._file.names for given in ways)


def _by_words(names: Iterable[Parts]) -> dict[Keys, Parts | None]:
    """For each set of words: how it is divided, or None if in several ways ("Martin, Thomas" and "Thomas, Martin")."""
    models: dict[Keys, Parts | None] = {}
    for parts in names:
        words = parts.words
        models[words] = parts if models.get(words, parts) == parts else None
    return models


def _divided(name: Name, parts: Parts, model: Parts) -> Name:
    spelled = dict(zip(parts.given + parts.surname, " ".join(name[:3]).split(), strict=True))
    given, surname = ([spelled[key] for key in keys] for keys in model)
    return name._replace(first="".join(given[:1]), middle=" ".join(given[1:]), last=" ".join(surname))


def _is_town(name: Name) -> bool:
    """As "Des Moines, Iowa" is, but "Smith, Indiana" and "Carver, Washington" need not be."""
    return is_place(name.last) or not is_given_name(name.first) or not is_surname(name.last)
