"""ART1 as a scikit-learn estimator. The engine never imports this file: scikit-learn is slow to load."""

from numbers import Real
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import check_is_fitted, validate_data

from disambig.engine.names import Ints
from disambig.engine.namesakes.art1 import Categories, feature_lists

Rows = Any  # whatever scikit-learn takes for a matrix, dense or sparse


class ART1(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Cluster Boolean rows in one pass; `disambig.engine.namesakes.art1` has the formulas and the paper.

    Parameters
    ----------
    vigilance : the share of a row's features that a category must have for the row to join it.
    beta : the choice parameter. The larger it is, the more the absolute overlap counts.

    Attributes
    ----------
    labels_ : the category of each row of the last call of `fit` or `partial_fit`.
    categories_ : the network, with one set of features for each category in `prototypes`.
    """

    categories_: Categories
    _parameter_constraints = {
        "vigilance": [Interval(Real, 0, 1, closed="both")],
        "beta": [Interval(Real, 0, None, closed="neither")],
    }

    def __init__(self, vigilance: float = 0.75, beta: float = 1.0) -> None:
        self.vigilance = vigilance
        self.beta = beta

    def fit(self, X: Rows, y: None = None) -> Self:
        """Forget what was learnt, and learn these rows. Any value but zero counts as true."""
        if hasattr(self, "categories_"):
            del self.categories_
        return self.partial_fit(X)

    def partial_fit(self, X: Rows, y: None = None) -> Self:
        """Learn more rows. The earlier ones keep their categories."""
        self._validate_params()
        first = not hasattr(self, "categories_")
        rows = self._features(X, reset=first)
        if first:
            self.categories_ = Categories(self.vigilance, self.beta)
        self.labels_ = np.fromiter(map(self.categories_.learn, rows), dtype=np.int32)
        return self

    def predict(self, X: Rows) -> Ints:
        """The category that resonates with each row, or -1. Nothing is learnt."""
        check_is_fitted(self)
        return np.fromiter(map(self.categories_.resonating, self._features(X, reset=False)), dtype=np.int32)

    def _features(self, X: Rows, reset: bool) -> list[list[int]]:
        return list(feature_lists(sparse.csr_array(validate_data(self, X, accept_sparse="csr", reset=reset))))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
