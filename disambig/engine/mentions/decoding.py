"""The tagger's probabilities to names, and to the places and organisations that are set aside."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from disambig.engine.lexicon import is_garbled
from disambig.engine.mentions.features import Features, Matrix
from disambig.engine.mentions.order import parts_of, surnames_shared
from disambig.engine.mentions.parts import Found, Letters, among, doubted, ends_with_dot, names_of
from disambig.engine.mentions.tagger import BEGINS, IN_NAME, LABELS, Part
from disambig.engine.mentions.tokens import Flags, Runs
from disambig.engine.names import Floats, Spelling
from disambig.engine.numbering import Index, first_of, numbered, order_of, ranges

_PLAIN = 0.9  # a find of a lower certainty has a pattern
_POSSIBLE = 0.02  # a word of a lower probability is in no name, whatever stands beside it
_BINDING = 0.75  # what "do" or "van" needs to be in a name, since it may as well stand between two people
_LEFTOVER = 0.2  # from this probability on, text that gave no mention is still worth a question
# Certainties are rounded to these, so that one text has few spellings.
_STEPS = np.array([0.55, 0.65, 0.72, 0.8, 0.88, 0.93, 0.97, 1.0])
_MOST_WORDS, _LONGEST = 24, 200  # words and characters of one name, with its titles


class Other(NamedTuple):
    """Name-like text that is no mention."""

    start: int
    end: int
    kind: str  # "place", "organisation", or nothing where it might be a person after all


class Finds(NamedTuple):
    """The names of many texts, in reading order."""

    text: Index
    start: Index
    end: Index
    spelling: Index  # position in `spellings`
    spellings: list[Spelling]

    def of_texts(self, wanted: Flags) -> dict[int, list[Found]]:
        found, at = defaultdict(list), wanted[self.text]
        for text, start, end, spelling in zip(*(array[at].tolist() for array in self[:4]), strict=True):
            found[text].append(Found(start, end, self.spellings[spelling]))
        return found

    def replaced(self, gone: Flags, names: dict[int, list[Found]]) -> "Finds":
        """Without the names of the texts that are `gone`, and with these."""
        spellings, number = numbered(found.spelling for each in names.values() for found in each)
        added = np.array([(text, *found[:2]) for text, each in names.items() for found in each], int).reshape(-1, 3)
        new = *added.T, number + len(self.spellings)
        arrays = [np.append(array[~gone[self.text]], more) for array, more in zip(self[:4], new, strict=True)]
        order = order_of(arrays[0])
        text, start, end, spelling = (array[order] for array in arrays)
        return Finds(text, start, end, spelling, self.spellings + spellings)


class Decoder:
    """`person` has, for each token, the probability that it is in a name."""

    def __init__(self, texts: Sequence[str], features: Features, probabilities: Matrix, person: Floats) -> None:
        self._texts, self._features, self._probabilities, self._person = texts, features, probabilities, person
        self._tokens = tokens = features.tokens
        self._words = np.array(tokens.words, object)[tokens.word]
        self._dots = tokens.followed_by(lambda gap: gap.startswith("."))
        self._names = self._runs()

    def names(self) -> Finds:
        tokens, runs = self._tokens, self._names
        parts = parts_of(self._features, self._probabilities, runs)
        certainties = _STEPS[np.searchsorted((_STEPS[1:] + _STEPS[:-1]) / 2, runs.highest(self._person))]
        text, (start, end) = tokens.text[runs.first], self._spans(parts)
        whole = self._sliced(text, tokens.start[runs.first], tokens.end[runs.last - 1] + self._dots[runs.last - 1])
        letters = map(parts.tobytes().__getitem__, map(slice, runs.first.tolist(), runs.last.tolist()))
        keys, spelling = numbered(zip(whole, letters, certainties.tolist(), strict=True))
        one = first_of(spelling, len(keys))  # each distinct reading is spelt once
        sizes = (runs.last - runs.first)[one]
        at = ranges(runs.first[one], sizes)
        names = names_of(self._words[at], parts[at], self._dots[at], sizes)
        spellings = [
            Spelling(own, name, (), "", "", certainty, is_garbled(written))
            for own, name, (written, _, certainty) in zip(
                self._sliced(text[one], start[one], end[one]), names, keys, strict=True
            )
        ]
        self._add_surroundings(spelling, spellings, surnames_shared(self._features, parts, runs), certainties < _PLAIN)
        kept = np.array([len(one.name.first.rstrip(".") + one.name.last) > 1 for one in spellings], bool)[spelling]
        return Finds(text[kept], start[kept], end[kept], spelling[kept], spellings)

    def _runs(self) -> Runs:
        """The stretches that the tagger holds together, if one of their words is more likely in a name than not."""
        tokens, person = self._tokens, self._person
        tagged, opening = ((self._probabilities @ of.astype(np.float32)).astype(float) for of in (IN_NAME, BEGINS))
        possible = tokens.runs(tagged > _POSSIBLE, np.zeros(len(tokens), bool))
        inside, sizes = person > 0.5, possible.last - possible.first
        at = ranges(possible.first, sizes)
        inside[at] |= tagged[at] > 0.5 * np.repeat(possible.highest(tagged), sizes)
        inside &= ~(self._features.having("small") & self._features.having("function") & (tagged < _BINDING))
        inside &= ~np.array([word[:4].isdigit() for word in tokens.words], bool)[tokens.word]
        # That a name may begin here because the word before is no name does not part the two.
        begins = opening - np.maximum(tagged - np.roll(tagged, 1), 0) > tagged - opening
        again = tokens.word == np.roll(tokens.word, 2)
        begins |= again & np.roll(again & tokens.joined, -1) & self._features.having("given")  # "Ann Lee Ann Lee"
        first, last = runs = tokens.runs(inside, begins)
        kept = (last - first <= _MOST_WORDS) & (tokens.end[last - 1] - tokens.start[first] <= _LONGEST)
        kept &= runs.highest(person) > 0.5
        return Runs(first[kept], last[kept])

    def _spans(self, parts: Letters) -> tuple[Index, Index]:
        """Where each name starts and ends: without its titles and degrees, and with a dot that is its own."""
        tokens, (first, last) = self._tokens, self._names
        own = np.flatnonzero(~among(parts, "TD-"))
        low, high = np.searchsorted(own, first), np.searchsorted(own, last)
        first, last, has_own = first.copy(), last - 1, low < high
        first[has_own], last[has_own] = own[low[has_own]], own[high[has_own] - 1]
        end, dotted = tokens.end[last], self._dots[last]
        ends = map(ends_with_dot, self._words[last[dotted]], parts[last[dotted]].tobytes().decode())
        end[dotted] += np.fromiter(ends, bool)
        return tokens.start[first], end

    def _sliced(self, text: Index, start: Index, end: Index) -> list[str]:
        texts = self._texts
        return [texts[at][a:b] for at, a, b in zip(text.tolist(), start.tolist(), end.tolist(), strict=True)]

    def _add_surroundings(self, spelling: Index, spellings: list[Spelling], sharing: Index, unsure: Flags) -> None:
        """Gives a name a spelling of its own where it shares a surname, has a pattern, or follows a word of doubt."""
        first, last = self._names
        doubts = self._tokens.joined[first] & self._features.having("doubt")[first - 1]
        for at in np.flatnonzero((sharing != 0) | unsure | doubts).tolist():
            one = spellings[spelling[at]]
            if surname := sharing[at] and spellings[spelling[at + sharing[at]]].name.last:
                one = one._replace(name=one.name._replace(last=surname))
            if unsure[at]:
                one = one._replace(pattern=self._pattern(first[at], last[at] - first[at]))
            spelling[at] = len(spellings)
            spellings.append(doubted(one) if doubts[at] else one)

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
        nobody[ranges(self._names.first, self._names.last - self._names.first)] = False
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
