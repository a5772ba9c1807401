"""Fit the tagger that finds names, and the scorer that makes its probabilities honest.

The tagger holds words, so it is fitted only on generated cells, on the sentences of DATA_DIR/training, and on those
datasets of DATA_DIR/real that may be republished. It needs Faker, and about a quarter of an hour.
"""

from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import count
from pathlib import Path
from random import Random

import numpy as np

from disambig.engine.mentions.certainty import certainty_features
from disambig.engine.mentions.reading import Texts
from disambig.engine.mentions.tagger import IN_NAME, Tagger
from disambig.engine.mentions.tokens import Flags
from disambig.engine.names import Floats
from disambig.engine.weights import Scorer
from scripts.fit import logistic
from scripts.fit.cells import Cell, generated_files
from scripts.fit.examples import (
    Examples,
    challenge_files,
    dataset_cells,
    examples_of,
    files_of,
    labels_allowed,
    sentences,
    shortened,
)
from scripts.fit.network import fit_network

# How often each is shown in an epoch, so that the small ones count.
SENTENCES = {"croatian": 1, "danish": 1, "english-posts": 1, "english-web": 2, "german": 4, "portuguese": 1}
SENTENCES |= {"russian": 4, "slovak": 1}
DATASETS = ("amsterdam-deeds", "correspsearch", "edison-letters", "english-petitions", "grobid-citations", "mailmap")
DATASETS += ("moritz-letters", "probablepeople", "russian-news")
# What one fit goes without, to show how the tagger does on what it has not seen.
LEFT_OUT = {"danish", "english-web", "german", "slovak", *(f"{dataset} 0" for dataset in DATASETS)}
JUDGED = sorted(LEFT_OUT - {"german"})  # no other language gives its nouns capitals, so it says little of unseen ones
PROSE = {*SENTENCES, "russian-news 0"}
FILE_SIZES = 4, 25, 200, 3000  # sentences; that a word stands only once says more in a large file
GENERATED_CELLS, CHALLENGES, MOST_CELLS = 400_000, 100, 2000
RAREST = 20  # a feature of fewer tokens gets no weights
EPOCHS = 10


def half_of(row: int) -> int:
    """Datasets are halved in blocks of rows, so that most neighbouring rows stay together."""
    return row // 50 % 2


class Corpus:
    """The labelled cells of each source, and their examples."""

    def __init__(self, data: Path) -> None:
        self.cells = {name: sentences(data / "training" / f"{name}.jsonl.gz") for name in SENTENCES}
        for dataset in DATASETS:
            cells = dataset_cells(data / "real" / dataset)
            for half in (0, 1):
                own = {cell.text: cell for row, cell in cells if half_of(row) == half}
                self.cells[f"{dataset} {half}"] = list(own.values())[:MOST_CELLS]
        self._rows: dict[str, int] = defaultdict(count(1).__next__)
        self._examples = {
            name: self._of(files_of(cells, Random(1), together=2 if name in SENTENCES else 1))
            for name, cells in self.cells.items()
        }
        random = Random(2)
        self._shortened = {
            name: self._of(files_of([shortened(cell, random) for cell in self.cells[name]], random, together=2))
            for name in SENTENCES
        }
        self._generated = [self._of(generated_files(1, GENERATED_CELLS)), self._of(challenge_files(1, CHALLENGES))]

    def _of(self, files: Iterable[list[Cell]]) -> Examples:
        return _joined(
            [examples_of(cells, lambda names: map(self._rows.__getitem__, names)) for cells in files if cells]
        )

    def tagger(self, without: Container[str] = ()) -> Tagger:
        sources = {name: examples for name, examples in self._examples.items() if name not in without}
        distinct = [*self._generated, *sources.values()]
        kept = sum(np.bincount(each.rows.ravel(), minlength=len(self._rows) + 1) for each in distinct) >= RAREST
        shown = [each for name, each in sources.items() for _ in range(SENTENCES.get(name, 4))]
        shown += [each for name, each in self._shortened.items() if name not in without]
        examples = _joined([*self._generated, *shown])
        examples = examples._replace(rows=(np.cumsum(kept, dtype=np.int32) * kept)[examples.rows])
        names = ["(unknown)", *(name for name, row in self._rows.items() if kept[row])]
        features = Texts([["Ann"]]).features
        sizes = [numbers.shape[1] for numbers in (features.of_words, features.of_texts, features.of_tokens)]
        return fit_network(examples, names, sizes, EPOCHS)

    def judged(self, tagger: Tagger) -> dict[str, logistic.Examples]:
        """What the tagger makes of each token of the `JUDGED` sources, and whether that token is in a name."""
        judged = {}
        for name in JUDGED:
            cells = self.cells[name][: max(FILE_SIZES)]
            for size in FILE_SIZES if name in PROSE else [len(cells)]:
                files = [_judged(tagger, cells[at : at + size]) for at in range(0, len(cells), size)]
                files = [file for file in files if ("prose" in file[0]) or name not in PROSE]
                terms = {
                    term: np.concatenate([own.get(term, np.zeros(len(named))) for own, named in files])
                    for term in {term for own, _ in files for term in own}
                }
                judged[f"{name} in files of {size}"] = logistic.Examples(terms, np.concatenate([f[1] for f in files]))
        return judged


def _judged(tagger: Tagger, cells: list[Cell]) -> tuple[dict[str, Floats], Flags]:
    features, allowed = labels_allowed(cells)
    inside, outside = allowed[:, IN_NAME].any(axis=1), allowed[:, ~IN_NAME].any(axis=1)
    terms, known = certainty_features(features, tagger.probabilities(features)), inside != outside
    return {term: values[known] for term, values in terms.items()}, inside[known]


def _joined(parts: list[Examples]) -> Examples:
    offsets = np.cumsum([0, *(part.text.max(initial=0) + 1 for part in parts)])
    moved = (part._replace(text=part.text + offset) for part, offset in zip(parts, offsets, strict=False))
    return Examples(*map(np.concatenate, zip(*moved, strict=True)))


def fit_certainty(judged: dict[str, logistic.Examples]) -> Scorer:
    return logistic.fit_scorer(judged, start=Scorer({"log odds in a cell": 1, "log odds in prose": 1}), most=20_000)


def fit(data: Path) -> None:
    corpus = Corpus(data)
    fit_certainty(corpus.judged(corpus.tagger(without=LEFT_OUT))).save("mention_certainty")
    corpus.tagger().save()
