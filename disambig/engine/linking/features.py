"""What speaks for each compared pair, as named features: chiefly how rare the words are that agree."""

from dataclasses import replace

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from disambig.engine.linking.arrays import Forms, Mask
from disambig.engine.linking.block import BlockingIndex, handle_pairs
from disambig.engine.linking.compare import Comparisons, as_case_endings, compare
from disambig.engine.linking.differences import DIFFERENCES, DOUBTS, LITERAL, bits
from disambig.engine.linking.forms import Shape
from disambig.engine.linking.variants import edits
from disambig.engine.names import Floats
from disambig.engine.numbering import Index, distinct, numbered, paired
from disambig.engine.weights import by_hand

BITS = np.array([bits(name) for name in DIFFERENCES])
OUTNUMBERS = "outnumbers all whom it fits"


class TermFrequencies:
    """How many of the names in a file have each sound, blended with the word lists."""

    def __init__(self, forms: Forms) -> None:
        sounds = forms.vocabulary.sound_key[forms.word]
        name = (sounds * forms.vocabulary.is_spelt[forms.word]).sum(axis=0)
        self._keys, number = np.unique(forms.vocabulary.sound_key, return_inverse=True)
        self._bearers, self.names = np.zeros(len(self._keys)), 0
        # Someone may be written both in full and by initials, so the two counts are not added.
        for wanted, key in ((forms.spelt > 1, name), ((forms.spelt == 1) & (forms.size > 1), name + sounds[0])):
            at = np.flatnonzero(wanted & ~forms.is_joined)
            at = at[np.unique(key[at], return_index=True)[1]]
            counts = np.bincount(number[forms.word[:, at]].ravel(), minlength=len(self._keys))
            self._bearers, self.names = np.maximum(self._bearers, counts), max(self.names, len(at))

    def information(self, forms: Forms, word: Index, as_given: Mask, compared: Index | int) -> Floats:
        """The log of 1/u: one in how many has this word, leaving out the `compared` names. Nothing for no word."""
        key = forms.vocabulary.sound_key
        at = np.minimum(self._keys.searchsorted(key), len(self._keys) - 1)
        others = np.maximum((self._bearers[at] * (self._keys[at] == key))[word] - compared, 0) + by_hand.RELATIVES
        shares = forms.vocabulary.listed_shares
        shares = shares + (shares > 0) * np.array([[by_hand.LISTED_SURNAME], [by_hand.LISTED_GIVEN_NAME]])
        expected = others + by_hand.LEXICON_WEIGHT * shares[as_given.astype(np.int8), word]
        return np.asarray(np.log((self.names + by_hand.LEXICON_WEIGHT) / expected) * (word > 0))


class Edits:
    """The edits by which the words of the pairs differ. A variant is a distinct pair of unequal words."""

    def __init__(self, ours: Forms, theirs: Forms, pair: Index, x: Index, y: Index, pairs: int) -> None:
        variants, self._variant = np.unique(paired(x, y), return_inverse=True)
        words = ours.vocabulary.texts[variants >> 32], theirs.vocabulary.texts[variants & 0xFFFFFFFF]
        made = list(map(edits, *words))
        self.names, self._edit = numbered(edit for each in made for edit in each)
        self._of_edit = np.repeat(np.arange(len(made)), np.array(list(map(len, made)), int))
        self._pair, self._pairs = pair, pairs
        one, other = variants >> 32, variants & 0xFFFFFFFF
        if ours is theirs:
            partners = np.bincount(np.append(one, other))
            self.rivals = (partners[one] + partners[other] - 2)[self._variant]
        else:
            self.rivals = (np.bincount(one)[one] - 1)[self._variant]
        self.distance = self._summed(cpdist(*words, scorer=OSA.normalized_distance))

    def counts(self, probability: Floats) -> Floats:
        """For each edit, how many variants show it, given the probability that each pair is one person."""
        is_true = np.zeros(self._variant.max(initial=-1) + 1)
        np.maximum.at(is_true, self._variant, probability[self._pair])
        return np.bincount(self._edit, is_true[self._of_edit], len(self.names)).astype(float)

    def total(self, values: Floats) -> Floats:
        """For each pair, the sum of the values of its edits."""
        return self._summed(np.bincount(self._of_edit, values[self._edit]).astype(float))

    def _summed(self, of_variant: Floats) -> Floats:
        return np.bincount(self._pair, of_variant[self._variant], self._pairs).astype(float)


