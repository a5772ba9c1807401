"""Everything that was fitted, as files that `python -m scripts.fit` writes, and in `by_hand` the few other numbers."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

FOLDER = Path(__file__).parent

Features = Mapping[str, ArrayLike]
"""For each named feature, one value or an array with a value for each case. A feature that is left out is zero."""


@dataclass(frozen=True)
class Scorer:
    """A logistic model: log-odds = intercept + sum of weight × feature."""

    weights: Mapping[str, float]
    intercept: float = 0.0

    @staticmethod
    @cache
    def load(name: str) -> "Scorer":
        return Scorer(**json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8")))

    def save(self, name: str) -> None:
        weights = {feature: round(weight, 3) for feature, weight in sorted(self.weights.items())}
        text = json.dumps({"intercept": round(self.intercept, 3), "weights": weights}, indent=1)
        (FOLDER / f"{name}.json").write_text(text + "\n", encoding="utf-8")
        Scorer.load.cache_clear()

    def terms(self, features: Features) -> dict[str, NDArray[np.float64]]:
        """What each feature adds to the log-odds. A feature that was never fitted is a KeyError."""
        return {name: self.weights[name] * np.asarray(values, np.float64) for name, values in features.items()}

    def log_odds(self, features: Features) -> NDArray[np.float64]:
        return np.asarray(sum(self.terms(features).values(), self.intercept), np.float64)

    def probability(self, features: Features) -> NDArray[np.float64]:
        return logistic(self.log_odds(features))


def logistic(log_odds: ArrayLike) -> NDArray[np.float64]:
    """The probability that has these log-odds."""
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-np.asarray(log_odds, np.float64))))
