"""Rebuild the word vectors in disambig/engine/lexicon/words/. It downloads multilingual BERT, which has 700 MB.

pip install huggingface_hub safetensors
python scripts/build_word_vectors.py
"""

import sys
import unicodedata
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open

sys.path.insert(0, str(Path(__file__).parent.parent))

from disambig.engine.lexicon.vectors import FILE, INNER, SIZE

MODEL = "google-bert/bert-base-multilingual-cased"
SCRIPTS = ("LATIN", "CYRILLIC", "GREEK", "ARMENIAN", "GEORGIAN", "ARABIC", "HEBREW")
STEPS = 20  # of a stored number, in one standard deviation


def is_wanted(piece: str) -> bool:
    letters = piece.removeprefix(INNER)
    return letters.isalpha() and unicodedata.name(letters[0], "").startswith(SCRIPTS)


def principal_components(rows: np.ndarray) -> np.ndarray:
    """Of the rows' directions, since a row's length tells mostly how rare its piece is."""
    rows = rows - rows.mean(axis=0)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    rows -= rows.mean(axis=0)
    return rows @ np.linalg.eigh(rows.T @ rows).eigenvectors[:, ::-1][:, :SIZE]


if __name__ == "__main__":
    pieces = Path(hf_hub_download(MODEL, "vocab.txt")).read_text(encoding="utf-8").split("\n")
    wanted = [at for at, piece in enumerate(pieces) if is_wanted(piece)]
    with safe_open(hf_hub_download(MODEL, "model.safetensors"), "np") as model:
        reduced = principal_components(model.get_tensor("bert.embeddings.word_embeddings.weight")[wanted])
    table = np.vstack([np.zeros(SIZE), np.rint(reduced / reduced.std() * STEPS).clip(-127, 127)]).astype(np.int8)
    np.savez(FILE, pieces=np.frombuffer(" ".join(pieces[at] for at in wanted).encode(), np.uint8), table=table)
