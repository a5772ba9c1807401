"""What the file itself tells of names, from a first reading of it and from the decisions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from disambig.engine.mentions.found import Form, make
from disambig.engine.mentions.kinds import FileWords
from disambig.engine.mentions.lexicon import fold, is_given_name, is_surname, vocabulary, word_sets
from disambig.engine.mentions.memo import Memo
from disambig.engine.mentions.orders import Orders
from disambig.engine.mentions.sightings import Sighting
from disambig.engine.names import Name

_EXPERT_VOTES = 10
_MIDDLE_VOTE = 0.15  # a middle name is a surname often enough
_MANY = 3  # a word beside so many different full names is none of theirs
_OFTEN = 5
_HYPHEN = re.compile(r"(?<=\w\w)-(?=\w\w)")

Keys = tuple[str, ...]


class Parts(NamedTuple):
    """The keys of a name's words."""

    given: Keys
    surname: Keys

    @property
    def words(self) -> Keys:
        return tuple(sorted(self.given + self.surname))


class Gazetteer:
    def __init__(self, sightings: Mapping[Sighting, int], answered: Sequence[Name], not_names: set[str]) -> None:
        self._keys = Memo[str, Keys](lambda part: tuple(map(_key, part.split())))
        self._orders = Orders()
        self._sure: set[Parts] = set()
        self.names: set[Parts] = set()
        for sighting, count in sightings.items():
            self._note(sighting, count)
        for name in dict.fromkeys(answered):
            self._note_sure(self._parts(name), _EXPERT_VOTES)
        pairs = (Parts((first,), (last,)) for first, last in self._orders.settle())
        self._models = _by_words(pairs) | _by_words(self._sure) | _by_words(map(self._parts, answered))
        particles = vocabulary("particle")
        self._compounds = {surname for _, surname in self._sure if len(surname) > 1 and surname[0] not in particles}
        self._parts_hyphens = self._hyphens_join_two_names(sightings)
        known = {key for given, surname in self.names for key in given + surname if len(key) > 1}
        leans = {key: self._orders.lean(key) for key in known}
        self.words = FileWords(leans, not_names | self._hangers_on(), self._frequent_in_prose(sightings))
        self.not_other_names = _beside_several(sightings)

    def _parts(self, name: Name) -> Parts:
        keys = self._keys
        return make(Parts, (keys[name[0]] + keys[name[1]], keys[name[2]]))

    def _note(self, sighting: Sighting, count: int) -> None:
        name, form, frame, _ = sighting
        given, surname = parts = self._parts(name)
        if form is Form.LONE and len(given + surname) == 1:
            self._orders.unsure[given + surname, frame] += count
        elif form is Form.RULER or (given and surname and form not in (Form.SHARED, Form.FIXED)):
            if form in (Form.COMMA, Form.RULER) or min(map(len, given), default=0) <= 1:
                self._note_sure(parts, 1)
            elif len(given + surname) == 2 and not _HYPHEN.search(name.first):
                self._orders.unsure[surname + given if form is Form.REVERSED else given + surname, frame] += count
            else:
                self._vote(parts, _MIDDLE_VOTE)
            self.names.add(parts)

    def _note_sure(self, parts: Parts, votes: int) -> None:
        self.names.add(parts)
        self._vote(parts, votes)
        if min(map(len, parts.given), default=0) > 1:
            self._sure.add(parts)

    def _vote(self, parts: Parts, votes: float) -> None:
        for at, key in enumerate(parts.given):
            self._orders.given[key] += _MIDDLE_VOTE if at else votes
        for key in parts.surname:
            self._orders.surname[key] += votes

    def _frequent_in_prose(self, sightings: Mapping[Sighting, int]) -> set[str]:
        counts: Counter[Keys] = Counter()
        for (name, form, frame, _), count in sightings.items():
            if frame.prose and form is Form.NATURAL:
                counts[self._keys[name.first] + self._keys[name.last]] += count
        return {key for keys, count in counts.items() if count >= _OFTEN and len(keys) == 2 for key in keys}

    def _hangers_on(self) -> set[str]:
        """Words such as a job title that no list holds, told by standing beside many names that do without them."""
        names = {parts.words for parts in self.names}
        inside = Counter(key for words in names if len(words) == 2 for key in words)
        triples = (words for words in names if len(words) == 3)
        beside = Counter(
            key for words in triples for at, key in enumerate(words) if words[:at] + words[at + 1 :] in names
        )
        many = (key for key, count in beside.items() if count >= _MANY and count > 2 * inside[key] and len(key) > 1)
        return {key for key in many if not (key in vocabulary("particle") or is_given_name(key) or is_surname(key))}

    def _hyphens_join_two_names(self, sightings: Iterable[Sighting]) -> bool:
        """Whether most names like "Mary-Beth" are written apart elsewhere, so that the rest are two names too."""
        joined = {name for name, *_ in sightings if "-" in name.first and name.last and _HYPHEN.search(name.first)}
        return 2 <= sum(self._is_written_apart(name, alone=True) for name in joined) >= 0.5 * len(joined)

    def _is_written_apart(self, name: Name, alone: bool = False) -> bool:
        first, middle, *_ = map(fold, _HYPHEN.split(name.first))
        ways: list[Keys] = [(first, middle), (first, middle[:1]), (first[:1], middle[:1]), *[(first,)] * alone]
        return any(Parts(given, self._keys[name.last]) in self.names for given in ways)

    def revised(self, name: Name, form: Form) -> Name | None:
        """The name with its words divided as the file divides them elsewhere, or None if it is a place."""
        if name.first and (form is Form.NATURAL or form is Form.REVERSED):
            given, surname = parts = self._parts(name)
            place = "".join(given + surname) in word_sets("places.txt")["place"]
            if place and name.last.isascii() and len(given[0]) > 1 and parts not in self._sure:
                return None
            model = self._by_compound(parts) or self._models.get(parts.words)
            if model and model != parts:
                name = _divided(name, parts, model)
        joined = "-" in name.first and not name.middle and len(words := _HYPHEN.split(name.first)) == 2
        if joined and (self._parts_hyphens or self._is_written_apart(name)):
            return name._replace(first=words[0], middle=words[1])
        return name

    def _by_compound(self, parts: Parts) -> Parts | None:
        """Reads "A. Vaughan Williams" in the light of "Vaughan Williams, Ralph"."""
        words = parts.given + parts.surname
        for at in range(min(len(parts.given), 4)):
            if words[at:] in self._compounds and parts not in self._sure:
                return Parts(words[:at], words[at:])
        return None


def _key(word: str) -> str:
    """An initial has one letter, whether it is "J", "J.-P.", "Wm." or "Ш."."""
    return fold(word)[:1] if len(word) == 1 or word[-1] == "." or word[1] == "-" else fold(word)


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


def _beside_several(sightings: Iterable[Sighting]) -> set[Name]:
    """A name in brackets after several different people is their deputy or their manager, not their other name."""
    hosts = defaultdict(set)
    for sighting in sightings:
        for other in sighting.other_names:
            hosts[other].add(fold(sighting.name.last))
    return {name for name, surnames in hosts.items() if len(surnames) > 1}
