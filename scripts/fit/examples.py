"""Labelled cells as the tagger's features and allowed labels.

Most sources do not say which word of a name is which part, or what the other words are. So a token has a set of labels
that it may take, and the fitting makes the set as probable as it can.
"""

import gzip
import json
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from disambig.engine.lexicon import fold, headings
from disambig.engine.mentions.features import Features, Matrix
from disambig.engine.mentions.pieces import cut
from disambig.engine.mentions.reading import Texts
from disambig.engine.mentions.tagger import BEGINS, IN_NAME, feature_rows, labels_of, piece_rows
from disambig.engine.mentions.tokens import Flags
from disambig.engine.names import Ints
from disambig.evaluation.folders import read_rows, read_truth
from disambig.evaluation.generator import Catalogue, Recipe, generate
from disambig.evaluation.texts import Case
from disambig.evaluation.truth import FIRST_ROW, Label
from scripts.fit.cells import Cell

# Beside the parts: any part of a name, a given name, a surname, no name, and anything.
LOOSE = {"?": "TGSFAPXD", "g": "GA", "s": "SFP", "n": "-op", "*": "-opTGSFAPXD"}
# What unlabelled words beside a name may be, by their heading in the lexicon.
_BESIDE = {"title": "T", "rank": "T", "subject": "T", "generation": "X", "degree": "D"}
_CONTRACTED = re.compile(r"\b(?:[Dd](e )|[Ee](m ))(?=(?:[oa]s?|um|uma|est[ea]s?|ess[ea]s?) )")


class Examples(NamedTuple):
    """A row for each token."""

    text: Ints
    rows: Ints  # of the embeddings
    pieces: Ints  # rows of the word vectors
    numbers: Matrix  # of the word, of the text and of the token, side by side
    allowed: Flags
    prose: Flags


def examples_of(cells: Sequence[Cell], rows_of: Callable[[Iterable[str]], Iterable[int]]) -> Examples:
    features, allowed = labels_allowed(cells)
    tokens = features.tokens
    tables = zip(feature_rows(features, rows_of), (tokens.word, tokens.before, tokens.after), strict=True)
    numbers = np.hstack([features.of_words[tokens.word], features.of_texts[tokens.text], features.of_tokens])
    rows = np.hstack([table[at] for table, at in tables])
    pieces = piece_rows(features)[tokens.word]
    return Examples(tokens.text, rows, pieces, numbers.astype(np.float16), allowed, features.prose[tokens.text])


def labels_allowed(cells: Sequence[Cell]) -> tuple[Features, Flags]:
    """The cells read as one column, and a row for each of its tokens."""
    pieces = cut([cell.text for cell in cells])
    texts = Texts([pieces.texts])
    first = np.unique(pieces.text, return_index=True)[1]
    places = list(zip(pieces.row[first].tolist(), pieces.start[first].tolist(), strict=True))
    places += ((places[host][0], places[host][1] + aside.at) for host, aside in texts.asides)
    features, tokens = texts.features, texts.features.tokens
    allowed, before, last_text = [], "-", -1
    for text, start, word in zip(tokens.text.tolist(), tokens.start.tolist(), tokens.word.tolist(), strict=True):
        row, offset = places[text]
        before = before if text == last_text else "-"
        parts = _parts(cells[row].parts[offset + start], tokens.words[word])
        allowed.append(_allowed(parts, offset + start in cells[row].begins, before))
        before, last_text = parts, text
    return features, np.array(allowed, bool).reshape(-1, len(BEGINS))


def _parts(letter: str, word: str) -> str:
    if letter != "n":
        return LOOSE.get(letter, letter)
    beside = "".join(_BESIDE.get(tag, "") for tag in sorted(headings().get(fold(word), ())))
    return ("-" if word.islower() and len(word) > 3 else "-op") + beside


@cache
def _allowed(parts: str, begins: bool, before: str) -> Flags:
    """`before` has the parts that the token before may be."""
    allowed = labels_of(parts)
    if "-" not in parts and parts.isupper():  # surely in a name
        if not any(map(str.isupper, before)):
            allowed &= BEGINS
        elif not ("-" in before and ("T" in before or not begins)):  # else the word before may or may not be of it
            allowed &= BEGINS if begins else ~BEGINS
    return allowed if allowed.any() else ~IN_NAME | BEGINS


def labelled(text: str, names: Iterable[tuple[int, int, Label | None]], rest: str = "n") -> Cell:
    """Each name comes with its span, and with its parts if they are known."""
    parts, begins = [rest] * len(text), set()
    for start, end, label in names:
        parts[start:end] = "?" * (end - start)
        words = list(re.compile(r"\w+").finditer(text, start, end))
        begins |= {word.start() for word in words[:1]}
        given, last = (
            (re.findall(r"\w+", part) for part in (f"{label.first} {label.middle}", label.last)) if label else ((), ())
        )
        for word in words:
            if (word[0] in given) != (word[0] in last):
                parts[word.start() : word.end()] = ("g" if word[0] in given else "s") * len(word[0])
    return Cell(text, "".join(parts), frozenset(begins))


