"""What the file itself tells of names, from a first reading of it and from the decisions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from disambig.engine.lexicon import fold, is_given_name, is_surname, vocabulary
from disambig.engine.mentions.found import Form, Found, make
from disambig.engine.mentions.kinds import FileWords
from disambig.engine.mentions.memo import Memo
from disambig.engine.mentions.orders import LIKELY, Orders
from disambig.engine.mentions.sightings import Frame, Sighting
from disambig.engine.names import Name

_EXPERT_VOTES = 10
_MANY = 3  # a word beside so many different full names is none of theirs
_OFTEN = 5
HYPHEN = re.compile(r"(?<=\w\w)-(?=\w\w)")
_ORDERED = frozenset({Form.COMMA, Form.RULER})
UNORDERED = frozenset({Form.NATURAL, Form.REVERSED})

Keys = tuple[str, ...]


class Parts(NamedTuple):
    """The keys of a name's words."""

    given: Keys
    surname: Keys

    @property
    def words(self) -> Keys:
        return tuple(sorted(self.given + self.surname))


class Gazetteer:
    def __init__(
        self, sightings: Sequence[Sighting], listed: Iterable[Name], answered: Sequence[Name], not_names: set[str]
    ) -> None:
        """`listed` has the names whose parts stand in columns of their own."""
        self._keys = Memo(_keys_of)
        self.parts = Memo(self._parts_of).__getitem__
        self._orders = Orders()
        self.names: set[Parts] = set()
        self.sure: set[Parts] = set()  # written out in full, and in an order that a comma or an expert has settled
        self.hyphenated: set[Name] = set()
        for found, frame, count in sightings:
            self._note(found.name, found.form, frame, count)
            if "-" in found.name.first:
                self.hyphenated.add(found.name)
        for name in listed:
            self._note(name, Form.COMMA, Frame(0), 1)
        for name in dict.fromkeys(answered):
            self._note_sure(self.parts(name), _EXPERT_VOTES)
        # The names of two words, in their likelier order.
        self.pairs = [make(Parts, ((first,), (last,))) for first, last in self._orders.settle()]
        self.answered = list(map(self.parts, answered))
        known = {key for given, surname in self.names for key in given + surname if len(key) > 1}
        leans = {key: self._orders.lean(key) for key in known}
        self.words = FileWords(leans, not_names | self._hangers_on(), self._frequent_in_prose(sightings))
        self.not_other_names = _beside_several(sightings)
        lone = sum(len(words) == 1 for words, _ in self._orders.unsure)
        self._mostly_full = len(self.names) >= max(_OFTEN, 5 * lone)
        self._side = Memo(self._side_of)
        self.first_letters: dict[str, set[str]] = defaultdict(set)  # by surname: of the given names written out
        for given, surname in self.names:
            if given and len(given[0]) > 1:
                self.first_letters["".join(surname)].add(given[0][0])

    def _parts_of(self, name: Name) -> Parts:
        keys = self._keys
        return make(Parts, (keys[name[0]] + keys[name[1]], keys[name[2]]))

    def _note(self, name: Name, form: Form, frame: Frame, count: int) -> None:
        given, surname = parts = self.parts(name)
        if form in _ORDERED:
            if surname or form is Form.RULER:
                self._note_sure(parts, 1)
        elif form in UNORDERED and given and surname:
            if _has_initial(given):
                self._note_sure(parts, 1)
            elif len(given) == len(surname) == 1 and not ("-" in name.first and HYPHEN.search(name.first)):
                self._orders.unsure[surname + given if form is Form.REVERSED else given + surname, frame] += count
            else:
                self._orders.vote(given, surname, LIKELY)
            self.names.add(parts)
        elif form is Form.LONE and len(given + surname) == 1:
            self._orders.unsure[given + surname, frame] += count

    def _note_sure(self, parts: Parts, votes: int) -> None:
        self.names.add(parts)
        self._orders.vote(*parts, votes)
        if not _has_initial(parts[0]):
            self.sure.add(parts)

    def _frequent_in_prose(self, sightings: Iterable[Sighting]) -> set[str]:
        counts: Counter[Keys] = Counter()
        for found, frame, count in sightings:
            if frame.prose and found.form is Form.NATURAL:
                counts[self._keys[found.name.first] + self._keys[found.name.last]] += count
        return {key for keys, count in counts.items() if count >= _OFTEN and len(keys) == 2 for key in keys}

    def _hangers_on(self) -> set[str]:
        """Words such as a job title that no list holds, told by standing beside many names that do without them."""
        names = {given + surname for given, surname in self.names}
        triples = {tuple(sorted(words)) for words in names if len(words) == 3}
        others = ((key, words[:at] + words[at + 1 :]) for words in triples for at, key in enumerate(words))
        beside = Counter(key for key, pair in others if pair in names or pair[::-1] in names)
        inside = Counter(chain.from_iterable(words for words in names if len(words) == 2))
        many = (key for key, count in beside.items() if count >= _MANY and count > 2 * inside[key] and len(key) > 1)
        return {key for key in many if not (key in vocabulary("particle") or is_given_name(key) or is_surname(key))}

    def doubts(self, name: Name, form: Form) -> bool:
        """Whether this is a lone word that no list and no full name has, in a file that writes names in full."""
        if form is not Form.LONE or name.title or not self._mostly_full:
            return False
        key = fold(name.first + name.last)
        return not (key in self.words.lean or is_given_name(key) or is_surname(key) or " " in name.last)

    def bears_out(self, found: Found, text: str) -> bool:
        """Whether the text is just a name, whose parts the file takes for the same parts."""
        start, end, (first, middle, last, _, _), _, _, _, _, _ = found
        if middle or start or end < len(text):
            return False
        return first != last and (not first or self._side[first] > 0) and (not last or self._side[last] < 0)

    def _side_of(self, part: str) -> float:
        """Above zero for a given name or an initial, below for a surname, and zero where the file leaves it open."""
        *particles, key = self._keys[part]
        if key in self.words.not_names or not vocabulary("particle").issuperset(particles):
            return 0
        return 1 if part[1:] == "." else self.words.lean.get(key, 0)


def _keys_of(part: str) -> Keys:
    return tuple(map(_key, part.split()))


def _key(word: str) -> str:
    """An initial has one letter, whether it is "J", "J.-P.", "Wm." or "Ш."."""
    return fold(word)[:1] if len(word) == 1 or word[-1] == "." or word[1] == "-" else fold(word)


def _has_initial(given: Keys) -> bool:
    return not given or len(given[0]) < 2 or (len(given) > 1 and min(map(len, given)) < 2)


def _beside_several(sightings: Iterable[Sighting]) -> set[Name]:
    """A name in brackets after several different people is their deputy or their manager, not their other name."""
    hosts = defaultdict(set)
    for found, _, _ in sightings:
        for other in found.other_names:
            hosts[other].add(fold(found.name.last))
    return {name for name, surnames in hosts.items() if len(surnames) > 1}
