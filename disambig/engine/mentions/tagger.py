"""The tagger, which gives each token the probability of each label.

A small convolutional network scores the labels from the features of a token and of four tokens on either side. A
linear-chain conditional random field (Lafferty et al., 2001) joins the scores of a text, and the forward-backward
algorithm gives its marginals. `scripts/fit/mentions.py` fits all the weights.
"""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache, reduce
from itertools import chain, pairwise, repeat
from pathlib import Path

import numpy as np

from disambig.engine.lexicon.vectors import SIZE, WordPieces, vectors
from disambig.engine.mentions.features import Features, Matrix
from disambig.engine.mentions.tokens import Flags
from disambig.engine.mentions.words import FEATURES
from disambig.engine.names import Ints
from disambig.engine.numbering import Index, order_of
from disambig.engine.weights import FOLDER, Scorer


class Part(StrEnum):
    """What a token is."""

    OTHER = "-"
    ORGANISATION = "o"
    PLACE = "p"
    TITLE = "T"
    GIVEN = "G"
    SURNAME = "S"
    SURNAME_FIRST = "F"  # Baker, in "Baker, Susan"
    GIVEN_AFTER = "A"  # Susan, there
    PARTICLE = "P"  # moved to the end: "Berg, Ann van der"
    SUFFIX = "X"
    DEGREE = "D"


# A label is a part, and whether the token begins a name.
LABELS = [(Part(part), False) for part in "-opTGSFAPXD"] + [(Part(part), True) for part in "TGSFA"]
BEGINS = np.array([begins for _, begins in LABELS])
IN_NAME = np.array([part.isupper() for part, _ in LABELS])
CONTINUES = IN_NAME & ~BEGINS
DILATIONS = 1, 2, 1  # of the convolutions, each of which takes a token and one on either side
VECTORS = SIZE * len(WordPieces._fields)
WEIGHTS = FOLDER / "mentions.npz"

_NETWORK_BATCH, _CHAIN_BATCH = 4000, 50_000  # tokens; the first stays in the processor's cache


def labels_of(parts: str) -> Flags:
    return np.array([part in parts for part, _ in LABELS])


@dataclass(frozen=True)
class Tagger:
    rows: dict[str, int]  # each feature's row of the embeddings; row 0 is for those that were never fitted
    weights: dict[str, Matrix]
    certainty: Scorer = field(default_factory=lambda: Scorer.load("mention_certainty"))  # see certainty.py

    @staticmethod
    @cache
    def load(path: Path = WEIGHTS) -> "Tagger":
        with np.load(path) as file:
            names = file["features"].tobytes().decode().split("\0")
            weights = {name: file[name].astype(np.float32) for name in file if name != "features"}
        return Tagger({name: row for row, name in enumerate(names)}, weights)

    def save(self, path: Path = WEIGHTS) -> None:
        names = np.frombuffer("\0".join(self.rows).encode(), np.uint8)
        halved = {name: weights.astype(np.float16) for name, weights in self.weights.items()}
        np.savez(path, allow_pickle=False, features=names, **halved)

    def probabilities(self, features: Features, allowed: Flags | None = None) -> Matrix:
        """A row for each token and a column for each label. `allowed`, of the same shape, rules labels out."""
        text, scores = features.tokens.text, self._scores(features)

        def join(at: slice) -> None:
            chain = Chain(text[at], self.weights["transitions"])
            scores[at] = chain.marginals(scores[at], True if allowed is None else allowed[at])

        _in_batches(join, text, _CHAIN_BATCH)
        return scores

    def _scores(self, features: Features) -> Matrix:
        weights, tokens = self.weights, features.tokens
        word, before, after = (
            reduce(np.add, map(weights["embeddings"].__getitem__, table.T))
            for table in feature_rows(features, lambda names: map(self.rows.get, names, repeat(0)))
        )
        word = word + features.of_words @ weights["words"] + vectors_of(piece_rows(features)) @ weights["vectors"]
        text = features.of_texts @ weights["texts"]
        scores = np.empty((len(tokens), len(LABELS)), np.float32)

        def score(at: slice) -> None:
            summed = features.of_tokens[at] @ weights["tokens"] + text[tokens.text[at]]
            summed += word[tokens.word[at]] + before[tokens.before[at]] + after[tokens.after[at]]
            scores[at] = self.layers(summed, tokens.text[at])[-1] @ weights["labels"]

        _in_batches(score, tokens.text, _NETWORK_BATCH)
        return scores

    def layers(self, summed: Matrix, text: Ints) -> list[Matrix]:
        """What the network holds for each token before the convolutions, and after each."""
        layers = [np.maximum(summed, 0)]
        for at, dilation in enumerate(DILATIONS):
            added = windows(layers[-1], text, dilation) @ self.weights[f"convolution {at}"] + self.weights[f"bias {at}"]
            layers.append(layers[-1] + np.maximum(added, 0, out=added))
        return layers


