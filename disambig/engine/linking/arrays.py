"""Forms as arrays, so that blocking and comparing need no loop over names."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from disambig.engine.lexicon import fold, log_shares
from disambig.engine.lexicon.given_names import is_short, sex_of
from disambig.engine.linking.normalise import Entry, Form, Qualifiers, Shape, form_of
from disambig.engine.linking.variants import equivalents
from disambig.engine.linking.words import is_initial, sound
from disambig.engine.numbering import Index, numbered

Mask = NDArray[np.bool_]
Keys = NDArray[np.int64]
WIDTH = 8  # words of a name; a longer one loses those in its middle
STYLES = 3  # of each shape


def keys_of(texts: Iterable[object]) -> Keys:
    """Numbers that are equal where the texts are, and 0 for an empty text. Their order means nothing."""
    return np.fromiter(map(hash, texts), np.int64)


def ranges(lengths: Index) -> tuple[Index, Index]:
    """For each element of consecutive runs of these lengths: its run, and its place in the run."""
    run = np.repeat(np.arange(len(lengths)), lengths)
    return run, np.arange(len(run)) - (np.cumsum(lengths) - lengths)[run]


class Vocabulary:
    """What is known of each distinct word. Word 0 is the empty one, which pads a name."""

    def __init__(self, texts: list[str]) -> None:
        self.texts = np.array(texts, object)
        self.sounds = np.array([sound(text) for text in texts], object)
        self.key, self.sound_key = keys_of(texts), keys_of(self.sounds)
        self.letter = np.array([ord(text[0]) if text else 0 for text in texts])
        self.length = np.array(list(map(len, texts)))
        self.is_initial = np.array([is_initial(text) for text in texts])
        self.is_spelt = ~self.is_initial & (self.letter > 0)

    @cached_property
    def listed_shares(self) -> NDArray[np.float64]:
        """Each word's share of all surnames and of all given names, by the word lists. An unlisted word has 0."""
        folded = list(map(fold, self.texts))
        lists = log_shares("surnames.txt"), log_shares("given.txt")
        return np.exp([np.fromiter(map(shares.get, folded, repeat(-np.inf)), float) for shares in lists])

    @cached_property
    def nicknames(self) -> tuple[Index, Keys]:
        """Words, each beside the sound of another form of that given name."""
        listed = [(at, name) for at, text in enumerate(self.texts) for name in equivalents(text)]
        return np.array([at for at, _ in listed], np.int64), keys_of(name for _, name in listed)


