"""Step 4: the odds that an entry is another's person, against someone who is not yet listed.

The features follow Fellegi and Sunter. The odds are about

    m-probability of the differences × 1/u of the words that agree / the number of new persons

and a fitted scorer says how much each term counts. The m-probabilities and the new persons are estimated from each
file by expectation-maximisation, starting from those of the files that were fitted on.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from disambig.engine.lexicon import given_name_share, is_given_name, is_surname, surname_share
from disambig.engine.linking.arrays import Forms, Keys, Mask
from disambig.engine.linking.block import BlockingIndex, handle_pairs
from disambig.engine.linking.compare import Comparisons, as_case_endings, compare
from disambig.engine.linking.differences import (
    CLASHES,
    CONTRADICTION,
    DIFFERENCES,
    DOUBTS,
    LITERAL,
    RESPELT,
    SHORTENED,
    UNUSUAL,
    bits,
)
from disambig.engine.linking.normalise import Shape
from disambig.engine.linking.variants import edits
from disambig.engine.names import Floats
from disambig.engine.numbering import Index, numbered, paired
from disambig.engine.weights import FOLDER, Features, Scorer, by_hand

_OUTNUMBERS = "outnumbers all whom it fits"
_BITS = np.array([bits(name) for name in DIFFERENCES])


@dataclass(frozen=True)
class Model:
    scorer: Scorer
    m_probabilities: Mapping[str, float]  # of the persons who are open to a difference, the share who are written so
    edits: Mapping[str, float]  # each edit's share of all that turn a word into a variant; "" is any other

    @staticmethod
    @cache
    def load() -> "Model":
        return Model(Scorer.load("linking"), **json.loads((FOLDER / "variation.json").read_text(encoding="utf-8")))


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
            self._bearers = np.maximum(
                self._bearers, np.bincount(number[forms.word[:, at]].ravel(), None, len(self._keys))
            )
            self.names = max(self.names, len(at))

    def bearers(self, forms: Forms) -> Floats:
        """For each word of their vocabulary."""
        at = np.minimum(self._keys.searchsorted(forms.vocabulary.sound_key), len(self._keys) - 1)
        return np.asarray(self._bearers[at] * (self._keys[at] == forms.vocabulary.sound_key))

    def information(self, forms: Forms, word: Index, as_given: Mask, compared: Index) -> Floats:
        """The log of 1/u: one in how many has this word, leaving out the `compared` names. Nothing for no word."""
        vocabulary, bearers = forms.vocabulary, self.bearers(forms)
        listed = np.zeros((2, len(bearers)))
        used = np.flatnonzero(np.bincount(word.ravel()))
        listed[:, used] = np.array([_listed_shares(text) for text in vocabulary.texts[used]]).reshape(-1, 2).T
        others = np.maximum(bearers[word] - compared, 0) + by_hand.RELATIVES
        expected = others + by_hand.LEXICON_WEIGHT * listed[as_given.astype(np.int8), word]
        return np.asarray(np.log((self.names + by_hand.LEXICON_WEIGHT) / expected) * (word > 0))

    def is_unheard_of(self, forms: Forms, word: Index) -> Mask:
        """Whether no list and no other name has the word, as is usual for a typo."""
        is_listed = np.array([is_surname(text) or is_given_name(text) for text in forms.vocabulary.texts])
        return np.asarray((~is_listed & (self.bearers(forms) < 2))[word])

    def commonness(self, forms: Forms) -> Floats:
        word = forms.word[:3]
        return np.asarray(-self.information(forms, word, forms.is_given[:3], np.ones(1, int)).sum(axis=0))


def _listed_shares(word: str) -> tuple[float, float]:
    """As a surname and as a given name."""
    return (
        surname_share(word) + by_hand.LISTED_SURNAME * is_surname(word),
        given_name_share(word) + by_hand.LISTED_GIVEN_NAME * is_given_name(word),
    )


@dataclass(frozen=True)
class Habits:
    """What is estimated of a file."""

    m_probabilities: Floats  # for each difference
    new_persons: Floats  # for each shape: how many people appear only in it
    variation: float  # the share of its full names that are another's, written in another way
    freedom: float  # and the share that are plainly another's, spelt differently
    edit_counts: Floats  # for each of the file's edits: how many variants show it


class Evidence:
    """The features of comparisons between our forms and theirs."""

    def __init__(self, ours: Forms, theirs: Forms, found: Comparisons, frequencies: TermFrequencies) -> None:
        self.ours, self.theirs, self.found = ours, theirs, found
        self.a, self.b = ours.entry[found.a], theirs.entry[found.b]
        self.shape = ours.shape[self.a]
        vectors, self.vector = np.unique(found.differences, return_inverse=True)
        self.shows = vectors[:, None] & _BITS != 0  # for each distinct comparison vector, and each difference
        self._fixed = self._agreement(frequencies) | self._frequency()
        self._agreed = self._fixed.pop("agreement")
        plain = Scorer(by_hand.PLAIN_WEIGHTS).log_odds({name: self._fixed[name] for name in by_hand.PLAIN_WEIGHTS})
        self._plain = np.exp(self._agreed + plain) * ~found.showing(CONTRADICTION)

    def plain_odds(self, habits: Habits) -> Floats:
        """With nothing fitted: while habits are estimated, a weight that overrates a likeness would feed on itself."""
        m_probability = np.exp(self.shows @ np.log(habits.m_probabilities))[self.vector]
        return np.asarray(m_probability * self._plain / habits.new_persons[self.shape])

    def log_odds(self, model: Model, habits: Habits) -> Floats:
        of_vectors, of_pairs = self.features(model, habits)
        log_odds = model.scorer.log_odds(of_vectors)[self.vector] + model.scorer.log_odds(of_pairs)
        return np.where(self.found.differences & CONTRADICTION, -np.inf, log_odds)

    def features(self, model: Model, habits: Habits) -> tuple[Features, Features]:
        """Those of each distinct comparison vector, and those of each pair."""
        of_vectors: dict[str, Floats] = dict(zip(DIFFERENCES, self.shows.T, strict=True))
        usual = np.log([model.m_probabilities[name] for name in DIFFERENCES])
        habit = np.log(habits.m_probabilities) - usual
        of_vectors["usual m-probability"] = self.shows @ usual
        of_vectors["the file shortens so"] = self.shows @ (habit * (_BITS & LITERAL != 0))
        of_vectors["the file varies so"] = self.shows @ (habit * (_BITS & LITERAL == 0))
        of_vectors["further differences"] = np.maximum((self.shows & (_BITS & LITERAL == 0)).sum(axis=1) - 1, 0)
        agreement = self._agreed - np.log(habits.new_persons)[self.shape]
        is_doubtful, is_full = self.found.showing(DOUBTS), self.shape == Shape.FULL
        return of_vectors, self._fixed | {
            "agreement of full names": agreement * (is_full & ~is_doubtful),
            "agreement of a short form": agreement * (~is_full & ~is_doubtful),
            "agreement in spite of a doubt": agreement * is_doubtful,
            "the file spells freely": np.log1p(habits.freedom / by_hand.FREE_SPELLING)
            * (is_full & (self.found.differences != 0)),
            "the file varies full names": np.log(habits.variation / by_hand.USUAL_VARIATION)
            * (is_full & (self.found.differences != 0)),
            "usual edits": self._edit_likelihood(model, habits),
        }

    def outnumbering(self, model: Model) -> Floats:
        return np.exp(-model.scorer.log_odds({_OUTNUMBERS: self._fixed[_OUTNUMBERS]}))

    def _agreement(self, frequencies: TermFrequencies) -> dict[str, Floats]:
        found, ours, theirs = self.found, self.ours, self.theirs
        place, pair = np.nonzero(found.word_a)
        x, y = found.word_a[place, pair], found.word_b[place, pair]
        as_given = ours.is_given[place, found.a[pair]]
        is_same = ours.vocabulary.sound_key[x] == theirs.vocabulary.sound_key[y]
        compared = 1 + (is_same & (ours is theirs) & (ours.shape[found.a] == theirs.shape[found.b])[pair])
        both = (
            frequencies.information(ours, x, as_given, compared),
            frequencies.information(theirs, y, as_given, compared),
        )
        is_initial = ours.vocabulary.is_initial[x] | theirs.vocabulary.is_initial[y]
        information = np.zeros((len(found.a), max(place.max(initial=0) + 1, 2)))
        information[pair, place] = np.where(is_initial, np.log(by_hand.INITIALS), np.minimum(*both))
        information.sort(axis=1)
        is_variant = ~is_initial & (ours.vocabulary.key[x] != theirs.vocabulary.key[y])
        is_odd = frequencies.is_unheard_of(ours, x), frequencies.is_unheard_of(theirs, y)
        self._number_edits(pair[is_variant], x[is_variant], y[is_variant])

        def total(values: Floats | Mask) -> Floats:
            return np.bincount(pair, values, len(found.a)).astype(float)

        by_handle = found.showing(bits("handle", "other names"))
        return {
            "agreement": np.where(by_handle, np.log(by_hand.HANDLES), information[:, -2:].sum(axis=1)),
            "further agreement": information[:, :-2].sum(axis=1)
            + np.log(by_hand.INITIALS) * found.showing(bits("inner initial")),
            "a rarer variant": total(abs(both[0] - both[1]) * is_variant),
            "a variant that nobody else has": total(is_variant & (is_odd[0] != is_odd[1])),
            "a short variant": total(is_variant / np.minimum(ours.vocabulary.length[x], theirs.vocabulary.length[y])),
            "variants": total(is_variant),
            "words left over": np.log1p(found.unmatched) * ~by_handle,
            "words in conflict": found.unmatched * found.showing(DOUBTS) * ~by_handle,
            "same life dates": found.same_dates.astype(float),
            "a woman's other surname": found.showing(bits("renamed", "other surname"))
            & ((ours.sex[found.a] == "f") | (ours.sex_by_name[found.a] == "f")),
            "same title": found.same_title.astype(float),
            "same handle": (found.same_handle & ~by_handle).astype(float),
        }

    def _frequency(self) -> dict[str, Floats]:
        """A short form far more frequent than those whom it fits is someone else's: a bibliography's J Smith."""
        ours, theirs = self.ours.mentions[self.a], self.theirs.mentions[self.b]
        is_full, is_listed = self.shape == Shape.FULL, theirs == 0
        weight = np.log((theirs + 1) / (self.theirs.mentions.sum() / max(len(self.theirs.entries), 1) + 1)) * ~is_listed
        is_literal = ~self.found.showing(~LITERAL)
        fitting = np.bincount(self.a, theirs * ~self.found.showing(DOUBTS))[self.a]
        return {
            **{f"shape: {shape.name.lower()}": (self.shape == shape).astype(float) for shape in Shape},
            "a frequent person, for a full name": weight * is_full,
            "a frequent person, for a short form": weight * ~is_full,
            "a frequent variant": np.log(np.maximum(ours, 1)) * self.found.showing(~LITERAL),
            "a short form at another address": ~is_full & self.found.showing(bits("other address")),
            "on a list of people": is_listed,
            "another fits to the letter": ~is_literal & (np.bincount(self.a, is_literal)[self.a] > 0),
            _OUTNUMBERS: np.log(np.maximum(ours / (8 + 4 * fitting), 1)) * ~is_listed,
        }

    def _number_edits(self, pair: Index, x: Index, y: Index) -> None:
        """A variant is a distinct pair of words. Each is in some comparisons, and has some edits."""
        variants, self._variant = np.unique(paired(x, y), return_inverse=True)
        self._variant_pair = pair
        words = zip(
            self.ours.vocabulary.texts[variants >> 32], self.theirs.vocabulary.texts[variants & 0xFFFFFFFF], strict=True
        )
        made = [edits(*each) for each in words]
        self.edits, self._edit = numbered(edit for each in made for edit in each)
        self._edit_variant = np.repeat(np.arange(len(made)), np.array(list(map(len, made)), int))

    def edit_counts(self, probability: Floats) -> Floats:
        """How many of the file's variants show each edit, given the probability of each comparison."""
        is_variant = np.zeros(self._variant.max(initial=-1) + 1)
        np.maximum.at(
            is_variant,
            self._variant,
            (probability * self.found.showing(RESPELT | bits("case ending")))[self._variant_pair],
        )
        return np.bincount(self._edit, is_variant[self._edit_variant], len(self.edits)).astype(float)

    def _edit_likelihood(self, model: Model, habits: Habits) -> Floats:
        usual = np.array([model.edits.get(edit, model.edits[""]) for edit in self.edits])
        share = _blended(habits.edit_counts, habits.edit_counts.sum(), usual, by_hand.USUAL_EDITS_WEIGHT)
        of_variant = np.bincount(self._edit_variant, np.log(share)[self._edit])
        of_pair = np.bincount(self._variant_pair, of_variant[self._variant], len(self.a))
        return np.asarray(of_pair * ~self.found.showing(bits("nickname", "translation", "handle")))

    def usual_habits(self, model: Model, new_persons: Floats) -> Habits:
        return Habits(
            np.array([model.m_probabilities[name] for name in DIFFERENCES]),
            new_persons,
            by_hand.USUAL_VARIATION,
            0,
            np.zeros(len(self.edits)),
        )

    def cases(self, probability: Floats) -> Floats:
        """How many persons show each difference. Each mention of a short form may be another of those whom it fits."""
        fitting = np.bincount(self.a, self.found.differences & ~LITERAL == 0)[self.a]
        bearers = np.where(
            self.found.showing(SHORTENED), np.clip(self.ours.mentions[self.a], 1, np.maximum(fitting, 1)), 1
        )
        return np.asarray(np.bincount(self.vector, probability * bearers, len(self.shows)) @ self.shows)


