"""Fitting a `Scorer` to labelled examples from several datasets."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize

from disambig.engine.weights import Features, Scorer, logistic

Bounds = Mapping[str, tuple[float | None, float | None]]


@dataclass(frozen=True)
class Examples:
    """The labelled cases of one dataset."""

    features: Features
    labels: ArrayLike
    """For each case, whether it is true, or the share of it that is."""
    weights: ArrayLike = 1.0


def fit_scorer(
    datasets: Mapping[str, Examples],
    *,
    start: Scorer | None = None,
    penalty: float = 1.0,
    bounds: Bounds | None = None,
    most: float = 2000.0,
) -> Scorer:
    """Logistic regression, with a ridge `penalty` that draws each weight to its value in `start`, or else to zero.

    A dataset counts as at most `most` cases, so that the largest does not decide alone. `bounds` keeps a weight to
    the sign that a reader would accept as a reason.
    """
    start = start or Scorer({})
    names = sorted({name for examples in datasets.values() for name in examples.features} | set(start.weights))
    matrix = np.vstack([_matrix(examples, names) for examples in datasets.values()])
    labels = np.concatenate([np.asarray(examples.labels, float) for examples in datasets.values()])
    weights = np.concatenate([_capped(examples, most) for examples in datasets.values()])
    prior = np.array([start.intercept, *(start.weights.get(name, 0.0) for name in names)])

    def loss(theta: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores, moved = matrix @ theta, theta - prior
        value = weights @ (np.logaddexp(0, scores) - labels * scores) + penalty * moved @ moved / 2
        return value, (weights * (logistic(scores) - labels)) @ matrix + penalty * moved

    limits = [(None, None), *((bounds or {}).get(name, (None, None)) for name in names)]
    intercept, *fitted = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=limits).x.tolist()
    return Scorer(dict(zip(names, fitted, strict=True)), intercept)


def each_left_out(datasets: Mapping[str, Examples]) -> Iterator[tuple[str, dict[str, Examples]]]:
    """Each dataset's name, with all the other datasets."""
    for name in datasets:
        yield name, {other: examples for other, examples in datasets.items() if other != name}


def log_loss(scorer: Scorer, examples: Examples) -> float:
    """The mean surprise of the labels, in nats."""
    labels = np.asarray(examples.labels, float)
    scores = scorer.log_odds(examples.features)
    return float(np.average(np.logaddexp(0, scores) - labels * scores, weights=_capped(examples, np.inf)))


def _matrix(examples: Examples, names: list[str]) -> NDArray[np.float64]:
    columns = [1.0, *(examples.features.get(name, 0.0) for name in names)]
    return np.column_stack([np.broadcast_to(np.asarray(each, float), np.shape(examples.labels)) for each in columns])


def _capped(examples: Examples, most: float) -> NDArray[np.float64]:
    weights = np.broadcast_to(np.asarray(examples.weights, float), np.shape(examples.labels))
    return weights * min(1.0, most / max(weights.sum(), 1.0))
