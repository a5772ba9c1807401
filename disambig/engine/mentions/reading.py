"""The names in the distinct texts of a file's columns."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from disambig.engine.lexicon import fold, headings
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
from disambig.engine.mentions.certainty import certainty_features
from disambig.engine.mentions.decoding import Decoder, Finds, Other
from disambig.engine.mentions.east_asian import east_asian_names
from disambig.engine.mentions.features import features_of
from disambig.engine.mentions.parts import DOUBTED, Found
from disambig.engine.mentions.pieces import CUT, sizes_of
from disambig.engine.mentions.tagger import BEGINS, CONTINUES, Tagger
from disambig.engine.mentions.words import describe
from disambig.engine.names import Name, Spelling

INITIALS_ALONE = "initials alone"
_INITIALS = re.compile(r"(?:[A-Z]\.?){3}")
_GIVEN, _SURNAME = r"(?P<first>[A-Z][a-z]+)(?: (?P<middle>[A-Z]\.?))?", r"(?P<last>[A-Z][a-zß-ÿ]+)"
_NATURAL, _INVERTED = re.compile(f"{_GIVEN} {_SURNAME}"), re.compile(f"{_SURNAME}, {_GIVEN}")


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
    names: Finds
    others: dict[int, list[Other]]  # by text, in their order


def read_texts(columns: Sequence[Sequence[str]], tagger: Tagger) -> Read:
    texts = Texts(columns)
    probabilities = tagger.probabilities(texts.features)
    person = tagger.certainty.probability(certainty_features(texts.features, probabilities))
    return decoded(texts, Decoder(texts.written, texts.features, probabilities, person))


def decoded(texts: Texts, decoder: Decoder) -> Read:
    others = defaultdict(list)
    for at, other in decoder.others():
        others[at].append(other)
    finds, marked = decoder.names(), np.arange(len(texts.written)) >= texts.count
    marked[list(texts.marked)] = True
    finds = finds.replaced(marked, _completed(texts, finds.of_texts(marked), others))
    finds = finds.replaced(np.zeros_like(marked), _initials(texts.written[: texts.count], finds))
    return Read(finds, {at: others[at] for at in sorted(others) if at < texts.count})


def _completed(texts: Texts, names: dict[int, list[Found]], others: dict[int, list[Other]]) -> dict[int, list[Found]]:
    """The names of the marked texts, with what was blanked out of them. Changes `others` to match."""
    inner = defaultdict(list)
    for at, (host, aside) in enumerate(texts.asides, texts.count):
        if any(other.kind and other.start < aside.start < other.end for other in others[host]):
            continue  # part of a firm's name: "Reeves (Paul S.) and Son"
        inner[host].append((aside, _marked(names[at], aside.text, prose=False)))
        others[host] += (Other(start + aside.at, end + aside.at, kind) for start, end, kind in others[at] if kind)
    prose, among_prose = texts.features.prose.tolist(), texts.features.among_prose.tolist()

    def completed(at: int, persons: set[Name]) -> list[Found]:
        text = texts.written[at]
        found = with_asides(_marked(names[at], text, prose[at]), text, inner.get(at, ()), prose[at], persons)
        return _apart(with_addresses(found, text, among_prose[at]) if "@" in text or text[-1].isdigit() else found)

    complete = {at: completed(at, set()) for at in texts.marked}
    if persons := _beside_several(complete.values()):
        complete |= {at: completed(at, persons) for at in inner}
    for at, whole in complete.items():
        others[at] = [other for other in others[at] if not any(_overlap(other, name) for name in whole)]
    return complete


def _overlap(one: Found | Other, other: Found | Other) -> bool:
    return one.start < other.end and other.start < one.end


def _initials(texts: Sequence[str], finds: Finds) -> dict[int, list[Found]]:
    """A text such as "RKG", which stays a doubtful mention if someone has those initials."""
    nameless = np.flatnonzero(np.bincount(finds.text, minlength=len(texts)) == 0).tolist()
    wanted = {at: Name(*texts[at].replace(".", "")) for at in nameless if _INITIALS.fullmatch(texts[at])}
    return {
        at: [Found(0, len(texts[at]), Spelling(texts[at], name, certainty=DOUBTED, pattern=INITIALS_ALONE))]
        for at, name in wanted.items()
    }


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


@lru_cache(maxsize=1 << 16)
def read_name(text: str) -> Name:
    """The parts of one name, as a user has typed it."""
    return _evident_name(text) or read_names([text])[0]


def _evident_name(text: str) -> Name | None:
    """As "Susan K. Baker" and "Baker, Susan" are. The tagger takes a millisecond to start, however short its text."""
    if not (match := _NATURAL.fullmatch(text) or _INVERTED.fullmatch(text)):
        return None
    name = Name(**match.groupdict(""))
    given, surname = describe(name.first), describe(name.last)
    evident = given.traits.given and surname.key not in headings() and ("," in text or not surname.traits.given)
    return name if evident else None


def read_names(names: Sequence[str]) -> list[Name]:
    """The parts of texts that are each known to be one name. They are read together, as a column."""
    if not names:
        return []
    cleaned = [LIFE_DATES.sub("", name.replace(CUT, " ")) for name in names]
    texts = Texts([cleaned])
    tokens = texts.features.tokens
    allowed = np.where((np.diff(tokens.text, prepend=-1) > 0)[:, None], BEGINS, CONTINUES)
    probabilities = Tagger.load().probabilities(texts.features, allowed)
    finds = decoded(texts, Decoder(texts.written, texts.features, probabilities, np.ones(len(tokens)))).names
    found = finds.of_texts(np.ones(len(names), bool))
    return [found[at][0].spelling.name if found[at] else Name(last=name.strip()) for at, name in enumerate(names)]
