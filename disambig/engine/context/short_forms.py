"""Settle ambiguous mentions by their scenes: each candidate's prior times the likelihood ratio of the context."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from disambig.engine.context.draft import Draft
from disambig.engine.context.evidence import Profiles
from disambig.engine.names import Floats
from disambig.engine.namesakes.matrices import Index, Mask, batches, best_of, totals
from disambig.engine.proposal import Candidate

SURE = 0.95
MOST_CANDIDATES = 40
PAIRS = 500_000


@dataclass(frozen=True)
class Judge:
    profiles: Profiles
    weights: Floats
    scene: Index  # for each mention
    hidden: Index  # for each mention: the feature that is the mention itself
    repeating: float  # how much likelier a scene is to name someone again than to name anyone else

    def ratios(self, mentions: Index, person: Index) -> tuple[Floats, Mask]:
        """The likelihood ratios, and whether anything speaks for the person."""
        scene = self.scene[mentions]
        scores = self.profiles.scores(scene, person, self.hidden[mentions])
        ratio, supported = np.exp(np.minimum(scores @ self.weights, 30)), scores[:, :-1] @ self.weights[:-1] > 0
        at = np.flatnonzero(supported)
        ratio[at[self.profiles.includes(person[at], scene[at]) > 0]] *= self.repeating
        return ratio, supported

    def reasons(self, mentions: Index, person: Index) -> list[str]:
        return self.profiles.strongest(self.scene[mentions], person, self.hidden[mentions], self.weights)


@dataclass(frozen=True)
class Weighed:
    """Pairs of a mention and a candidate, in the mentions' order."""

    mention: Index
    place: Index  # in the mention's offer
    person: Index
    probability: Floats
    supported: Mask


def settle(draft: Draft, judge: Judge, mentions: Index, unknowable: Mask, rank: bool) -> None:
    """Link those that one candidate nearly certainly fits, and if asked, put the others' candidates in order."""
    for pairs in _weighed(draft, judge, mentions):
        best = best_of(pairs.mention, pairs.probability)
        sure = (pairs.probability[best] >= SURE) & pairs.supported[best] & ~unknowable[pairs.mention[best]]
        _link(draft, judge, pairs.mention[best[sure]], pairs.person[best[sure]], pairs.probability[best[sure]])
        if rank:
            _rank(draft, judge, pairs, np.isin(pairs.mention, pairs.mention[best[~sure]]))


def _weighed(draft: Draft, judge: Judge, mentions: Index) -> Iterator[Weighed]:
    # The mentions of a spelling share one offer, which is read once.
    offers = [draft.offers.get(at, ()) for at in mentions.tolist()]
    _, firsts, which = np.unique([id(offer) for offer in offers], return_index=True, return_inverse=True)
    distinct = [offers[at] for at in firsts.tolist()]
    persons = np.array([candidate.person for offer in distinct for candidate in offer], dtype=np.int32)
    priors = np.array([candidate.probability for offer in distinct for candidate in offer])
    lengths = np.array([len(offer) for offer in distinct], dtype=np.int64)
    unlisted = np.maximum(1 - totals(np.repeat(np.arange(len(lengths)), lengths), priors, len(lengths)), 1e-3)
    starts = np.cumsum(lengths) - lengths
    for part in batches(lengths[which], PAIRS):
        counts = lengths[which[part]]
        owner = np.repeat(np.arange(len(counts)), counts)
        place = np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]
        entry, mention = starts[which[part]][owner] + place, mentions[part][owner]
        ratio, supported = judge.ratios(mention, persons[entry])
        weight = priors[entry] * ratio
        whole = totals(owner, weight, len(counts)) + unlisted[which[part]]
        yield Weighed(mention, place, persons[entry], np.minimum(weight / whole[owner], 0.999), supported)


def _link(draft: Draft, judge: Judge, mentions: Index, person: Index, probability: Floats) -> None:
    draft.link(mentions, person, probability, lambda: judge.reasons(mentions, person))


def _rank(draft: Draft, judge: Judge, pairs: Weighed, wanted: Mask) -> None:
    at = np.flatnonzero(wanted)
    at = at[np.lexsort((-pairs.probability[at], pairs.mention[at]))]
    at = at[np.arange(len(at)) - np.searchsorted(pairs.mention[at], pairs.mention[at]) < MOST_CANDIDATES]
    supported = at[pairs.supported[at] & (pairs.probability[at] > 0.05)]
    worded = dict(
        zip(supported.tolist(), judge.reasons(pairs.mention[supported], pairs.person[supported]), strict=True)
    )
    ranked: dict[int, list[Candidate]] = {}
    columns = (column.tolist() for column in (at, pairs.mention[at], pairs.place[at], pairs.probability[at]))
    for pair, mention, place, probability in zip(*columns, strict=True):
        person, _, reasons = draft.offers[mention][place]
        reasons = (worded[pair], *reasons) if pair in worded else reasons
        ranked.setdefault(mention, []).append(Candidate(person, probability, reasons))
    for mention, candidates in ranked.items():
        draft.offers[mention], draft.confidence[mention] = tuple(candidates), candidates[0].probability
