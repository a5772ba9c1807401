"""What names left open is settled by the rows: which candidate a short form means, and which duplicates are one."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from disambig.engine.names import Floats
from disambig.engine.namesakes.draft import FREE, Draft, Unsettled
from disambig.engine.namesakes.lifetimes import Lifetimes
from disambig.engine.namesakes.matrices import (
    Index,
    Mask,
    Matrix,
    batches,
    best_of,
    by_row,
    own_columns,
    places_in_runs,
    ranks,
    row_of,
    totals,
)
from disambig.engine.namesakes.models import Models, logit
from disambig.engine.namesakes.profiles import Profiles
from disambig.engine.numbering import paired
from disambig.engine.proposal import Candidate, Duplicate
from disambig.engine.weights import by_hand

FEWEST, RANKED = 4, 12  # candidates that are kept of those whom a row has put in order
PAIRS = 2_000_000  # about the most that are held at once
SAMPLE = 20  # mentions of a possible duplicate
ALIKE = "its row is like this person's other rows"


@dataclass(frozen=True)
class Rows:
    """What the rows say about each mention."""

    profiles: Profiles
    lifetimes: Lifetimes
    window: Index  # for each mention
    hidden: Index  # for each mention: the feature that is the mention itself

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
        self.mentions, self.which, offered = unsettled
        self.entries = [candidate for candidates in offered for candidate in candidates]
        self.lengths = np.array(list(map(len, offered)))
        self.owner = np.repeat(np.arange(len(offered)), self.lengths)
        self.person = np.array([candidate.person for candidate in self.entries], dtype=np.intp)
        self.prior = np.array([candidate.probability for candidate in self.entries])

    def settle(self, rank: bool) -> None:
        """Link the mentions that one candidate nearly certainly fits, and if asked, put the others' in order."""
        for pairs in list(self._weighed()):
            best = best_of(pairs.place, pairs.probability)
            place, mentions = pairs.place[best], self.mentions[pairs.place[best]]
            by_dates = np.isin(place, pairs.place[pairs.is_impossible])
            is_moved = by_dates | np.isin(place, pairs.place[pairs.is_supported])
            probability = pairs.probability[best]
            is_sure = (
                (probability >= by_hand.SETTLED_BY_ROW)
                & (pairs.is_supported[best] | by_dates)
                & ~self.draft.unknowable[mentions]
            )
            self._link(
                mentions[is_sure], self.person[pairs.entry[best[is_sure]]], probability[is_sure], by_dates[is_sure]
            )
            if rank:
                self._rank(pairs, place[is_moved & ~is_sure])

    def _weighed(self) -> Iterator[Weighed]:
        profiles, window = self.rows.profiles, self.rows.window[self.mentions]
        questions, answers = self._factors()
        trust = np.interp(profiles.sharpness, by_hand.SHARPNESS, (0, 1))
        silent = self.prior * np.exp(trust * profiles.when_silent[self.person])
        unlisted = np.maximum(1 - totals(self.owner, self.prior, len(self.lengths)), 1e-3)
        all_silent = totals(self.owner, silent, len(self.lengths)) + unlisted
        costs = totals(row_of(questions), np.diff(answers.indptr)[questions.indices], len(window)) + RANKED
        for part in batches(costs, PAIRS):
            scores = questions[part] @ answers + self._first_by_name(self.which[part])
            place, entry = row_of(scores) + part.start, scores.indices
            person, is_supported = self.person[entry], trust * scores.data > 1e-6
            log_ratio = np.minimum(profiles.when_silent[person] + scores.data, 30)
            is_present = is_supported.copy()
            is_present[is_supported] = profiles.includes(person[is_supported], window[place[is_supported]]) > 0
            log_ratio[is_present] = profiles.when_present
            is_impossible = self.rows.lifetimes.are_impossible(self.mentions[place], person)
            weight = (
                self.prior[entry] * np.exp(trust * log_ratio) * np.where(is_impossible, by_hand.IMPOSSIBLE_BY_DATE, 1)
            )
            whole = totals(place, weight - silent[entry], len(window))[place] + all_silent[self.which[place]]
            yield Weighed(
                place,
                entry,
                np.minimum(weight / whole, by_hand.SUREST_BY_ROW),
                is_supported & ~is_impossible,
                is_impossible,
            )

    def _factors(self) -> tuple[Matrix, Matrix]:
        """Mentions by features, and features by candidates, where each tuple of candidates has features of its own."""
        rows = self.rows
        questions, keys = own_columns(
            rows.profiles.questions(rows.window[self.mentions], rows.hidden[self.mentions]), self.which
        )
        answers = rows.profiles.answers[self.person]
        wanted = paired(by_row(answers, self.owner), answers.indices)
        column = np.searchsorted(keys, wanted)
        asked = np.append(keys, -1)[column] == wanted
        places = column[asked].astype(np.int32), row_of(answers)[asked]
        return questions, Matrix((answers.data[asked], places), (len(keys), len(self.person)))

    def _first_by_name(self, which: Index) -> Matrix:
        counts = self.lengths[which].clip(max=RANKED)
        entries = np.repeat((np.cumsum(self.lengths) - self.lengths)[which], counts) + places_in_runs(counts)
        hair = np.full(len(entries), 1e-9, dtype=np.float32)  # a stored zero would be dropped
        return Matrix((hair, entries, np.append(0, np.cumsum(counts))), (len(which), len(self.person)))

    def _link(self, mentions: Index, person: Index, probability: Floats, by_dates: Mask) -> None:
        rows = self.rows

        def wording() -> list[str]:
            otherwise = np.where(by_dates, "the dates rule out the others", ALIKE).tolist()
            return [reason or other for reason, other in zip(rows.reasons(mentions, person), otherwise, strict=True)]

        self.draft.link(mentions, person, probability, wording)

    def _rank(self, pairs: Weighed, places: Index) -> None:
        at = np.flatnonzero(np.isin(pairs.place, places))
        at = at[np.lexsort((-pairs.probability[at], pairs.place[at]))]
        rank = ranks(pairs.place[at])
        at = at[(rank < FEWEST) | ((rank < RANKED) & (pairs.probability[at] > 0.01))]
        place, probability = pairs.place[at], pairs.probability[at]
        told = np.flatnonzero(pairs.is_supported[at] & (probability > 0.05))
        worded = dict(
            zip(
                told.tolist(),
                self.rows.reasons(self.mentions[place[told]], self.person[pairs.entry[at[told]]]),
                strict=True,
            )
        )
        ranked: dict[int, list[Candidate]] = {}
        columns = (column.tolist() for column in (self.mentions[place], pairs.entry[at], probability))
        for number, (mention, entry, chance) in enumerate(zip(*columns, strict=True)):
            person, _, reasons = self.entries[entry]
            reasons = (reason, *reasons) if (reason := worded.get(number)) else reasons
            ranked.setdefault(mention, []).append(Candidate(person, chance, reasons))
        self.draft.candidates.update({mention: tuple(candidates) for mention, candidates in ranked.items()})


