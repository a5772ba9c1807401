"""Rows are matched in stages, the surest first. A row with a decision on it is asked about rather than guessed."""

from collections.abc import Collection, Sequence

from disambig.uploads.matching.edited import pair_edited
from disambig.uploads.matching.identical import pair_identical
from disambig.uploads.matching.keys import find_key, pair_by_key, without
from disambig.uploads.matching.pairing import Cells, Match, Pairing, Stakes


def match_rows(
    old: Sequence[Cells],
    new: Sequence[Cells],
    size: int,
    stakes: Stakes,
    person_columns: Collection[int] = (),
) -> Match:
    """Both have the same columns. The first `size` old rows are the version in use; the others may return."""
    key, unsteady = find_key(old[:size], new, person_columns)
    pairing = Pairing(without(old, unsteady), without(new, unsteady), size, stakes, Match([None] * len(new), key))
    pair_identical(pairing)
    if key is not None:
        pair_by_key(pairing, key)
    pair_edited(pairing)
    return pairing.match
