"""Step 3: how two forms differ, and which of their words agree.

The words of each pair are aligned in any order, because the line between given names and surname is often a guess.
Arrays have a row for each place in a name, and a column for each pair.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA, JaroWinkler, Prefix
from rapidfuzz.process import cpdist

from disambig.engine.lexicon import given_name_share, is_given_name, is_surname
from disambig.engine.linking.arrays import WIDTH, Forms, Keys, Mask, Vocabulary
from disambig.engine.linking.differences import DOUBTS, RESPELT, SHORTENED, UNUSUAL, bits
from disambig.engine.linking.forms import Shape
from disambig.engine.linking.variants import relation
from disambig.engine.numbering import Index, paired
from disambig.engine.weights.by_hand import DATE_TOLERANCE, ESTABLISHED, LEAST_LIKENESS, LONGEST_LIFE, NEAR_DATES

BATCH = 50_000
Found = Iterator[tuple[str, Mask]]  # differences, each with the pairs that show it


@dataclass(frozen=True)
class Comparisons:
    """Pairs of forms that may be one person's. Form `a` is to be placed, and is usually the shorter."""

    a: Index
    b: Index
    differences: Keys
    word_a: NDArray[np.int32]  # for each place in `a`: its word if that has a partner, or else 0
    word_b: NDArray[np.int32]  # the partner
    unmatched: Index  # how many words of the two have no partner
    same_dates: Index  # how many of the years of birth and death agree
    same_title: Mask
    same_handle: Mask

    def where(self, wanted: Mask | Index) -> "Comparisons":
        return Comparisons(*(getattr(self, field.name)[..., wanted] for field in fields(self)))

    def showing(self, differences: int) -> Mask:
        return np.asarray(self.differences & differences != 0)


