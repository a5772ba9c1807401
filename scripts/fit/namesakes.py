"""Fits the models of `engine/namesakes/`.

The stage runs on each labelled file with the weights that it has, and every case that a model is shown is labelled by
the truth. What a model is shown depends on the models before it, so they are fitted in order.
"""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from disambig.engine.constraints import Constraints, Settings
from disambig.engine.names import Floats
from disambig.engine.namesakes import use_context
from disambig.engine.namesakes.blocks import Blocks
from disambig.engine.namesakes.draft import Draft
from disambig.engine.namesakes.matrices import Index, Mask, Matrix, totals
from disambig.engine.namesakes.merging import Groups, Pairs
from disambig.engine.namesakes.models import QUESTIONS, Models, file_name
from disambig.engine.numbering import paired
from disambig.engine.weights import Features, Scorer
from disambig.engine.weights.by_hand import VIGILANCE
from scripts.fit.logistic import Bounds, Examples, fit_scorer
from scripts.fit.namesake_sets import UNLABELLED, Labelled, all_sets

Cases = dict[str, dict[str, Examples]]
"""By model, and then by dataset."""


class _Plain(Scorer):
    """Stands in for a model that is not fitted yet, and ignores the features that it does not know."""

    def terms(self, features: Features) -> dict[str, Floats]:
        return {name: self.weights.get(name, 0) * np.asarray(values, float) for name, values in features.items()}


ORDER = (("duplicate", "join"), ("several",), ("crowded",), ("another",), ("placed",))
EXPLORING = _Plain({"likeness": 1.5}, 5.3), _Plain({"likeness": 2, "both are large": -0.1, "other's size": 0.4}, 6.5)
"""Two generous ways to join, so that the model sees pairs on both sides of its own limit."""
MOST = {"join": 1000, "several": 300, "crowded": 300, "another": 300, "placed": 1500, "duplicate": 200}
"""The most cases that a dataset counts as."""
POSITIVE, NEGATIVE = (0.0, None), (None, 0.0)
BOUNDS: dict[str, Bounds] = {
    "duplicate": {
        "rows for": POSITIVE,
        "rows against": NEGATIVE,
        "in one row": NEGATIVE,
        "impossible by date": (None, -2.0),
    },
    "several": {"in most rows": (None, -3.0), "just two unrelated circles": (2.0, None)},
}
"""Signs that a reader expects, and the least weights of clear cases that the labelled files hardly hold."""
SEARCHES = ("dblp-han", "aminer", "weps1", "zh-officers")


def fit(data: Path) -> None:
    for model, scorer in fitted(gathered(all_sets(data))).items():
        scorer.save(file_name(model))


def gathered(sets: Mapping[str, Labelled], vigilance: float | None = VIGILANCE) -> Cases:
    """Each model's cases, as it meets them when the models before it are fitted."""
    cases: Cases = {}
    scorers: dict[str, Scorer] = dict.fromkeys(QUESTIONS, _Plain({}))
    for models in ORDER:
        policies = [scorers | {"join": plain} for plain in EXPLORING] if "join" in models else [scorers]
        seen = {
            name: _Witness(labelled, models).run(policies if _is_search(name) else policies[:1], vigilance)
            for name, labelled in sets.items()
        }
        for model in models:
            cases[model] = {name: own[model] for name, own in seen.items() if model in own}
            scorers[model] = _fitted(model, cases[model])
    return cases


def fitted(cases: Cases, without: str = "") -> dict[str, Scorer]:
    """`without` names a dataset that is left out, with all its variants."""
    return {
        model: _fitted(model, {name: one for name, one in sets.items() if name.partition("/")[0] != without})
        for model, sets in cases.items()
    }


def _fitted(model: str, sets: Mapping[str, Examples]) -> Scorer:
    if model == "join":  # rows with few features say little of the scale on which likeness lies
        sets = {name: examples for name, examples in sets.items() if _is_search(name)}
    weighted = {name: _weighted(model, name, examples) for name, examples in sets.items()}
    return fit_scorer(weighted, penalty=0.1 if model == "join" else 2.0, bounds=BOUNDS.get(model), most=MOST[model])


def _is_search(name: str) -> bool:
    return name.partition("/")[0] in SEARCHES


def _weighted(model: str, name: str, examples: Examples) -> Examples:
    """A search by name has few names, and yet most of the namesakes."""
    scale = max(1, min(4, MOST[model] / np.sum(examples.weights))) if name in SEARCHES else 1
    return Examples(examples.features, examples.labels, np.multiply(examples.weights, scale))