def _blended(cases: Floats, open_to: Floats | float, usual: Floats, weight: float) -> Floats:
    """One case less is counted, because a pair is no evidence for itself."""
    return np.asarray(np.minimum((np.maximum(cases - 1, 0) + weight * usual) / (open_to + weight), 1))


def open_to(forms: Forms) -> Floats:
    """For each difference, how many of the entries have a name that could show it."""
    having = {
        "any": forms.size > 0,
        "named": forms.shape != Shape.LONE,
        "full": forms.shape == Shape.FULL,
        "middle": forms.givens > 1,
        "surnames": forms.size - forms.givens > 1,
        "particle": forms.particles.astype(bool),
        "generation": forms.generation != "",
        "rank": forms.has_rank,
        "dated": forms.is_dated,
        "address": forms.address != 0,
    }
    counts = {name: np.count_nonzero(has[: len(forms.entries)]) for name, has in having.items()}
    return np.array([counts[difference.open_to] for difference in DIFFERENCES.values()], float)


def learn(evidence: Evidence, model: Model) -> Habits:
    """Estimate the habits of the file whose names were compared with each other."""
    forms, a, count = evidence.ours, evidence.a, len(evidence.ours.entries)
    shape, opportunities = forms.shape[:count], open_to(forms)
    # Good and Turing: the more people appear only once, the more are still to come.
    full = forms.mentions[shape == shape.min(initial=Shape.LONE)]
    unseen = np.array(by_hand.UNSEEN_PERSONS) * (np.count_nonzero(full == 1) + 0.5) / (len(full) + 1)
    is_new = (np.bincount(a, ~evidence.found.showing(DOUBTS), count) == 0).astype(float)
    habits = usual = evidence.usual_habits(model, unseen + np.bincount(shape, is_new, len(Shape)))
    is_respelt = evidence.found.showing(bits("spelling")) & ~evidence.found.showing(DOUBTS | UNUSUAL | SHORTENED)
    for _ in range(by_hand.ROUNDS):
        odds = evidence.plain_odds(habits) * np.where(forms.is_anchor[evidence.b], 1, is_new[evidence.b])
        is_new = 1 / (1 + np.bincount(a, odds, count))
        probability = odds * is_new[a]
        rates = _blended(evidence.cases(probability), opportunities, usual.m_probabilities, by_hand.USUAL_WEIGHT)
        varied = probability[(evidence.shape == Shape.FULL) & ~evidence.found.showing(DOUBTS)].sum()
        variation = _blended(varied, len(full), by_hand.USUAL_VARIATION, by_hand.USUAL_WEIGHT)
        freedom = max(probability[is_respelt].sum() - by_hand.FEWEST_CASES, 0) / (len(full) + by_hand.USUAL_WEIGHT)
        habits = Habits(
            rates,
            unseen + np.bincount(shape, is_new, len(Shape)),
            float(variation),
            freedom,
            evidence.edit_counts(probability),
        )
    return habits


