"""Looks names up among given persons, by the same comparison that links a file."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from disambig.engine.constraints import KnownPerson
from disambig.engine.linking.answers import known_forms
from disambig.engine.linking.arrays import STYLES, Forms
from disambig.engine.linking.block import BlockingIndex
from disambig.engine.linking.cluster import Offer, Offers, candidates, is_enough, ranked
from disambig.engine.linking.compare import compare
from disambig.engine.linking.features import Evidence, TermFrequencies
from disambig.engine.linking.forms import Entry, EntryTable
from disambig.engine.linking.normalise import Normaliser, fullest_first
from disambig.engine.linking.score import Estimates, Model, score
from disambig.engine.names import Name, Spelling
from disambig.engine.numbering import distinct, paired
from disambig.engine.proposal import Candidate
from disambig.engine.weights.by_hand import UNLISTED_QUERIES


class Lookup(NamedTuple):
    candidates: tuple[Candidate, ...]  # best first; `person` is a position among the directory's persons
    sure: bool  # the first would be linked without a question


class Directory:
    """Built once, asked often. A look-up changes nothing, so threads may share it."""

    def __init__(self, persons: Sequence[KnownPerson]) -> None:
        self._normaliser = Normaliser(part for person in persons for part in person.name[:3])
        self._forms = _forms([Entry(fullest_first(known_forms(person, self._normaliser))) for person in persons], 0)
        self._index = BlockingIndex(self._forms, np.arange(len(persons)))
        self._frequencies = TermFrequencies(self._forms)
        self._new_persons = np.repeat(UNLISTED_QUERIES, STYLES) * (len(persons) + 10)

    def look_up(self, name: Name) -> Lookup:
        return self.look_up_all([name])[0]

    def look_up_all(self, names: Sequence[Name]) -> list[Lookup]:
        """As `look_up` for each, and many times faster."""
        asked = _forms([Entry(self._normaliser.forms(Spelling("", name))) for name in names], 1)
        pairs = distinct(paired(*self._index.pairs(asked)))
        found = compare(asked, self._forms, pairs >> 32, pairs & 0xFFFFFFFF, np.zeros(len(pairs), bool))
        evidence, model = Evidence(asked, self._forms, found, self._frequencies), Model.load()
        scored = score(evidence, model, Estimates(model.usual, self._new_persons, np.zeros(len(evidence.edits.names))))
        offers: list[Offers] = [{} for _ in names]
        for name, person, odds, differences, ask, _ in zip(*(each.tolist() for each in scored), strict=True):
            if odds:
                offers[name][person] = Offer(odds, differences, ask)
        return [_lookup(own, shape) for own, shape in zip(offers, asked.shape.tolist(), strict=False)]


def _forms(entries: list[Entry], mentions: int) -> Forms:
    return Forms(EntryTable.of(entries), np.full(len(entries), mentions), join_all=True)


def _lookup(offers: Offers, shape: int) -> Lookup:
    if any(not offer.differences for offer in offers.values()):
        offers = {
            person: offer._replace(odds=min(offer.odds, 1)) if offer.differences else offer
            for person, offer in offers.items()
        }
    best, found = candidates(offers, shape), ranked(offers)
    return Lookup(found, is_enough(best) and best[0].person == found[0].person)
