import numpy as np
import pytest

from disambig.engine import weights
from disambig.engine.weights import Scorer
from scripts.fit.logistic import Examples, fit_scorer, log_loss


def drawn(scorer, cases=20_000):
    random = np.random.default_rng(0)
    features = {name: random.normal(size=cases) for name in scorer.weights}
    return Examples(features, random.random(cases) < scorer.probability(features))


def test_fitting_finds_the_weights_that_made_the_labels():
    examples = drawn(Scorer({"good": 2.0, "bad": -1.0}, 0.5))
    fitted = fit_scorer({"set": examples})
    assert (fitted.intercept, *fitted.weights.values()) == pytest.approx((0.5, -1.0, 2.0), abs=0.1)
    assert log_loss(fitted, examples) < log_loss(Scorer({"good": 0, "bad": 0}), examples)


def test_a_weight_without_examples_keeps_its_start_and_a_bound_holds():
    fitted = fit_scorer({"set": drawn(Scorer({"bad": -1.0}))}, start=Scorer({"unseen": 3.0}), bounds={"bad": (0, None)})
    assert fitted.weights == pytest.approx({"bad": 0, "unseen": 3.0})


def test_a_saved_scorer_loads(tmp_path, monkeypatch):
    monkeypatch.setattr(weights, "FOLDER", tmp_path)
    Scorer({"good": 2.0}, -2.0).save("trial")
    assert Scorer.load("trial").probability({"good": [1, -1000]}).tolist() == pytest.approx([0.5, 0])