def feature_rows(features: Features, rows_of: Callable[[Iterable[str]], Iterable[int]]) -> list[Ints]:
    """The rows of the features of each distinct word, of each gap before a word, and of each gap after one."""
    words = chain.from_iterable(word.features for word in features.words)
    before, after = ((f"{side} {name}" for gap in features.gaps for name in gap) for side in ("before", "after"))
    tables = (words, FEATURES), (before, 2), (after, 2)
    return [np.fromiter(rows_of(names), np.int32).reshape(-1, width) for names, width in tables]


def piece_rows(features: Features) -> Ints:
    """For each distinct word, the rows of its vectors."""
    rows = np.fromiter(chain.from_iterable(word.pieces for word in features.words), np.int32)
    return rows.reshape(-1, len(WordPieces._fields))


def vectors_of(pieces: Ints) -> Matrix:
    """The vectors of each word's pieces, side by side."""
    return vectors().table.take(pieces, axis=0).reshape(-1, VECTORS) * np.float32(0.01)


def windows(layer: Matrix, text: Ints, dilation: int) -> Matrix:
    """Each token's row between those of its two neighbours, which are zero beyond the ends of its text."""
    at = np.arange(len(text))
    around = np.stack([at - dilation, at, at + dilation], axis=1)
    around[text.take(around, mode="clip") != text[:, None]] = -1
    around[(around < 0) | (around >= len(text))] = len(text)
    return np.vstack([layer, np.zeros_like(layer[:1])]).take(around, axis=0).reshape(len(text), -1)


def _in_batches(work: Callable[[slice], None], text: Ints, size: int) -> None:
    """Of about `size` tokens, and of whole texts. NumPy lets two threads calculate at once."""
    starts = np.unique(np.searchsorted(text, text[::size])).tolist()
    batches = [slice(start, end) for start, end in pairwise([*starts, len(text)])]
    with ThreadPoolExecutor(2) as threads:
        list((threads.map if len(batches) > 1 else map)(work, batches))


class Chain:
    """The random field over many texts at once. It takes all their first tokens, then all second ones, and so on."""

    def __init__(self, text: Ints, transitions: Matrix) -> None:
        self.moves = np.exp(transitions) * ~np.outer(~IN_NAME, CONTINUES)
        starts = np.flatnonzero(np.diff(text, prepend=-1))
        sizes = np.diff(starts, append=len(text))
        starts = starts[order_of(sizes.max() - sizes)]  # longest first, so that those still going come first
        going = (len(sizes) - np.cumsum(np.bincount(sizes))[:-1]).tolist()
        self.order: Index = np.concatenate([starts[:count] + step for step, count in enumerate(going)])
        self.steps: Sequence[slice] = [slice(*ends) for ends in pairwise([0, *np.cumsum(going).tolist()])]

    def marginals(self, scores: Matrix, allowed: Flags | bool) -> Matrix:
        _, forward, backward = self.messages(scores, allowed)
        marginals = np.empty_like(scores)
        marginals[self.order] = normalised(forward * backward)
        return marginals

    def messages(self, scores: Matrix, allowed: Flags | bool) -> tuple[Matrix, Matrix, Matrix]:
        """The tokens' own potentials, and the messages from before (which include them) and from after, in `order`."""
        own: Matrix = np.multiply(np.exp(np.clip(scores, -15, 15)), allowed)[self.order]
        own[self.steps[0], CONTINUES] *= 1e-20
        forward, backward = own.copy(), np.ones_like(own)
        for last, step in pairwise(self.steps):
            forward[step] *= normalised(forward[last][: step.stop - step.start]) @ self.moves
        for step, last in pairwise(reversed(self.steps)):
            backward[last][: step.stop - step.start] = normalised(backward[step] * own[step]) @ self.moves.T
        return own, forward, backward


_ONES = np.ones((len(LABELS), 1), np.float32)


def normalised(rows: Matrix) -> Matrix:
    totals: Matrix = rows @ _ONES + np.float32(1e-30)
    shares: Matrix = np.divide(rows, totals)
    return shares
