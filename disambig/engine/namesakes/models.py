"""This stage's fitted models, and the way in which the script that fits them gets to see their cases."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from disambig.engine.names import Floats
from disambig.engine.weights import Scorer

QUESTIONS = {
    "join": "two groups of a shared name are one person",
    "several": "a name whose rows form several groups is several people",
    "crowded": "it is so, given how many of the file's other names are",
    "another": "a group of such a name is a person of its own",
    "placed": "an observation is with its own person",
    "duplicate": "two similar names are one person",
}
"""Each model gives the probability that…"""


def file_name(model: str) -> str:
    return f"namesakes-{model}"


@dataclass(frozen=True)
class Models:
    replaced: Mapping[str, Scorer] = field(default_factory=dict)  # those that are not the saved ones
    witness: Callable[..., None] = lambda model, features, **cases: None

    def __getitem__(self, model: str) -> Scorer:
        return self.replaced.get(model) or Scorer.load(file_name(model))


def logit(probability: Floats) -> Floats:
    probability = probability.clip(1e-4, 1 - 1e-4)
    return np.log(probability / (1 - probability))
