"""Which words of each name are given names and which the surname, in the light of all the file's names."""

import re

import numpy as np

from disambig.engine.lexicon import given_name_share, surname_share, word_sets
from disambig.engine.mentions.features import Features, Matrix
from disambig.engine.mentions.parts import Letters, among, may_be_surname_only
from disambig.engine.mentions.tagger import labels_of
from disambig.engine.mentions.tokens import Flags, Runs
from disambig.engine.names import Floats, Ints
from disambig.engine.numbering import Index, paired, ranges
from disambig.engine.weights import logistic

_PARTS = "GFTSAPXD"  # the letters of `Part`
_OF_PART = np.array([labels_of(part) for part in _PARTS], np.float32).T
_ORDER = np.array([(part in "GS") - (part in "FAP") for part in _PARTS])  # given name first, or surname first
_TRUSTED = 0.6  # of the tagger's log odds for an order
_USUAL = 0.92  # the share of names without a comma that have the given name first
_MOST_SHIFT = 4.0  # in log odds, so that "Mao Zedong" can stand in a column of the other order
_LISTED, _UNLISTED = 1.0, 4.0  # the log odds that a word is the same part as in other names
_HARDLY = 200  # times as often a given name as a surname, which John and James are not
_CITED = 2.0  # the log odds that "Lewis, M." gives for the order of "Martin Lewis", whose words may each be either
_SHORT = 3  # words
_SYLLABLE = re.compile(r"(?:[cskptz]h|[b-df-hj-np-tw-z])?[wy]?[aeiou]{1,3}(?:ng|ck|[nmktphwyr])?")


def parts_of(features: Features, probabilities: Matrix, names: Runs) -> Letters:
    """For each token of a name, the letter of its `Part`."""
    tokens, of_part, sizes = features.tokens, probabilities @ _OF_PART, names.last - names.first
    # Each token's likeliest part could mix the two orders, so the whole name chooses its order first.
    name, inside = np.repeat(np.arange(len(sizes)), sizes), ranges(names.first, sizes)
    order = np.bincount(name, of_part[inside] @ _ORDER)[name]
    parts = np.full(len(tokens), b"-")
    parts[inside] = np.array(list(_PARTS), "S1")[(of_part[inside] * (np.outer(order, _ORDER) >= 0)).argmax(axis=1)]

    ranked = features.having("title")[names.first] & (sizes > 2) & (parts[names.last - 1] == b"X")
    parts[names.first[ranked & (parts[names.last - 2] == b"G")]] = b"T"  # "King George VI"
    _add_surnames(features, parts, names)
    _settle_orders(features, of_part, parts, names)
    _add_given_names(features, parts, names)
    _add_middle_names(features, parts, names)
    return parts


def _add_surnames(features: Features, parts: Letters, names: Runs) -> None:
    """Where a name is all given names, its last word is the surname if neither lists nor file have it as one."""
    tokens, key = features.tokens, features.key
    last = names.last - 1 - (parts[names.last - 1] == b"X")
    given = np.append(0, np.cumsum(parts == b"G"))
    size = last + 1 - names.first
    bare = (size > 0) & (given[last + 1] - given[names.first] == size)
    # One word alone is as likely a colleague's given name, unless a sentence goes on around it.
    alone = (size == 1) & (last == names.last - 1) & (np.bincount(tokens.text)[tokens.text[last]] > _SHORT)
    alone &= np.bincount(tokens.text, features.having("small"))[tokens.text[last]] > 1
    coupled = (features.having("conjunction") & tokens.joined).take(last + 1, mode="clip") & ~alone
    at = last[bare & (alone | (size > 1)) & ~coupled]
    others = among(parts, "GA")
    others[at] = False
    for token in at[np.bincount(key, others)[key[at]] == 0].tolist():
        if may_be_surname_only(tokens.words[tokens.word[token]]):
            parts[token] = b"S"


def _add_given_names(features: Features, parts: Letters, names: Runs) -> None:
    """Changes `parts` where a name is all surname, but begins with a given name: "Ernst von Glasersfeld"."""
    surname, size = np.append(0, np.cumsum(parts == b"S")), names.last - names.first
    bare = (size > 1) & (surname[names.last] - surname[names.first] == size)
    parts[names.first[bare & features.having("given")[names.first]]] = b"G"


def _add_middle_names(features: Features, parts: Letters, names: Runs) -> None:
    """Changes `parts` where a word before "and" is hardly ever a surname: "Mary Ann and Robert Teague"."""
    tokens, last = features.tokens, names.last[names.last - names.first == 2] - 1
    coupled = np.roll(features.having("conjunction") & tokens.joined, -1) & features.having("given")
    for at in last[coupled[last] & (parts[last] == b"S") & (parts[last - 1] == b"G")].tolist():
        word = tokens.words[tokens.word[at]]
        if given_name_share(word) > _HARDLY * surname_share(word):
            parts[at] = b"G"


def _family_first(features: Features, first: Index, last: Index) -> Flags:
    """Which names are a Chinese or Korean surname and two syllables, as "Goh Bey Hing" is in a column of any order."""
    surnames, word = word_sets("east-asian.txt")["romanised"], features.tokens.word
    family = np.array([each.key in surnames for each in features.words], bool)[word]
    found: Flags = (last - first == 2) & family[first] & ~family[last]
    for at in np.flatnonzero(found).tolist():
        found[at] = all(_SYLLABLE.fullmatch(features.words[each].key) for each in word[first[at] + 1 : last[at] + 1])
    return found


