"""The names in the distinct texts of a file's columns."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from disambig.engine.lexicon import fold
from disambig.engine.mentions.asides import (
    LIFE_DATES,
    MARKED,
    Aside,
    asides_of,
    blanked,
    with_addresses,
    with_asides,
    with_marks,
)
from disambig.engine.mentions.east_asian import east_asian_names
from disambig.engine.mentions.features import Features, Matrix, features_of
from disambig.engine.mentions.parts import Decoder, Found, Other
from disambig.engine.mentions.pieces import CUT, sizes_of
from disambig.engine.mentions.tagger import BEGINS, CONTINUES, IN_NAME, Tagger, labels_of
from disambig.engine.names import Floats, Name
from disambig.engine.weights import Scorer


class Texts:
    """The texts of all columns end to end, and after them the text of each aside, as the tagger reads them."""

    def __init__(self, columns: Sequence[Sequence[str]]) -> None:
        self.written = [text for texts in columns for text in texts]
        self.count = len(self.written)
        self.marked = {at: asides_of(text) for at, text in enumerate(self.written) if MARKED.search(text)}
        self.asides: list[tuple[int, Aside]] = [(at, aside) for at, found in self.marked.items() for aside in found]
        self.written += (aside.text for _, aside in self.asides)
        read = self.written.copy()
        for at in (*self.marked, *range(self.count, len(read))):
            read[at] = blanked(read[at], self.marked.get(at, ()))
        column = np.repeat(np.arange(len(columns), dtype=np.int32), sizes_of(columns))
        column = np.append(column, column[[at for at, _ in self.asides]])
        kinds = np.array([0] * self.count + [1 + aside.quoted for _, aside in self.asides], np.int32)
        self.features = features_of(read, column, kinds)


class Read(NamedTuple):
    """For each text."""

    names: list[list[Found]]
    others: list[list[Other]]


def read_texts(columns: Sequence[Sequence[str]]) -> Read:
    texts = Texts(columns)
    probabilities = Tagger.load().probabilities(texts.features)
    person = Scorer.load("mention_certainty").probability(certainty_features(texts.features, probabilities))
    return decoded(texts, Decoder(texts.written, texts.features, probabilities, person))


def certainty_features(features: Features, probabilities: Matrix) -> dict[str, Floats]:
    """What turns the tagger's probability of a name into one that holds on text of a kind that it was not fitted on."""
    person = (probabilities @ IN_NAME.astype(np.float32)).astype(float).clip(1e-5, 1 - 1e-5)
    odds, prose = np.log(person / (1 - person)), features.prose[features.tokens.text].astype(float)
    return {"log odds in a cell": odds * (1 - prose), "log odds in prose": odds * prose, "prose": prose}


def decoded(texts: Texts, decoder: Decoder) -> Read:
    names: list[list[Found]] = [[] for _ in texts.written]
    others: list[list[Other]] = [[] for _ in texts.written]
    for at, found in decoder.names():
        names[at].append(found)
    for at, other in decoder.others():
        others[at].append(other)
    inner = defaultdict(list)
    for at, (host, aside) in enumerate(texts.asides, texts.count):
        if any(other.kind and other.start < aside.start < other.end for other in others[host]):
            continue  # part of a firm's name: "Reeves (Paul S.) and Son"
        inner[host].append((aside, _marked(names[at], aside.text, prose=False)))
        others[host] += (Other(start + aside.at, end + aside.at, kind) for start, end, kind in others[at] if kind)
    prose = texts.features.prose.tolist()

    def completed(at: int, persons: set[Name]) -> list[Found]:
        text = texts.written[at]
        found = with_asides(_marked(names[at], text, prose[at]), text, inner.get(at, ()), prose[at], persons)
        return _apart(with_addresses(found, text) if "@" in text or text[-1].isdigit() else found)

    complete = {at: completed(at, set()) for at in texts.marked}
    if persons := _beside_several(complete.values()):
        complete |= {at: completed(at, persons) for at in inner}
    for at, found in complete.items():
        names[at], others[at] = found, [other for other in others[at] if other.kind or not found]
    return Read(names[: texts.count], others[: texts.count])


def _marked(names: list[Found], text: str, prose: bool) -> list[Found]:
    if not text.isascii():
        names = sorted([*names, *east_asian_names(text)])
    return [with_marks(found, text, prose) for found in names]


def _apart(names: list[Found]) -> list[Found]:
    """Without those that begin inside an earlier one, as they may in a cell of stray brackets."""
    kept = names[:1]
    for name in names[1:]:
        if name.start >= kept[-1].end:
            kept.append(name)
    return kept


def _beside_several(texts: Iterable[list[Found]]) -> set[Name]:
    """A name in brackets after several different people is their deputy or their manager, not their other name."""
    hosts = defaultdict(set)
    for names in texts:
        for _, _, spelling in names:
            for other in spelling.other_names:
                hosts[other].add(fold(spelling.name.last))
    return {name for name, surnames in hosts.items() if len(surnames) > 1}


def read_name(text: str) -> Name:
    """The parts of one name, as a user has typed it."""
    return read_names([text])[0]


def read_names(names: Sequence[str]) -> list[Name]:
    """The parts of texts that are each known to be one name. One call for many is far quicker than many calls."""
    if not names:
        return []
    cleaned = [LIFE_DATES.sub("", name.replace(CUT, " ")) for name in names]
    texts = Texts([[name] for name in cleaned])
    tokens = texts.features.tokens
    allowed = np.where((np.diff(tokens.text, prepend=-1) > 0)[:, None], BEGINS, CONTINUES) & ~labels_of("H")
    probabilities = Tagger.load().probabilities(texts.features, allowed)
    found = decoded(texts, Decoder(texts.written, texts.features, probabilities, np.ones(len(tokens)))).names
    return [one[0].spelling.name if one else Name(last=name.strip()) for name, one in zip(names, found, strict=True)]
