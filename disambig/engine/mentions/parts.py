"""The tagger's probabilities to names with their parts, and to the places and organisations that were set aside."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from sys import intern
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from disambig.engine.lexicon import (
    fold,
    given_name_share,
    is_garbled,
    is_given_name,
    is_surname,
    surname_share,
    vocabulary,
)
from disambig.engine.lexicon.affixes import titles_in
from disambig.engine.mentions.features import Features, Matrix
from disambig.engine.mentions.pieces import ranges, sizes_of
from disambig.engine.mentions.tagger import BEGINS, IN_NAME, LABELS, Part, labels_of
from disambig.engine.mentions.tokens import Flags
from disambig.engine.names import Floats, Name, Spelling
from disambig.engine.numbering import Index, paired
from disambig.engine.weights import logistic

Letters = NDArray[np.bytes_]

DOUBTED = 0.6  # the certainty of a name with a mark of doubt
_PLAIN = 0.9  # a find of a lower certainty has a pattern
_LEFTOVER = 0.2  # from this probability on, text that gave no mention is still worth a question
# Certainties are rounded to these, so that one text has few spellings.
_STEPS = np.array([0.55, 0.65, 0.72, 0.8, 0.88, 0.93, 0.97, 1.0])
_ALLOWED_FOR = 1.0  # the tagger has itself allowed for the order of a column, up to these log odds
_SETTLED = 4.0  # the log odds that an unlisted word is the same part as in other names
_MOST_WORDS, _LONGEST = 24, 200  # words and characters of one name, with its titles
_PEERS = ("", "noble", "count", "viscount", "baron", "cardinal", "archbishop", "bishop")  # go by their surnames
_NAME_PARTS = "TGSFAHPXD"
_OF_PART = np.array([labels_of(part) for part in _NAME_PARTS], np.float32).T
_ORDER = np.array([(part in "GS") - (part in "FAP") for part in _NAME_PARTS])  # given name first, or surname
_INITIALS = re.compile(r"\w(?:\.\w)+")
_SUPPLIED = str.maketrans("", "", "[]")


class Found(NamedTuple):
    """A name in a text."""

    start: int
    end: int
    spelling: Spelling

    @staticmethod
    def of(text: str, start: int, name: Name, certainty: float = 1.0) -> "Found":
        return Found(start, start + len(text), Spelling(text, name, certainty=certainty))


class Other(NamedTuple):
    """Name-like text that is no mention."""

    start: int
    end: int
    kind: str  # "place", "organisation", or nothing where it might be a person after all


def doubted(spelling: Spelling) -> Spelling:
    return spelling._replace(certainty=min(spelling.certainty, DOUBTED), pattern="names with a mark of doubt")


def plain_name(text: str) -> Name:
    """The parts of a handle's words or of another name, which the tagger has not read as one."""
    words = text.split()
    if len(words) < 2:
        return Name(text) if given_name_share(text) > surname_share(text) else Name(last=text)
    if len(words) == 2 and is_given_name(words[1]) and not is_surname(words[1]) and not is_given_name(words[0]):
        return Name(words[1], "", words[0])
    at = next((at for at, word in enumerate(words) if word in vocabulary("particle") and len(word) > 1), len(words) - 1)
    return Name(" ".join(words[:at][:1]), " ".join(words[1:at]), " ".join(words[at:]))


