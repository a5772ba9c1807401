"""What names left open is settled by the rows: which candidate a short form means, and which duplicates are one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from disambig.engine.names import Floats
from disambig.engine.namesakes.candidates import Entries, Unsettled
from disambig.engine.namesakes.draft import FREE, SAME_NAME, Draft
from disambig.engine.namesakes.lifetimes import Lifetimes
from disambig.engine.namesakes.matrices import (
    Index,
    Mask,
    Matrix,
    batches,
    best_of,
    by_row,
    own_columns,
    ranks,
    row_of,
    totals,
    values_at,
    with_values,
)
from disambig.engine.namesakes.models import Models, logit
from disambig.engine.namesakes.profiles import Profiles
from disambig.engine.numbering import ranges
from disambig.engine.proposal import Duplicate
from disambig.engine.weights import by_hand

FEWEST, RANKED = 4, 12  # candidates that are kept of those whom a row has put in order
PAIRS = 2_000_000  # about the most that are held at once
SAMPLE = 20  # mentions of a possible duplicate
HAIR = 1e-9  # stands for a score of zero, which a sparse matrix would drop
ALIKE = "its row is like this person's other rows"


@dataclass(frozen=True)
class Rows:
    """What the rows say about each mention."""

    profiles: Profiles
    lifetimes: Lifetimes
    window: Index  # for each mention
    hidden: Index  # for each mention: its own person, who is no evidence for it

    def reasons(self, mentions: Index, person: Index) -> list[str]:
        return self.profiles.reasons(self.window[mentions], person, self.hidden[mentions])


class Weighed(NamedTuple):
    """Pairs of a mention and a candidate, in the mentions' order."""

    place: Index  # the mention's, among the unsettled
    entry: Index  # the candidate's, among all candidates
    probability: Floats
    is_supported: Mask
    is_impossible: Mask


