"""Fitting the tagger: gradient descent (Adam) on the log probability of the allowed labels, with dropout."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from disambig.engine.mentions.features import Matrix
from disambig.engine.mentions.tagger import DILATIONS, LABELS, VECTORS, Chain, Tagger, normalised, vectors_of, windows
from disambig.engine.mentions.words import FEATURES, HEADINGS, SPELT
from disambig.engine.numbering import ranges
from scripts.fit.examples import Examples

WIDTH = 64
BATCH = 1500  # tokens
RATE = 0.004
DECAY = 0.03
LONGEST = 60  # tokens of a text


def fit_network(examples: Examples, names: Sequence[str], sizes: Sequence[int], epochs: int, seed: int = 0) -> Tagger:
    """`names` are those of the embeddings' rows, and `sizes` the widths of the three kinds of `examples.numbers`."""
    random = np.random.default_rng(seed)
    shapes = {
        "embeddings": (len(names), WIDTH),
        "numbers": (sum(sizes) + VECTORS, WIDTH),
        "labels": (WIDTH, len(LABELS)),
    }
    shapes |= {f"convolution {at}": (3 * WIDTH, WIDTH) for at in range(len(DILATIONS))}
    weights = {name: random.normal(0, 0.02 if name == "embeddings" else 0.08, shape) for name, shape in shapes.items()}
    weights |= {f"bias {at}": np.zeros(WIDTH) for at in range(len(DILATIONS))}
    weights["transitions"] = np.zeros((len(LABELS), len(LABELS)))
    weights["embeddings"][0] = 0
    weights["numbers"][-VECTORS:] /= 3
    tagger = Tagger(
        {name: row for row, name in enumerate(names)}, {k: w.astype(np.float32) for k, w in weights.items()}
    )
    optimiser = _Adam(tagger.weights)
    steps = epochs * len(examples.text) / BATCH
    for step, batch in enumerate(batch for _ in range(epochs) for batch in _batches(examples, random)):
        gradients, rows = _gradients(tagger, _with_dropout(batch, random), random)
        optimiser.step(gradients, rows, RATE * min((step + 1) / 100, max(1 - step / steps, 0.01)))
    parts = np.split(tagger.weights.pop("numbers"), np.cumsum(sizes))
    tagger.weights.update(zip(("words", "texts", "tokens", "vectors"), parts, strict=True))
    return tagger


def _batches(examples: Examples, random: np.random.Generator) -> Iterator[Examples]:
    starts = np.flatnonzero(np.diff(examples.text, prepend=-1))
    sizes = np.minimum(np.diff(starts, append=len(examples.text)), LONGEST)
    order = random.permutation(len(starts))
    for texts in np.array_split(order, len(examples.text) // BATCH):
        at = ranges(starts[texts], sizes[texts])
        yield Examples(np.repeat(np.arange(len(texts)), sizes[texts]), *(array[at] for array in examples[1:]))


def _with_dropout(batch: Examples, random: np.random.Generator) -> Examples:
    """A text often loses the letters of all its words, as if it were in a language that was never seen."""
    texts, tokens = batch.text[-1] + 1, len(batch.text)
    foreign = random.random(texts)[batch.text] < np.where(batch.prose, 0.6, 0.15)
    headed = random.random(tokens) > np.where(foreign & batch.prose, 0.3, 0.02)
    batch.rows[:, :SPELT] *= ~foreign[:, None] & (random.random((tokens, SPELT)) > 0.25)
    batch.rows[:, FEATURES - HEADINGS : FEATURES] *= headed[:, None]
    vectors = vectors_of(batch.pieces * (random.random(batch.pieces.shape) > 0.15))
    return batch._replace(numbers=np.hstack([batch.numbers, vectors]))


def _gradients(tagger: Tagger, batch: Examples, random: np.random.Generator) -> tuple[dict[str, Matrix], np.ndarray]:
    """By backpropagation. Of the embeddings, only the rows in use have one."""
    weights, (tokens, width) = tagger.weights, batch.rows.shape
    used = np.bincount(batch.rows.ravel()) > 0
    rows, columns = np.flatnonzero(used), (np.cumsum(used) - 1)[batch.rows.ravel()]
    sums = csr_array(((batch.rows.ravel() > 0).astype(np.float32), columns, np.arange(tokens + 1) * width))
    kept = (random.random((tokens, WIDTH), np.float32) > 0.1) / np.float32(0.9)
    layers = tagger.layers((sums @ weights["embeddings"][rows] + batch.numbers @ weights["numbers"]) * kept, batch.text)
    scores, chain = layers[-1] @ weights["labels"], Chain(batch.text, weights["transitions"])
    (free, free_moves), (held, held_moves) = (_expected(chain, scores, allowed) for allowed in (True, batch.allowed))
    by_score = (free - held) * (held.sum(axis=1, keepdims=True) > 0.5)  # labels that no path reaches teach nothing
    gradients = {"labels": layers[-1].T @ by_score, "transitions": free_moves - held_moves}
    by_layer = by_score @ weights["labels"].T
    for at, dilation in reversed(list(enumerate(DILATIONS))):
        by_added = by_layer * (layers[at + 1] > layers[at])
        gradients[f"convolution {at}"] = windows(layers[at], batch.text, dilation).T @ by_added
        gradients[f"bias {at}"] = by_added.sum(axis=0)
        mirrored = np.vstack([block.T for block in np.split(weights[f"convolution {at}"], 3)[::-1]])
        by_layer += windows(by_added, batch.text, dilation) @ mirrored
    by_sum = by_layer * (layers[0] > 0) * kept
    return gradients | {"embeddings": sums.T @ by_sum, "numbers": batch.numbers.T @ by_sum}, rows


def _expected(chain: Chain, scores: Matrix, allowed: np.ndarray | bool) -> tuple[Matrix, Matrix]:
    """How often each token takes each label, and how often each transition is made."""
    own, forward, backward = chain.messages(scores, allowed)
    marginals = np.empty_like(scores)
    marginals[chain.order] = normalised(forward * backward)
    later = slice(chain.steps[0].stop, None)
    position = np.empty_like(chain.order)
    position[chain.order] = np.arange(len(position))
    before, after = normalised(forward[position[chain.order[later] - 1]]), normalised((own * backward)[later])
    total = ((before @ chain.moves) * after).sum(axis=1, keepdims=True) + 1e-30
    return marginals, chain.moves * ((before / total).T @ after)


class _Adam:
    """Kingma and Ba (2015), with decoupled weight decay."""

    def __init__(self, weights: dict[str, Matrix]) -> None:
        self._weights = weights
        self._moments = {name: (np.zeros_like(each), np.zeros_like(each)) for name, each in weights.items()}

    def step(self, gradients: dict[str, Matrix], rows: np.ndarray, rate: float) -> None:
        for name, gradient in gradients.items():
            at = rows if name == "embeddings" else slice(None)
            means, squares = self._moments[name]
            mean = means[at] = 0.9 * means[at] + 0.1 * gradient
            square = squares[at] = 0.99 * squares[at] + 0.01 * gradient**2
            # The floor keeps a feature that is seldom wrong from moving as fast as one that often is.
            step = mean / (np.sqrt(square) + 0.05) + DECAY * self._weights[name][at]
            self._weights[name][at] -= rate * step
