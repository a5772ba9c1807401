import unicodedata

import numpy as np
import pytest

from disambig.engine.lexicon.vectors import vectors, word_pieces


def likeness(one, other):
    a, b = (vectors().table[word_pieces(word)[0].capitalised].astype(float) for word in (one, other))
    return a @ b / np.sqrt((a @ a) * (b @ b))


@pytest.mark.parametrize(("word", "like", "unlike"), [("Putin", "Merkel", "Hamburg"), ("Lyon", "Hamburg", "Merkel")])
def test_words_of_one_kind_lie_near_each_other(word, like, unlike):
    assert likeness(word, like) > likeness(word, unlike)


def test_a_word_has_the_same_pieces_however_it_is_cased_or_composed():
    assert word_pieces("MÜLLER") == word_pieces("müller") == word_pieces(unicodedata.normalize("NFD", "Müller"))


def test_a_rare_word_is_spelt_from_pieces():
    pieces, rest, _ = word_pieces("Zorvanquilet")
    assert (pieces.capitalised, pieces.first > 0, pieces.ending > 0, rest > 0) == (0, True, True, True)


def test_a_word_of_an_unknown_script_has_no_pieces():
    assert not any(word_pieces("ᚠᚢᚦ")[0])
