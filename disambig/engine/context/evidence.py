"""How far each kind of context predicts identity in this file, measured on its certain mentions.

A person's profile counts the features of its scenes. A scene speaks for a person, in kind k, with

    s_k = Σ log(1 + (share of the person's scenes with f) / (share of all scenes with f)) / √(its features of kind k)

Certain mentions are held out of their own profile and scored for their person and for a random rival. A kind that
does not clearly prefer the right one is dropped. Logistic regression on the rest gives a log likelihood ratio.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from disambig.engine.context.features import Features
from disambig.engine.names import Floats
from disambig.engine.namesakes.matrices import Index, Matrix, batches, best_of, by_row, row_of, totals, values_at

TRIALS = 4000
DISCOUNT = 0.5  # anyone meets something once by chance
LEAST_Z = 3.5
LEAST_LIFT = 0.25  # the share of a kind's agreement that chance does not explain
FAINT, MISLED = 5, 0.1  # a likelihood ratio, and a share of the trials
RIDGE = 1.0


@dataclass(frozen=True)
class Profiles:
    features: Features
    appearances: Matrix  # persons by scenes, Boolean

    @cached_property
    def counts(self) -> Matrix:
        counts = self.appearances @ self.features.seen
        counts.sort_indices()
        return counts

    @cached_property
    def sizes(self) -> Index:
        return np.diff(np.asarray(self.appearances.indptr))

    def includes(self, person: Index, scene: Index) -> Floats:
        return values_at(self.appearances, person, scene)

    def scores(self, scene: Index, person: Index, hidden: Index) -> Floats:
        """For each scene and person: s_k for each kind, and last how much of a profile there is to disagree with."""
        kinds, own = len(self.features.kinds), self.includes(person, scene)
        scores = np.zeros((len(scene), kinds + 1))
        for part in batches(np.diff(self.features.seen.indptr)[scene], 1_000_000):
            pair, feature, _, strength = self._matches(scene[part], person[part], hidden[part], own[part])
            kind = self.features.kind[feature]
            strength /= np.sqrt(self._breadth[scene[part][pair], kind])
            scores[part, :kinds] = totals(pair * kinds + kind, strength, len(own[part]) * kinds).reshape(-1, kinds)
        others = self.sizes[person] - own
        scores[:, kinds] = -others / (others + 1)
        return scores

    def strongest(self, scene: Index, person: Index, hidden: Index, weights: Floats) -> list[str]:
        """For each scene and person, what speaks most for them in plain words, or nothing."""
        pair, feature, count, strength = self._matches(scene, person, hidden, self.includes(person, scene))
        strength = strength * weights[self.features.kind[feature]]
        best = best_of(pair, strength)
        best = best[strength[best] > 0]
        reasons = [""] * len(scene)
        for at, seen, times in zip(pair[best].tolist(), feature[best].tolist(), count[best].tolist(), strict=True):
            reasons[at] = f"{self.features.describe(seen)} in {times:,.0f} other row{'s' * (times > 1)}"
        return reasons

    @cached_property
    def _breadth(self) -> Index:
        """Scenes by kinds: how many features each has, not counting the mention itself among the people."""
        counts = np.column_stack([np.diff(kind.seen.indptr) for kind in self.features.kinds])
        counts[:, 0] -= 1
        return counts.clip(1)

    def _matches(self, scene: Index, person: Index, hidden: Index, own: Floats) -> tuple[Index, Index, Floats, Floats]:
        """What each scene shares with its person's other scenes. The hidden feature is the mention itself."""
        rows = self.features.seen[scene]
        pair = row_of(rows)
        count = values_at(self.counts, by_row(rows, person), rows.indices)
        at = np.flatnonzero(count)
        pair, feature, count = pair[at], rows.indices[at], count[at] - own[pair[at]]
        at = np.flatnonzero((count > 0) & (feature != hidden[pair]) & (feature != person[pair]))
        pair, feature, count = pair[at], feature[at], count[at]
        share = (count - DISCOUNT) / (self.sizes[person[pair]] - own[pair] + 1)
        usual = np.maximum(self.features.scenes_with[feature] - 1, 1) / self.appearances.shape[1]
        return pair, feature, count, np.log1p(share / usual)


@dataclass(frozen=True)
class Trials:
    """The scores of held-out mentions for their own persons, and for rivals."""

    right: Floats
    wrong: Floats
    mentions: int  # how many different ones

    @classmethod
    def on(cls, profiles: Profiles) -> "Trials":
        person, scene = row_of(profiles.appearances), profiles.appearances.indices
        usable = np.flatnonzero(profiles.sizes[person] > 1)
        random = np.random.default_rng(0)
        # A small file's few mentions each meet several rivals.
        rivals = person[random.choice(usable, TRIALS)] if len(usable) else usable
        at = np.resize(random.choice(usable, min(len(usable), TRIALS), replace=False), len(rivals))
        absent = profiles.includes(rivals, scene[at]) == 0
        at, rivals = at[absent], rivals[absent]
        right, wrong = (profiles.scores(scene[at], whose, person[at]) for whose in (person[at], rivals))
        return cls(right, wrong, len(np.unique(at)))

    @cached_property
    def lift(self) -> Floats:
        """For each kind, the share of its agreement that is not chance; zero unless that is beyond doubt."""
        if self.mentions < 2:
            return np.zeros(self.right.shape[1] - 1)
        gain = (self.right - self.wrong)[:, :-1]
        z = gain.mean(axis=0) / (gain.std(axis=0) + 1e-9) * np.sqrt(self.mentions)
        lift = gain.mean(axis=0) / (self.right[:, :-1].mean(axis=0) + 1e-9)
        return np.where((z >= LEAST_Z) & (lift >= LEAST_LIFT), lift, 0)

    @cached_property
    def is_faint(self) -> bool:
        """Whether context says little for the usual mention's person, and often speaks for a stranger."""
        right, wrong = self.right @ self.weights, self.wrong @ self.weights
        return bool(np.median(right) < np.log(FAINT) and np.mean(wrong > 0) > MISLED)

    @cached_property
    def weights(self) -> Floats:
        """What turns scores into a log likelihood ratio. No agreement may count against a person."""
        scores = np.vstack([self.right, self.wrong])
        is_right = np.arange(len(scores)) < len(self.right)
        used = np.append(self.lift > 0, True)
        weights = np.zeros(len(used))
        while True:
            weights[used] = _logistic(scores[:, used], is_right.astype(float), RIDGE * len(self.right) / self.mentions)
            if weights.min() >= 0:
                return weights
            used[weights.argmin()], weights[weights.argmin()] = False, 0


def _logistic(scores: Floats, truth: Floats, ridge: float) -> Floats:
    """Newton's method. A library's would take longer to import than this takes to run."""
    weights = np.zeros(scores.shape[1])
    for _ in range(12):
        chance = 0.5 + 0.5 * np.tanh(scores @ weights / 2)
        curvature = (scores.T * (chance * (1 - chance))) @ scores + ridge * np.eye(len(weights))
        weights += np.linalg.solve(curvature, scores.T @ (truth - chance) - ridge * weights)
    return weights