class Decoder:
    """Reads the most probable label of each token. `person` is the calibrated probability that it is in a name."""

    def __init__(self, texts: Sequence[str], features: Features, probabilities: Matrix, person: Floats) -> None:
        self._texts, self._features, self._probabilities, self._person = texts, features, probabilities, person
        self._tokens = tokens = features.tokens
        self._end = tokens.start + sizes_of(tokens.words)[tokens.word]
        # Tokens far from any name were left out, so neighbours in the arrays need not be neighbours in the text.
        self._joined = np.roll(self._end, 1) + sizes_of(tokens.gaps)[tokens.before] == tokens.start
        self._joined &= np.diff(tokens.text, prepend=-1) == 0
        self._joined &= ~self._gaps(lambda gap: "\x1d" in gap or "\x1e" in gap)[tokens.before]

    def _gaps(self, test: Callable[[str], bool]) -> Flags:
        return np.fromiter(map(test, self._tokens.gaps), bool)

    def _runs(self, inside: Flags, begins: Flags | bool = False) -> tuple[Index, Index]:
        """The first token of each run, and the one after its last."""
        continues = inside & np.roll(inside, 1) & self._joined & np.logical_not(begins)
        return np.flatnonzero(inside & ~continues), np.flatnonzero(inside & ~np.roll(continues, -1)) + 1

    def names(self) -> Iterator[tuple[int, Found]]:
        """Each with the number of its text, in reading order."""
        tokens, probabilities = self._tokens, self._probabilities
        begins = probabilities @ BEGINS.astype(np.float32) > 0.5 * (probabilities @ IN_NAME.astype(np.float32))
        numbers = np.array([word[:4].isdigit() for word in tokens.words], bool)[tokens.word]
        first, last = self._runs((self._person > 0.5) & ~numbers, begins)
        first, last = first[last - first <= _MOST_WORDS], last[last - first <= _MOST_WORDS]
        parts = self._parts(first, last)
        words = np.array(tokens.words, object)[tokens.word].tolist()
        dots = self._gaps(lambda gap: gap.startswith("."))[tokens.after].tobytes()
        starts, ends = tokens.start.tolist(), self._end.tolist()
        runs = list(zip(first.tolist(), last.tolist(), tokens.text[first].tolist(), strict=True))
        sharing = self._sharing(first, last, parts)
        for at, ((a, b, text), certainty) in enumerate(zip(runs, self._certainties(first, last), strict=True)):
            name, low, high, dot = _name(tuple(words[a:b]), parts[a:b], dots[a:b])
            if not name.last and sharing[at]:
                c, d, _ = runs[at + sharing[at]]
                name = name._replace(last=_name(tuple(words[c:d]), parts[c:d], dots[c:d])[0].last)
            if len(name.first.rstrip(".") + name.last) > 1 and ends[b - 1] - starts[a] <= _LONGEST:
                start, end = starts[a + low], ends[a + high] + dot
                written = self._texts[text][start:end]
                spelling = Spelling(written, name, (), "", "", certainty, is_garbled(written))
                if certainty < _PLAIN:
                    spelling = spelling._replace(pattern=self._pattern(a, b))
                if self._joined[a] and self._features.words[tokens.word[a - 1]].traits.doubt:
                    spelling = doubted(spelling)
                yield text, Found(start, end, spelling)

    def _certainties(self, first: Index, last: Index) -> list[float]:
        sizes = last - first
        highest = (
            np.maximum.reduceat(self._person[ranges(first, sizes)], np.cumsum(sizes) - sizes) if len(first) else []
        )
        return list(_STEPS[np.searchsorted((_STEPS[1:] + _STEPS[:-1]) / 2, highest)].tolist())

    def _parts(self, first: Index, last: Index) -> str:
        """A letter for each token. The two words of a name get one order wherever the file has them side by side."""
        of_part = self._probabilities @ _OF_PART
        of_part[:, 1] += of_part[:, 5]
        # Each token's likeliest part could mix the two orders, so the whole name chooses its order first.
        name, inside = np.repeat(np.arange(len(first)), last - first), ranges(first, last - first)
        order = np.zeros(len(of_part))
        order[inside] = np.bincount(name, of_part[inside] @ _ORDER)[name]
        parts = np.array(list(_NAME_PARTS), "S1")[(of_part * (np.outer(order, _ORDER) >= 0)).argmax(axis=1)]
        parts[parts == b"H"] = b"G"
        at = first[last - first == 2]
        at = at[np.isin(np.char.add(parts[at], parts[at + 1]), [b"GS", b"FA", b"GA", b"FS"])]
        keys = np.unique([word.key for word in self._features.words], return_inverse=True)[1]
        one, two = keys[self._tokens.word[at]], keys[self._tokens.word[at + 1]]
        comma = self._gaps(lambda gap: "," in gap)[self._tokens.after[at]]
        natural = np.log((of_part[at, 1] + 1e-3) / (of_part[at, 3] + 1e-3))
        natural += self._leans(first, last, parts, keys, at[~comma])[np.stack([one, two])].T @ [1, -1]
        frame = np.where(self._joined[at], keys[self._tokens.word[at - 1]] + 1, 0) * (self._person[at - 1] < 0.5)
        turned = _turned(natural, one, two, comma, paired(self._features.column[self._tokens.text[at]], frame))
        parts[at], parts[at + 1] = np.where(turned, b"F", b"G"), np.where(turned, b"A", b"S")
        return parts.tobytes().decode()

    def _sharing(self, first: Index, last: Index, parts: str) -> list[int]:
        """For each name, how many names further on its surname is: 1 in "Ann & Tom Berg", -1 in "Berg, Ann & Tom"."""
        tokens, letters = self._tokens, np.frombuffer(parts.encode(), "S1")
        surnames = np.append(0, np.cumsum(np.isin(letters, [b"S", b"F"])))
        lacks = surnames[last] == surnames[first]
        column = self._features.column[tokens.text[first]]
        alone = lacks & (np.bincount(tokens.text)[tokens.text[first]] == 1)
        # Where people go by their given names, "Ann & Tom Berg" need not be a couple.
        informal = np.bincount(column, alone) >= np.maximum(2, 0.01 * np.bincount(column))
        lacks &= ~informal[column] | self._traits("initial")[first] | (letters[first] == b"T")
        between = np.where(tokens.text[first] == np.roll(tokens.text[first], -1), np.roll(first, -1) - last, -1)
        paired_with_next = (between == 1) & self._traits("conjunction").take(last, mode="clip")
        sharing = np.zeros(len(first), int)
        sharing[lacks & np.roll(paired_with_next & (letters[first] == b"F"), 1)] = -1
        sharing[lacks & paired_with_next & np.roll(letters[first] != b"F", -1) & (sharing == 0)] = 1
        for step in (1, 2, 3):  # "Tom, Sue and Ben Ellery"
            sharing[lacks & (between == 0) & (np.roll(sharing, -1) == step)] = step + 1
        return list(sharing.tolist())

    def _leans(self, first: Index, last: Index, parts: Letters, keys: Index, open_pairs: Index) -> Floats:
        """For each key, log odds that it is a given name, from the names whose order is not in question."""
        initial, listed = (self._traits(name) for name in ("initial", "listed"))
        settled = np.zeros(len(parts), bool)
        several = last - first > 1
        settled[first[several]] = settled[last[several] - 1] = True
        open_pairs = open_pairs[~(initial[open_pairs] | initial[open_pairs + 1])]
        settled[open_pairs] = settled[open_pairs + 1] = False
        votes = (np.isin(parts, [b"G", b"A"]) * 1 - np.isin(parts, [b"S", b"F"])) * settled * np.where(listed, 0.3, 1)
        key, size = keys[self._tokens.word], len(keys)
        return _SETTLED * np.bincount(key, votes, size) / np.maximum(np.bincount(key, settled, size), 1)

    def _traits(self, name: str) -> Flags:
        return np.array([getattr(word.traits, name) for word in self._features.words], bool)[self._tokens.word]

    def _pattern(self, first: int, last: int) -> str:
        """What a doubtful find has in common with others."""
        tokens = self._tokens
        what = "single words" if last - first == 1 else "groups of words"
        before = tokens.words[tokens.word[first - 1]]
        if self._joined[first] and tokens.gaps[tokens.before[first]] == " " and before.islower() and len(before) < 5:
            return f"{what} after “{before}”"
        if not self._features.prose[tokens.text[first]]:
            return f"{what} that may be names"
        opens = not self._joined[first] or "." in tokens.gaps[tokens.before[first]]
        return f"{what} that open a sentence" if opens else f"{what} within a sentence"

    def others(self) -> Iterator[tuple[int, Other]]:
        """Each with the number of its text."""
        tokens, nobody = self._tokens, self._person <= 0.5
        capital = self._traits("capital")
        leftover = nobody & (self._person > _LEFTOVER)
        kinds = {"": leftover}
        for kind, part in (("place", Part.PLACE), ("organisation", Part.ORGANISATION)):
            kinds[kind] = nobody & ~leftover & (self._probabilities[:, LABELS.index((part, False))] > 0.5)
        comma = self._gaps(lambda gap: "," in gap)[tokens.before]
        for kind, inside in kinds.items():
            first, last = self._runs(inside, comma if kind != "organisation" else False)
            shown = capital[first] | capital[last - 1] | (not kind) | ~self._features.prose[tokens.text[first]]
            spans = (array[shown].tolist() for array in (tokens.text[first], tokens.start[first], self._end[last - 1]))
            yield from ((text, Other(start, end, kind)) for text, start, end in zip(*spans, strict=True))


