import numpy as np
from scipy import sparse

from disambig.engine.namesakes.merging import FREE, Contexts, absorbed, merge


def contexts(rows, names=None):
    seen = sparse.csr_array([[letter in row for letter in "abcdefghij"] for row in rows], dtype=np.float32)
    return Contexts(seen, np.array(names or [0] * len(rows)), np.ones(10), np.zeros(10))


def letters(labels):
    """A partition, whatever its numbers."""
    first = {}
    return "".join(first.setdefault(label, "ABCDEFGH"[len(first)]) for label in labels.tolist())


def merged(rows, names=None, known=None, least=0.1):
    known = np.array(known or [FREE] * len(rows))
    return letters(merge(contexts(rows, names), np.arange(len(rows)), known, np.full(2, least)))


def test_contexts_that_overlap_join_and_the_others_do_not():
    assert merged(["ab", "bc", "de", "ef", "j", ""]) == "AABBCD"


def test_a_join_needs_the_least_score():
    assert merged(["ab", "bc"], least=0.49) == "AA"  # their cosine is 1/2
    assert merged(["ab", "bc"], least=0.51) == "AB"


def test_different_names_never_join():
    assert merged(["ab", "ab"], names=[0, 1]) == "AB"


def test_one_known_persons_contexts_join_with_nothing_in_common():
    assert merged(["a", "j", "j"], known=[7, 7, FREE]) == "AAA"


def test_a_context_between_two_known_persons_does_not_chain_them():
    assert merged(["ab", "abc", "c"], known=[1, FREE, 2]) == "AAB"


def test_a_group_held_together_by_what_a_larger_one_usually_has_is_absorbed():
    rows = contexts(["ab", "ab", "ab", "ac", "ad", "ej", "fj"])
    assert letters(absorbed(rows, np.array([0, 0, 0, 1, 1, 2, 2]))) == "AAAAABB"