class ShortForms:
    """Each candidate's probability by name is multiplied by the likelihood ratio of the mention's window.

    Only the candidates who share a feature with the window are paired with it, and its first few by name. So the work
    does not grow with the number of people whom `J. Wang` fits.
    """

    def __init__(self, draft: Draft, rows: Rows, unsettled: Unsettled) -> None:
        self.draft, self.rows = draft, rows
        self.mentions, self.which, self.lengths, (self.owner, self.person, self.prior, self.reasons) = unsettled
        self.window = rows.window[self.mentions]
        self.trust = np.interp(rows.profiles.sharpness, by_hand.SHARPNESS, (0, 1))

    def settle(self, rank: bool) -> None:
        """Link the mentions that one candidate nearly certainly fits, and if asked, put the others' in order."""
        for pairs in list(self._weighed()):
            best = best_of(pairs.place, pairs.probability)
            place = pairs.place[best]
            by_dates = np.isin(place, pairs.place[pairs.is_impossible])
            is_sure = (pairs.probability[best] >= by_hand.SETTLED_BY_ROW) & (pairs.is_supported[best] | by_dates)
            is_sure &= ~self.draft.unknowable[self.mentions[place]]
            self._link(pairs, best[is_sure], by_dates[is_sure])
            if rank:
                self._rank(pairs, place[~is_sure & (by_dates | np.isin(place, pairs.place[pairs.is_supported]))])

    def _weighed(self) -> Iterator[Weighed]:
        questions, answers = self._factors()
        # What the candidates who are not paired with a mention weigh does not depend on the mention.
        silent = self.prior * np.exp(self.trust * self.rows.profiles.when_silent[self.person])
        least = max(self.rows.lifetimes.unlisted(), 1 - by_hand.SUREST_BY_ROW)
        unlisted = np.maximum(1 - totals(self.owner, self.prior, len(self.lengths)), least)
        all_silent = totals(self.owner, silent, len(self.lengths)) + unlisted
        costs = totals(row_of(questions), np.diff(answers.indptr)[questions.indices], len(self.mentions)) + RANKED
        for part in batches(costs, PAIRS):
            scores = questions[part] @ answers + self._first_by_name(self.which[part])
            place, entry = row_of(scores) + part.start, scores.indices
            is_supported = self.trust * scores.data > 1000 * HAIR
            is_impossible = self.rows.lifetimes.are_impossible(self.mentions[place], self.person[entry])
            ratio = self._ratios(place, self.person[entry], scores.data, is_supported)
            weight = self.prior[entry] * ratio * np.where(is_impossible, by_hand.IMPOSSIBLE_BY_DATE, 1)
            whole = totals(place, weight - silent[entry], 0)[place] + all_silent[self.which[place]]
            probability = np.minimum(weight / whole, by_hand.SUREST_BY_ROW)
            yield Weighed(place, entry, probability, is_supported & ~is_impossible, is_impossible)

    def _ratios(self, place: Index, person: Index, score: Floats, is_supported: Mask) -> Floats:
        """The score of someone whom the window names already says nothing: it is that window's own."""
        profiles, at = self.rows.profiles, np.flatnonzero(is_supported)
        log_ratio = np.minimum(profiles.when_silent[person] + score, 30)
        log_ratio[at[profiles.includes(person[at], self.window[place[at]]) > 0]] = profiles.when_present
        return np.asarray(np.exp(self.trust * log_ratio))

    def _factors(self) -> tuple[Matrix, Matrix]:
        """Mentions by features, and features by candidates, where each list of candidates has features of its own."""
        rows = self.rows
        questions, owner, feature = own_columns(rows.profiles.questions(self.window), self.which)
        answers = rows.profiles.answers(self.person)
        asked = Matrix((np.arange(1, len(owner) + 1), (owner, feature)), (len(self.lengths), answers.shape[1]))
        answers = with_values(answers, answers.data * np.isin(answers.indices, feature))[self.person]
        column = values_at(asked, by_row(answers, self.owner.astype(np.int32)), answers.indices)
        at = np.flatnonzero(column)
        places = column[at].astype(np.int32) - 1, row_of(answers)[at]
        return questions, Matrix((answers.data[at], places), (len(owner), len(self.person)))

    def _first_by_name(self, which: Index) -> Matrix:
        counts = self.lengths[which].clip(max=RANKED)
        entries = ranges((np.cumsum(self.lengths) - self.lengths)[which], counts)
        hair = np.full(len(entries), HAIR, dtype=np.float32)
        return Matrix((hair, entries, np.append(0, np.cumsum(counts))), (len(which), len(self.person)))

    def _link(self, pairs: Weighed, at: Index, by_dates: Mask) -> None:
        rows, mentions, person = self.rows, self.mentions[pairs.place[at]], self.person[pairs.entry[at]]

        def wording() -> list[str]:
            otherwise = np.where(by_dates, "the dates rule out the others", ALIKE).tolist()
            return [reason or other for reason, other in zip(rows.reasons(mentions, person), otherwise, strict=True)]

        self.draft.link(mentions, person, pairs.probability[at], wording)

    def _rank(self, pairs: Weighed, places: Index) -> None:
        at = np.flatnonzero(np.isin(pairs.place, places))
        at = at[np.lexsort((-pairs.probability[at], pairs.place[at]))]
        rank = ranks(pairs.place[at])
        at = at[(rank < FEWEST) | ((rank < RANKED) & (pairs.probability[at] > 0.01))]
        place, entry, probability = pairs.place[at], pairs.entry[at], pairs.probability[at]
        told, reasons = np.flatnonzero(pairs.is_supported[at] & (probability > 0.05)), self.reasons[entry]
        worded = self.rows.reasons(self.mentions[place[told]], self.person[entry[told]])
        for one, reason in zip(told.tolist(), worded, strict=True):
            reasons[one] = (reason, *reasons[one]) if reason else reasons[one]
        entries = Entries(np.searchsorted(places, place), self.person[entry], probability, reasons)
        self.draft.candidates.give(self.mentions[places], np.arange(len(places)), entries)


