"""Word vectors of a hundred languages, in which "Putin" lies near "Merkel", and "sanoi" near "said".

They are those of multilingual BERT's word pieces (Devlin et al., 2019), reduced to their principal components by
`scripts/build_word_vectors.py`. A frequent word is one piece, and any other is spelt from several.
"""

import unicodedata
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from disambig.engine.lexicon import FOLDER

FILE = FOLDER / "vectors.npz"
SIZE = 48  # numbers in a vector
INNER = "##"  # before a piece that begins no word
_LONGEST, _LONGEST_ENDING = 16, 7  # letters of a piece


class WordPieces(NamedTuple):
    """The rows of a word's vectors, and 0 where it has none."""

    capitalised: int  # the whole word, written with a capital
    first: int  # or else its first two pieces
    second: int
    small: int  # the whole word, in small letters
    small_first: int
    ending: int


class Vectors(NamedTuple):
    rows: dict[str, int]
    table: NDArray[np.int8]


@cache
def vectors() -> Vectors:
    with np.load(FILE) as file:
        return Vectors(dict(zip(file["pieces"].tobytes().decode().split(), count(1))), file["table"])


def word_pieces(word: str) -> tuple[WordPieces, int, int]:
    """With how many letters follow the first piece when the word has a capital, and when it has none."""
    rows, word = vectors().rows, unicodedata.normalize("NFC", word)
    small = word.lower()
    capitalised = word if word != small and word in rows else word.capitalize()
    (first, rest), (small_first, small_rest) = _first_piece(capitalised, rows), _first_piece(small, rows)
    second = _first_piece(rest, rows, INNER)[0] if rest else 0
    ending = _ending(small, rows) if rest and small_rest else 0
    of_capitalised = (0, first, second) if rest else (first, 0, 0)
    of_small = (0, small_first) if small_rest else (small_first, 0)
    return WordPieces(*of_capitalised, *of_small, ending), len(rest), len(small_rest)


def _first_piece(text: str, rows: dict[str, int], mark: str = "") -> tuple[int, str]:
    """The row of the longest piece that the text begins with, and the rest of the text."""
    piece = mark + text[:_LONGEST]
    while piece != mark and piece not in rows:
        piece = piece[:-1]
    return rows.get(piece, 0), text[len(piece) - len(mark) :]


def _ending(word: str, rows: dict[str, int]) -> int:
    ending = word[1:][-_LONGEST_ENDING:]
    while ending and INNER + ending not in rows:
        ending = ending[1:]
    return rows.get(INNER + ending, 0)
