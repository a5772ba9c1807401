"""Step 4: the odds that an entry is another's person, against someone who is not yet listed.

After Fellegi and Sunter, the odds are about

    m-probability of the differences × 1/u of the words that agree / the number of new persons

The m-probabilities and the new persons are estimated from each file by expectation-maximisation, starting from those
of the files that were fitted on. A fitted scorer then says how much each term counts.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from disambig.engine.linking import differences as d
from disambig.engine.linking.arrays import STYLES, Forms, Keys, Mask
from disambig.engine.linking.features import BITS, OUTNUMBERS, Evidence
from disambig.engine.linking.forms import Shape
from disambig.engine.names import Floats
from disambig.engine.numbering import Index, paired
from disambig.engine.weights import FOLDER, Features, Scorer, by_hand


@dataclass(frozen=True)
class Model:
    scorer: Scorer
    m_probabilities: Mapping[str, float]  # of the persons who are open to a difference, the share who are written so
    edits: Mapping[str, float]  # each edit's share of all that turn a word into a variant; "" is any other

    @staticmethod
    @cache
    def load() -> "Model":
        return Model(Scorer.load("linking"), **json.loads((FOLDER / "variation.json").read_text(encoding="utf-8")))

    @property
    def usual(self) -> Floats:
        return np.array([self.m_probabilities[name] for name in d.DIFFERENCES])


@dataclass(frozen=True)
class Estimates:
    """How a file writes its names."""

    m_probabilities: Floats  # for each difference
    new_persons: Floats  # for each style: how many people appear only in it
    edit_counts: Floats  # for each of the file's edits: how many variants show it
    novelty: float = 1.0  # the share of its people who appear only once
    variation: float = by_hand.USUAL_VARIATION  # the share of its full names that are another's, written otherwise
    freedom: float = 0.0  # the share that are plainly another's, spelt otherwise


class Scored(NamedTuple):
    """The pairs of entries that are worth keeping, by `a`: first those that may be linked, the likeliest first."""

    a: Index
    b: Index
    odds: Floats
    differences: Keys
    ask: Mask  # only an expert may link them
    outnumbering: Floats  # by this the odds have fallen, because `a` is too frequent for those whom it fits


def score(evidence: Evidence, model: Model, estimates: Estimates) -> Scored:
    found, a, b = evidence.found, evidence.a, evidence.b
    odds, ask = np.exp(log_odds(evidence, model, estimates)), _to_be_asked(evidence, estimates)
    # A given name alone is no ground for a link, nor for asking about a new surname, unless the file writes so.
    unusual = d.bits("given name only") & ~BITS[estimates.m_probabilities > model.usual].sum()
    doubt = np.where(ask, 1, found.showing(unusual) * estimates.novelty)
    odds /= 1 + odds * doubt / by_hand.MOST_DOUBTFUL_ODDS
    odds[found.showing(d.bits("renamed")) & ask & (estimates.variation <= by_hand.USUAL_VARIATION)] = 0
    odds[found.differences == 0] = by_hand.MOST_ODDS
    fits = ~found.showing(~d.LITERAL) & (evidence.shape >= Shape.INITIALS)
    best = np.zeros(len(evidence.ours.entries))  # of the full names that a short form fits to the letter
    np.maximum.at(best, a, odds * (fits & ~ask & (evidence.theirs.shape[b] == Shape.FULL)))
    is_likely = fits | (odds >= np.maximum(by_hand.LEAST_ODDS, by_hand.LEAST_RIVAL * best * (best > 1))[a])
    may_join = np.bincount(a, is_likely & ~ask)[a] > 0
    at = np.flatnonzero(is_likely | (may_join & found.showing(d.CLASHES)))
    at = at[np.lexsort((-odds[at], ask[at], a[at]))]
    at = at[np.sort(np.unique(paired(a[at], b[at]), return_index=True)[1])]  # the best of an entry's forms
    outnumbering = np.exp(-model.scorer.terms({OUTNUMBERS: evidence.features[OUTNUMBERS][at]})[OUTNUMBERS])
    return Scored(a[at], b[at], odds[at], found.differences[at], ask[at], outnumbering)


def _to_be_asked(evidence: Evidence, estimates: Estimates) -> Mask:
    """Life dates that agree lift most doubts."""
    doubts = d.DOUBTS if estimates.freedom > by_hand.FREE_SPELLING else d.DOUBTS | d.UNUSUAL
    return np.where(evidence.found.same_dates, evidence.found.showing(d.TWINS), evidence.found.showing(doubts))


def log_odds(evidence: Evidence, model: Model, estimates: Estimates) -> Floats:
    of_vectors, of_pairs = features(evidence, model, estimates)
    found = model.scorer.log_odds(of_vectors)[evidence.vector] + model.scorer.log_odds(of_pairs)
    return np.where(evidence.found.showing(d.CONTRADICTION), -np.inf, found)


def features(evidence: Evidence, model: Model, estimates: Estimates) -> tuple[Features, Features]:
    """Those of each distinct comparison vector, and those of each pair."""
    shows, found = evidence.shows, evidence.found
    habit, is_literal = np.log(estimates.m_probabilities / model.usual), BITS & d.LITERAL != 0
    of_vectors = dict(zip(d.DIFFERENCES, shows.T, strict=True)) | {
        "usual m-probability": shows @ np.log(model.usual),
        "the file shortens so": shows @ (habit * is_literal),
        "the file varies so": shows @ (habit * ~is_literal),
        "further differences": np.maximum((shows & ~is_literal).sum(axis=1) - 1, 0),
    }
    agreement = evidence.agreement - np.log(estimates.new_persons)[evidence.style]
    is_doubtful, is_full = found.showing(d.DOUBTS), evidence.shape == Shape.FULL
    usual = np.array([model.edits.get(edit, model.edits[""]) for edit in evidence.edits.names])
    edits = _blended(estimates.edit_counts, estimates.edit_counts.sum(), usual, by_hand.USUAL_EDITS_WEIGHT)
    crowd = np.log1p(estimates.new_persons / by_hand.LEXICON_WEIGHT)[evidence.style]
    return of_vectors, evidence.features | {
        "agreement of full names": agreement * (is_full & ~is_doubtful),
        "agreement of a short form": agreement * (~is_full & ~is_doubtful),
        "agreement in spite of a doubt": agreement * is_doubtful,
        "the file spells freely": np.log1p(estimates.freedom / by_hand.FREE_SPELLING) * is_full,
        "a full name among many": crowd * is_full,
        "the file varies full names": np.log(estimates.variation / by_hand.USUAL_VARIATION) * is_full,
        "usual edits": evidence.edits.total(np.log(edits)) * found.showing(d.RESPELT),
    }


def expectation_maximisation(evidence: Evidence, model: Model) -> Estimates:
    """Of a file whose names were compared with each other.

    It uses the plain odds, with nothing fitted, because a weight that overrates a likeness would feed on itself.
    """
    forms, a, count = evidence.ours, evidence.a, len(evidence.ours.entries)
    shape, opportunities, weights = forms.shape[:count], open_to(forms), by_hand.PLAIN_WEIGHTS
    plain = evidence.agreement + Scorer(weights).log_odds({name: evidence.features[name] for name in weights})
    likelihood_ratio = np.exp(plain) * ~evidence.found.showing(d.CONTRADICTION)
    # Good and Turing: the more people appear only once, the more are still to come.
    fullest = forms.mentions[shape == shape.min(initial=Shape.LONE)]
    novelty = (np.count_nonzero(fullest == 1) + 0.5) / (len(fullest) + 1)
    unseen = np.repeat(by_hand.UNSEEN_PERSONS, STYLES) * novelty
    is_new = (np.bincount(a, ~evidence.found.showing(d.DOUBTS), count) == 0).astype(float)
    m_probabilities, bearers = model.usual, _bearers(evidence)
    for _ in range(by_hand.ROUNDS):
        new_persons = unseen + np.bincount(forms.style[:count], is_new, len(unseen))
        odds = np.exp(evidence.shows @ np.log(m_probabilities))[evidence.vector] * likelihood_ratio
        odds *= np.where(forms.is_anchor[evidence.b], 1, is_new[evidence.b]) / new_persons[evidence.style]
        is_new = 1 / (1 + np.bincount(a, odds, count))
        probability = odds * is_new[a]
        m_probabilities = _blended(cases(evidence, probability, bearers), opportunities, model.usual)
    edit_counts = evidence.edits.counts(probability * evidence.found.showing(d.RESPELT))
    return Estimates(
        m_probabilities, new_persons, edit_counts, float(novelty), *_variation(evidence, probability, len(fullest))
    )


def _variation(evidence: Evidence, probability: Floats, names: int) -> tuple[float, float]:
    found = evidence.found
    is_variant = (evidence.shape == Shape.FULL) & ~found.showing(d.DOUBTS)
    is_respelt = found.showing(d.bits("spelling")) & ~found.showing(d.DOUBTS | d.UNUSUAL | d.SHORTENED)
    freedom = max(probability[is_respelt].sum() - by_hand.FEWEST_CASES, 0) / (names + by_hand.USUAL_WEIGHT)
    return float(_blended(probability[is_variant].sum(), names, by_hand.USUAL_VARIATION)), freedom


def cases(evidence: Evidence, probability: Floats, bearers: Floats | None = None) -> Floats:
    """For each difference, how many persons show it."""
    persons = probability * (_bearers(evidence) if bearers is None else bearers)
    return np.asarray(np.bincount(evidence.vector, persons, len(evidence.shows)) @ evidence.shows)


def _bearers(evidence: Evidence) -> Floats:
    """Each mention of a short form may be another of those whom it fits."""
    fitting = np.bincount(evidence.a, ~evidence.found.showing(~d.LITERAL))[evidence.a]
    most = np.minimum(evidence.ours.mentions[evidence.a], fitting)
    return np.asarray(np.maximum(most * evidence.found.showing(d.SHORTENED), 1), float)


def _blended(
    cases: Floats, open_to: Floats | float, usual: Floats | float, weight: float = by_hand.USUAL_WEIGHT
) -> Floats:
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
    return np.array([counts[difference.open_to] for difference in d.DIFFERENCES.values()], float)