class Evidence:
    """The features of comparisons that do not depend on the file's habits. `a` and `b` are each pair's entries."""

    def __init__(self, ours: Forms, theirs: Forms, found: Comparisons, frequencies: TermFrequencies) -> None:
        self.ours, self.theirs, self.found = ours, theirs, found
        self.a, self.b = ours.entry[found.a], theirs.entry[found.b]
        self.shape, self.style = ours.shape[self.a], ours.style[self.a]
        vectors, self.vector = np.unique(found.differences, return_inverse=True)
        self.shows = vectors[:, None] & BITS != 0  # for each distinct comparison vector, and each difference
        self.features: dict[str, Floats | Mask | Index] = {}
        self._weigh_words(frequencies)
        self.features |= self._of_qualifiers() | self._of_mentions()

    def _weigh_words(self, frequencies: TermFrequencies) -> None:
        """`agreement` is the information of the two rarest words that agree."""
        found, ours, theirs = self.found, self.ours, self.theirs
        place, pair = np.nonzero(found.word_a)
        x, y, as_given = found.word_a[place, pair], found.word_b[place, pair], ours.is_given[place, found.a[pair]]
        sound_alike = ours.vocabulary.sound_key[x] == theirs.vocabulary.sound_key[y]
        compared = 1 + (sound_alike & (ours is theirs) & (ours.shape[found.a] == theirs.shape[found.b])[pair])
        of_x, of_y = (frequencies.information(*side, as_given, compared) for side in ((ours, x), (theirs, y)))
        is_initial = ours.vocabulary.is_initial[x] | theirs.vocabulary.is_initial[y]
        is_variant = ~is_initial & (ours.vocabulary.key[x] != theirs.vocabulary.key[y])
        information = np.zeros((len(found.a), place.max(initial=1) + 2))
        information[pair, place] = np.where(is_initial, np.log(by_hand.INITIALS), np.minimum(of_x, of_y))
        information[:, -1] = np.log(by_hand.INITIALS) * found.showing(bits("inner initial"))
        information.sort(axis=1)
        by_handle = found.showing(bits("handle", "other names"))
        self.agreement = np.where(by_handle, np.log(by_hand.HANDLES), information[:, -2:].sum(axis=1))
        self.edits = Edits(ours, theirs, pair[is_variant], x[is_variant], y[is_variant], len(found.a))
        share = np.exp(np.minimum(of_x, of_y)[is_variant]) / (frequencies.names + by_hand.LEXICON_WEIGHT)
        crowding = np.bincount(pair[is_variant], np.log1p(self.edits.rivals * share), len(found.a))
        further = information[:, :-2].sum(axis=1)
        self.features |= {
            "further agreement": further,
            "further agreement, with another first name": further * found.showing(bits("other first name")),
            "variants": np.bincount(pair[is_variant], minlength=len(found.a)),
            "a rarer variant": np.bincount(pair, abs(of_x - of_y) * is_variant, len(found.a)),
            "many words like it": crowding * ~found.showing(bits("case ending")),
            "letters changed": self.edits.distance * ~found.showing(bits("nickname", "translation")),
            "words left over": np.log1p(found.unmatched) * ~by_handle,
            "words in conflict": found.unmatched * found.showing(DOUBTS) * ~by_handle,
            "same handle": found.same_handle & ~by_handle,
        }

    def _of_qualifiers(self) -> dict[str, Mask | Index]:
        found, ours = self.found, self.ours
        is_woman = (ours.sex[found.a] == "f") | (ours.sex_by_name[found.a] == "f")
        last_given = self.theirs.word[self.theirs.givens[found.b] - 1, found.b]
        keeps_last_given = (found.word_b == last_given).any(axis=0) & (self.theirs.givens[found.b] > 2)
        as_surname, as_given = ours.vocabulary.listed_shares[:, ours.final_word[found.a]]
        only_given = found.showing(bits("cut short")) & (as_given > 10 * as_surname)
        return {
            "years in common": found.same_dates,
            "same title": found.same_title,
            "a woman's other surname": found.showing(bits("renamed", "other surname")) & is_woman,
            "the last given name is kept": found.showing(bits("first dropped")) & keeps_last_given,
            "nothing but given names": only_given,
            "a short form at another address": (self.shape != Shape.FULL) & found.showing(bits("other address")),
            **{f"shape: {shape.name.lower()}": self.shape == shape for shape in Shape},
        }

    def _of_mentions(self) -> dict[str, Floats | Mask]:
        """A short form far more frequent than those whom it fits is someone else's: a bibliography's J Smith."""
        ours, theirs = self.ours.mentions[self.a], self.theirs.mentions[self.b]
        is_full, is_literal = self.shape == Shape.FULL, ~self.found.showing(~LITERAL)
        # Being on a list speaks for someone whom the file never writes in full, but not against one whom it does.
        in_file = is_literal & (theirs > 0) & (self.theirs.shape[self.b] == Shape.FULL)
        is_listed = (theirs == 0) & (np.bincount(self.a, in_file)[self.a] == 0)
        usual = self.theirs.mentions.sum() / max(len(self.theirs.entries), 1)
        weight = np.log((theirs + 1) / (usual + 1)) * ~is_listed
        fitting = np.bincount(self.a, theirs * ~self.found.showing(DOUBTS))[self.a]
        excess = np.log(np.maximum(ours / (by_hand.SHORT_FORMS * (fitting + 2)), 1)) * ~is_listed
        return {
            "a frequent person, for a full name": weight * is_full,
            "a frequent person, for a short form": weight * ~is_full,
            "on a list of people": is_listed & ~self.found.showing(bits("first surname", "second surname")),
            "on a list of people, in another order": is_listed & self.found.showing(bits("order")),
            "another fits to the letter": ~is_literal & (np.bincount(self.a, is_literal)[self.a] > 0),
            OUTNUMBERS: excess,
        }


