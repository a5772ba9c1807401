"""Step 2: which forms are worth comparing. Forms meet only in blocks that share a key, and every block is bounded."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from disambig.engine.lexicon import is_given_name, is_surname
from disambig.engine.linking.arrays import Forms, Keys, Mask, Vocabulary, keys_of, ranges
from disambig.engine.linking.forms import Entry, Form, Shape
from disambig.engine.linking.words import words
from disambig.engine.numbering import Index, distinct, order_of, paired
from disambig.engine.weights.by_hand import BLOCK, LOOSE_BLOCK, LOOSE_PAIRS, SHORTEST_HANDLE

Pairs = tuple[Index, Index]
_VOWELS = str.maketrans("", "", "aeiouh")
_PLACES = np.random.default_rng(0).integers(1 << 62, size=32)


class Keyed(NamedTuple):
    """Forms or words, each under a key."""

    owner: Index
    key: Keys

    @staticmethod
    def of(parts: Sequence["Keyed"]) -> "Keyed":
        return Keyed(*(np.concatenate(side) for side in zip(*parts, (np.zeros(0, np.int64),) * 2, strict=True)))

    def where(self, wanted: Mask) -> "Keyed":
        return Keyed(self.owner[wanted], self.key[wanted])

    def of_those(self, is_wanted_owner: Mask) -> "Keyed":
        return self.where(is_wanted_owner[self.owner])


class Blocks:
    """The owners under each key. `order` lists all owners, those first that a bounded block should keep."""

    def __init__(self, members: Keyed, order: Index) -> None:
        # A member's rank takes the place of its key's lowest bits, since plain numbers sort several times faster.
        self._shift = len(order).bit_length()
        rank = np.empty_like(order)
        rank[order] = np.arange(len(order))
        ranked = distinct(members.key >> self._shift << self._shift | rank[members.owner])
        self._members, keys = order[ranked & (1 << self._shift) - 1], ranked >> self._shift
        self._starts = np.flatnonzero(np.diff(keys, prepend=keys[:1] - 1))
        self._keys, self._sizes = keys[self._starts], np.diff(self._starts, append=len(keys))

    def sizes(self, keys: Keys) -> Index:
        """How many members are under each key."""
        keys = keys >> self._shift
        sizes = np.append(self._starts, len(self._members))
        return np.asarray(sizes[self._keys.searchsorted(keys, "right")] - sizes[self._keys.searchsorted(keys)])

    def meet(self, queries: Keyed, largest: int | None = None, most: int | None = None) -> Pairs:
        """Each query with the members of its block.

        A block of m members and q queries gives at most BLOCK × (m + q) pairs, so the work is linear. Blocks over
        `largest` give none, and that limit falls until there are at most `most` pairs.
        """
        if not len(self._keys):
            return queries.owner[:0], self._members
        order = order_of(queries.key >> 33 & 0x7FFFFFFF)  # a search for sorted keys stays in the processor's cache
        keys = queries.key[order] >> self._shift
        block = np.minimum(self._keys.searchsorted(keys), len(self._keys) - 1)
        found = self._keys[block] == keys
        return self._pairs(queries.owner[order[found]], block[found], largest, most)

    def meet_each_other(self, largest: int | None = None, most: int | None = None) -> Pairs:
        """As `meet` with the members for queries, which need no search."""
        shared = np.flatnonzero((self._sizes > 1) & (self._sizes <= (largest or len(self._members))))
        nth, place = ranges(self._sizes[shared])
        return self._pairs(self._members[self._starts[shared[nth]] + place], shared[nth], largest, most)

    def _pairs(self, owner: Index, block: Index, largest: int | None, most: int | None) -> Pairs:
        size = self._sizes[block]
        taken = np.minimum(size, BLOCK + BLOCK * size // np.bincount(block)[block])
        if largest:
            others = taken - (self._members[self._starts[block]] == owner)  # a lone member meets only itself
            totals = np.cumsum(np.bincount(np.minimum(size, largest + 1), others, largest + 1))[: largest + 1]
            taken[size > (totals.searchsorted(most, "right") - 1 if most else largest)] = 0
        query, place = ranges(taken)
        return owner[query], self._members[self._starts[block][query] + place]


class BlockingIndex:
    """Finds the forms that others may fit. A key is made of one to three words, in any order."""

    def __init__(self, forms: Forms, turn: Index) -> None:
        self._forms, self._keys = forms, _FormKeys(forms)
        own, order = self._keys, np.argsort(turn[forms.entry], kind="stable")
        self._words = Blocks(own.words, order)
        self._initials = Blocks(Keyed.of([own.word_and_initial, own.monograms]), order)
        self._names, self._long_names = Blocks(own.two_words, order), Blocks(own.three_words, order)
        self._loose = [self._words, self._initials, *(Blocks(keyed, order) for keyed in own.loose[2:])]
        self._women = Blocks(own.women, order)
        self._wholes = Blocks(Keyed(np.arange(len(forms)), own.whole), order)
        self._typos = Blocks(own.deletions, np.arange(len(forms.vocabulary.texts)))

    def pairs(self, forms: Forms) -> Pairs:
        """Columns of `forms` and of the indexed forms. A pair may come several times."""
        keys = self._keys if forms is self._forms else _FormKeys(forms)
        near, of_short_forms = self._near(forms.vocabulary, keys.deletions)
        is_lone, is_short = forms.size == 1, (forms.spelt == 1) & (forms.size > 1)
        is_long, has_initial = forms.size > 2, forms.spelt < forms.size
        found = [
            self._words.meet(keys.words.of_those(is_lone)),
            self._words.meet(keys.respelt(of_short_forms, is_lone)),
            self._initials.meet(Keyed.of([keys.short_forms, keys.monograms.of_those(forms.spelt == 0)])),
            self._initials.meet(keys.respelt(of_short_forms, is_short), BLOCK),
            self._names.meet(keys.two_words.of_those(~is_long)),
            self._names.meet(keys.two_words.of_those(is_long), BLOCK, LOOSE_PAIRS),
            self._names.meet(keys.respelt(near, forms.spelt > 1), BLOCK, LOOSE_PAIRS),
            self._long_names.meet(keys.three_words.of_those(has_initial)),
            self._long_names.meet(keys.three_words.of_those(~has_initial), BLOCK, LOOSE_PAIRS),
            self._wholes.meet(Keyed(np.arange(len(forms)), keys.whole).of_those(is_long)),
            self._wholes.meet(keys.respelt(near, forms.spelt > 1, whole=True), BLOCK),
        ]
        found.append(self._women.meet(keys.women, BLOCK, LOOSE_PAIRS))
        for blocks, own in zip(self._loose, keys.loose, strict=True):
            limits = LOOSE_BLOCK, LOOSE_PAIRS
            found.append(blocks.meet_each_other(*limits) if forms is self._forms else blocks.meet(own, *limits))
        return np.concatenate([ours for ours, _ in found]), np.concatenate([theirs for _, theirs in found])

    def _near(self, vocabulary: Vocabulary, deletions: Keyed) -> tuple[Keyed, Keyed]:
        """For each word, the indexed sounds that are a typo away or its nicknames: in a full name, in a short form."""
        is_own = vocabulary is self._forms.vocabulary
        word, other = self._typos.meet_each_other() if is_own else self._typos.meet(deletions)
        typos, nicknames = Keyed(word, self._forms.vocabulary.sound_key[other]), Keyed(*vocabulary.nicknames)
        typos = typos.where(typos.key != vocabulary.sound_key[word])
        nicknames = nicknames.where(self._words.sizes(nicknames.key) > 0)
        near, bearers = _by_owner(Keyed.of([typos, nicknames])), self._words.sizes(vocabulary.sound_key)
        if is_own:  # it is enough that the rarer word finds the commoner
            near = near.where(bearers[near.owner] <= self._words.sizes(near.key))
        # A short form has nothing else to go by, so a word that many bear is taken to be meant.
        return near, _by_owner(Keyed.of([typos.where(bearers[typos.owner] <= LOOSE_BLOCK), nicknames]))


def _by_owner(keyed: Keyed) -> Keyed:
    """Sorted, and each key once for an owner."""
    keys, number = np.unique(keyed.key, return_inverse=True)
    pairs = distinct(paired(keyed.owner, number))
    return Keyed(pairs >> 32, keys[pairs & 0xFFFFFFFF])


class _FormKeys:
    def __init__(self, forms: Forms) -> None:
        vocabulary, self._forms = forms.vocabulary, forms
        self._word = word = forms.word[: forms.size.max(initial=1)]
        self._spelt = vocabulary.is_spelt[word]
        self._sound, self._letter = vocabulary.sound_key[word], mixed(vocabulary.letter)[word]
        sound, letter, places = self._sound, self._letter, range(len(word))
        self.words = self._keyed([(self._spelt[i], sound[i]) for i in places])
        self.two_words = self._both(sound)
        self.word_and_initial = self._keyed(
            [(self._spelt[i] & (word[j] > 0), sound[i] + letter[j]) for i, j in permutations(places, 2)]
        )
        self.three_words = self._keyed(
            [
                (self._spelt[i] & self._spelt[j] & (word[k] > 0), sound[i] + sound[j] + letter[k])
                for i, j in combinations(places[:4], 2)
                for k in places[:4]
                if k not in (i, j)
            ]
        )
        self.monograms = self._keyed([(forms.size > 1, letter[0] + mixed(vocabulary.letter << 21)[forms.final_word])])
        beginnings = keys_of(text[:3] for text in vocabulary.sounds)
        consonants = keys_of(text[:1] + text[1:].translate(_VOWELS)[:3] for text in vocabulary.sounds)
        is_woman = (forms.sex_by_name == "f") & (forms.shape == Shape.FULL)  # who may have had another surname
        self.women = self._keyed([(is_woman & (forms.mentions[forms.entry] > 1), sound[0])])
        self.whole = sound.sum(axis=0)
        self.deletions = _deletions(vocabulary)
        self.loose = [self.words, self.word_and_initial, self._both(beginnings[word]), self._both(consonants[word])]

    @property
    def short_forms(self) -> Keyed:
        """The one word of A. B. Lee or Ann L., with the first initial."""
        forms = self._forms
        at = np.flatnonzero((forms.spelt == 1) & (forms.size > 1))
        return Keyed(at, self._sound[self._spelt[:, at].argmax(axis=0), at] + self._first_initial(at))

    def respelt(self, near: Keyed, wanted: Mask, whole: bool = False) -> Keyed:
        """The keys of the wanted forms with one word replaced by a near one.

        Beside it stand all other words if `whole` is set, or else the last word or the first.
        """
        place, at = np.nonzero(self._spelt & wanted)
        if whole:
            beside = self.whole[at] - self._sound[place, at]
        else:
            spelt = self._spelt[:, at]
            first, last = spelt.argmax(axis=0), len(spelt) - 1 - spelt[::-1].argmax(axis=0)
            other = self._sound[np.where(place == last, first, last), at]
            beside = np.where(first < last, other, self._first_initial(at))
        counts = np.bincount(near.owner, minlength=len(self._forms.vocabulary.texts))
        word = self._word[place, at]
        query, nth = ranges(counts[word])
        return Keyed(at[query], near.key[(np.cumsum(counts) - counts)[word][query] + nth] + beside[query])

    def _first_initial(self, at: Index) -> Keys:
        initial = self._forms.vocabulary.is_initial[self._word[:, at]]
        return np.asarray(self._letter[initial.argmax(axis=0), at] * initial.any(axis=0))

    def _both(self, key: Keys) -> Keyed:
        places = combinations(range(len(key)), 2)
        return self._keyed([(self._spelt[i] & self._spelt[j], key[i] + key[j]) for i, j in places])

    @staticmethod
    def _keyed(parts: list[tuple[Mask, Keys]]) -> Keyed:
        return Keyed.of([Keyed(np.flatnonzero(wanted), key[wanted]) for wanted, key in parts])


def mixed(numbers: Index) -> Keys:
    """Spread over the whole range of keys, so that sums of them stay distinct."""
    return numbers.astype(np.int64) * 0x5851F42D4C957F2D


def _deletions(vocabulary: Vocabulary) -> Keyed:
    """Two words that are a typo or an ending apart are equal once each has lost at most a letter, or its last two.

    A word's key here is the sum of its letters, each times a random number for its place.
    """
    texts, length = vocabulary.texts, vocabulary.length
    is_plain = (length < len(_PLACES)) & np.fromiter(map(str.isascii, texts), bool)
    found = [Keyed(np.flatnonzero(~is_plain), vocabulary.key[~is_plain])]
    for ways, wanted in ((texts, is_plain), (vocabulary.sounds, is_plain & (length > 3))):
        at = np.flatnonzero(wanted)
        letters = ways[at].astype(f"S{len(_PLACES)}")[:, None].view(np.uint8)[:, : length[at].max(initial=3) + 1]
        width = letters.shape[1]
        before = np.cumsum(letters * _PLACES[:width], axis=1) - letters * _PLACES[:width]
        moved_up = np.cumsum(letters * np.roll(_PLACES, 1)[:width], axis=1)
        word, place = np.nonzero((letters > 0) & (length[at, None] > 3))
        found.append(Keyed(at[word], (before + moved_up[:, -1:] - moved_up)[word, place]))
        found.append(Keyed(at, letters @ _PLACES[:width]))
        if ways is texts:
            found.append(Keyed(at, before[np.arange(len(at)), np.maximum(length[at] - 2, 3)]))
    return Keyed.of(found)


def handle_pairs(forms: Forms) -> Pairs:
    """The entries that share an address, or where `alee` or `ann.lee@example.org` is made of the other's name."""
    entries = forms.entries
    names = set(forms.vocabulary.texts[distinct(forms.word[:, forms.shape == Shape.FULL])])
    users = defaultdict(list)
    for at in np.flatnonzero(((forms.address != 0) | (forms.size == 1))[: len(entries)]).tolist():
        for handle in set(_own_handles(entries[at])) - names:
            users[handle].append(at)
    found = [(at, other) for alike in users.values() for at in alike for other in alike[:BLOCK]]
    ends = {part for handle in users for at in range(len(handle)) for part in (handle[:at], handle[at:])}
    may_fit = np.array([text in ends for text in forms.vocabulary.texts])[forms.final_word]
    for at in distinct(forms.entry[may_fit & (forms.shape == Shape.FULL)]).tolist():
        made = {handle for form in entries[at].forms for handle in _handles_made_of(form)}
        found += [(at, other) for handle in made & users.keys() for other in users[handle][:BLOCK]]
    one, other = np.array(found, np.int64).reshape(-1, 2).T
    return one, other


def _own_handles(entry: Entry) -> Iterator[str]:
    """Its address, its mailbox and its name as one word, unless that is just a name."""
    mailbox = "".join(words(entry.address.lstrip("@").partition("@")[0]))
    for handle in {mailbox, *("".join(form.given + form.last) for form in entry.forms)}:
        if len(handle) >= SHORTEST_HANDLE and not (is_given_name(handle) or is_surname(handle)):
            yield handle
    if entry.address:
        yield f"<{entry.address}>"


def _handles_made_of(form: Form) -> tuple[str, ...]:
    first, last, surname = form.given[0], form.last[-1], "".join(form.particles + form.last)
    initials = "".join([word[0] for word in form.given])
    return (
        first[0] + last,
        initials + surname,
        first + last,
        last + first,
        first + surname,
        "".join(form.given) + surname,
    )
