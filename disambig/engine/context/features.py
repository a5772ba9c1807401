"""What can be seen in each scene, by kind: people, a column's values, its words, its years."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from scipy import sparse

from disambig.engine.context.scenes import Field, Scenes
from disambig.engine.context.words import stem, words
from disambig.engine.names import Mentions
from disambig.engine.namesakes.matrices import Index, Matrix, incidence
from disambig.engine.proposal import AMBIGUOUS, Person

PERIODS = (4, 16)  # years: near dates share both, less near ones only the longer
LONGEST_MARK = 60


@dataclass(frozen=True)
class Kind:
    seen: Matrix  # scenes by features, Boolean
    describe: Callable[[int], str]
    stems: dict[str, int] | None = None  # where the features are words


@dataclass(frozen=True)
class Features:
    """Kinds side by side. People come first, so that a person's position is also its feature's."""

    kinds: Sequence[Kind]

    @cached_property
    def seen(self) -> Matrix:
        return sparse.hstack([kind.seen for kind in self.kinds], format="csr")

    @cached_property
    def starts(self) -> list[int]:
        return np.cumsum([0, *(kind.seen.shape[1] for kind in self.kinds)]).tolist()  # type: ignore[no-any-return]

    @cached_property
    def kind(self) -> Index:
        return np.repeat(np.arange(len(self.kinds), dtype=np.int32), np.diff(self.starts))

    @cached_property
    def scenes_with(self) -> Index:
        return np.bincount(self.seen.indices, minlength=self.seen.shape[1])

    def describe(self, feature: int) -> str:
        kind = int(self.kind[feature])
        return self.kinds[kind].describe(feature - self.starts[kind])

    def naming(self, persons: Sequence[Person]) -> Matrix:
        """Persons by the features that merely repeat their names."""
        vocabularies = [(start, kind.stems) for start, kind in zip(self.starts, self.kinds, strict=False) if kind.stems]
        pairs = [
            (at, start + stems[key])
            for start, stems in vocabularies
            for at, person in enumerate(persons)
            for key in map(stem, words(person.display))
            if key in stems
        ]
        named, feature = np.array(pairs).reshape(-1, 2).T
        return incidence(named, feature, (len(persons), self.seen.shape[1]))


def as_features(mentions: Mentions, person: Index, persons: int) -> Index:
    """Each mention as a feature of its scene: its person, or its spelling where it has none."""
    return np.where(person == AMBIGUOUS, persons + mentions.spelling, person)


def people(scenes: Scenes, person: Index, persons: Sequence[Person]) -> Kind:
    count, spellings = len(persons), scenes.mentions.spellings
    feature = as_features(scenes.mentions, person, count)
    seen = incidence(scenes.of, feature, (len(scenes), count + len(spellings)))
    return Kind(seen, lambda at: f"with {persons[at].display if at < count else spellings[at - count].text}")


def of_text(scenes: Scenes) -> Iterator[Kind]:
    """Every kind but people."""
    for field in scenes.fields:
        if np.bincount(field.value)[1:].max(initial=0) > 1:
            yield _values(field)
        if field.years is not None:
            yield _periods(field.header, field.years)
        elif sum(sum(map(str.isalpha, words(text))) > 1 for text in field.sample) > len(field.sample) / 3:
            yield _words(field)
    if scenes.prose.sample:
        yield _words(scenes.prose)


def _values(field: Field) -> Kind:
    filled = np.flatnonzero(field.value)
    seen = incidence(filled, field.value[filled], (len(field.value), len(field.values)))
    return Kind(seen, lambda at: f"{field.header}: {_short(field.values[at])}")


def _periods(header: str, years: Index) -> Kind:
    dated = np.flatnonzero(years)
    features = np.concatenate([years[dated] // length * len(PERIODS) + at for at, length in enumerate(PERIODS)])

    def describe(feature: int) -> str:
        number, length = feature // len(PERIODS), PERIODS[feature % len(PERIODS)]
        return f"{header}: {number * length} to {(number + 1) * length - 1}"

    return Kind(incidence(np.tile(dated, len(PERIODS)), features, (len(years), features.max() + 1)), describe)


def _words(field: Field) -> Kind:
    texts = list(map(words, field.values))
    shown: dict[str, str] = {}  # each stem's first word
    stems: dict[str, int] = {}
    feature = {}
    for word in dict.fromkeys(chain.from_iterable(texts)):
        shown.setdefault(stem(word), word)
        feature[word] = stems.setdefault(stem(word), len(stems))
    rows = np.repeat(np.arange(len(texts)), list(map(len, texts)))
    seen = incidence(rows, [feature[word] for word in chain.from_iterable(texts)], (len(texts), len(stems)))[
        field.value
    ]
    listed, place = list(shown.values()), f"in {field.header}" if field.header else "nearby"
    return Kind(seen, lambda at: f"“{listed[at]}” {place}", stems)


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= LONGEST_MARK else f"{line[: LONGEST_MARK - 1]}…"