class _Witness:
    """Labels the cases that the models are shown. Each method gives their labels and their weights."""

    def __init__(self, labelled: Labelled, wanted: tuple[str, ...]) -> None:
        self.labelled, self.true, self.wanted = labelled, labelled.true, wanted
        self.seen: dict[str, list[Examples]] = defaultdict(list)

    def run(self, policies: list[dict[str, Scorer]], vigilance: float | None = VIGILANCE) -> dict[str, Examples]:
        for scorers in policies:
            models = Models(scorers, self._see)
            use_context(
                [self.labelled.table],
                self.labelled.by_name,
                Constraints(),
                Settings(),
                self.labelled.context,
                models=models,
                vigilance=vigilance,
            )
            self.wanted = ("join",)
        return {model: _joined(parts, distinct=model == "join") for model, parts in self.seen.items()}

    def _see(self, model: str, features: Features, **cases: Any) -> None:
        if model not in self.wanted:
            return
        labels, weights = getattr(self, model)(**cases)
        if (at := weights > 0).any():
            kept = {name: np.broadcast_to(values, at.shape)[at] for name, values in features.items()}
            self.seen[model].append(Examples(kept, labels[at], weights[at]))

    def join(self, groups: Groups, pairs: Pairs) -> tuple[Floats, Floats]:
        """The label is the cosine of the two groups' true persons. A pair counts by what its join would move."""
        counts = self._counts(groups)
        sizes = np.sqrt(counts.multiply(counts).sum(axis=1))
        both = sizes[pairs.group] * sizes[pairs.other]
        same = counts[pairs.group].multiply(counts[pairs.other]).sum(axis=1) / both.clip(1)
        is_wanted = self._is_shared(groups.blocks) & (groups.blocks.sizes >= 4)
        return same, groups.size[pairs.group] * (both > 0) * is_wanted[groups.block[pairs.group]]

    def several(self, groups: Groups, second: Index) -> tuple[Mask, Floats]:
        """A name is several people if a third of what lies outside its main group is someone else's."""
        owner = self._owners(groups)
        side = groups.size * (groups.is_side) * (owner != UNLABELLED) * (owner[groups.first] != UNLABELLED)
        outside, others = (
            totals(groups.first, side * which, 0)[second - 1] for which in (1, owner != owner[groups.first])
        )
        return others > outside / 3, outside.clip(max=100) ** 0.7

    crowded = several

    def another(self, groups: Groups) -> tuple[Mask, Floats]:
        owner = self._owners(groups)
        is_new = np.zeros(len(owner), dtype=bool)
        is_new[np.unique(paired(groups.block, owner + 1), return_index=True)[1]] = True
        is_side = groups.is_side
        return is_new, np.sqrt(groups.size) * is_side * (owner != UNLABELLED) * self._is_shared(groups.blocks)[
            groups.block
        ]

    def placed(self, blocks: Blocks, draft: Draft) -> tuple[Mask, Floats]:
        true, person = self._of_observations(blocks), np.zeros(len(blocks.block), dtype=np.intp)
        person[blocks.observation] = draft.person[blocks.mentions]
        return _commonest(draft.person, self.true)[person] == true, ((true != UNLABELLED) & (person >= 0)) * 1.0

    def duplicate(self, person: Index, other: Index, draft: Draft) -> tuple[Mask, Floats]:
        owner = _commonest(draft.person, self.true)
        return owner[person] == owner[other], ((owner[person] != UNLABELLED) & (owner[other] != UNLABELLED)) * 1.0

    def _of_observations(self, blocks: Blocks) -> Index:
        true = np.full(len(blocks.block), UNLABELLED)
        np.maximum.at(true, blocks.observation, self.true[blocks.mentions])
        return true

    def _is_shared(self, blocks: Blocks) -> Mask:
        true = self._of_observations(blocks)
        return (
            np.bincount(np.unique(paired(blocks.block, true)[true != UNLABELLED]) >> 32, minlength=len(blocks.sizes))
            > 1
        )

    def _counts(self, groups: Groups) -> Matrix:
        """Groups by true persons."""
        true = self._of_observations(groups.blocks)[groups.observations]
        at = true != UNLABELLED
        return Matrix((np.ones(at.sum()), (groups.group[at], true[at])), (len(groups.size), self.true.max() + 1))

    def _owners(self, groups: Groups) -> Index:
        return _commonest(groups.group, self._of_observations(groups.blocks)[groups.observations])[: len(groups.size)]


def _commonest(label: Index, true: Index) -> Index:
    """For each label its commonest true person, or UNLABELLED; and so for any later label."""
    pairs, counts = np.unique(paired(label, true)[(label >= 0) & (true != UNLABELLED)], return_counts=True)
    pairs, commonest = pairs[np.argsort(counts, kind="stable")], np.full(2 * len(label) + label.max(), UNLABELLED)
    commonest[pairs >> 32] = pairs & 0xFFFFFFFF
    return commonest


def _joined(parts: list[Examples], distinct: bool) -> Examples:
    """A pair that is not joined comes up round after round, and is to count once."""
    features = {name: np.concatenate([np.asarray(part.features[name]) for part in parts]) for name in parts[0].features}
    labels, weights = (np.concatenate([getattr(part, field) for part in parts]) for field in ("labels", "weights"))
    at = np.arange(len(labels))
    if distinct:
        same = np.column_stack(
            [features[name] for name in ("likeness", "both are large", "other's size", "common name")]
        )
        at = np.unique(same.round(5), axis=0, return_index=True)[1]
    return Examples({name: values[at] for name, values in features.items()}, labels[at], weights[at])
