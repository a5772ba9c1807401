"""The probability that a token is in a name, as it holds on kinds of text that the tagger was not fitted on.

The tagger reads each sentence alone. In prose, a logistic scorer also weighs what the tagger made of the rest of the
file: of the same word in any inflection, and of other words with the same ending or between the same words.
"""

import numpy as np

from disambig.engine.mentions.features import Features, Matrix
from disambig.engine.mentions.tagger import IN_NAME
from disambig.engine.mentions.tokens import Flags
from disambig.engine.names import Floats, Ints
from disambig.engine.numbering import Index, distinct_pairs, numbered

_MOST_ODDS = 5.0  # the log odds that one token lends to others
_UNSEEN_WORDS = 2  # of average kind, so that one other word makes no habit


def certainty_features(features: Features, probabilities: Matrix) -> dict[str, Floats]:
    person = (probabilities @ IN_NAME.astype(np.float32)).astype(float).clip(1e-4, 1 - 1e-4)
    odds, prose = np.log(person / (1 - person)), features.among_prose[features.tokens.text]
    in_cells = {"log odds in a cell": odds * ~prose}
    if not prose.any():
        return in_cells
    return in_cells | {name: values * prose for name, values in _in_prose(features, person, odds).items()}


def _in_prose(features: Features, person: Floats, odds: Floats) -> dict[str, Floats]:
    tokens, key, capital = features.tokens, features.key, features.having("capital")
    joined, goes_on, named = tokens.joined, np.roll(tokens.joined, -1), person > 0.5
    alone = ~(np.roll(named, 1) & joined) & ~(np.roll(named, -1) & goes_on)
    stem, lent = _stems(features)[tokens.word], odds.clip(-_MOST_ODDS, _MOST_ODDS)
    of_stem, sure = _mean_of_others(stem, lent, capital), capital & (person > 0.95)
    ending = numbered(word.key[-3:] for word in features.words)[1][tokens.word]
    opens, closes = capital & ~(np.roll(capital, 1) & joined), capital & ~(np.roll(capital, -1) & goes_on)
    excess = person - person[capital].sum() / max(capital.sum(), 1)
    return {
        "prose": np.ones(len(tokens)),
        "log odds in prose": odds,
        "capital": 1.0 * capital,
        "alone": 1.0 * alone,
        "alone in small letters": 1.0 * (alone & ~capital),
        "log odds of a word that recurs": odds * capital * (1 - 1 / np.maximum(np.bincount(stem, capital)[stem], 1)),
        "the same word elsewhere": _mean_of_others(key, lent, np.ones_like(capital)),
        "the same stem elsewhere": of_stem,
        "the same stem elsewhere, when alone": of_stem * alone,
        "sure elsewhere": 1.0 * capital * (np.bincount(stem, sure)[stem] > sure),
        "others with its ending": _mean_of_other_stems(ending, stem, excess, capital),
        "others after the same word": _mean_of_other_stems((np.roll(key, 1) + 1) * joined, stem, excess, opens),
        "others before the same word": _mean_of_other_stems((np.roll(key, -1) + 1) * goes_on, stem, excess, closes),
    }


def _mean_of_others(group: Ints, values: Floats, among: Flags) -> Floats:
    """For each token `among` these, the mean value of the others in its group, drawn to zero where they are few."""
    others, count = np.bincount(group, values * among)[group] - values, np.bincount(group, among)[group]
    mean: Floats = among * others / np.maximum(count, 1)
    return mean


def _mean_of_other_stems(group: Index, stem: Ints, values: Floats, among: Flags) -> Floats:
    """The same, where each stem counts once in a group, and a token's own stem does not count."""
    group, means = group[among], np.zeros(len(values))
    first, pair = distinct_pairs(group, stem[among])
    own = np.bincount(pair, values[among]) / np.bincount(pair)
    total, count = np.bincount(group[first], own)[group], np.bincount(group[first])[group]
    means[among] = (total - own[pair]) / (count - 1 + _UNSEEN_WORDS)
    return means


def _stems(features: Features) -> Ints:
    """For each distinct word, a number that it shares with its inflected forms: Ivan, Ivana, Ivanom."""
    capitalised = {word.key for word in features.words if word.traits.capital}

    def stem(key: str) -> str:
        beginnings = (key[:size] for size in range(max(4, len(key) - 3), len(key)))
        return next(filter(capitalised.__contains__, beginnings), key).rstrip("aeiouy")[:7]

    return numbered(stem(word.key) for word in features.words)[1]
