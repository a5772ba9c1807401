"""What the tagger is told of each token, beyond the word itself: how the file uses that word, and its column's profile.

The file is the best gazetteer. A word that it also writes in small letters is an ordinary word, and one that it puts
after a given name is a surname, in any language. Nothing here is fitted: these are shares, counted over distinct texts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from disambig.engine.mentions.tokens import Flags, Tokens, tokenise
from disambig.engine.mentions.words import Traits, Word, describe, describe_gap
from disambig.engine.names import Ints
from disambig.engine.numbering import numbered, paired

Matrix = NDArray[np.float32]
Signal = NDArray[Any]  # a flag or a number for each token, or for each text

_SHORT = 4  # so many words, or fewer, may be just a name
_PROSE_WORDS = 5  # so many words in small letters make prose of a text that has capitals too
_SOME_PROSE = 0.2  # where so much of a column is prose, its short cells are sentences too
_REACH = 3  # words on either side of a possible name that the tagger reads in prose


@dataclass(frozen=True)
class Features:
    tokens: Tokens
    words: list[Word]  # for each of `tokens.words`
    gaps: list[tuple[str, str]]  # for each of `tokens.gaps`
    of_words: Matrix  # a row for each distinct word
    of_texts: Matrix
    of_tokens: Matrix
    prose: Flags  # for each text
    column: Ints
    aside: Ints
    key: Ints  # for each token, a number that it shares with the same word in another case
    traits: dict[str, Flags]

    def having(self, trait: str) -> Flags:
        """For each token, whether its word has one of the `Traits`. The array is shared: do not change it."""
        return self.traits[trait]

    @cached_property
    def among_prose(self) -> Flags:
        """For each text, whether it is prose or stands in a column with much of it."""
        share = np.bincount(self.column, self.prose) / np.maximum(np.bincount(self.column), 1)
        among: Flags = self.prose | (share > _SOME_PROSE)[self.column]
        return among


def features_of(texts: Sequence[str], column: Ints, aside: Ints) -> Features:
    """For each text, `column` numbers its column, and `aside` is 1 if it stood in brackets and 2 if in quotes."""
    file = _File(tokenise(texts), column)
    of_words, of_tokens = file.word_usage(), np.hstack([file.pairings(), file.among_codes(column)])
    of_texts = _matrix([*file.text_profile(), aside == 1, aside == 2])
    of_texts = np.hstack([of_texts, file.column_profile(column, aside == 0)[column]])
    kept = file.near_possible_names()
    traits = {trait: flags[kept] for trait, flags in vars(file.it).items()}
    numbers = of_words, of_texts, of_tokens[kept]
    return Features(
        file.tokens.only(kept), file.words, file.gaps, *numbers, file.prose, column, aside, file.key[kept], traits
    )


def _matrix(columns: Sequence[Signal]) -> Matrix:
    return np.array(columns, np.float32).T


def _shares(group: Ints, signals: Sequence[Signal], among: Flags, groups: int) -> Matrix:
    """For each group, the mean of each signal over its members `among` these, drawn to zero where they are few."""
    group = group[among]
    count = np.bincount(group, minlength=groups) + 1
    return _matrix([np.bincount(group, signal[among], groups) / count for signal in signals])


class _File:
    """Arrays with an entry for each token. `it` has one for each of the `Traits`: `it.capital`, `it.given`."""

    def __init__(self, tokens: Tokens, column: Ints) -> None:
        self.tokens, self.texts = tokens, len(column)
        self.words = list(map(describe, tokens.words))
        self.gaps = list(map(describe_gap, tokens.gaps))
        traits = np.array([word.traits for word in self.words], bool).reshape(-1, len(Traits._fields))
        self.it = it = SimpleNamespace(**{name: traits[:, at][tokens.word] for at, name in enumerate(Traits._fields)})
        self.keys, self.key_of_word = numbered(word.key for word in self.words)
        self.key = self.key_of_word[tokens.word]
        self.first = np.diff(tokens.text, prepend=-1) > 0
        self.last = np.roll(self.first, -1)
        self.size = np.bincount(tokens.text, minlength=self.texts)
        self.length = self.size[tokens.text]
        self.spaced = (self._follows("space") | self._follows("supplied")) & ~self.first
        self.spaced |= self._follows("dot space") & self.previous(it.initial | it.title)
        self.comma = (self._follows("comma") | self._follows("dot comma")) & ~self.first
        self.sentence = (self.per_text(it.small) >= _PROSE_WORDS) & (self.per_text(it.capital) > 0)
        self.prose = self.sentence | (np.bincount(column, self.sentence) > 1 + 0.4 * np.bincount(column))[column]
        # Where a text has small words as well as capitals, only a capital may begin a name.
        self.cased = (self.per_text(it.capital) > 0)[tokens.text] | (self.length > 2 * _SHORT)
        self.namelike = np.where(self.cased, it.capital, it.small)
        self.after_given = self.namelike & self.spaced & self.previous((it.given & self.namelike) | it.initial)

    def _follows(self, join: str) -> Flags:
        return np.array([gap[0].startswith(join) for gap in self.gaps], bool)[self.tokens.before]

    def previous(self, values: Signal) -> Signal:
        return np.roll(values, 1) * ~self.first

    def next(self, values: Signal) -> Signal:
        return np.roll(values, -1) * ~self.last

    def per_text(self, flags: Flags) -> NDArray[np.int64]:
        return np.bincount(self.tokens.text[flags], minlength=self.texts)

    def word_usage(self) -> Matrix:
        """How the file uses each word, the words of its stem, and those with its ending."""
        it, spaced, short = self.it, self.spaced, self.length <= _SHORT
        named, every = self.namelike, np.ones(len(self.key), bool)
        one_comma = short & (self.per_text(self.comma) == 1)[self.tokens.text]
        turned = one_comma & self.comma & named & self.previous(self.first & named)  # Susan, in "Baker, Susan"
        kinds = [  # of word: ordinary, a person's name or a place's
            it.small & self.cased,
            it.capital & spaced & self.previous(it.small),
            self.after_given,
            named & spaced & self.previous(it.title),
            named & self.next(spaced & named & it.surname),
            named & spaced & self.previous(it.article),
            named & spaced & self.previous(it.locative),
            *self._company(),
        ]
        places = [  # within a name
            turned,
            self.next(turned),
            named & self.next(spaced & named & it.given),
            named & spaced & self.previous(named & it.surname),
            named & self.next(it.initial | it.code) & self.first,
            named & spaced & self.previous(it.initial),
            named & spaced & self.previous(named),
            named & self.next(spaced & named),
            self.length == 1,
            short & self.first,
            short & self.last,
            (self.per_text(it.organisation) > 0)[self.tokens.text] & ~self.prose[self.tokens.text],
        ]
        count = np.bincount(self.key, minlength=len(self.keys))
        stems, stem = numbered(key[:5] for key in self.keys)
        endings, ending = numbered(key[-3:] for key in self.keys)
        of_keys = [
            _matrix([np.log(np.minimum(count, 30)) / 3]),
            _shares(self.key, kinds + places, every, len(self.keys)),
            _shares(stem[self.key], kinds, every, len(stems))[stem],
            _shares(ending[self.key], [*kinds[2:], it.place], it.capital & ~self.first, len(endings))[ending],
        ]
        return np.sqrt(np.hstack(of_keys))[self.key_of_word]

    def _company(self) -> list[Signal]:
        """How often the small words beside a capitalised one stand beside known persons, and beside known places."""
        it = self.it
        person = it.capital & (self.after_given | it.given)
        opens, closes = it.capital & ~self.previous(it.capital), it.capital & ~self.next(it.capital)
        before, after = (
            _shares(self.key, [beside(person), beside(it.place)], beside(edge), len(self.keys))
            for beside, edge in ((self.next, opens), (self.previous, closes))
        )
        return [
            *(self.previous(shares[self.key] * it.small) * opens for shares in before.T),
            *(self.next(shares[self.key] * it.small) * closes for shares in after.T),
        ]

    def pairings(self) -> Matrix:
        """Whether a word and the next stand together elsewhere, as a text of their own or within one."""
        following = np.roll(self.key, -1)
        joined = ~self.last & (self.next(self.spaced) | (self.length == 2)) & (self.it.capital | ~self.it.function)
        joined &= self.namelike | ~self.prose[self.tokens.text] | ~self.it.ordinary
        at = np.flatnonzero(joined)
        _, pair = np.unique(
            paired(np.minimum(self.key, following)[at], np.maximum(self.key, following)[at]), return_inverse=True
        )
        whole = self.length[at] == 2
        alone, often = np.zeros((2, len(self.key)), np.float32)
        alone[at] = np.bincount(pair, whole)[pair] > whole
        often[at] = np.log(np.minimum(np.bincount(pair)[pair], 10)) / 2
        return _matrix([self.first, self.last, alone, often, self.previous(alone), self.previous(often)])

    def among_codes(self, column: Ints) -> Matrix:
        """Whether these are two capitals in a column that is full of codes such as "HR-X-C": they may be one too."""
        it, column = self.it, column[self.tokens.text]
        codes, initials = np.bincount(column, it.code), np.bincount(column, it.two_capitals)
        return _matrix([it.two_capitals & (codes > initials / 2)[column]]) * 3

    def text_profile(self) -> list[Signal]:
        it, size = self.it, np.maximum(self.size, 1)
        present = it.organisation, it.capital & ~it.upper & ~it.initial, it.capital
        return [
            np.log(np.minimum(size, 30)) / 2,
            self.sentence,
            self.prose,
            *(self.per_text(flags) / size for flags in (it.small, it.upper, it.ordinary, it.listed, self.comma)),
            *(self.per_text(flags) > 0 for flags in present),
        ]

    def column_profile(self, column: Ints, own: Flags) -> Matrix:
        """For each column, the shares of its texts that show each convention. Asides are not its `own` texts."""
        it, named = self.it, self.namelike
        opens = named & ~(self.spaced & self.previous(named)) & self.next(self.spaced & named)
        orders = [it.given, it.surname, it.initial, *map(self.next, (it.given, it.surname, it.initial))]
        between = self.comma & self.next(self.spaced & named) & self.previous(self.spaced)  # a comma between names
        shown = [
            self.per_text(opens)[self.tokens.text] > 1,  # a list
            (self.length == 3) & self.first & self.next(self.comma),  # "Baker, Susan K"
            self.spaced & it.small & it.function & self.previous(named) & self.next(named),  # "Baker of Leeds"
            self.first & self.next(self.comma),
            between,
            self.per_text(between)[self.tokens.text] > 1,
            named & it.given,
            named & it.listed,
            named & it.place,
            it.organisation,
            it.code,
            it.title,
            it.small & it.function,
            (self.length == 1) & it.given,
            (self.length == 1) & it.upper & ~it.listed,  # a code
            self.length == 1,
            self.length == 2,
            self.length == 3,
            self.first & it.small,
            self.first & it.upper,
        ]
        runs = np.maximum(self.per_text(opens), 1)
        signals = [self.sentence, *(self.per_text(opens & flags) / runs for flags in orders)]
        signals += (self.per_text(flags) > 0 for flags in shown)
        # German gives every noun a capital.
        inside = it.capital & self.spaced & self.previous(it.small)
        nouns = inside, inside & self.previous(it.article)
        signals += (3 * self.prose * self.per_text(flags) / np.maximum(self.size, 1) for flags in nouns)
        columns, own = int(column.max(initial=0)) + 1, own & (self.size > 0)
        size = np.log1p(np.minimum(np.bincount(column[own], minlength=columns), 50)) / 4
        return np.hstack([np.sqrt(_shares(column, signals, own, columns)), _matrix([size])])

    def near_possible_names(self) -> Flags:
        """Most of prose is far from any word that could be a name, and need not be tagged."""
        it, keys = self.it, len(self.keys)
        small = np.bincount(self.key[it.small], minlength=keys)[self.key]
        capital = np.bincount(self.key[it.capital & self.spaced], minlength=keys)[self.key]
        common = (small > 3 * capital) & (it.ordinary | it.function | (small > 3)) & ~it.given
        quiet = (common & (it.small | ~self.spaced)) | ~(it.small | it.capital)
        possible: Flags = ~quiet | (self.length <= 2 * _SHORT) | ~self.sentence[self.tokens.text]
        for _ in range(_REACH):
            possible = possible | self.previous(possible) | self.next(possible)
        return possible
