"""How many namesakes a name is likely to have, before any context is seen."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from disambig.engine.lexicon import fold, given_name_share, surname_share
from disambig.engine.names import Floats, Name

CIRCLE = 30_000  # roughly how many people a file might have drawn on
INITIAL = 0.06
MISSING = 1e-3  # who goes by one word is seldom confused with another: a prince, an artist, a handle
UNLISTED_GIVEN = 2e-4  # the lists know few names from outside Europe, and many of those are common
HAN_NAME = 1e-4  # a few hundred surnames, and given names of one or two characters


def namesakes_expected(names: Sequence[Name]) -> Floats:
    position = {name: at for at, name in enumerate(dict.fromkeys(names))}  # known namesakes count once
    of, names = [position[name] for name in names], list(position)
    given = _shares([name.first for name in names], lambda word: max(given_name_share(word), UNLISTED_GIVEN))
    surname = _shares([name.last for name in names], surname_share)
    middle = np.array([0.1 if name.middle else 1 for name in names])
    han = np.array(["\u3400" <= name.last[:1] <= "\u9fff" for name in names], dtype=bool)
    return CIRCLE * np.where(han, HAN_NAME, given * surname * middle)[of]


def _shares(parts: list[str], listed: Callable[[str], float]) -> Floats:
    """The share of people with each part: by the word lists, or by this file's other persons if that is more."""
    keys = {part: fold(part) for part in set(parts)}
    others = Counter(keys[part] for part in parts)

    def share(key: str) -> float:
        if len(key) < 2:
            return INITIAL if key else MISSING
        return max(listed(key), (others[key] - 1) / (len(parts) + 2000))

    shares = {key: share(key) for key in others}
    return np.array([shares[keys[part]] for part in parts])
