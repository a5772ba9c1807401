"""The proposal while context works on it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from disambig.engine.namesakes.matrices import Index
from disambig.engine.proposal import AMBIGUOUS, Candidate, Proposal, Split

Offer = tuple[Candidate, ...]
Wording = Callable[[], Sequence[str]]


class Reasons(Sequence[str]):
    """Each mention's reason. A batch is worded when the first of it is read, which the command never does."""

    def __init__(self, by_name: Sequence[str]) -> None:
        self._batches: list[Wording] = [lambda: by_name]
        self._batch = np.zeros(len(by_name), dtype=np.int32)
        self._place = np.arange(len(by_name), dtype=np.int32)

    def give(self, mentions: Index, wording: Wording) -> None:
        self._batch[mentions], self._place[mentions] = len(self._batches), np.arange(len(mentions))
        self._batches.append(cache(wording))

    def __len__(self) -> int:
        return len(self._batch)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return [self[one] for one in range(len(self))[at]]
        return self._batches[self._batch[at]]()[self._place.item(at)]

    def __iter__(self) -> Iterator[str]:
        batches = [wording() for wording in self._batches]
        return (batches[batch][place] for batch, place in zip(self._batch.tolist(), self._place.tolist(), strict=True))


class Draft:
    def __init__(self, proposal: Proposal) -> None:
        self._proposal = proposal
        self.mentions = proposal.mentions
        self.persons = list(proposal.persons)
        self.person = proposal.person.copy()
        self.confidence = proposal.confidence.copy()
        self.reasons = Reasons(proposal.reasons)
        self.offers = dict(proposal.candidates)  # only those of mentions that are still ambiguous count
        self.duplicates = list(proposal.duplicates)
        self.splits = list(proposal.splits)

    @property
    def ambiguous(self) -> Index:
        return np.flatnonzero(self.person == AMBIGUOUS)

    def link(self, mentions: Index, person: ArrayLike, confidence: ArrayLike, wording: Wording) -> None:
        self.person[mentions], self.confidence[mentions] = person, confidence
        self.reasons.give(mentions, wording)

    def reopen(self, mentions: Index, offer: Offer) -> None:
        self.link(mentions, AMBIGUOUS, offer[0].probability, lambda: [""] * len(mentions))
        self.offers.update(dict.fromkeys(mentions.tolist(), offer))

    def namesake_of(self, person: int) -> int:
        self.persons.append(replace(self.persons[person], id="", other_names=()))
        return len(self.persons) - 1

    def hand_on(self, heirs: Mapping[int, Mapping[int, float]]) -> None:
        """Where a candidate has turned out to be several persons, or another, share out its probability."""
        changed: dict[int, Offer] = {}
        for at in self.ambiguous.tolist() if heirs else ():
            offer = self.offers.get(at, ())
            if id(offer) not in changed:
                changed[id(offer)] = _handed_on(offer, heirs)
            if offer and changed[id(offer)] is not offer:
                self.offers[at], self.confidence[at] = changed[id(offer)], changed[id(offer)][0].probability

    def _likeliest_splits(self) -> list[Split]:
        """One for each person, and none whose mentions a later step has taken from it."""
        splits = {}
        for split in sorted(self.splits, key=lambda split: split.probability):
            if all((self.person[group.mentions] == split.person).all() for group in split.groups):
                splits[split.person] = split
        return [splits[person] for person in sorted(splits)]

    def finished(self) -> Proposal:
        candidates = {at: self.offers.get(at, ()) for at in self.ambiguous.tolist()}
        proposal = Proposal(
            self.mentions,
            self.persons,
            self.person,
            self.confidence,
            self.reasons,
            candidates,
            list({frozenset(pair[:2]): pair for pair in self.duplicates}.values()),  # the later step knows more
            self._likeliest_splits(),
        )
        had, has = (
            np.bincount(p + 1, minlength=len(self.persons) + 1)[1:] for p in (self._proposal.person, self.person)
        )
        gone = [at for at in np.flatnonzero((had > 0) & (has == 0)).tolist() if not self.persons[at].id]
        return _without(proposal, gone) if gone else proposal


def _handed_on(offer: Offer, heirs: Mapping[int, Mapping[int, float]]) -> Offer:
    if not any(candidate.person in heirs for candidate in offer):
        return offer
    shared: dict[int, Candidate] = {}
    for person, probability, reasons in offer:
        for heir, share in heirs.get(person, {person: 1.0}).items():
            before = shared[heir].probability if heir in shared else 0
            shared[heir] = Candidate(heir, before + probability * share, reasons)
    return tuple(sorted(shared.values(), key=lambda candidate: -candidate.probability))


def _without(proposal: Proposal, gone: list[int]) -> Proposal:
    """Drop the persons whose mentions all went to others."""
    kept = np.delete(np.arange(len(proposal.persons)), gone).tolist()
    new = {old: at for at, old in enumerate(kept)}

    @cache
    def moved(offer: Offer) -> Offer:
        return tuple([Candidate(new[old], probability, reasons) for old, probability, reasons in offer if old in new])

    positions = np.array([*(new.get(old, AMBIGUOUS) for old in range(len(proposal.persons))), AMBIGUOUS], np.int32)
    pairs = (pair for pair in proposal.duplicates if pair.person in new and pair.other in new)
    return replace(
        proposal,
        persons=[proposal.persons[old] for old in kept],
        person=positions[proposal.person],
        candidates={at: moved(offer) for at, offer in proposal.candidates.items()},
        duplicates=[pair._replace(person=new[pair.person], other=new[pair.other]) for pair in pairs],
        splits=[split._replace(person=new[split.person]) for split in proposal.splits if split.person in new],
    )


def namesakes_offer(weights: Mapping[int, float], listed: float) -> Offer:
    """Persons of one name as candidates, who share the probability that it is any of them."""
    scale = listed / sum(weights.values())
    ranked = sorted(weights, key=lambda person: -weights[person])
    return tuple(Candidate(person, weights[person] * scale, ("one of several with this name",)) for person in ranked)