def gather_evidence(forms: Forms) -> tuple[Evidence, Index]:
    """Block and compare a file's entries with each other, each with those whose turn comes before its own."""
    frequencies = TermFrequencies(forms)
    turn = forms.turns(frequencies.commonness(forms))
    by_handle = _directed(*handle_pairs(forms), turn[forms.entry])
    pairs = np.union1d(_directed(*BlockingIndex(forms, turn).pairs(forms), turn[forms.entry]), by_handle)
    found = compare(forms, forms, pairs >> 32, pairs & 0xFFFFFFFF, np.isin(pairs, by_handle))
    if _inflects(found, forms):
        found = replace(found, differences=as_case_endings(found.differences))
    return Evidence(forms, forms, found, frequencies), turn


def _directed(one: Index, other: Index, turn: Index) -> Index:
    pairs = np.where(turn[one] > turn[other], paired(one, other), paired(other, one))
    return pairs[turn[one] != turn[other]]


def _inflects(found: Comparisons, forms: Forms) -> bool:
    """In a file that inflects many names, any ending may be a case ending, though it looks like a sister's."""
    inflected = len(np.unique(forms.entry[found.a[found.differences == bits("case ending")]]))
    return inflected >= max(by_hand.FEWEST_CASES, by_hand.INFLECTING * np.count_nonzero(forms.shape == Shape.FULL))