def _turned(natural: Floats, one: Index, two: Index, comma: Flags, frame: Index) -> Flags:
    """Which names of the words `one` and `two` have the surname first, given the tagger's log odds against that.

    All the names of the same two words vote together, and a comma outvotes the rest. A frame (a column, and the word
    before the name) keeps to its order, whose share is found by expectation-maximisation (Saerens et al., 2002).
    """
    side = np.where(one < two, 1, -1)
    pair = np.unique(paired(np.minimum(one, two), np.maximum(one, two)), return_inverse=True)[1]
    frame = np.unique(frame, return_inverse=True)[1]
    shift = pooled = np.zeros(len(natural))
    for _ in range(5):
        pooled = np.bincount(pair, np.where(comma, -20, natural + shift) * side)[pair] * side
        share = (np.bincount(frame, logistic(pooled) * ~comma) + 0.5) / (np.bincount(frame, ~comma) + 1)
        usual = np.log(share / (1 - share))[frame]
        shift = usual - usual.clip(-_ALLOWED_FOR, _ALLOWED_FOR)
    return comma | (np.where(one == two, natural, pooled) < 0)


@lru_cache(maxsize=1 << 16)
def _name(words: tuple[str, ...], parts: str, dots: bytes) -> tuple[Name, int, int, bool]:
    """The name, its first and last word without titles and degrees, and whether a dot after that word is its own."""
    fields: dict[str, list[str]] = {part: [] for part in _NAME_PARTS}
    mixed = not all(map(str.isupper, words))
    own = [at for at, part in enumerate(parts) if part not in "TD"] or [0, len(words) - 1]
    dotted = []
    for at, (word, part, dot) in enumerate(zip(words, parts, dots, strict=True)):
        letters = _initials(word, mixed, part) if part in "GAH" else []
        dotted.append(bool(dot) and not (letters and word.isalpha()) and _takes_dot(word, part, at < own[-1]))
        fields["G" if part in "AH" else "S" if part == "F" else part] += letters or [word + "." * dotted[-1]]
    given, particles = fields["G"], " ".join(fields["P"])
    if parts.startswith("FAA") and fold(words[0]) in vocabulary("vietnamese") and not "".join(words).isascii():
        given = [given[-1], *given[:-1]]  # there the given name comes last
    if parts.lstrip("T") == "S" and _is_ruler(" ".join(fields["T"]), words[-1]):
        given, fields["S"] = fields["S"], []
    last = particles + " " * (particles[-1:].isalpha()) + " ".join(fields["S"])
    texts = " ".join(given[:1]), " ".join(given[1:]), last.strip(), " ".join(fields["X"]), " ".join(fields["T"])
    # Every later stage looks the parts up, which is quickest when equal ones are one object.
    name = Name(*(intern(text.translate(_SUPPLIED).replace("?", "") if "[" in text else text) for text in texts))
    return name, own[0], own[-1], dotted[own[-1]]


def _is_ruler(title: str, word: str) -> bool:
    """Rulers go by their given names, even by one that is a surname too."""
    return bool(title) and is_given_name(word) and any(each.rank not in _PEERS for each in titles_in(title))


def _initials(word: str, mixed: bool, part: str) -> list[str]:
    """The letters of "J.K" or "JK", if the word is several initials."""
    if len(word) > 4 and "." not in word:
        return []
    if _INITIALS.fullmatch(word):
        return [f"{letter}." for letter in word[::2]]
    if len(word) == 1 or not word.isalpha() or word.istitle():
        return []
    vowels = sum(letter in "aeiouy" for letter in fold(word))
    if len(word) == 2:
        return list(word) if not is_given_name(word) or (mixed and word.isupper()) else []
    return list(word) if not is_given_name(word) and (not vowels or (mixed and word.isupper() and vowels < 2)) else []


def _takes_dot(word: str, part: str, inner: bool) -> bool:
    """Whether a dot after the word abbreviates it, and does not just end a sentence."""
    short = len(word) == 1 or word[-2] in ".-" or (part in "GAH" and fold(word) in vocabulary("short_given"))
    return short or inner or part in "TP" or (part == "X" and len(word) < 5)