def gather_evidence(forms: Forms) -> tuple[Evidence, Index]:
    """Block and compare a file's entries, each with those whose turn comes before its own. Gives the turns too."""
    frequencies = TermFrequencies(forms)
    turn = forms.turns(frequencies.information(forms, forms.word[:3], forms.is_given[:3], 1).sum(axis=0))
    by_handle = _directed(*handle_pairs(forms), turn[forms.entry])
    pairs = distinct(np.append(_directed(*BlockingIndex(forms, turn).pairs(forms), turn[forms.entry]), by_handle))
    found = compare(forms, forms, pairs >> 32, pairs & 0xFFFFFFFF, np.isin(pairs, by_handle))
    if _inflects(found, forms):
        found = replace(found, differences=as_case_endings(found.differences))
    return Evidence(forms, forms, found, frequencies), turn


def _directed(one: Index, other: Index, turn: Index) -> Index:
    pairs = np.where(turn[one] > turn[other], paired(one, other), paired(other, one))
    return np.asarray(pairs[turn[one] != turn[other]])


def _inflects(found: Comparisons, forms: Forms) -> bool:
    """In a file that inflects many names, any ending may be a case ending, though it looks like a sister's."""
    inflected = len(np.unique(forms.entry[found.a[found.differences == bits("case ending")]]))
    return inflected >= max(by_hand.FEWEST_CASES, by_hand.INFLECTING * np.count_nonzero(forms.shape == Shape.FULL))