class Scored(NamedTuple):
    """The pairs of entries that are worth keeping, by `a` and then the likeliest first."""

    a: Index
    b: Index
    odds: Floats
    differences: Keys
    ask: Mask
    outnumbering: Floats  # by this the odds have fallen, because `a` is too frequent for those whom it fits


def score(evidence: Evidence, model: Model, habits: Habits) -> Scored:
    found, a, b = evidence.found, evidence.a, evidence.b
    odds, ask = np.exp(evidence.log_odds(model, habits)), to_be_asked(found, habits)
    # A given name alone is not enough for a link, nor for a question about a new surname, unless that is the habit.
    is_habit = habits.m_probabilities > [model.m_probabilities[name] for name in DIFFERENCES]
    odds /= (
        1 + odds * (ask | found.showing(bits("given name only") & ~_BITS[is_habit].sum())) / by_hand.MOST_DOUBTFUL_ODDS
    )
    odds[found.showing(bits("renamed")) & ask & (habits.variation <= by_hand.USUAL_VARIATION)] = 0
    odds[found.differences == 0] = by_hand.MOST_ODDS
    fits = (found.differences & ~LITERAL == 0) & (evidence.shape >= Shape.INITIALS)
    is_likely = fits | (odds >= by_hand.LEAST_DUPLICATE / 4)
    may_join = np.bincount(a, is_likely & ~ask)[a] > 0
    at = np.flatnonzero(is_likely | may_join & found.showing(CLASHES))
    at = at[np.lexsort((-odds[at], ask[at], a[at]))]
    at = at[np.sort(np.unique(paired(a[at], b[at]), return_index=True)[1])]  # the best of several forms
    return Scored(a[at], b[at], odds[at], found.differences[at], ask[at], evidence.outnumbering(model)[at])


def to_be_asked(found: Comparisons, habits: Habits) -> Mask:
    """The comparisons that only an expert may turn into a link. Life dates that agree lift the doubts of a name."""
    doubts: Keys = found.differences & (DOUBTS if habits.freedom > by_hand.FREE_SPELLING else DOUBTS | UNUSUAL)
    return np.asarray(
        np.where(found.same_dates, doubts & bits("wife", "other sex", "sex ending", "contradiction"), doubts) != 0
    )
