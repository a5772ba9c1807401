"""The tagger's probabilities to names, and to the places and organisations that are set aside."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from disambig.engine.lexicon import is_garbled
from disambig.engine.mentions.features import Features, Matrix
from disambig.engine.mentions.order import parts_of, surnames_shared
from disambig.engine.mentions.parts import Found, doubted, ends_with_dot, name_of
from disambig.engine.mentions.tagger import BEGINS, IN_NAME, LABELS, Part
from disambig.engine.mentions.tokens import Flags, Runs
from disambig.engine.names import Floats, Ints, Name, Spelling
from disambig.engine.numbering import numbered

_PLAIN = 0.9  # a find of a lower certainty has a pattern
_LEFTOVER = 0.2  # from this probability on, text that gave no mention is still worth a question
# Certainties are rounded to these, so that one text has few spellings.
_STEPS = np.array([0.55, 0.65, 0.72, 0.8, 0.88, 0.93, 0.97, 1.0])
_MOST_WORDS, _LONGEST = 24, 200  # words and characters of one name, with its titles


class Other(NamedTuple):
    """Name-like text that is no mention."""

    start: int
    end: int
    kind: str  # "place", "organisation", or nothing where it might be a person after all


def certainty_features(features: Features, probabilities: Matrix) -> dict[str, Floats]:
    """For the probability that a token is in a name, as it holds on kinds of text that the tagger was not fitted on.

    In prose it also weighs how the tagger read the same word, in any inflection, elsewhere in the file.
    """
    tokens = features.tokens
    person = (probabilities @ IN_NAME.astype(np.float32)).astype(float).clip(1e-4, 1 - 1e-4)
    odds = np.log(person / (1 - person))
    prose = features.prose[tokens.text]
    capital, named = features.having("capital") & prose, person > 0.5
    alone = prose & ~(np.roll(named, 1) & tokens.joined) & ~np.roll(named & tokens.joined, -1)
    stem = _stems(features)[tokens.word]
    sure = capital & (person > 0.95)
    return {
        "log odds in a cell": odds * ~prose,
        "log odds in prose": odds * prose,
        "prose": prose * 1.0,
        "alone": alone * 1.0,
        "log odds alone": odds * alone,
        "alone in small letters": 1.0 * (alone & ~capital),
        "sure elsewhere": capital * 1.0 * (np.bincount(stem, sure)[stem] > sure),
    }


def _stems(features: Features) -> Ints:
    """For each distinct word, a number that it shares with its inflected forms: Ivan, Ivana, Ivanom."""
    capitalised = {word.key for word in features.words if word.traits.capital}

    def stem(key: str) -> str:
        beginnings = (key[:size] for size in range(max(4, len(key) - 3), len(key)))
        return next(filter(capitalised.__contains__, beginnings), key).rstrip("aeiouy")[:7]

    return (
        numbered(stem(word.key) for word in features.words)[1]
        if features.prose.any()
        else np.zeros(len(features.words), np.int32)
    )


class Decoder:
    """`person` has, for each token, the probability that it is in a name."""

    def __init__(self, texts: Sequence[str], features: Features, probabilities: Matrix, person: Floats) -> None:
        self._texts, self._features, self._probabilities, self._person = texts, features, probabilities, person
        self._tokens = tokens = features.tokens
        self._words = np.array(tokens.words, object)[tokens.word].tolist()
        self._dots = tokens.followed_by(lambda gap: gap.startswith(".")).tobytes()

    def names(self) -> Iterator[tuple[int, Found]]:
        """Each with the number of its text, in reading order."""
        tokens, runs = self._tokens, self._runs()
        parts = parts_of(self._features, self._probabilities, runs)
        certainties = _STEPS[np.searchsorted((_STEPS[1:] + _STEPS[:-1]) / 2, runs.highest(self._person))]
        doubts = tokens.joined[runs.first] & self._features.having("doubt")[runs.first - 1]
        sharing = np.arange(len(doubts)) + surnames_shared(self._features, parts, runs)
        arrays = [*runs, tokens.text[runs.first], tokens.start[runs.first], tokens.end[runs.last - 1]]
        arrays += runs.first[sharing], runs.last[sharing]
        known: dict[tuple[str, str, float], Found | None] = {}
        for a, b, text, start, end, c, d, certainty, doubt in zip(
            *(array.tolist() for array in (*arrays, certainties, doubts)), strict=True
        ):
            key = self._texts[text][start : end + self._dots[b - 1]], parts[a:b], certainty
            if c != a or certainty < _PLAIN or doubt:  # these depend on what stands around them
                found = self._found(*key, a, self._name(c, d, parts).last if c != a else "", doubt)
            elif not (found := known.get(key)):
                found = known[key] = self._found(*key, a)
            if found:
                yield text, Found(start + found[0], start + found[1], found[2]) if start else found

    def _runs(self) -> Runs:
        tokens, probabilities = self._tokens, self._probabilities
        begins = probabilities @ BEGINS.astype(np.float32) > 0.5 * (probabilities @ IN_NAME.astype(np.float32))
        numbers = np.array([word[:4].isdigit() for word in tokens.words], bool)[tokens.word]
        first, last = tokens.runs((self._person > 0.5) & ~numbers, begins)
        kept = (last - first <= _MOST_WORDS) & (tokens.end[last - 1] - tokens.start[first] <= _LONGEST)
        return Runs(first[kept], last[kept])

    def _name(self, first: int, last: int, parts: str) -> Name:
        return name_of(self._words[first:last], parts[first:last], self._dots[first:last])

    def _found(
        self, text: str, parts: str, certainty: float, first: int, surname: str = "", doubt: bool = False
    ) -> Found | None:
        """The name in `text`, which begins at the token `first`. Its span leaves titles and degrees out."""
        words, dots = self._words[first : first + len(parts)], self._dots[first : first + len(parts)]
        name = name_of(words, parts, dots)
        name = name._replace(last=surname) if surname else name
        if len(name.first.rstrip(".") + name.last) < 2:
            return None
        start, end, last = 0, len(text) - dots[-1], len(parts) - 1
        if (own := parts.strip("TD")) and own != parts:
            low, last = parts.index(own), parts.index(own) + len(own) - 1
            offsets = self._tokens.start[first + low], self._tokens.end[first + last]
            start, end = (int(offset - self._tokens.start[first]) for offset in offsets)
        end += dots[last] and ends_with_dot(words[last], parts[last])
        pattern = self._pattern(first, len(parts)) if certainty < _PLAIN else ""
        spelling = Spelling(text[start:end], name, (), "", "", certainty, is_garbled(text), "", pattern)
        return Found(start, end, doubted(spelling) if doubt else spelling)

    def _pattern(self, first: int, size: int) -> str:
        """What a doubtful find has in common with others."""
        tokens, before = self._tokens, self._words[first - 1]
        what, gap = "single words" if size == 1 else "groups of words", tokens.gaps[tokens.before[first]]
        if size > 1 and self._features.words[tokens.word[first]].traits.function:
            return f"{what} that begin with “{self._words[first]}”"
        if tokens.joined[first] and gap == " " and before.islower() and len(before) < 5:
            return f"{what} after “{before}”"
        if not self._features.prose[tokens.text[first]]:
            return f"{what} that may be names"
        return f"{what} that open a sentence" if not tokens.joined[first] or "." in gap else f"{what} within a sentence"

    def others(self) -> Iterator[tuple[int, Other]]:
        """Each with the number of its text."""
        tokens, nobody = self._tokens, self._person <= 0.5
        capital, comma = self._features.having("capital"), np.roll(tokens.followed_by(lambda gap: "," in gap), 1)
        leftover = nobody & (self._person > _LEFTOVER)
        kinds: dict[str, Flags] = {"": leftover}
        for kind, part in (("place", Part.PLACE), ("organisation", Part.ORGANISATION)):
            kinds[kind] = nobody & ~leftover & (self._probabilities[:, LABELS.index((part, False))] > 0.5)
        for kind, inside in kinds.items():
            first, last = tokens.runs(inside, comma & (kind != "organisation"))
            start, end = tokens.start[first], tokens.end[last - 1]
            shown = capital[first] | capital[last - 1] | ~self._features.prose[tokens.text[first]]
            spans = (
                array[shown & (end - start > 2) & (end - start <= _LONGEST)].tolist()
                for array in (tokens.text[first], start, end)
            )
            yield from ((text, Other(start, end, kind)) for text, start, end in zip(*spans, strict=True))
