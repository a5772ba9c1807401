"""Forms as arrays, so that blocking and comparing need no loop over names."""

from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from itertools import chain, pairwise, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from disambig.engine.lexicon import fold, log_shares
from disambig.engine.lexicon.given_names import is_short, sex_of
from disambig.engine.linking.forms import EntryTable, Form, FormTable, Part, Qualifiers, Shape, Words, form_of, shape_of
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
        self.sounds = np.array(list(map(sound, texts)), object)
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

    def __init__(self, entries: EntryTable, mentions: Index, join_all: bool = False) -> None:
        self.entries, self.mentions = entries, mentions
        others = [(at, form) for at, entry in entries.special.items() for form in entry.forms[1:]]
        owners = np.append(np.arange(len(entries)), np.array([at for at, _ in others], np.int64))
        table = entries.first_forms.plus([form for _, form in others])
        joined = list(_joined_forms(table, join_all))
        self.is_joined = np.arange(len(table) + len(joined)) >= len(table)
        self.entry = np.append(owners, owners[[at for at, _ in joined]])
        table = table.plus([form for _, form in joined])
        address = np.zeros(len(entries), np.int64)
        address[list(entries.special)] = keys_of(entry.address for entry in entries.special.values())
        self.address = address[self.entry]
        self.particles = np.fromiter(table.particles.values, object)[table.particles.number]
        self._lay_out_words(table.given, table.last)
        self._lay_out_qualifiers(table.qualifiers)
        self.shape = np.full(len(table), Shape.FULL, np.int8)
        opening = np.array([self.word[0], self.word[np.minimum(self.givens, WIDTH - 1), np.arange(len(table))]])
        may_be_short = np.flatnonzero(~(self.vocabulary.is_spelt[opening].all(axis=0) & self.is_given[0]))
        short = table.take(may_be_short)
        self.shape[may_be_short] = list(map(shape_of, short.given, short.last, short.qualifiers))

    def _lay_out_words(self, given: Part[Words], last: Part[Words]) -> None:
        texts, numbers = numbered(chain.from_iterable(given.values + last.values), first="")
        lengths = np.fromiter(map(len, given.values + last.values), np.int64)
        starts, parts = np.cumsum(lengths) - lengths, (given.number, len(given.values) + last.number)
        givens, size = lengths[parts[0]], lengths[parts[0]] + lengths[parts[1]]
        self.vocabulary, self.size = Vocabulary(texts), np.minimum(size, WIDTH)
        self.word, self.is_given = np.zeros((WIDTH, len(size)), np.int32), np.zeros((WIDTH, len(size)), bool)
        for place in range(self.size.max(initial=0)):
            nth = place + (size - self.size) * (place >= WIDTH // 2)
            self.is_given[place] = nth < givens
            at = np.where(self.is_given[place], starts[parts[0]] + nth, starts[parts[1]] + nth - givens)
            self.word[place] = numbers.take(at, mode="clip") * (nth < size)
        self.givens, self.spelt = self.is_given.sum(axis=0), self.vocabulary.is_spelt[self.word].sum(axis=0)

    def _lay_out_qualifiers(self, qualifiers: Part[Qualifiers]) -> None:
        distinct, number = numbered(qualifiers.values)

        def spread(field: str, kind: type) -> NDArray[Any]:
            return np.array([getattr(each, field) for each in distinct], kind)[number][qualifiers.number]

        self.generation, self.sex, self.kin = spread("generation", str), spread("sex", str), spread("kin", str)
        self.born, self.died, self.married = spread("born", int), spread("died", int), spread("married", bool)
        self.ranks, self.has_rank, self.tones = spread("ranks", object), spread("ranks", bool), spread("tones", str)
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
        qualified += self.tones != ""
        keys = self.shape, -self.size, -self.spelt, -qualified, self.address == 0, short, -self.mentions, rarity
        return np.argsort(np.lexsort([key[: len(self.entries)] for key in reversed(keys)]))


def _joined_forms(table: FormTable, join_all: bool) -> Iterator[tuple[int, Form]]:
    """Each with the position of the form that it is made of."""
    sounds = {word: sound(word) for word in set(chain.from_iterable(table.given.values + table.last.values))}
    partners = {*sounds, *sounds.values()}
    endings = {one[::-1] for one in _beginnings([word[::-1] for word in partners])}
    firsts, seconds = (
        {word for word, spoken in sounds.items() if join_all or word in parts or spoken in parts}
        for parts in (_beginnings(partners) | set("dlo"), endings)
    )
    firsts, seconds = {word for word in firsts if word[1:] or word in "dlo"}, {word for word in seconds if word[1:]}

    def has(part: Part[Words], wanted: set[str], places: slice = slice(None)) -> Mask:
        return ~np.array([wanted.isdisjoint(words[places]) for words in part.values], bool)[part.number]

    may_join = has(table.given, firsts) | has(table.last, firsts, slice(-1))
    may_join &= has(table.given, seconds, slice(1, None)) | has(table.last, seconds)
    may_join |= table.particles.is_there
    for at in np.flatnonzero(may_join).tolist():
        yield from ((at, other) for other in _joined(table[at], None if join_all else partners))


def _beginnings(words: Iterable[str]) -> set[str]:
    """Those with which another begins."""
    return {one for one, other in pairwise(sorted(words)) if other.startswith(one)}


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
