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
from disambig.engine.mentions.decoding import Decoder, Other, certainty_features
from disambig.engine.mentions.east_asian import east_asian_names
from disambig.engine.mentions.features import Features, features_of
from disambig.engine.mentions.parts import DOUBTED, Found
from disambig.engine.mentions.pieces import CUT, sizes_of
from disambig.engine.mentions.tagger import BEGINS, CONTINUES, IN_NAME, Tagger, labels_of
from disambig.engine.mentions.tokens import Flags
from disambig.engine.mentions.words import describe
from disambig.engine.names import Name, Spelling
from disambig.engine.weights import Scorer

_SOME_PROSE = 0.2  # where so much of a column is prose, its short cells are sentences too
_JARGON = 3  # a word before so many names may be a job title that no list holds
_MANY = 5  # so many codes or lists are a convention of their column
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
    """For each text."""

    names: list[list[Found]]
    others: list[list[Other]]


def read_texts(columns: Sequence[Sequence[str]], tagger: Tagger) -> Read:
    texts = Texts(columns)
    probabilities = tagger.probabilities(texts.features, _allowed(texts.features))
    person = Scorer.load("mention_certainty").probability(certainty_features(texts.features, probabilities))
    return decoded(texts, Decoder(texts.written, texts.features, probabilities, person))


def _among_prose(features: Features) -> Flags:
    share = np.bincount(features.column, features.prose) / np.maximum(np.bincount(features.column), 1)
    among: Flags = features.prose | (share > _SOME_PROSE)[features.column]
    return among


def _allowed(features: Features) -> Flags:
    """For each token and label, whether the lexicon leaves it open. These faults are rare, but would join people."""
    tokens, having = features.tokens, features.having
    allowed = np.ones((len(tokens), len(IN_NAME)), bool)
    allowed[having("no_name")] = ~IN_NAME  # "Ann Lee Foundation"
    comma, capital = tokens.followed_by(lambda gap: "," in gap), having("capital")
    allowed[np.roll(comma, 1) & tokens.joined & having("only_surname")] &= ~CONTINUES  # "Smith, Jones"
    leads = capital & tokens.followed_by(str.isspace) & np.roll(capital & tokens.joined, -1)
    given, particle = leads & having("only_given"), having("particle") & tokens.joined
    allowed[given & np.roll(given, 1)] &= ~labels_of("S")  # "María José López"
    allowed[leads & particle & np.roll(particle, -1) & np.roll(leads, 1)] &= ~labels_of("G")  # "Jan Van Der Berg"
    # A word that is unknown and rare here is no job title to be dropped: "Pankaj Chhagan Bhujbal".
    unknown = ~(having("ordinary") | having("vocabulary")) & (np.bincount(tokens.word)[tokens.word] < _JARGON)
    allowed[leads & unknown & ~tokens.joined & ~features.prose[tokens.text]] &= ~labels_of("-")
    # In prose, a name does not take in the word before a given name, nor a small word that is no particle.
    strange = _among_prose(features)[tokens.text] & ~(having("vocabulary") | having("listed") | having("initial"))
    opens = leads & np.roll(leads & having("given"), -1) & ~np.roll(leads, 1)
    allowed[strange & (opens | (having("small") & having("function")))] = ~IN_NAME
    # "Mentions Ruskin" is no place and no firm.
    firm = np.bincount(tokens.text, having("organisation"))[tokens.text] > 0
    named = having("listed") & ~having("on_the_map") & ~firm
    cue = leads & having("cue") & ~having("listed") & ~tokens.joined & np.roll(named, -1)
    allowed[cue | np.roll(cue, 1)] &= ~labels_of("op")
    allowed[_stray_codes(features)] &= ~labels_of("GASF")
    allowed[_after_listing_comma(features, leads, np.roll(comma, 1) & tokens.joined)] &= ~CONTINUES
    allowed[_relatives(features, leads)] = IN_NAME
    return allowed


def _stray_codes(features: Features) -> Flags:
    """In a column full of codes, two capitals after a surname are one too: "Baker YU" beside "Baker HR-X"."""
    tokens, short = features.tokens, features.having("two_capitals")
    column, key = features.column[tokens.text], features.key
    codes = np.bincount(column, features.having("code"))
    full = codes > np.maximum(np.bincount(column, short), _MANY)
    after_surname = tokens.joined & ~np.roll(features.having("upper") | features.having("given"), 1)
    stray: Flags = short & after_surname & full[column] & (np.bincount(key, ~short)[key] == 0)
    return stray