def _settle_orders(features: Features, of_part: Matrix, parts: Letters, names: Runs) -> None:
    """Changes `parts` where the file gives a name the other order."""
    tokens, key = features.tokens, features.key
    begins = np.zeros(len(parts), bool)
    begins[names.first] = True
    first, last = tokens.runs(among(parts, "GFSA"), begins)
    ends = np.char.add(parts[first], parts[last - 1])
    first, last = (at[np.isin(ends, [b"GS", b"FA"])] for at in (first, last - 1))
    commas = np.append(0, np.cumsum(tokens.followed_by(lambda gap: "," in gap)))
    initial = features.having("initial")
    settled = (commas[last] > commas[first]) | initial[first] | initial[last]
    sure = settled | (last - first > 1)
    coded = np.flatnonzero((parts == b"S") & np.roll(features.having("code") & tokens.joined, -1))  # "Baker HR-X"
    lean = _leans(key, parts, np.concatenate([first[sure], last[sure], coded]))
    lean *= np.where(features.having("listed"), _LISTED, _UNLISTED)
    natural = _TRUSTED * np.log((of_part[first, 0] + 1e-3) / (of_part[first, 1] + 1e-3))
    natural += (lean[first] - lean[last]) * (last - first == 1)
    natural += _CITED * _cited(features, parts, first, last) * (last - first == 1)
    natural += _MOST_SHIFT * (key[first] == key[first + 1])  # "Zsa Zsa Gábor"
    natural -= 3 * _MOST_SHIFT * _family_first(features, first, last)
    natural[settled] = np.where(parts[first] == b"G", 20, -20)[settled] * (last - first == 1)[settled]
    before = np.where(tokens.joined[first] & (parts[first - 1] == b"-"), key[first - 1] + 1, 0)
    turned = _turned(natural, key[first], key[last], ~settled, features.column[tokens.text[first]], before)
    for at in np.flatnonzero(~settled & (turned != (parts[first] == b"F"))).tolist():
        size = last[at] - first[at]
        parts[first[at] : last[at] + 1] = list("F" + "A" * size if turned[at] else "G" * size + "S")


def _cited(features: Features, parts: Letters, first: Index, last: Index) -> Ints:
    """For each name, 1 if the file has its last word as a surname with the initial of its first; -1 for the reverse."""
    key, turned = features.key, parts[first] == b"F"
    letter = np.array([ord(word.key[:1] or " ") for word in features.words], int)[features.tokens.word]
    surname, given = np.where(turned, first, last), first + turned
    short = features.having("initial")[given]
    cited = paired(key[surname[short]], letter[given[short]])
    natural, reverse = (np.isin(paired(key[a], letter[b]), cited) for a, b in ((last, first), (first, last)))
    return natural.astype(np.int32) - reverse


def _leans(key: Ints, parts: Letters, at: Index) -> Floats:
    """For each token, from -1 to 1: how often its word is a given name among the tokens `at`."""
    words = key.max(initial=0) + 1
    votes = np.bincount(key[at], np.where(among(parts[at], "GA"), 1, -1), words)
    lean: Floats = votes / np.maximum(np.bincount(key[at], minlength=words), 1)
    return lean[key]


def _turned(natural: Floats, one: Ints, two: Ints, free: Flags, column: Index, before: Index) -> Flags:
    """Which names from the word `one` to the word `two` have the surname first, given the log odds against that.

    All the names with the same two words vote together. A column keeps to its order, and within it so do the names
    after the same word `before`. Their shares are found by expectation-maximisation (Saerens et al., 2002).
    """
    side = np.where(one < two, 1, -1)
    pair = np.unique(paired(np.minimum(one, two), np.maximum(one, two)), return_inverse=True)[1]
    frame = np.unique(paired(column, before), return_inverse=True)[1]
    shift = pooled = np.zeros(len(natural))
    for _ in range(6):
        own = natural + shift * free
        pooled = np.where(one == two, own, np.bincount(pair, own * side)[pair] * side)
        share = np.full(len(natural), _USUAL)
        for group in (column, 2 * column + (before > 0), frame):
            share = (np.bincount(group, logistic(pooled) * free)[group] + share) / (np.bincount(group, free)[group] + 1)
        shift = np.log(share / (1 - share)).clip(-_MOST_SHIFT, _MOST_SHIFT)
    return pooled < 0


def surnames_shared(features: Features, parts: Letters, names: Runs) -> Index:
    """For each name, how many names further on its surname is: 1 in "Ann & Tom Berg", -1 in "Berg, Ann & Tom"."""
    (first, last), tokens = names, features.tokens
    text, surnames = tokens.text[first], np.append(0, np.cumsum(among(parts, "SF")))
    lacks, turned = surnames[last] == surnames[first], parts[first] == b"F"
    # Where people go by their given names, "Ann & Tom Berg" need not be a couple.
    column, alone = features.column[text], lacks & (np.bincount(tokens.text)[text] == 1) & (features.aside[text] == 0)
    informal = np.bincount(column, alone) >= np.maximum(2, 0.01 * np.bincount(column))
    lacks &= ~informal[column] | features.having("initial")[first] | (parts[first] == b"T")
    between = np.where(text == np.roll(text, -1), np.roll(first, -1) - last, -1)
    with_next = (between == 1) & features.having("conjunction").take(last, mode="clip")
    sharing = np.zeros(len(first), int)
    sharing[lacks & with_next & np.roll(~turned & (last - first > 1), -1)] = 1  # not "Huxley and Tyndall"
    sharing[lacks & np.roll(with_next & turned, 1)] = -1
    for step in (1, 2, 3):  # "Tom, Sue and Ben Ellery"
        sharing[lacks & (between == 0) & (np.roll(sharing, -1) == step)] = step + 1
    return sharing