class Duplicates:
    """Of two similar names, the rows of the smaller are scored for the larger, and a model weighs the pair anew."""

    def __init__(self, draft: Draft, rows: Rows, models: Models) -> None:
        self.draft, self.rows, self.models = draft, rows, models
        sizes = draft.sizes()
        identified = set(draft.pinned[draft.pinned >= len(draft.known)].tolist())
        self.pairs = {
            at: sorted(pair[:2], key=lambda person: (draft.is_known(person), sizes[person], -person))
            for at, pair in enumerate(draft.duplicates)
            if sizes[pair.person]
            and sizes[pair.other]
            and not identified.issuperset(pair[:2])
            and pair.reasons[:1] != ("same name",)
        }

    def weigh(self) -> None:
        if not self.pairs:
            return
        draft, rows = self.draft, self.rows
        smaller, larger = np.array(list(self.pairs.values())).T
        samples = [self._own[person][:SAMPLE] for person in smaller.tolist()]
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
        reasons = np.where((mean > 0) & ~meet, rows.reasons(mentions[best], larger), "").tolist()
        for at, probability, reason in zip(
            self.pairs, self.models["duplicate"].probability(features).tolist(), reasons, strict=True
        ):
            old = draft.duplicates[at]
            if old.ask:  # relatives share their rows too
                probability = min(probability, max(old.probability, 0.5))
            draft.duplicates[at] = old._replace(
                probability=probability, reasons=(*old.reasons, *filter(None, [reason]))
            )
        self._join([at for at, reason in zip(self.pairs, reasons, strict=True) if reason])

    def _join(self, supported: list[int]) -> None:
        """The surest first. Whoever has been joined to another takes no third along unseen."""
        draft, goals = self.draft, dict[int, int]()
        grown: set[int] = set()
        for at in sorted(supported, key=lambda at: -draft.duplicates[at].probability):
            pair, (smaller, larger) = draft.duplicates[at], self.pairs[at]
            is_free = not (draft.is_known(smaller) or smaller in goals or smaller in grown or larger in goals)
            is_alike = draft.persons[smaller].name.suffix == draft.persons[larger].name.suffix
            if (
                pair.probability >= by_hand.JOINED_DUPLICATE
                and not pair.ask
                and is_free
                and is_alike
                and self._name(smaller, larger)
            ):
                self._move(self._own[smaller], larger, pair)
                goals[smaller] = larger
                grown.add(larger)
        draft.hand_on({smaller: {larger: 1.0} for smaller, larger in goals.items()})
        moved = (
            pair._replace(person=goals.get(pair.person, pair.person), other=goals.get(pair.other, pair.other))
            for pair in draft.duplicates
        )
        draft.duplicates = sorted(moved, key=lambda pair: pair.probability) if goals else draft.duplicates

    def _name(self, smaller: int, larger: int) -> bool:
        """Give both the fuller name, if they may be one. One `Jiawei Han` names a few `J. Han`, but not hundreds."""
        draft = self.draft
        if (draft.pinned[self._own[smaller]] != FREE).any():
            return False
        if any(map(str.islower, draft.persons[smaller].name.first)) and not any(
            map(str.islower, draft.persons[larger].name.first)
        ):
            if len(self._own[larger]) > SAMPLE or draft.is_known(larger):
                return False
            draft.persons[larger] = draft.persons[smaller]
        return True

    def _move(self, mentions: Index, person: int, pair: Duplicate) -> None:
        self.draft.link(mentions, person, pair.probability, lambda: ["; ".join(pair.reasons)] * len(mentions))

    @cached_property
    def _own(self) -> list[Index]:
        return self.draft.mentions_by_person()