def compare(ours: Forms, theirs: Forms, a: Index, b: Index, same_handle: Mask) -> Comparisons:
    """Compare columns `a` of our forms with columns `b` of theirs, leaving out the pairs that cannot be one person."""
    width = np.maximum(ours.size[a], theirs.size[b])
    batches = []
    for narrower, widest in ((0, 2), (2, 3), (3, 4), (4, WIDTH)):
        at = np.flatnonzero((width > narrower) & (width <= widest))
        for part in np.array_split(at, 1 + len(at) // BATCH) if len(at) or not narrower else ():
            sides = _Side(ours, a[part], widest), _Side(theirs, b[part], widest)
            batches.append(_Batch(*sides, same_handle[part]).comparisons())
    return Comparisons(*(np.concatenate([getattr(each, f.name) for each in batches], -1) for f in fields(Comparisons)))


class _Side:
    """One form of each pair."""

    def __init__(self, forms: Forms, at: Index, width: int) -> None:
        self.forms, self.at, self.vocabulary = forms, at, forms.vocabulary
        self.word, self.is_given = forms.word[:width].take(at, axis=1), forms.is_given[:width].take(at, axis=1)
        self.present = self.word > 0
        self.is_last, self.is_initial = self.present & ~self.is_given, self.vocabulary.is_initial[self.word]
        self.shape, self.size, self.givens = forms.shape[at], forms.size[at], forms.givens[at]
        self.matched = np.zeros_like(self.present)

    @cached_property
    def lost_given(self) -> Mask:
        return self.is_given & ~self.matched

    @cached_property
    def lost_last(self) -> Mask:
        return self.is_last & ~self.matched

    @cached_property
    def keeps_given(self) -> Mask:
        return _any(self.is_given & self.matched)

    @cached_property
    def keeps_last(self) -> Mask:
        return _any(self.is_last & self.matched)


def _any(mask: Mask) -> Mask:
    return np.asarray(mask.any(axis=0))


class _Batch:
    """Pairs of about one length."""

    def __init__(self, a: _Side, b: _Side, same_handle: Mask) -> None:
        self.a, self.b, self.same_handle = a, b, same_handle
        self.partner, self.variation = _align(a, b)
        self.word_b, self.initial_b, self.given_b = (
            np.take_along_axis(each, self.partner, 0) * a.matched for each in (b.word, b.is_initial, b.is_given)
        )
        self.agreeing = (a.matched & ~a.is_initial & ~self.initial_b).sum(axis=0)

    def comparisons(self) -> Comparisons:
        a, b = self.a, self.b
        same_dates, same_title = self._same_dates * (self._gaps >= 0).sum(axis=0), self._same_rank | self._same_number
        differences = np.bitwise_or.reduce(self.variation, axis=0)
        for name, shown in (*self._shortenings(), *self._omissions(), *self._order()):
            differences |= bits(name) * shown
        possible = self._is_possible(differences)
        differences = self._with_handles(differences, possible)
        differences = self._with_titles(self._with_case_endings(differences))
        for name, shown in self._qualifiers(differences):
            differences |= bits(name) * shown
        unmatched = a.size + b.size - 2 * a.matched.sum(axis=0)
        word_a, word_b = (np.pad(each, ((0, WIDTH - len(each)), (0, 0))) for each in (a.word * a.matched, self.word_b))
        found = Comparisons(
            a.at, b.at, differences, word_a, word_b, unmatched, same_dates, same_title, self.same_handle
        )
        return found.where(possible | self.same_handle)

    def _shortenings(self) -> Found:
        a, b = self.a, self.b
        shortened = a.matched & (a.is_initial != self.initial_b)
        is_monogram = ~_any(a.present & ~a.is_initial) & _any(shortened)
        of_surname = np.where(a.is_initial, a.is_last, ~self.given_b)
        opens = (np.arange(len(a.word))[:, None] == 0) | (a.shape == Shape.INITIALS)
        yield "monogram", is_monogram
        yield "surname initial", _any(shortened & of_surname) & ~is_monogram
        yield "initial", _any(shortened & ~of_surname & opens) & ~is_monogram
        yield "middle initial", _any(shortened & ~of_surname & ~opens) & ~is_monogram
        yield "joined", a.forms.is_joined[a.at] | b.forms.is_joined[b.at]
        addresses = a.forms.address[a.at], b.forms.address[b.at]
        yield "other address", (addresses[0] != addresses[1]) & (addresses[0] != 0) & (addresses[1] != 0)

    def _omissions(self) -> Found:
        a, b = self.a, self.b
        inner = self._inner_initials()
        ours, theirs = _any(a.lost_given) & ~inner, _any(b.lost_given)
        conflict = ours & theirs
        first = (a.lost_given[0] | b.lost_given[0]) & conflict
        yield "inner initial", inner
        yield "other first name", first
        yield "other middle name", conflict & ~first
        skips = (a.is_given & a.is_initial & a.matched)[1] & b.lost_given[1] & a.matched[0]
        yield "other middle name", skips & ~conflict  # George W. and George H. W.
        own_words = [_any(side.present & ~side.matched & ~side.is_initial) for side in (a, b)]
        yield "other words", own_words[0] & own_words[1] & ~conflict & ~(_any(a.lost_last) & _any(b.lost_last))
        # Chhagan Bhujbal is the father of Bhujbal Pankaj Chhagan.
        yield "first dropped", a.is_given[0] & (self.partner[0] > 1) & b.matched[0] & b.lost_given[1] & ~b.is_initial[1]
        yield "first dropped", self._may_be_a_father(~ours & b.lost_given[1] & ~b.is_initial[1] & (b.size == 3))
        yield "surname only", theirs & ~b.keeps_given & ~conflict & (a.shape == Shape.LONE)
        for side, lost in ((a, ours & ~conflict), (b, theirs & ~conflict & (b.keeps_given | (a.shape != Shape.LONE)))):
            yield "first initial dropped", lost & side.lost_given[0] & side.is_initial[0]
            yield "first dropped", lost & side.lost_given[0] & ~side.is_initial[0]
        yield "middle added", _any(a.lost_given[1:]) & ours & ~conflict
        # Whoever writes a lone word or one initial leaves the middle name out as a matter of course.
        as_usual = (a.shape >= Shape.INITIALS) & (a.givens < 2) & (a.shape != b.shape)
        yield "middle dropped", _any(b.lost_given[1:]) & b.keeps_given & ~conflict & ~as_usual

        ours, theirs = _any(a.lost_last), _any(b.lost_last)
        conflict, shared = ours & theirs, a.keeps_last | b.keeps_last
        yield "other surname", conflict & shared
        yield "renamed", conflict & ~shared
        yield "given name only", theirs & ~b.keeps_last & ~conflict & (a.shape != Shape.FULL)
        yield "cut short", (theirs & ~b.keeps_last & (a.shape == Shape.FULL) | ours & ~a.keeps_last) & ~conflict
        for side, lost in ((a, ours), (b, theirs)):
            opens = np.take_along_axis(side.lost_last, np.minimum(side.givens, len(side.word) - 1)[None], 0)[0]
            yield "first surname", lost & ~conflict & side.keeps_last & opens
            yield "second surname", lost & ~conflict & side.keeps_last & ~opens
        yield "particle", self._particles_differ(a.keeps_last & b.keeps_last & ~ours & ~theirs)

    def _may_be_a_father(self, lacks_second_word: Mask) -> Mask:
        """Where the surname comes first, the second of three words is the son's own name."""
        b, found = self.b, lacks_second_word & (self.a.shape == Shape.FULL)
        names = b.vocabulary.texts[b.word[:3, found]].T
        found[found] = [_may_open_with_surname(*name) for name in names]
        return np.asarray(found)

    def _inner_initials(self) -> Mask:
        """W.J. for Weijing."""
        a, b = self.a, self.b
        found = a.is_initial[0] & a.matched[0] & a.is_initial[1] & a.lost_given[1] & (a.givens == 2) & (b.givens == 1)
        at = np.flatnonzero(found)
        letters, names = a.vocabulary.texts[a.word[1, at]], b.vocabulary.texts[self.word_b[0, at]]
        found[at] = [letter in name[2:-1] for letter, name in zip(letters, names, strict=True)]
        return np.asarray(found)

    def _particles_differ(self, compared: Mask) -> Mask:
        """But v. is von, and vd is van der."""
        ours, theirs = self.a.forms.particles[self.a.at], self.b.forms.particles[self.b.at]
        found = compared & (ours != theirs)
        at = np.flatnonzero(found)
        found[at] = [not (_abbreviates(x, y) or _abbreviates(y, x)) for x, y in zip(ours[at], theirs[at], strict=True)]
        return np.asarray(found)

    def _order(self) -> Found:
        a = self.a
        places = np.where(a.matched, self.partner, -1)
        crosses = a.matched & (places < np.maximum.accumulate(places, axis=0))
        other_part = _any(a.matched & (a.is_given != self.given_b))
        yield "order", _any(crosses) & (other_part | ~_any(crosses & a.is_given))
        yield "swapped", _any(crosses & a.is_given) & ~other_part
        yield "swapped", _any(crosses) & (a.shape == Shape.INITIALS) & _any(a.is_last & self.given_b & (places > 0))
        yield "other part", other_part & ~_any(crosses)

    def _is_possible(self, differences: Keys) -> Mask:
        """Names that each have words of their own need more than one in common, or their life dates."""
        a, b = self.a, self.b
        whole = ~_any(a.present & ~a.matched)
        surname = _any(a.matched & a.is_last & ~self.given_b & ~a.is_initial & ~self.initial_b)
        by_initials = surname & a.matched[0] & b.matched[0] & a.is_given[0]
        all_given = (differences == bits("renamed")) & (a.shape == Shape.FULL)
        several = (self.agreeing > 1) & (a.keeps_given | b.keeps_given)  # a family shares all its surnames
        enough = whole | ~_any(b.present & ~b.matched) | by_initials | all_given | several | self._same_dates
        is_monogram = whole & (a.shape == Shape.LONE) & ((a.matched & a.is_initial & ~self.initial_b).sum(axis=0) > 1)
        # Joining two words must not hide a doubt, nor make a likeness.
        joined = a.forms.is_joined[a.at], b.forms.is_joined[b.at]
        strained = joined[0] & joined[1] | (joined[0] | joined[1]) & (differences & (DOUBTS | UNUSUAL) != 0)
        return np.asarray(((self.agreeing > 0) & enough | is_monogram) & ~strained)

    def _with_handles(self, differences: Keys, possible: Mask) -> Keys:
        """A handle stands in for a name that does not fit. John and Jane Smith may each be `jsmith` somewhere."""
        both_named = (self.a.shape == Shape.FULL) & (self.b.shape == Shape.FULL)
        addresses = self.a.forms.address[self.a.at], self.b.forms.address[self.b.at]
        shared = (addresses[0] == addresses[1]) & (addresses[0] != 0)
        apart = shared | both_named & ((self.agreeing == 0) | (self.a.keeps_last & self.b.keeps_last))
        replaced = self.same_handle & (~possible | ~both_named | (differences & DOUBTS != 0) & ~apart)
        return np.where(replaced, np.where(apart, bits("other names"), bits("handle")), differences)

    def _with_case_endings(self, differences: Keys) -> Keys:
        """Where both the given name and the surname change their ending, and the one is no name, it is by grammar.

        So it is where the surname has an ending that only a grammatical case gives.
        """
        a = self.a
        ending = self.variation & bits("ending", "sex ending") != 0
        at = np.flatnonzero(ending[0] & a.is_given[0] & _any(ending & a.is_last))
        names = zip(a.vocabulary.texts[a.word[0, at]], self.b.vocabulary.texts[self.word_b[0, at]], strict=True)
        is_inflected = differences & bits("case ending") != 0
        is_inflected[at] |= np.array([is_given_name(x) != is_given_name(y) for x, y in names], bool)
        return np.where(is_inflected, as_case_endings(differences), differences)

    def _with_titles(self, differences: Keys) -> Keys:
        """Rulers go by their given names, and by all of them: Friedrich II is not Friedrich Wilhelm II."""
        a, b = self.a, self.b
        ranks, numbers = (a.forms.has_rank[a.at], b.forms.has_rank[b.at]), self._generations
        numbered = (numbers[0] != "") & (numbers[1] != "")
        is_ruler = (ranks[0] | (numbers[0] != "")) & ((a.givens == a.size) | numbered & ranks[0])
        by_given = is_ruler & (differences & bits("given name only") != 0)
        known = by_given & (numbered | ranks[1])
        commoner = by_given & ~known & ~b.forms.particles[b.at].astype(bool)
        partly = is_ruler & (differences & bits("middle dropped", "middle added") != 0)
        differences = np.where(known, differences ^ bits("given name only", "ruler"), differences)
        return np.asarray(differences | bits("title alone") * (commoner | partly))

    def _qualifiers(self, differences: Keys) -> Found:
        a, b = self.a, self.b
        (ours, theirs), is_full = self._generations, a.shape == Shape.FULL
        ranks = a.forms.has_rank[a.at], b.forms.has_rank[b.at]
        one_sided = (ours != theirs) & ~self._same_dates
        one_sided &= ~((differences & SHORTENED != 0) & (a.shape >= Shape.INITIALS) & (ours == ""))
        alone = one_sided & (a.shape == Shape.GIVEN) & (ours != "")
        is_number = ranks[0] | ranks[1] | (a.shape == Shape.GIVEN)
        other_rank = ranks[0] & ranks[1] & ~self._same_rank & ~self._same_dates
        yield "number", one_sided & ~alone & is_number
        yield "junior", one_sided & ~alone & ~is_number
        yield "title alone", alone | other_rank & ~is_full
        yield "titles", other_rank & is_full
        yield "one title", ranks[0] & ~ranks[1] & ~is_full
        yield from self._sexes()
        tones = a.forms.tones[a.at], b.forms.tones[b.at]
        yield "other first name", (tones[0] != tones[1]) & (tones[0] != "") & (tones[1] != "")
        yield "same dates", self._same_dates & (differences != 0)
        yield "near dates", self._gaps.max(axis=0) > DATE_TOLERANCE
        lives = a.forms.died[a.at] - b.forms.born[b.at], b.forms.died[b.at] - a.forms.born[a.at]
        known = (a.forms.died[a.at] * b.forms.born[b.at] > 0), (b.forms.died[b.at] * a.forms.born[a.at] > 0)
        for life, is_known in zip(lives, known, strict=True):
            yield "contradiction", is_known & ((life < 0) | (life > LONGEST_LIFE))
        yield "contradiction", (self._gaps.max(axis=0) > NEAR_DATES) | (a.forms.kin[a.at] != b.forms.kin[b.at])
        yield "contradiction", (ours != theirs) & (ours != "") & (theirs != "")

    def _sexes(self) -> Found:
        for one, other in ((self.a, self.b), (self.b, self.a)):
            if (one.forms.sex == "").all():
                continue
            sex, theirs = one.forms.sex[one.at], other.forms.sex[other.at]
            named, theirs_named = one.forms.sex_by_name[one.at], other.forms.sex_by_name[other.at]
            untitled, married = (sex != "") & (theirs == ""), one.forms.married[one.at]
            yield "contradiction", (sex != "") & (theirs != "") & (sex != theirs)
            # Mrs H. A. Seager may be the wife of H. A. Seager, and is not Henry; Mrs Helen Seager is Helen.
            yield "wife", untitled & married & (named != "f") & (theirs_named != "f") & (other.givens > 0)
            yield "wife", married & (named == "m") & (theirs == "f") & ~other.forms.married[other.at]
            by_title = untitled & ~married & (one.shape >= Shape.INITIALS)
            yield "other sex", by_title & (theirs_named != "") & (theirs_named != sex)

    @cached_property
    def _generations(self) -> tuple[NDArray[np.str_], NDArray[np.str_]]:
        return self.a.forms.generation[self.a.at], self.b.forms.generation[self.b.at]

    @cached_property
    def _same_number(self) -> Mask:
        ours, theirs = self._generations
        return np.asarray((ours == theirs) & (ours != ""))

    @cached_property
    def _same_rank(self) -> Mask:
        a, b = self.a, self.b
        found = a.forms.has_rank[a.at] & b.forms.has_rank[b.at]
        found[found] = (a.forms.ranks[a.at[found]] & b.forms.ranks[b.at[found]]).astype(bool)
        return np.asarray(found)

    @cached_property
    def _gaps(self) -> Index:
        """The years between their births, and between their deaths, or -1 where one is unknown."""
        a, b = self.a, self.b
        years = (a.forms.born[a.at], b.forms.born[b.at]), (a.forms.died[a.at], b.forms.died[b.at])
        return np.array([np.where(x * y > 0, abs(x - y), -1) for x, y in years])

    @cached_property
    def _same_dates(self) -> Mask:
        return _any(self._gaps >= 0) & ~_any(self._gaps > DATE_TOLERANCE)


def _may_open_with_surname(first: str, second: str, third: str) -> bool:
    """The word lists know few names from India, so it is enough that they do not speak against it."""
    if is_given_name(first) or is_surname(third):
        return False
    return is_surname(first) or given_name_share(second) < ESTABLISHED


def _abbreviates(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    wordwise = len(short) == len(long) and all(x in (y, y[0]) for x, y in zip(short, long, strict=True))
    return wordwise or "".join(short) == "".join(word[0] for word in long)


def as_case_endings(differences: Keys) -> Keys:
    endings = bits("ending", "sex ending")
    inflected = differences & ~(endings | bits("two given names", "two surnames")) | bits("case ending")
    return np.where(differences & endings != 0, inflected, differences)


def _align(a: _Side, b: _Side) -> tuple[Index, Keys]:
    """For each word of `a`, its partner's place in `b` and how the two differ. The best matches are made first."""
    ours, theirs = np.s_[:, None], np.s_[None]
    both = a.present[ours] & b.present[theirs]
    initial = a.is_initial[ours] | b.is_initial[theirs]
    same = both & ~initial & (a.vocabulary.key[a.word][ours] == b.vocabulary.key[b.word][theirs])
    fits = both & initial & (a.vocabulary.letter[a.word][ours] == b.vocabulary.letter[b.word][theirs])
    variation = _variations(a, b, both & ~initial & ~same.any(axis=1)[ours] & ~same.any(axis=0)[theirs])
    width, count = a.word.shape
    places = np.arange(width, dtype=np.int16)
    quality = same * np.int16(200) + fits * np.int16(50) + (variation != 0) * np.int16(100)
    quality += (variation & ~(RESPELT & ~UNUSUAL) == 0) * (variation != 0) * np.int16(50)
    nearness = width - abs(places[ours] - places[theirs])[..., None]
    quality += (quality > 0) * (nearness + (a.is_given[ours] == b.is_given[theirs]) * np.int16(20))
    partner, found = np.zeros((width, count), np.int64), np.zeros((width, count), np.int64)
    for _ in range(width):
        flat = quality.reshape(width * width, count)
        pair = np.flatnonzero(flat.any(axis=0))
        i, j = np.divmod(flat[:, pair].argmax(axis=0), width)
        partner[i, pair], found[i, pair] = j, variation[i, j, pair]
        a.matched[i, pair] = b.matched[j, pair] = True
        quality *= ~a.matched[ours] & ~b.matched[theirs]
    return partner, found


def _variations(a: _Side, b: _Side, unmatched: Mask) -> Keys:
    """The differences between each two words that have no equal, where one may stand for the other."""
    i, j, pair = np.nonzero(unmatched)
    as_given = a.is_given[i, pair] | b.is_given[j, pair]
    distinct, which = np.unique(paired(a.word[i, pair], 2 * b.word[j, pair] + as_given), return_inverse=True)
    x, y, given = distinct >> 32, (distinct & 0xFFFFFFFF) >> 1, distinct & 1 == 1
    ours, theirs = a.vocabulary, b.vocabulary
    word, nickname = ours.nicknames
    alike = _look_alike(ours, theirs, x, y) | given & np.isin(x + theirs.sound_key[y], word + nickname)
    related = np.zeros(len(distinct), np.int64)
    words = ours.texts[x[alike]], theirs.texts[y[alike]], given[alike].tolist()
    related[alike] = [bits(*names) for names in map(relation, *words)]
    variation = np.zeros(unmatched.shape, np.int64)
    variation[i, j, pair] = related[which]
    return variation


def _look_alike(ours: Vocabulary, theirs: Vocabulary, x: Index, y: Index) -> Mask:
    """A quick test that most unrelated words fail, so that few need be looked at one by one."""
    texts, sounds = (ours.texts[x], theirs.texts[y]), (ours.sounds[x], theirs.sounds[y])
    shorter, longer = np.sort([ours.length[x], theirs.length[y]], axis=0)
    alike = cpdist(*sounds, scorer=JaroWinkler.similarity) >= LEAST_LIKENESS
    at = np.flatnonzero(alike | (ours.letter[x] == theirs.letter[y]) & (shorter < 4))
    edits = np.minimum(*(cpdist(one[at], other[at], scorer=OSA.distance) for one, other in (texts, sounds)))
    stem = cpdist(texts[0][at], texts[1][at], scorer=Prefix.similarity)
    alike[at] = (3 * edits <= longer[at]) | (stem >= np.minimum(shorter[at], 3))
    return np.asarray(alike)