def _located(text: str, labels: Sequence[Label], rest: str) -> Cell | None:
    """Nothing if a label cannot be found in the text."""
    names, free = [], text
    for label in sorted(labels, key=lambda label: -len(label.text)):
        found = re.search(rf"(?<![^\W_]){re.escape(label.text)}(?![^\W_])", free) if label.text else None
        if not found:
            return None
        names.append((*found.span(), label))
        free = free[: found.start()] + "\0" * len(label.text) + free[found.end() :]
    return labelled(text, names, rest)


def read_sentences(path: Path) -> list[tuple[str, list[list[int]]]]:
    """Each with the spans of its persons."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [(record["text"], record["persons"]) for record in map(json.loads, file)]


def sentences(path: Path) -> list[Cell]:
    cells = [labelled(text, ((start, end, None) for start, end in spans)) for text, spans in read_sentences(path)]
    return list(map(_contracted, cells)) if path.name.startswith("portuguese") else cells


def shortened(cell: Cell, random: Random) -> Cell:
    """With most names cut down to their last word, which the sentence around it must then show to be a person."""
    names = (match for match in re.finditer(r"\?+", cell.parts) if random.random() < 0.7)
    cuts = [(match.start(), cell.text.rfind(" ", *match.span()) + 1) for match in names]
    return _without(cell, {at for start, end in cuts if cell.text[end : end + 2].istitle() for at in range(start, end)})


def _without(cell: Cell, gone: set[int]) -> Cell:
    kept = [at for at in range(len(cell.text)) if at not in gone]
    text, parts = ("".join(letters[at] for at in kept) for letters in (cell.text, cell.parts))
    return Cell(text, parts, frozenset(bisect_left(kept, at) for at in cell.begins))


def _contracted(cell: Cell) -> Cell:
    """That source writes "de o" and "em a" where people write "do" and "na"."""
    gone = {at for match in _CONTRACTED.finditer(cell.text) for at in range(match.start() + 1, match.end())}
    text = _CONTRACTED.sub(lambda match: match[0].translate(str.maketrans("Ee", "Nn")), cell.text)
    return _without(cell._replace(text=text), gone)


def dataset_cells(folder: Path) -> list[tuple[int, Cell]]:
    """The cells of a labelled dataset, each with the number of its row."""
    truth, labels = read_truth(folder), defaultdict(list)
    for label in truth.labels:
        labels[label.row, label.column].append(label)
    cells = (
        (number, _located(row[column], labels[number, column], "n"))
        for number, row in enumerate(read_rows(folder / "sheet.csv"), FIRST_ROW)
        for column in truth.columns
        if row[column]
    )
    return [(number, _with_free_asides(cell)) for number, cell in cells if cell]


def _with_free_asides(cell: Cell) -> Cell:
    """Datasets do not label other names, which the tagger is to find."""
    parts = cell.parts
    for aside in re.finditer(r"(?<= )\([^()]*\)|(?<= )(?:alias|als) \w+", cell.text):
        if len(cell.text) < 150:
            parts = parts[: aside.start()] + "*" * len(aside[0]) + parts[aside.end() :]
    return cell._replace(parts=parts)


def challenge_files(seed: int, count: int) -> Iterator[list[Cell]]:
    random = Random(seed)
    for _ in range(count):
        names = random.choice(list(Catalogue))
        case = random.choice([Case.PROPER, Case.PROPER, Case.RANDOM])
        texts, persons = random.choice([(30, 30), (100, 30), (250, 100)])
        recipe = Recipe(random.randrange(1000, 10**6), persons, texts, first_names=names, last_names=names, case=case)
        challenge, labels = generate(recipe), defaultdict(list)
        for label in challenge.truth.labels:
            labels[label.row].append(label)
        cells = (_located(text, labels[row], "-") for row, text in enumerate(challenge.texts, FIRST_ROW))
        found = [cell for cell in cells if cell]
        yield from (found[:3], found[3:10], found[10:])


def files_of(cells: Sequence[Cell], random: Random, together: int = 1) -> Iterator[list[Cell]]:
    """The cells as files of all sizes, in their order. Up to `together` in a row are joined into one."""
    at = 0
    while at < len(cells):
        size, step = random.choices((3, 20, 150, 700, 2500), (40, 25, 12, 6, 2))[0], random.randint(1, together)
        yield [_joined(cells[start : start + step]) for start in range(at, min(at + size, len(cells)), step)]
        at += -(-size // step) * step


def _joined(cells: Sequence[Cell]) -> Cell:
    text, parts, begins = cells[0]
    for cell in cells[1:]:
        begins |= {len(text) + 1 + at for at in cell.begins}
        text, parts = f"{text} {cell.text}", f"{parts}-{cell.parts}"
    return Cell(text, parts, begins)