def _after_listing_comma(features: Features, leads: Flags, after_comma: Flags) -> Flags:
    """In a column of lists that hardly ever writes "Baker, Susan", "Ann Barreto, Raquel Amaro" is two people."""
    tokens, column = features.tokens, features.column
    word = features.having("capital") & ~features.having("initial") & ~features.having("vocabulary")
    between: Flags = after_comma & word & leads & np.roll(leads, 2) & np.roll(word, 2) & np.roll(word, -1)
    turned = after_comma & features.having("capital") & ~np.roll(tokens.joined, 1)
    lists, inverted = (np.bincount(tokens.text, flags, len(column)) for flags in (between, turned))
    listing = np.bincount(column, lists > 1) > _MANY * (1 + np.bincount(column, inverted))
    between &= listing[column[tokens.text]]
    return between


def _relatives(features: Features, leads: Flags) -> Flags:
    """The name after "widow of" or "s/o", if it has a given name or the same surname, as a parish has not."""
    tokens, having, key = features.tokens, features.having, features.key
    spaced = tokens.joined & np.roll(tokens.followed_by(str.isspace), 1)
    word = spaced & having("capital") & ~having("vocabulary")
    found = np.zeros(len(tokens), bool)
    directly = np.roll(having("kin") & having("small"), 1)
    through_of = np.roll(directly & spaced & having("small") & having("function") & ~having("locative"), 1)
    for distance, after in ((1, directly), (2, through_of)):
        same_surname = leads & (np.roll(key, -1) == np.roll(key, distance + 1))
        found |= after & word & (having("only_given") | (leads & having("given")) | same_surname)
    relatives: Flags = found | (np.roll(found, 1) & word)
    return relatives


def decoded(texts: Texts, decoder: Decoder) -> Read:
    names: list[list[Found]] = [[] for _ in texts.written]
    others: list[list[Other]] = [[] for _ in texts.written]
    for at, found in decoder.names():
        names[at].append(found)
    for at, other in decoder.others():
        others[at].append(other)
    _complete(texts, names, others)
    _add_initials(texts.written, names)
    return Read(names[: texts.count], others[: texts.count])


def _complete(texts: Texts, names: list[list[Found]], others: list[list[Other]]) -> None:
    """Gives back to each text what was blanked out of it."""
    inner = defaultdict(list)
    for at, (host, aside) in enumerate(texts.asides, texts.count):
        if any(other.kind and other.start < aside.start < other.end for other in others[host]):
            continue  # part of a firm's name: "Reeves (Paul S.) and Son"
        inner[host].append((aside, _marked(names[at], aside.text, prose=False)))
        others[host] += (Other(start + aside.at, end + aside.at, kind) for start, end, kind in others[at] if kind)
    prose, among_prose = texts.features.prose.tolist(), _among_prose(texts.features).tolist()

    def completed(at: int, persons: set[Name]) -> list[Found]:
        text = texts.written[at]
        found = with_asides(_marked(names[at], text, prose[at]), text, inner.get(at, ()), prose[at], persons)
        return _apart(with_addresses(found, text, among_prose[at]) if "@" in text or text[-1].isdigit() else found)

    complete = {at: completed(at, set()) for at in texts.marked}
    if persons := _beside_several(complete.values()):
        complete |= {at: completed(at, persons) for at in inner}
    for at, whole in complete.items():
        names[at] = whole
        others[at] = [other for other in others[at] if not any(_overlap(other, name) for name in whole)]


def _overlap(one: Found | Other, other: Found | Other) -> bool:
    return one.start < other.end and other.start < one.end


def _add_initials(texts: Sequence[str], names: list[list[Found]]) -> None:
    """A text such as "RKG" is a doubtful mention if those are the initials of a name in the file."""
    wanted = [at for at, text in enumerate(texts) if not names[at] and _INITIALS.fullmatch(text)]
    full = (found.spelling.name for each in names for found in each if found.spelling.name.middle) if wanted else ()
    initials = {name.first[:1] + name.middle[0] + name.last[:1] for name in full}
    for at in wanted:
        if (letters := texts[at].replace(".", "")) in initials:
            spelling = Spelling(texts[at], Name(*letters), certainty=DOUBTED, pattern="initials alone")
            names[at] = [Found(0, len(texts[at]), spelling)]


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
    found = decoded(texts, Decoder(texts.written, texts.features, probabilities, np.ones(len(tokens)))).names
    return [one[0].spelling.name if one else Name(last=name.strip()) for name, one in zip(names, found, strict=True)]
