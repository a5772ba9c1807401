"""How well a window fits a person: a likelihood ratio that is measured on the file's own linked mentions.

A person's profile counts the features of its windows. A window speaks for a person, in kind k, with

    s_k = Σ log(1 + (share of the person's windows with f) / (share of all windows with f)) / √(its features of kind k)

Linked mentions are held out of their own profile, and are scored for their person and for a random rival. Logistic
regression on those scores gives the weights that turn them into a log likelihood ratio.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from disambig.engine.names import Floats
from disambig.engine.namesakes.context import Context
from disambig.engine.namesakes.matrices import Index, Matrix, by_row, incidence, row_of, totals, values_at, with_values
from disambig.engine.namesakes.sampling import Recurrences, lots, lowest
from disambig.engine.weights import by_hand, logistic

TRIALS = 2000
PROFILED, FEWEST_PERSONS = 20_000, 300  # the mentions that the trials are drawn from, and their persons


class Matches(NamedTuple):
    """The features that some windows share with the other windows of a person each."""

    pair: Index
    feature: Index
    times: Floats
    strength: Floats


@dataclass(frozen=True)
class Profiles:
    context: Context
    appearances: Matrix  # persons by windows, Boolean
    debut: Index  # for each person: see `sampling`
    repeats: float  # the share of mentions whose person is named again in the same window

    @cached_property
    def sizes(self) -> Index:
        return np.diff(np.asarray(self.appearances.indptr))

    def includes(self, person: Index, window: Index) -> Floats:
        return values_at(self.appearances, person, window)

    def log_ratios(self, window: Index, person: Index, hidden: Index) -> Floats:
        """For each window and person. The `hidden` feature is the mention itself."""
        return np.asarray(self._scores(window, person, hidden) @ self._weights)

    def questions(self, window: Index) -> Matrix:
        """A row for each window. Its product with a row of `answers`, plus `when_silent`, is the log ratio."""
        rows = self.context.seen[window]
        kind = self.context.kind[rows.indices]
        weights = self._weights[kind] / np.sqrt(self._breadth[by_row(rows, window), kind])
        return with_values(rows, weights)

    def answers(self, persons: Index) -> Matrix:
        """A row for each person of the file, which is filled for these."""
        counts = self._counts(persons)
        person = row_of(counts)
        strength = self._strength(counts.indices, counts.data, self.sizes[person])
        return with_values(counts, strength * (counts.indices != person))

    @cached_property
    def when_silent(self) -> Floats:
        """Each person's log ratio for a window that shares nothing with it. Having no rows at all is no advantage."""
        return np.asarray(-self._weights[-1] * np.where(self.sizes, self.sizes / (self.sizes + 1), 1))

    @cached_property
    def when_present(self) -> float:
        """The log ratio for a person whom the window names already. Prose repeats people, and lists do not."""
        company = self.appearances.nnz / np.count_nonzero(np.bincount(self.appearances.indices))
        return float(np.log(np.clip(self.repeats * len(self.sizes) / company, *by_hand.REPEATING)))

    @cached_property
    def sharpness(self) -> float:
        """From 0 to 1: in how many of the trials the window spoke clearly for the right person."""
        right = self._trials[0] @ self._weights
        return float(np.count_nonzero(right > np.log(by_hand.CLEAR_RATIO)) / (len(right) + 1))

    def reasons(self, window: Index, person: Index, hidden: Index) -> list[str]:
        """For each window and person, what speaks most for them in plain words, or nothing."""
        pair, feature, count, strength = self._matches(window, person, hidden)
        strength = strength * self._weights[self.context.kind[feature]]
        order = np.argsort(-strength, kind="stable")[: np.count_nonzero(strength > 0)]
        reasons, described = [""] * len(window), {}
        for at, seen, times in zip(pair[order].tolist(), feature[order].tolist(), count[order].tolist(), strict=True):
            if not reasons[at]:
                if seen not in described:
                    described[seen] = self.context.describe(seen)
                reasons[at] = described[seen] and f"{described[seen]} in {times:,.0f} other row{'s' * (times > 1)}"
        return reasons

    def _counts(self, persons: Index) -> Matrix:
        return incidence(persons, persons, (len(self.sizes),) * 2) @ self.appearances @ self.context.seen

    @cached_property
    def _breadth(self) -> Index:
        """Windows by kinds: how many features each has, not counting the mention itself among the people."""
        counts = np.column_stack([np.diff(kind.seen.indptr) for kind in self.context.kinds])
        counts[:, 0] -= 1
        return counts.clip(1)

    def _strength(self, feature: Index, count: Floats, size: Index | Floats) -> Floats:
        usual = np.maximum(self.context.frequency[feature] - 1, 1) / self.appearances.shape[1]
        return np.asarray(np.log1p((count - by_hand.MET_BY_CHANCE) / (size + 1) / usual))

    def _matches(self, window: Index, person: Index, hidden: Index) -> Matches:
        rows, own = self.context.seen[window], self.includes(person, window)
        pair, feature = row_of(rows), rows.indices
        count = values_at(self._counts(person).sorted_indices(), person[pair], feature) - own[pair]
        at = np.flatnonzero((count > 0) & (feature != hidden[pair]) & (feature != person[pair]))
        pair, feature, count = pair[at], feature[at], count[at]
        return Matches(pair, feature, count, self._strength(feature, count, self.sizes[person[pair]] - own[pair]))

    def _scores(self, window: Index, person: Index, hidden: Index) -> Floats:
        """For each window and person: s_k for each kind, and last how much of a profile there is to disagree with."""
        pair, feature, _, strength = self._matches(window, person, hidden)
        kinds, kind = len(self.context.kinds), self.context.kind[feature]
        scores = totals(pair * kinds + kind, strength / np.sqrt(self._breadth[window[pair], kind]), len(window) * kinds)
        others = self.sizes[person] - self.includes(person, window)
        return np.column_stack([scores.reshape(-1, kinds), -others / (others + 1)])

    @cached_property
    def _weights(self) -> Floats:
        """No agreement may count against a person."""
        right, wrong, distinct = self._trials
        scores, is_right = np.vstack([right, wrong]), np.repeat([1.0, 0.0], len(right))
        used = np.append(self.context.lifts > 0, True)
        weights = np.zeros(len(used))
        while distinct and used[:-1].any():
            weights[used] = _regression(scores[:, used], is_right, len(right) / distinct)
            if weights.min() >= 0:
                return weights
            used[weights.argmin()], weights[weights.argmin()] = False, 0
        return np.zeros(len(used))

    @cached_property
    def _trials(self) -> tuple[Floats, Floats, int]:
        """The scores of held-out mentions for their own persons and for rivals, and how many of them differ."""
        seen = Recurrences.of(self.appearances, self.debut)
        person, window = seen.person, seen.window
        step = min(len(person) // PROFILED, int(np.count_nonzero(self.sizes > 1)) // FEWEST_PERSONS) + 1
        at = np.flatnonzero((lots(seen.debut) * step < 1) & self.context.lifts.any())
        at = at[lowest(lots(seen.debut[at], window[at]), TRIALS)]
        # Each meets the person of the next as its rival, and a small file's few mentions meet several.
        turn, place = np.divmod(np.arange(TRIALS * bool(len(at))), max(len(at), 1))
        at, rivals = at[place], person[at.take(place + turn + 1, mode="wrap")]
        absent = self.includes(rivals, window[at]) == 0
        at, rivals = at[absent], rivals[absent]
        both = np.tile(at, 2)
        right, wrong = np.split(self._scores(window[both], np.append(person[at], rivals), person[both]), 2)
        return right, wrong, len(np.unique(at))


def _regression(scores: Floats, truth: Floats, ridge: float) -> Floats:
    """Logistic, by Newton's method. A library's would take longer to import than this takes to run."""
    weights = np.zeros(scores.shape[1])
    for _ in range(12):
        chance = logistic(scores @ weights)
        curvature = (scores.T * (chance * (1 - chance))) @ scores + ridge * np.eye(len(weights))
        weights += np.linalg.solve(curvature, scores.T @ (truth - chance) - ridge * weights)
    return weights
