"""The candidates of the ambiguous mentions, as arrays. The mentions of one spelling mostly share one list."""

from collections.abc import Mapping
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from disambig.engine.names import Floats
from disambig.engine.namesakes.matrices import Index, ranks, totals
from disambig.engine.numbering import distinct_pairs, first_of, numbered, places_in_runs
from disambig.engine.proposal import AMBIGUOUS, Candidate
from disambig.engine.weights import by_hand

Heirs = Mapping[int, Mapping[int, float]]
"""For a person who turned out to be several, or another: those persons, each with its size."""


class Entries(NamedTuple):
    """Lists of candidates, end to end. Each has its best first."""

    owner: Index  # the number of the list
    person: Index
    probability: Floats
    reasons: NDArray[Any]  # of tuples

    def at(self, places: Index) -> "Entries":
        return Entries._make(field[places] for field in self)


class Unsettled(NamedTuple):
    mentions: Index
    which: Index  # for each mention: the number of its list
    lengths: Index  # for each list
    entries: Entries


class Candidates:
    def __init__(self, by_name: Mapping[int, tuple[Candidate, ...]], mentions: int) -> None:
        self._which, self._count, self._parts = np.zeros(mentions, dtype=np.intp), 1, list[Entries]()  # list 0 is empty
        offered = list(by_name.values())
        lists, which = numbered(map(id, offered))
        offered = [offered[at] for at in first_of(which, len(lists)).tolist()]
        person, probability, reasons = list(zip(*chain.from_iterable(offered), strict=True)) or ((), (), ())
        owner = np.repeat(np.arange(len(offered)), list(map(len, offered)))
        entries = Entries(owner, np.array(person, np.intp), np.array(probability), np.fromiter(reasons, object))
        self.give(np.fromiter(by_name, np.intp), which, entries)

    def give(self, mentions: Index, which: Index, entries: Entries) -> None:
        """New lists, numbered from zero, for these mentions."""
        self._which[mentions] = which + self._count
        self._parts.append(entries._replace(owner=entries.owner + self._count))
        self._count += which.max(initial=0) + 1

    def give_namesakes(self, mentions: Index, sizes: Mapping[int, float]) -> None:
        """Persons of one name, who share by their sizes the probability that it is any of them."""
        person = sorted(sizes, key=sizes.__getitem__, reverse=True)
        chance = np.array([sizes[one] for one in person]) * by_hand.ONE_OF_THE_NAMESAKES / sum(sizes.values())
        reasons = np.fromiter([("one of several with this name",)] * len(person), object)
        entries = Entries(np.zeros(len(person), np.intp), np.array(person), chance, reasons)
        self.give(mentions, np.zeros_like(mentions), entries)

    def of(self, mentions: Index) -> Unsettled:
        """With the lists of these mentions only."""
        entries, is_used = self._entries(), np.bincount(self._which[mentions], minlength=self._count) > 0
        entries, number = entries.at(np.flatnonzero(is_used[entries.owner])), np.cumsum(is_used) - 1
        lengths = np.bincount(number[entries.owner], minlength=np.count_nonzero(is_used))
        return Unsettled(
            mentions, number[self._which[mentions]], lengths, entries._replace(owner=number[entries.owner])
        )

    def hand_on(self, heirs: Heirs, persons: int) -> None:
        """Share out the probability of each candidate who has heirs."""
        entries, heirs = self._entries(), {person: own for person, own in heirs.items() if own}
        if not (heirs and len(entries.owner)):
            return
        giver = np.repeat(list(heirs), list(map(len, heirs.values())))
        heir, size = map(np.array, zip(*chain.from_iterable(one.items() for one in heirs.values()), strict=True))
        counts = np.bincount(giver, minlength=persons)[entries.person]
        has_heirs = np.flatnonzero(counts)
        given = entries.at(np.repeat(has_heirs, counts[has_heirs]))
        place = first_of(giver, persons)[given.person] + places_in_runs(counts[has_heirs])
        share = size / totals(giver, size, 0)[giver]
        given = given._replace(person=heir[place], probability=given.probability * share[place])
        entries = _joined([entries.at(np.flatnonzero(counts == 0)), given])
        first, same = distinct_pairs(entries.owner, entries.person)
        entries = entries.at(first)._replace(probability=totals(same, entries.probability, 0))
        self._parts = [entries.at(np.lexsort((first, -entries.probability, entries.owner)))]

    def finished(self, mentions: Index, position: Index) -> tuple[dict[int, tuple[Candidate, ...]], Floats]:
        """Each mention's candidates under the persons' new positions, and the probability of the first."""
        _, which, lengths, entries = self.of(mentions)
        is_kept = (ranks(entries.owner) < by_hand.MOST_CANDIDATES) & (position[entries.person] != AMBIGUOUS)
        owner, person, probability, reasons = entries.at(np.flatnonzero(is_kept))
        flat = tuple(map(Candidate, position[person].tolist(), probability.tolist(), reasons.tolist()))
        lists = [flat[start:end] for start, end in pairwise(np.searchsorted(owner, range(len(lengths) + 1)).tolist())]
        best = np.append(probability, 0)[first_of(owner, len(lengths))]
        return dict(zip(mentions.tolist(), map(lists.__getitem__, which.tolist()), strict=True)), best[which]

    def _entries(self) -> Entries:
        self._parts = [_joined(self._parts)]
        return self._parts[0]


def _joined(parts: list[Entries]) -> Entries:
    return Entries(*map(np.concatenate, zip(*parts, strict=True)))
