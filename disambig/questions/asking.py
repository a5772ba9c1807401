"""The questions that an index leaves, each with the gain in B-cubed that its answer is expected to bring.

A gain is the mean of precision and recall, summed over all mentions. Joining groups of `a` and `b` mentions that are
one person gains `ab / (a + b)`, and so does parting two that are not.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, pairwise

import numpy as np

from disambig.engine import identifiers
from disambig.engine.numbering import distinct, first_of, numbered
from disambig.engine.proposal import AMBIGUOUS, Candidate, Duplicate, Split
from disambig.engine.spans import span_of, spans_of
from disambig.index import Index, Question, Queue
from disambig.questions.leftovers import leftovers
from disambig.questions.trust import Trust

WORTH_ASKING, LONG_SHOT = 0.2, 0.05
SURE = 0.95  # a link of this confidence is never asked about
WORTH_CHECKING = 0.25  # nor one whose answer is expected to gain less
OFFERED = 9  # candidates, one for each digit
ALSO = 7  # further matches beside a pair: the digits that "same" and "different" leave
UNPLACED = 0.3  # the gain of a mention that has no candidate
ASKED_AGAIN = 0.15  # of the gain of a split whose proposed group an expert has left in place: others may still go
SAME_IDENTIFIER = 0.95


def ask(index: Index, apart: Collection[frozenset[str]], trust: Trust) -> list[Question]:
    """`apart` are the pairs of ids that experts have told apart."""
    asker = _Asker(index, apart, trust)
    asked = chain(
        asker.ambiguous(),
        asker.unsure_links(),
        asker.duplicates(),
        asker.namesakes(),
        asker.columns(),
        leftovers(index, trust),
    )
    return list(map(_rounded, asked))


def _rounded(question: Question) -> Question:
    """So that a run which barely changes a question need not store it again."""
    probability = question.probability and round(float(question.probability), 3)
    return question._replace(gain=float(f"{question.gain:.3g}"), probability=probability)


@dataclass(frozen=True)
class _Asker:
    index: Index
    apart: Collection[frozenset[str]]
    trust: Trust

    def ambiguous(self) -> Iterator[Question]:
        """An answer can be widened, and the engine learns from it: so one mention of a spelling stands for the rest."""
        proposal, mentions = self.index.proposal, self.index.proposal.mentions
        unsettled = np.flatnonzero((proposal.person == AMBIGUOUS) & ~self.index.vouched)
        spans = dict(zip(unsettled.tolist(), spans_of(mentions, unsettled), strict=True))
        alike, moving = defaultdict(list), cache(self._moving)
        for at, spelling in zip(spans, mentions.spelling[unsettled].tolist(), strict=True):
            alike[mentions.spellings[spelling].whole].append(at)
        for text, own in alike.items():
            ranked = [proposal.candidates.get(at, ()) for at in own]
            gains = [moving(candidates[:OFFERED]) for candidates in ranked]
            best = max(gains)
            gains[gains.index(best)] += _agreement(ranked) * (sum(gains) - best)
            for at, candidates, gain in zip(own, ranked, gains, strict=True):
                likeliest = tuple([one.person for one in candidates[:2]])
                yield Question(Queue.AMBIGUOUS, text, gain, likeliest, None, (), candidates, spans[at], at)

    def unsure_links(self) -> Iterator[Question]:
        """A spelling that went to one person with some doubt is asked about once, if enough mentions hang on it."""
        index, proposal, mentions = self.index, self.index.proposal, self.index.proposal.mentions
        is_unsure = (index.link_odds < SURE) & (proposal.person != AMBIGUOUS)
        wanted = {mentions.spellings[at].text for at in distinct(mentions.spelling[is_unsure]).tolist()}
        written = (f"{one.name.title}\n{one.whole}" if one.text in wanted else "" for one in mentions.spellings)
        texts, text_of = numbered(written)
        text, odds = text_of[mentions.spelling], index.link_odds
        first, count = first_of(text, len(texts)), np.bincount(text, minlength=len(texts))
        settled = ~is_unsure | (proposal.person != proposal.person[first[text]])
        settled |= index.holding.held
        unsure = (np.bincount(text[settled], minlength=len(texts)) == 0) & (count > 1)
        for at, size in zip(first[unsure].tolist(), count[unsure].tolist(), strict=True):
            person, span = int(proposal.person[at]), span_of(mentions, at)
            rest, spelling = index.sizes[person] - size, mentions.spellings[mentions.spelling[at]]
            is_own_name = spelling.name == proposal.persons[person].name  # then the doubt is that of a namesake
            if rest and not is_own_name and (gain := (1 - odds[at]) * _joining(size, rest)) >= WORTH_CHECKING:
                candidates = (Candidate(person, float(odds[at]), (proposal.reasons[at],)),)
                yield Question(Queue.AMBIGUOUS, spelling.text, gain, (person,), None, (), candidates, span, at)

    def duplicates(self) -> Iterator[Question]:
        """One question shows a person's best match with the next best beside it, and so gains what they all would.

        A long shot gets no question of its own, and is dropped once an expert has seen it and passed it over.
        """
        sizes, persons = self.index.sizes, self.index.proposal.persons
        matches: dict[int, dict[int, Duplicate]] = defaultdict(dict)
        for match in filter(self._may_be_one, [*self.index.proposal.duplicates, *self._sharing_an_identifier()]):
            smaller, larger = sorted(match[:2], key=lambda at: (sizes[at], persons[at].id))
            matches[smaller][larger] = match._replace(person=larger, other=smaller)
        for own in matches.values():
            ranked = sorted(own.values(), key=self._merging, reverse=True)
            fresh = [one for one in ranked if self._pair(one) not in self.trust.seen]
            for match in ranked:
                if fresh and match is fresh[0]:
                    yield self._on_match(match, fresh[1 : 1 + ALSO])
                elif match.probability >= WORTH_ASKING:
                    yield self._on_match(match, [])

    def namesakes(self) -> Iterator[Question]:
        """An unlikely split is asked about only where much is at stake."""
        for split in {one.person: one for one in self.index.proposal.splits if one.probability >= LONG_SHOT}.values():
            person, probability = self.index.proposal.persons[split.person], split.probability
            curation = self.index.curated.get(person.id)
            if (curation and curation.whole) or not (stake := self._parting(split)):
                continue
            if probability >= WORTH_ASKING or probability * stake >= 0.5:
                gain = self.trust.probability(Queue.NAMESAKES, probability) * stake
                if (person.id, *split.groups[1].marks[:1]) in self.trust.stayed:
                    gain *= ASKED_AGAIN
                reasons = tuple(", ".join(group.marks) for group in split.groups)
                yield Question(Queue.NAMESAKES, person.display, gain, (split.person,), probability, reasons)

    def columns(self) -> Iterator[Question]:
        """One answer settles every name that the column would split."""
        for table, column, _, persons, probability in self.index.proposal.columns:
            gain = probability * sum(_joining(1, self.index.sizes[at] - 1) for at in persons)
            header, examples = self.index.tables[table].columns[column].header, [Candidate(at, 0) for at in persons[:4]]
            reasons = (f"{len(persons):,} {'names come' if persons[1:] else 'name comes'} with several values in it",)
            yield Question(
                Queue.NAMESAKES, header, gain, (), probability, reasons, examples, kind="column", column=(table, column)
            )

    def _sharing_an_identifier(self) -> Iterator[Duplicate]:
        bearers = defaultdict(list)
        for at, person in enumerate(self.index.proposal.persons):
            key = identifiers.key if at < len(self.index.curated) else str.casefold  # the engine's are normalised
            for identifier in person.identifiers if at not in self.index.unlisted else ():
                bearers[key(identifier)].append((at, identifier))
        for alike in (alike for alike in bearers.values() if len(alike) > 1):
            for (one, identifier), (other, _) in pairwise(alike):
                yield Duplicate(one, other, SAME_IDENTIFIER, (f"both have the identifier {identifier}",))

    def _may_be_one(self, match: Duplicate) -> bool:
        one, other = (self.index.proposal.persons[at].identifiers for at in match[:2])
        gone = match.person in self.index.unlisted or match.other in self.index.unlisted
        parted = self._pair(match) in self.apart or (one and other and identifiers.clash(one, other))
        return match.person != match.other and not gone and not parted

    def _on_match(self, match: Duplicate, rest: list[Duplicate]) -> Question:
        text = " / ".join(self.index.proposal.persons[at].display for at in match[:2])
        also = [Candidate(one.person, one.probability, one.reasons) for one in rest]
        gain = sum(map(self._merging, [match, *rest]))
        return Question(Queue.DUPLICATES, text, gain, match[:2], match.probability, match.reasons, also)

    def _moving(self, candidates: Sequence[Candidate]) -> float:
        """An ambiguous mention counts for its first candidate: it may have to leave that one, and join another."""
        odds = [(1 - one.probability if at == 0 else one.probability, one.person) for at, one in enumerate(candidates)]
        return sum(chance * _joining(1, self.index.sizes[person]) for chance, person in odds) if odds else UNPLACED

    def _merging(self, match: Duplicate) -> float:
        probability = self.trust.probability(Queue.DUPLICATES, match.probability, match.reasons)
        return probability * _joining(self.index.sizes[match.person], self.index.sizes[match.other])

    def _parting(self, split: Split) -> float:
        """The gain if the second group is someone else. Decisions may have taken its mentions elsewhere."""
        mentions = list(split.groups[1].mentions) if len(split.groups) > 1 else []
        leaving = int(np.count_nonzero(self.index.proposal.person[mentions] == split.person))
        staying = self.index.sizes[split.person] - leaving
        return _joining(leaving, staying) if leaving and staying else 0

    def _pair(self, match: Duplicate) -> frozenset[str]:
        return frozenset(self.index.proposal.persons[at].id for at in match[:2])


def _agreement(ranked: Sequence[Sequence[Candidate]]) -> float:
    """The chance that two mentions with these candidates mean the same person."""
    sample = ranked[:: len(ranked) // 8 + 1]
    shares: dict[int, float] = defaultdict(float)
    for candidates in sample:
        for person, probability, _ in candidates[:OFFERED]:
            shares[person] += probability / len(sample)
    return sum(share * share for share in shares.values())


def _joining(one: int, other: int) -> float:
    """A person with no mention yet counts as having one."""
    one, other = max(one, 1), max(other, 1)
    return one * other / (one + other)
