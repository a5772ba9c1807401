"""The questions that a proposal leaves, each with the gain in B-cubed that its answer is expected to bring.

A gain is the mean of precision and recall, summed over all mentions. Joining groups of `a` and `b` mentions that are
one person gains `ab / (a + b)`, and so does parting two that are not.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from disambig.engine import identifiers
from disambig.engine.constraints import KnownPerson
from disambig.engine.names import DOUBTFUL, Span
from disambig.engine.proposal import AMBIGUOUS, Candidate, Duplicate, Proposal
from disambig.models import Question
from disambig.models.search import searchable
from disambig.store.tables import Source
from disambig.store.trust import Trust

Queue = Question.Queue
WORTH_ASKING, LONG_SHOT = 0.2, 0.05
ALSO = 7  # further matches beside a pair: the digits that "same" and "different" leave
UNREAD, UNPLACED, GARBLED = 0.1, 0.3, 0.5  # the gains of questions that the engine puts no odds on
ASKED_AGAIN = 0.15  # of the gain of a split whose proposed group an expert has left in place: others may still go
SAME_IDENTIFIER = 0.95


class Asked(NamedTuple):
    """The fields of a `Question`. Its `data` always has a "text"."""

    key: str
    queue: str
    gain: float
    search: str
    data: dict[str, Any]
    row_id: int | None = None
    column_id: int | None = None
    start: int = 0
    end: int = 0
    mention_id: int | None = None
    person_id: int | None = None
    other_id: int | None = None


def questions(source: Source, proposal: Proposal, ids: range, trust: Trust) -> Iterator[Asked]:
    asker = Asker(source, proposal, ids, trust)
    for ask in (asker.ambiguous, asker.duplicates, asker.namesakes, asker.leftovers):
        yield from ask()


def with_shared_identifiers(proposal: Proposal, known: Sequence[KnownPerson]) -> Proposal:
    """The engine never joins persons whom experts have decided on, so those who share an identifier are asked about."""
    position = {person.id: at for at, person in enumerate(proposal.persons)}
    bearers = defaultdict(list)
    for person in known:
        for identifier in person.identifiers if person.id in position else ():
            bearers[identifiers.key(identifier)].append((position[person.id], identifier))
    shared = [
        Duplicate(one, other, SAME_IDENTIFIER, (f"both have the identifier {identifier}",))
        for alike in bearers.values()
        for (one, identifier), (other, _) in pairwise(alike)
        if one != other
    ]
    return replace(proposal, duplicates=[*proposal.duplicates, *shared])


@dataclass(frozen=True)
class Asker:
    source: Source
    proposal: Proposal
    ids: range
    trust: Trust

    def ambiguous(self) -> Iterator[Asked]:
        """An answer can be widened, and the engine learns from it: so one mention of a spelling stands for the rest."""
        proposal = self.proposal
        alike = defaultdict(list)
        for at in np.flatnonzero(proposal.person == AMBIGUOUS).tolist():
            alike[proposal.mentions.spellings[proposal.mentions.spelling[at]].text].append(at)
        for mentions in alike.values():
            gains = np.array([self._moving(proposal.candidates.get(at, ())) for at in mentions])
            gains[gains.argmax()] += self._agreement(mentions) * (gains.sum() - gains.max())
            for at, gain in zip(mentions, gains.tolist(), strict=True):
                candidates = [(proposal.persons[one].id, *odds) for one, *odds in proposal.candidates.get(at, ())]
                likeliest = [one.person for one in proposal.candidates.get(at, ())[:2]]
                yield self._about(self._on_mention(Queue.AMBIGUOUS, at, gain, candidates=candidates), likeliest)

    def duplicates(self) -> Iterator[Asked]:
        """One question shows a person's best match with the next best beside it, and so gains what they all would.

        A long shot gets no question of its own, and is dropped once an expert has seen it and passed it over.
        """
        matches: dict[int, dict[int, Duplicate]] = defaultdict(dict)
        for match in self.proposal.duplicates:
            smaller, larger = sorted(match[:2], key=lambda at: (self._sizes[at], -at))
            matches[smaller][larger] = match._replace(person=larger, other=smaller)
        for own in matches.values():
            ranked = sorted(own.values(), key=self._merging, reverse=True)
            fresh = [one for one in ranked if self._pair(one) not in self.trust.seen]
            for match in ranked:
                if fresh and match is fresh[0]:
                    yield self._on_match(match, fresh[1 : 1 + ALSO])
                elif match.probability >= WORTH_ASKING or self._pair(match) in self.trust.answered:
                    yield self._on_match(match, [])

    def namesakes(self) -> Iterator[Asked]:
        """An unlikely split is asked about only where much is at stake."""
        for one, groups, probability in self.proposal.splits:
            if len(groups) > 1:
                leaving = len(groups[1].mentions)
                stake = _joining(leaving, self._sizes[one] - leaving)
                if probability >= WORTH_ASKING or (probability >= LONG_SHOT and probability * stake >= 0.5):
                    gain = self.trust.probability(Queue.NAMESAKES, probability) * stake
                    if (self.proposal.persons[one].id, *groups[1].marks[:1]) in self.trust.stayed:
                        gain *= ASKED_AGAIN
                    yield self._on_persons(Queue.NAMESAKES, [one], gain, probability=probability)

    def leftovers(self) -> Iterator[Asked]:
        """A doubtful or garbled spelling is asked about once, at its first mention.

        A full name is not doubted if the same person is beyond doubt elsewhere.
        """
        mentions = self.proposal.mentions
        for span in mentions.leftovers:
            yield self._on_span(Queue.LEFTOVERS, span, UNREAD, kind="unread")
        certain = np.array([spelling.certainty >= DOUBTFUL for spelling in mentions.spellings], bool)
        sure = set(np.unique(self.proposal.person[certain[mentions.spelling]]).tolist()) - {AMBIGUOUS}
        firsts = np.unique(mentions.spelling, return_index=True, return_counts=True)
        for number, at, count in zip(*(array.tolist() for array in firsts), strict=True):
            spelling, person = mentions.spellings[number], int(self.proposal.person[at])
            if spelling.garbled and person != AMBIGUOUS:
                yield self._about(self._on_mention(Queue.LEFTOVERS, at, GARBLED, kind="garbled"), [person])
            elif spelling.certainty < DOUBTFUL and not (spelling.name.first and spelling.name.last and person in sure):
                doubt = 1 - spelling.certainty
                gain = self.trust.probability(Queue.LEFTOVERS, doubt) * count / 2  # it costs precision alone
                asked = self._on_mention(Queue.LEFTOVERS, at, gain, kind="doubtful", probability=doubt)
                yield self._about(asked, [person] if person != AMBIGUOUS else [])

    def _moving(self, candidates: Sequence[Candidate]) -> float:
        """An ambiguous mention counts for its first candidate: it may have to leave that one, and join another."""
        odds = [
            (1 - one.probability if at == 0 else one.probability, one.person) for at, one in enumerate(candidates[:9])
        ]
        return sum(chance * _joining(1, self._sizes[person]) for chance, person in odds) if odds else UNPLACED

    def _on_match(self, match: Duplicate, rest: list[Duplicate]) -> Asked:
        also = [(self.proposal.persons[one.person].id, one.probability, one.reasons) for one in rest]
        data: dict[str, Any] = {"probability": match.probability, "reasons": match.reasons, "also": also}
        return self._on_persons(Queue.DUPLICATES, list(match[:2]), sum(map(self._merging, [match, *rest])), **data)

    def _merging(self, match: Duplicate) -> float:
        probability = self.trust.probability(Queue.DUPLICATES, match.probability, match.reasons)
        return probability * _joining(self._sizes[match.person], self._sizes[match.other])

    def _pair(self, match: Duplicate) -> frozenset[str]:
        return frozenset(self.proposal.persons[at].id for at in match[:2])

    def _agreement(self, mentions: list[int]) -> float:
        """The chance that two of these mentions mean the same person."""
        sample = mentions[:: len(mentions) // 8 + 1]
        shares: dict[int, float] = defaultdict(float)
        for at in sample:
            for person, probability, _ in self.proposal.candidates.get(at, ())[:9]:
                shares[person] += probability / len(sample)
        return sum(share * share for share in shares.values())

    def _on_span(self, queue: Queue, span: Span, gain: float, **data: Any) -> Asked:
        anchor, table = self.source.anchor(span), self.source.loaded[span.table]
        place = (table.row_ids[span.row], table.columns[span.column].pk, span.start, span.end)
        key, search = f"{queue}:{anchor.ref}", searchable([anchor.text])
        return Asked(key, queue.value, gain, search, {"text": anchor.text, **data}, *place)

    def _on_mention(self, queue: Queue, at: int, gain: float, **data: Any) -> Asked:
        span = Span(*(int(getattr(self.proposal.mentions, name)[at]) for name in Span._fields))
        return self._on_span(queue, span, gain, **data)._replace(mention_id=self.ids[at])

    def _on_persons(self, queue: Queue, pair: list[int], gain: float, **data: Any) -> Asked:
        """It is filed under the column in which the less mentioned of its persons first stands."""
        persons = [self.proposal.persons[at] for at in pair]
        key, text = ":".join([queue, *sorted(one.id for one in persons)]), " / ".join(one.display for one in persons)
        mentioned = sorted((at for at in pair if self._sizes[at]), key=self._sizes.__getitem__)
        asked = Asked(key, queue.value, gain, searchable([text]), {"text": text, **data})
        return self._about(asked._replace(column_id=self._columns[mentioned[0]] if mentioned else None), pair)

    def _about(self, asked: Asked, persons: list[int]) -> Asked:
        one, other, *_ = *(self.ids[at] for at in persons), None, None
        return asked._replace(person_id=one, other_id=other)

    @cached_property
    def _sizes(self) -> Counter[int]:
        return Counter(self.proposal.person.tolist())

    @cached_property
    def _columns(self) -> dict[int, int]:
        mentions = self.proposal.mentions
        persons, first = np.unique(self.proposal.person, return_index=True)
        places = zip(persons.tolist(), mentions.table[first].tolist(), mentions.column[first].tolist(), strict=True)
        return {person: self.source.loaded[table].columns[column].pk for person, table, column in places}


def _joining(one: int, other: int) -> float:
    """A person with no mention yet counts as having one."""
    one, other = max(one, 1), max(other, 1)
    return one * other / (one + other)