class Duplicates:
    """Of two similar names, the rows of the smaller are scored for the larger, and a model weighs the pair anew."""

    def __init__(self, draft: Draft, rows: Rows, models: Models) -> None:
        self.draft, self.rows, self.models = draft, rows, models
        self.own = draft.mentions_of([person for pair in draft.duplicates for person in pair[:2]])
        identified = set(draft.pinned[draft.pinned >= len(draft.known)].tolist())

        def is_open(pair: Duplicate) -> bool:
            is_decided = identified.issuperset(pair[:2]) or SAME_NAME in pair.reasons[:1]
            return not is_decided and pair.person in self.own and pair.other in self.own

        def precedence(person: int) -> tuple[bool, int, int]:
            return draft.is_known(person), len(self.own[person]), -person

        self.pairs = {at: sorted(one[:2], key=precedence) for at, one in enumerate(draft.duplicates) if is_open(one)}

    def weigh(self) -> None:
        if not self.pairs:
            return
        duplicates, (probabilities, reasons) = self.draft.duplicates, self._weighed()
        for at, probability, reason in zip(self.pairs, probabilities.tolist(), reasons, strict=True):
            old = duplicates[at]
            most = max(old.probability, 0.5) if old.ask else 1  # relatives share their rows too
            worded = (*old.reasons, reason) if reason else old.reasons
            duplicates[at] = old._replace(probability=min(probability, most), reasons=worded)
        self._join([at for at, reason in zip(self.pairs, reasons, strict=True) if reason])

    def _weighed(self) -> tuple[Floats, list[str]]:
        """For each pair its probability, and what in the rows speaks for it."""
        draft, rows = self.draft, self.rows
        smaller, larger = np.array(list(self.pairs.values())).T
        samples = [self.own[person][:SAMPLE] for person in smaller.tolist()]
        pair, mentions = np.repeat(np.arange(len(samples)), list(map(len, samples))), np.concatenate(samples)
        logs = rows.profiles.log_ratios(rows.window[mentions], larger[pair], rows.hidden[mentions])
        mean, best = totals(pair, logs, 0) / np.bincount(pair), best_of(pair, logs)
        meet = totals(pair, rows.profiles.includes(larger[pair], rows.window[mentions]), 0) > 0
        features = {
            "by name": logit(np.array([draft.duplicates[at].probability for at in self.pairs])),
            "rows for": np.log1p(mean.clip(0)) * ~meet,
            "rows against": (-mean).clip(0) * ~meet,
            "in one row": meet,
            "impossible by date": totals(pair, rows.lifetimes.are_impossible(mentions, larger[pair]), 0) > 0,
            "size": np.log(draft.sizes()[smaller]),
        }
        self.models.witness("duplicate", features, person=smaller, other=larger, draft=draft)
        reasons = np.where((mean > 0) & ~meet, rows.reasons(mentions[best], larger), "")
        return self.models["duplicate"].probability(features), reasons.tolist()

    def _join(self, supported: list[int]) -> None:
        """The surest first. Nobody is both joined to another and joined by a third, which would chain them unseen."""
        draft, goals, grown = self.draft, dict[int, int](), set[int]()
        for at in sorted(supported, key=lambda at: -draft.duplicates[at].probability):
            pair, (smaller, larger) = draft.duplicates[at], self.pairs[at]
            is_free = smaller not in goals and smaller not in grown and larger not in goals
            if is_free and self._may_join(pair, smaller, larger):
                self._move(pair, smaller, larger)
                goals[smaller] = larger
                grown.add(larger)
        draft.hand_on({smaller: {larger: 1.0} for smaller, larger in goals.items()})
        for at, pair in enumerate(draft.duplicates):
            if pair.person in goals or pair.other in goals:
                person, other = (goals.get(one, one) for one in pair[:2])
                draft.duplicates[at] = pair._replace(person=person, other=other)

    def _may_join(self, pair: Duplicate, smaller: int, larger: int) -> bool:
        """One `Jiawei Han` may name a few `J. Han`, but not hundreds."""
        draft = self.draft
        is_fixed = draft.is_known(smaller) or (draft.pinned[self.own[smaller]] != FREE).any()
        if pair.probability < by_hand.JOINED_DUPLICATE or pair.ask or is_fixed:
            return False
        return not self._is_fuller(smaller, larger) or (len(self.own[larger]) <= SAMPLE and not draft.is_known(larger))

    def _is_fuller(self, person: int, other: int) -> bool:
        """Whether it has a given name where the other has initials."""
        ours, theirs = (any(map(str.islower, self.draft.persons[at].name.first)) for at in (person, other))
        return ours and not theirs

    def _move(self, pair: Duplicate, smaller: int, larger: int) -> None:
        draft, mentions = self.draft, self.own[smaller]
        if self._is_fuller(smaller, larger):
            draft.persons[larger] = draft.persons[smaller]._replace(identifiers=draft.persons[larger].identifiers)
        draft.link(mentions, larger, pair.probability, lambda: ["; ".join(pair.reasons)] * len(mentions))
