"""What the file itself tells of names, from a first reading of it and from the decisions."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from disambig.engine.mentions.kinds import FileWords, listed_odds
from disambig.engine.mentions.lexicon import fold, is_given_name, is_place, is_surname, vocabulary
from disambig.engine.mentions.memo import Memo
from disambig.engine.mentions.parser import Form, Found
from disambig.engine.names import Name

_LIKELY = 0.15  # of a vote, for a name whose order is only likely
_EXPERT_VOTES = 10
_MANY = 3  # a word beside so many different full names is none of theirs
_JOINED = re.compile(r"(?<=\w\w)-(?=\w\w)|(?<=[a-zß-ÿ]{2})(?=[A-ZÀ-Þ]\w)")

Keys = tuple[str, ...]


class Parts(NamedTuple):
    """The keys of a name's words."""

    given: Keys
    surname: Keys

    @property
    def words(self) -> Keys:
        return tuple(sorted(self.given + self.surname))


class Sighting(NamedTuple):
    found: Found
    natural: float  # log odds, by its column and its frequency, that its given name was written first


class Gazetteer:
    def __init__(self, sightings: Iterable[Sighting], answered: Sequence[Name], not_names: set[str]) -> None:
        self._keys = Memo[str, Keys](lambda part: tuple(map(fold, part.replace("_", " ").split())))
        self._votes: dict[tuple[str, bool], float] = defaultdict(float)  # by word, and whether it is the given name
        self._sure: set[Parts] = set()
        self._unsure: dict[Parts, float] = defaultdict(float)
        self._initialled: set[Parts] = set()
        hosts = defaultdict(set)
        for found, natural in sightings:
            self._note(found, natural)
            for other in found.other_names:
                hosts[other].add(fold(found.name.last))
        self.not_other_names = {name for name, surnames in hosts.items() if len(surnames) > 1}
        for name in answered:
            self._note_sure(self.parts(name), _EXPERT_VOTES)
        not_names = not_names | self._hangers_on()
        self._models = self._agreed(self._sure) | self._agreed(map(self.parts, answered))
        self._compounds = {
            parts.surname
            for parts in self._sure
            if len(parts.surname) > 1 and parts.surname[0] not in vocabulary("particle")
        }
        self.words = FileWords(self._leans(), not_names)
        self.names = self._sure | set(self._unsure) | self._initialled

    def parts(self, name: Name) -> Parts:
        keys = self._keys
        return Parts(keys[name.first] + keys[name.middle], keys[name.last])

    def _note(self, found: Found, natural: float) -> None:
        name, form = found.name, found.form
        if not name.first or not (name.last or form is Form.RULER) or form is Form.SHARED:
            return
        parts = self.parts(name)
        if form is Form.COMMA or form is Form.RULER or min(map(len, parts.given), default=0) == 1:
            self._note_sure(parts, 1)
        elif form is Form.REVERSED:
            self._unsure[parts] -= natural
        else:
            self._unsure[parts] += natural

    def _note_sure(self, parts: Parts, votes: int) -> None:
        if not parts.given:
            return
        (self._sure if min(map(len, parts.given)) > 1 else self._initialled).add(parts)
        for at, key in enumerate(parts.given):
            self._votes[key, True] += votes if at == 0 else _LIKELY
        for key in parts.surname:
            self._votes[key, False] += votes

    def _hangers_on(self) -> set[str]:
        """Words such as a job title that no list holds, told by standing beside many names that do without them."""
        whole = {parts.words for parts in (*self._sure, *self._unsure) if len(parts.words) == 2}
        inside = Counter(key for words in whole for key in words)
        beside = defaultdict(set)
        for parts in (*self._sure, *self._unsure):
            if len(words := parts.given + parts.surname) == 3:
                for key in words:
                    rest = tuple(sorted(other for other in words if other != key))
                    if rest in whole:
                        beside[key].add(rest)
        many = (key for key, names in beside.items() if len(names) >= _MANY and len(names) > 2 * inside[key])
        listed = vocabulary("particle")
        return {key for key in many if not (key in listed or is_given_name(key) or is_surname(key))}

    @staticmethod
    def _agreed(names: Iterable[Parts]) -> dict[Keys, Parts]:
        """Each set of words that is only ever divided in one way."""
        ways = defaultdict(set)
        for parts in names:
            ways[parts.words].add(parts)
        return {words: parts.pop() for words, parts in ways.items() if len(parts) == 1 and len(words) > 1}

    def _leans(self) -> dict[str, float]:
        votes = self._votes
        lean = {}
        for key, _ in list(votes):
            lean[key] = _lean(key, votes[key, True], votes[key, False])
        likely: Counter[str] = Counter()
        for parts in self._unsure:
            ordered = self._models.get(parts.words) or self._ordered(parts, lean)
            likely.update(dict.fromkeys(ordered.given, 1))
            likely.subtract(dict.fromkeys(ordered.surname, 1))
        guessed = {
            key: _lean(key, _LIKELY * (n > 0), _LIKELY * (n < 0)) for key, n in likely.items() if key not in lean
        }
        return {key: value for key, value in (lean | guessed).items() if len(key) > 1}

    def _ordered(self, parts: Parts, lean: dict[str, float]) -> Parts:
        """Two words that are written in both orders, but never with a comma, get one reading."""
        swapped = Parts(parts.surname, parts.given)
        if len(parts.given) != 1 or len(parts.surname) != 1 or parts.given == parts.surname:
            return parts
        first, last = (lean[key] if key in lean else _lean(key, 0, 0) for key in parts.given + parts.surname)
        odds = 0.75 * (first - last) + self._unsure[parts] - self._unsure.get(swapped, 0)
        best = parts if odds > 0 or (odds == 0 and parts < swapped) else swapped
        if swapped in self._unsure and swapped not in self._sure:
            self._models[parts.words] = best
        return best

    def revised(self, name: Name, form: Form) -> Name | None:
        """The name with its words divided as the file divides them elsewhere, or None if it is a place."""
        parts = self.parts(name)
        if form in (Form.NATURAL, Form.REVERSED) and parts.given:
            model = self._models.get(words := parts.words) or self._by_compound(parts)
            if model is not None and model != parts:
                written = f"{name.first} {name.middle} {name.last}".replace("_", " ").split()
                spelled = dict(zip(parts.given + parts.surname, written, strict=True))
                given, surname = ([spelled[key] for key in keys] for keys in model)
                name = name._replace(first="".join(given[:1]), middle=" ".join(given[1:]), last=" ".join(surname))
            elif model is None and len(words) < 4 and is_place("".join(parts.given + parts.surname)):
                return None if len(parts.given[0]) > 1 else name
        return name if name.middle or (name.first.isalpha() and name.first[1:].islower()) else self._given_apart(name)

    def _by_compound(self, parts: Parts) -> Parts | None:
        """ "A. Vaughan Williams" in the light of "Vaughan Williams, Ralph"."""
        words = parts.given + parts.surname
        for at in range(len(parts.given)):
            if words[at:] in self._compounds and parts not in self._sure:
                return Parts(words[:at], words[at:])
        return None

    def _given_apart(self, name: Name) -> Name:
        """ "Mary-Beth" is a first and a middle name where the file has "Mary Beth" or "Mary B." of that surname."""
        words = _JOINED.split(name.first)
        if len(words) == 2:
            first, middle = map(fold, words)
            surname = self._keys[name.last]
            ways = ((first, middle), (first, middle[:1]), (first[:1], middle[:1]))
            if any(Parts(given, surname) in self.names for given in ways):
                return name._replace(first=words[0], middle=words[1])
        return name


def _lean(key: str, given: float, surname: float) -> float:
    """The lists' log odds that a word is a given name, moved by the file's votes for each side."""
    listed = 1 / (1 + math.exp(-listed_odds(key, frozenset())[1]))
    # Most words are only ever one or the other, so one vote settles all but those that the lists hold as both.
    weight = 1.0 if is_given_name(key) and is_surname(key) else 0.03
    return math.log((given + weight * listed) / (surname + weight * (1 - listed)))
