"""The prior: what share of people bear a name, and so how many bearers a file of this size can hold."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from disambig.engine.lexicon import fold, given_name_share, surname_share
from disambig.engine.names import Floats, Mentions, Name
from disambig.engine.namesakes.matrices import Index, Mask, totals
from disambig.engine.numbering import numbered
from disambig.engine.weights import by_hand


def name_shares(names: Sequence[Name], mentions: Mentions, person: Index) -> Floats:
    """For each name, the share of people who could be written as its mentions usually are.

    `person` has each mention's position among the names, or -1. One `J. C. Smith` makes 900 `J. Smith` no rarer.
    """
    spelling, person = mentions.spelling[person >= 0], person[person >= 0]
    enough = by_hand.USUALLY_WRITTEN * np.bincount(person, minlength=len(names))

    def usually(has: NDArray[Any]) -> Mask:
        return np.asarray(totals(person, has[spelling], len(names)) >= enough)

    has_given = usually(_each([one.name.first for one in mentions.spellings], lambda first: len(first.rstrip(".")) > 1))
    middle = _each([one.name.middle for one in mentions.spellings], lambda one: bool(one) + _is_spelt(one))
    middle = np.select(
        [usually(middle > 1), usually(middle > 0)], [by_hand.MIDDLE_NAME_SHARE, by_hand.INITIAL_SHARE], 1
    )
    firsts, first = numbered([name.first for name in names])
    lasts, last = numbered([name.last for name in names])
    given = np.where(has_given, _shares(firsts, first, _given), _shares([one[:1] for one in firsts], first, _given))
    # The lists know Chinese names only as they are romanised.
    is_han = np.array(["\u3400" <= one[:1] <= "\u9fff" for one in lasts])[last]
    han = np.array([by_hand.HAN_NAME_SHARES[len(one) > 1] for one in firsts])[first]
    return np.where(is_han, han, given * middle * _shares(lasts, last, surname_share))


def _each(parts: list[str], function: Callable[[str], int]) -> NDArray[Any]:
    distinct, part = numbered(parts)
    return np.array(list(map(function, distinct)))[part]


def _is_spelt(middle: str) -> bool:
    return len(middle) > 2 and "." not in middle


def _given(word: str) -> float:
    return by_hand.INITIAL_SHARE if len(word) == 1 else max(given_name_share(word), by_hand.UNLISTED_GIVEN_SHARE)


def _shares(distinct: list[str], part: Index, listed: Callable[[str], float]) -> Floats:
    """The share of people with each part: by the word lists, or by this file's other persons if that is more."""
    keys, key = numbered(map(fold, distinct))
    in_file = (np.bincount(key[part]) - 1) / (len(part) + by_hand.LISTS_WORTH)
    shares = [
        max(listed(one), own) if one else by_hand.ONE_WORD_SHARE
        for one, own in zip(keys, in_file.tolist(), strict=True)
    ]
    return np.array(shares)[key[part]]
