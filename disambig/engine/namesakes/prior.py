"""The prior: what share of people bear a name, and so how many bearers a file of this size can hold."""

from collections.abc import Callable, Sequence

import numpy as np

from disambig.engine.lexicon import fold, given_name_share, surname_share
from disambig.engine.names import Floats, Mentions, Name
from disambig.engine.namesakes.matrices import Index, totals
from disambig.engine.numbering import numbered
from disambig.engine.weights import by_hand


def name_shares(names: Sequence[Name], mentions: Mentions, person: Index) -> Floats:
    """For each name, the share of people who could be written as its mentions usually are.

    `person` has each mention's position among the names, or -1. One `J. C. Smith` makes 900 `J. Smith` no rarer.
    """
    written = [spelling.name for spelling in mentions.spellings]
    spelling, person = mentions.spelling[person >= 0], person[person >= 0]
    enough = by_hand.USUALLY_WRITTEN * np.bincount(person, minlength=len(names))

    def usually(has: list[bool]) -> Floats:
        return np.asarray(totals(person, np.array(has)[spelling], len(names)) >= enough)

    first, initial = (
        _shares([name.first for name in names], _given),
        _shares([name.first[:1] for name in names], _given),
    )
    given = np.where(usually([len(name.first.rstrip(".")) > 1 for name in written]), first, initial)
    has_middle = usually([bool(name.middle) for name in written])
    in_full = usually([len(name.middle) > 2 and "." not in name.middle for name in written])
    middle = np.where(has_middle, np.where(in_full, by_hand.MIDDLE_NAME_SHARE, by_hand.INITIAL_SHARE), 1)
    han = np.array([_han(name) for name in names])
    shares = given * middle * _shares([name.last for name in names], surname_share)
    return np.where(han, han, shares)


def _han(name: Name) -> float:
    """The lists know Chinese names only as they are romanised."""
    return by_hand.HAN_NAME_SHARES[len(name.first) > 1] if "\u3400" <= name.last[:1] <= "\u9fff" else 0.0


def _given(word: str) -> float:
    return by_hand.INITIAL_SHARE if len(word) == 1 else max(given_name_share(word), by_hand.UNLISTED_GIVEN_SHARE)


def _shares(parts: list[str], listed: Callable[[str], float]) -> Floats:
    """The share of people with each part: by the word lists, or by this file's other persons if that is more."""
    distinct, part = numbered(parts)
    keys, key = numbered(map(fold, distinct))
    in_file = (np.bincount(key[part]) - 1) / (len(parts) + by_hand.LISTS_WORTH)
    shares = [
        max(listed(one), own) if one else by_hand.ONE_WORD_SHARE
        for one, own in zip(keys, in_file.tolist(), strict=True)
    ]
    return np.array(shares)[key[part]]