class Forms:
    """The forms of entries, a column each. The first columns are the entries' own first forms, in their order.

    Further columns hold their other names, and each name with two words joined where another entry has that word:
    Vijaya Kumar must meet Vijayakumar. If the other entries are not known yet, `join_all` joins any two.
    """

    def __init__(self, entries: Sequence[Entry], mentions: Index, join_all: bool = False) -> None:
        self.entries, self.mentions = entries, mentions
        forms = [entry.forms[0] for entry in entries]
        others = [(at, form) for at, entry in enumerate(entries) if len(entry.forms) > 1 for form in entry.forms[1:]]
        owners = [*range(len(entries)), *(at for at, _ in others)]
        forms += [form for _, form in others]
        joined = list(_joined_forms(forms, join_all))
        self.is_joined = np.arange(len(forms) + len(joined)) >= len(forms)
        self.entry = np.array(owners + [owners[at] for at, _ in joined], np.int64)
        forms += [form for _, form in joined]
        self.address = keys_of(entry.address for entry in entries)[self.entry]
        self.shape = np.array([form.shape for form in forms], np.int8)
        self.particles = np.array([form.particles for form in forms] + [None], object)[:-1]
        self._lay_out_words(forms)
        self._lay_out_qualifiers(forms)

    def _lay_out_words(self, forms: list[Form]) -> None:
        names = [form.given + form.last for form in forms]
        texts, numbers = numbered(chain.from_iterable(names), first="")
        lengths = np.fromiter(map(len, names), np.int64)
        column, place = ranges(lengths)
        excess = np.maximum(lengths - WIDTH, 0)[column]
        kept = (place < WIDTH // 2) | (place >= WIDTH // 2 + excess)
        at = np.where(place < WIDTH // 2, place, place - excess)[kept], column[kept]
        self.vocabulary = Vocabulary(texts)
        self.size = np.minimum(lengths, WIDTH)
        self.word = np.zeros((WIDTH, len(forms)), np.int32)
        self.word[at] = numbers[kept]
        self.is_given = np.zeros(self.word.shape, bool)
        self.is_given[at] = (place < np.array([len(form.given) for form in forms], np.int64)[column])[kept]
        self.givens = self.is_given.sum(axis=0)
        self.spelt = self.vocabulary.is_spelt[self.word].sum(axis=0)

    def _lay_out_qualifiers(self, forms: list[Form]) -> None:
        distinct: dict[Qualifiers, int] = {}
        which = np.array([distinct.setdefault(form.qualifiers, len(distinct)) for form in forms], np.int64)

        def spread(field: str, kind: type) -> NDArray[Any]:
            return np.array([getattr(qualifiers, field) for qualifiers in distinct], kind)[which]

        self.generation, self.sex, self.kin = spread("generation", str), spread("sex", str), spread("kin", str)
        self.born, self.died, self.married = spread("born", int), spread("died", int), spread("married", bool)
        self.ranks = spread("ranks", object)
        self.has_rank = self.ranks.astype(bool)
        self.is_dated = (self.born > 0) | (self.died > 0)

    def __len__(self) -> int:
        return len(self.entry)

    @cached_property
    def final_word(self) -> Index:
        return np.asarray(self.word[self.size - 1, np.arange(len(self))])

    @cached_property
    def style(self) -> Index:
        """Its shape, and within that whether it is written like Ann Lee, Ann Mary Lee or Ann M. Lee."""
        return np.asarray(STYLES * self.shape + (self.size > 2) * (1 + (self.spelt < self.size)))

    @cached_property
    def sex_by_name(self) -> NDArray[np.str_]:
        return np.where(self.is_given[0], np.array(list(map(sex_of, self.vocabulary.texts)))[self.word[0]], "")

    @cached_property
    def is_anchor(self) -> Mask:
        """Whether it stands for its person once it has joined one. J. Smith must not bridge John and Jane."""
        ruler = self.has_rank & (self.shape == Shape.GIVEN)
        return np.asarray(
            (self.shape == Shape.FULL) | ruler | (self.generation != "") | self.is_dated | (self.address != 0)
        )

    def turns(self, rarity: NDArray[np.float64]) -> Index:
        """Each entry's place in the order of clustering: the fullest first, then the most usual.

        Chris waits for Christopher and Christine, or it would join them; a typo must not start the person.
        """
        short = np.array(list(map(is_short, self.vocabulary.texts)))[self.word[0]] & self.is_given[0]
        qualified = self.is_dated.astype(int) + self.has_rank + (self.generation != "") + (self.sex != "")
        keys = self.shape, -self.size, -self.spelt, -qualified, self.address == 0, short, -self.mentions, rarity
        return np.argsort(np.lexsort([key[: len(self.entries)] for key in reversed(keys)]))


def _joined_forms(forms: list[Form], join_all: bool) -> Iterator[tuple[int, Form]]:
    """Each with the position of the form that it is made of."""
    words = set(chain.from_iterable([form.given + form.last for form in forms]))
    partners = words | set(map(sound, words))
    backwards = sorted(word[::-1] for word in partners)
    endings = {one[::-1] for one, other in pairwise(backwards) if other.startswith(one)}
    seconds = {word for word in words if len(word) > 1 and (join_all or word in endings or sound(word) in endings)}
    for at, form in enumerate(forms):
        if form.particles or not seconds.isdisjoint((form.given + form.last)[1:]):
            yield from ((at, other) for other in _joined(form, None if join_all else partners))


def _joined(form: Form, partners: Container[str] | None) -> Iterator[Form]:
    _, given, last, particles, qualifiers = form
    name = given + last
    for at, (one, other) in enumerate(pairwise(name)):
        may_join = len(other) > 1 and (len(one) > 1 or one in "dlo")  # O Rourke has lost its apostrophe
        if may_join and (partners is None or one + other in partners or sound(one) + sound(other) in partners):
            fused = (*name[:at], one + other, *name[at + 2 :])
            givens = len(given) - (at < len(given))
            yield form_of(fused[:givens], fused[givens:], particles, qualifiers)
    for at in range(len(particles)):
        surname = "".join(particles[at:]) + last[0]
        if partners is None or surname in partners or sound(surname) in partners:
            yield form_of(given, (surname, *last[1:]), particles[:at], qualifiers)
