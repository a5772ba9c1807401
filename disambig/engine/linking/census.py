"""How common each name is in this file, and so how much it means when two names agree."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from disambig.engine.lexicon import given_name_share, surname_share
from disambig.engine.linking.forms import Form, Shape
from disambig.engine.linking.words import listed, sound

LEXICON_WEIGHT = 50  # in persons: in a larger file, the file outweighs the lexicon
RELATIVES = 0.2  # other bearers to expect of a name that the file shows once
RARE = 3e-5
RAREST = 1e-5
LISTED = 1e-7  # the lexicon gives less than this to a name that it does not hold


class Lexicon(NamedTuple):
    share: Callable[[str], float]
    least: float  # a listed name may be far commoner where the file comes from than in the world


@cache
def _established() -> frozenset[str]:
    return frozenset(name for line in listed("established.txt") for name in line)


GIVEN_NAMES = Lexicon(lambda word: RARE if word in _established() else given_name_share(word), 4e-3)
SURNAMES = Lexicon(surname_share, 3e-4)


class Tally:
    """The bearers and the mentions of each given name, or of each surname."""

    def __init__(self, bearers: dict[str, int], mentions: Counter[str], persons: int, lexicon: Lexicon) -> None:
        self.bearers = bearers
        self.mentions = mentions
        self._persons = persons + LEXICON_WEIGHT
        self.share = cache(lexicon.share)
        self._least_listed = lexicon.least
        self._prior: dict[str, float] = {}

    def rarity(self, word: str, compared: int = 1) -> float:
        """One in how many bears this name, leaving out the `compared` bearers whose identity is in question."""
        if (prior := self._prior.get(word)) is None:
            prior = self._prior[word] = max(self.share(word), self._least_listed if self.is_listed(word) else RAREST)
        bearers = self.bearers.get(word)
        if bearers is None:
            return 1 / prior
        return self._persons / (max(bearers - compared, 0) + RELATIVES + LEXICON_WEIGHT * prior)

    def is_established(self, word: str, beside: str) -> bool:
        """Whether it is a name in its own right, rather than a slip for `beside`."""
        mentions, theirs = self.mentions[word], self.mentions[beside]
        if 4 * mentions <= theirs and 20 * self.share(word) < self.share(beside):
            return False
        known = self.is_listed(word) and not (mentions <= theirs and self._is_misspelt(word, beside))
        return known or (10 * mentions >= theirs and (mentions > 3 or self.bearers.get(word, 0) > 2))

    def is_listed(self, word: str) -> bool:
        return self.share(word) > LISTED

    def _is_misspelt(self, word: str, name: str) -> bool:
        """The lists hold the commonest slips too: Micheal, Elizbeth. A changed letter more often makes another name."""
        share = self.share(word)
        if word[0] != name[0]:
            return False
        if sorted(word) == sorted(name):
            return 15 * share < self.share(name)
        return share < RARE and (500 if len(word) == len(name) else 50) * share < self.share(name)


class Census:
    def __init__(self, forms: Iterable[tuple[Form, int]]) -> None:
        """From each form with its number of mentions."""
        surnames_of, givens_of, initials_of = defaultdict(set), defaultdict(set), defaultdict(set)
        given_mentions: Counter[str] = Counter()
        last_mentions: Counter[str] = Counter()
        for (shape, given, last, _, _), mentions in forms:
            if shape is Shape.FULL:
                first, family = sound(given[0]), sound(last[0])
                for word in given:
                    surnames_of[word].add(family)
                    given_mentions[word] = given_mentions.get(word, 0) + mentions
                for word in last:
                    givens_of[word].add(first)
                    last_mentions[word] = last_mentions.get(word, 0) + mentions
            elif shape is Shape.INITIALS:
                initials_of[last[0]].add(given[0])
                last_mentions[last[0]] = last_mentions.get(last[0], 0) + mentions
            elif shape is Shape.GIVEN:
                given_mentions[given[0]] = given_mentions.get(given[0], 0) + mentions
        families = {word: len(initials) for word, initials in initials_of.items()}
        families |= {word: max(len(givens), families.get(word, 0)) for word, givens in givens_of.items()}
        self.persons = sum(families.values())
        namesakes = {word: len(surnames) for word, surnames in surnames_of.items()}
        self.given = Tally(namesakes, given_mentions, self.persons, GIVEN_NAMES)
        self.last = Tally(families, last_mentions, self.persons, SURNAMES)

    def is_name(self, word: str) -> bool:
        return any(word in tally.bearers or tally.is_listed(word) for tally in (self.given, self.last))
