"""Step 1: each spelling becomes a form, and the spellings that surely mean the same become one entry."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, combinations, filterfalse
from operator import add, attrgetter

import numpy as np
from numpy.typing import NDArray

from disambig.engine.dates import life_years
from disambig.engine.lexicon import is_garbled, is_given_name, is_surname, is_vietnamese
from disambig.engine.lexicon.affixes import generation_of, particles, titles_in
from disambig.engine.linking.forms import (
    UNQUALIFIED,
    Entry,
    EntryTable,
    Form,
    FormTable,
    Part,
    Qualifiers,
    Shape,
    Words,
    form_of,
)
from disambig.engine.linking.variants import equivalents, relation
from disambig.engine.linking.words import is_initial, remembered, sound, transcriptions, words
from disambig.engine.names import Ints, Name, Spelling
from disambig.engine.numbering import Index, distinct_pairs, numbered
from disambig.engine.weights.by_hand import MOST_NAMES_AT_AN_ADDRESS

_PREFIXES = {"mac": "mac", "mc": "mc", "o": "o", "st": "st", "ste": "st", "saint": "st", "sainte": "st"}


class Normaliser:
    """Makes forms, in the light of the transcriptions that these parts of names attest."""

    def __init__(self, parts: Iterable[str]) -> None:
        self._plain = transcriptions(sorted(filterfalse(str.isascii, set(parts))))
        self._first, self._middle, self._last = cache(self._words), cache(self._middle_names), cache(self._surname)

    def form(self, name: Name, life_dates: str = "") -> Form:
        first, middle, surname, suffix, title = name
        given = self._first(first) + self._middle(middle) if middle else self._first(first)
        last, small = self._last(surname)
        if not (given and last) and _is_monogram(first + middle + surname):
            letters = tuple((first + middle + surname).lower())
            given, last = letters[:-1], letters[-1:]
        qualifiers = _qualifiers(suffix, title, life_dates) if suffix or title or life_dates else UNQUALIFIED
        if tones := _tones(name):
            qualifiers = qualifiers._replace(tones=tones)
        return form_of(given, last, small, qualifiers)

    def forms(self, spelling: Spelling) -> tuple[Form, ...]:
        """The name's form, then those of its other names."""
        form = self.form(spelling.name, spelling.life_dates)
        if not (form.given or form.last):  # no letters: it is only itself
            form = form._replace(last=(spelling.text or "?",))
        if not spelling.other_names:
            return (form,)
        others = (self.form(_completed(other, spelling.name), spelling.life_dates) for other in spelling.other_names)
        return form, *(other for other in others if other.given or other.last)

    def table(self, first: Part[str], middle: Part[str], last: Part[str]) -> FormTable:
        """As `form` for each, where a name is nothing but given names and a surname."""
        at, number = distinct_pairs(first.number, middle.number)
        given = map(add, map(self._first, first.take(at)), map(self._middle, middle.take(at)))
        surnames = list(map(self._last, last.values))
        return FormTable(
            Part(list(given), number),
            Part([proper for proper, _ in surnames], last.number),
            Part([small for _, small in surnames], last.number),
            Part([UNQUALIFIED], np.zeros_like(number)),
        )

    def _words(self, text: str) -> Words:
        return tuple([self._plain.get(word, word) for word in words(text)])

    def _middle_names(self, text: str) -> Words:
        """Without the particles of "ibn Ali" and "de la Cruz", but with the An of "Van An"."""
        small = {word for word in text.replace("-", " ").split() if word.islower() and len(word) > 1} & particles()
        return tuple([word for word in self._words(text) if word not in small])

    def _surname(self, text: str) -> tuple[Words, Words]:
        every = self._words(text)
        if len(every) < 2:
            return every, ()
        if every[0] in _PREFIXES:
            every = _PREFIXES[every[0]] + every[1], *every[2:]
        proper = tuple([word for word in every[:-1] if word not in particles()]) + every[-1:]
        return proper, every[: every.index(proper[0])]


def _is_monogram(text: str) -> bool:
    """RKG, but not LEE."""
    if not (1 < len(text) < 5 and text.isascii() and text.isalpha() and text.isupper()):
        return False
    return set(text).isdisjoint("AEIOUY") or not (is_given_name(text) or is_surname(text))


def _tones(name: Name) -> str:
    """The marks of the given name, wherever they stand: Hoà is Hòa. In a name with accents, having none counts too."""
    if not is_vietnamese(name.last, text := " ".join(name[:3])) or len(name.first.strip(".")) < 2 or is_garbled(text):
        return ""
    return "=" + "".join(sorted(filterfalse(str.isascii, unicodedata.normalize("NFD", name.first.lower()))))


def _completed(other: Name, name: Name) -> Name:
    """A nickname keeps the rest of the name, and a name at birth keeps the given names."""
    if other.last in ("", name.last) and other.first:
        return name._replace(first=other.first, middle=other.middle or name.middle)
    return other if other.first else other._replace(first=name.first, middle=name.middle)


@remembered
def _qualifiers(suffix: str, title: str, life_dates: str) -> Qualifiers:
    titles = titles_in(title)
    ranks = frozenset(title.rank for title in titles) - {"", "noble"}
    sexes = {title.sex for title in titles} - {""}
    sex = sexes.pop() if len(sexes) == 1 else ""
    kin = "".join(word for word in words(suffix) if not word.isascii())
    married = sex == "f" and not ranks and not any(title.own_name for title in titles)
    return Qualifiers(generation_of(suffix), ranks, sex, *life_years(life_dates), kin, married=married)


@dataclass(frozen=True)
class Entries:
    entries: EntryTable
    of_spelling: Ints
    normaliser: Normaliser


def normalise(spellings: Sequence[Spelling]) -> Entries:
    """Most spellings are just given names and a surname, and need no work of their own."""
    names = [spelling.name for spelling in spellings]
    parts = [Part(*numbered(map(attrgetter(part), names))) for part in ("first", "middle", "last")]
    normaliser = Normaliser(chain.from_iterable(part.values for part in parts))
    table = normaliser.table(*parts)
    more = [one.name.suffix or one.name.title or one.life_dates or one.address or one.other_names for one in spellings]
    is_plain = table.given.is_there & table.last.is_there & ~np.fromiter(map(bool, more), bool)
    is_ascii = [np.fromiter(map(str.isascii, part.values), bool)[part.number] for part in parts]
    for at in np.flatnonzero(~np.all(is_ascii, axis=0)).tolist():
        is_plain[at] &= not _tones(names[at])
    others = _entries([spellings[at] for at in np.flatnonzero(~is_plain).tolist()], normaliser)
    return Entries(*_distinct(table, is_plain, others), normaliser)


def _entries(spellings: Sequence[Spelling], normaliser: Normaliser) -> list[Entry]:
    written = [normaliser.forms(spelling) for spelling in spellings]
    entries = [Entry(fullest_first(forms) if len(forms) > 1 else forms) for forms in written]
    by_address = defaultdict(list)
    for at, spelling in enumerate(spellings):
        if spelling.address:
            by_address[spelling.address.casefold()].append(at)
    for address, users in by_address.items():
        for at, entry in zip(users, _entries_at(address, [written[at] for at in users]), strict=True):
            entries[at] = entry
    return entries


def _distinct(table: FormTable, is_plain: NDArray[np.bool_], others: list[Entry]) -> tuple[EntryTable, Ints]:
    """The distinct entries in the order of their spellings, and each spelling's. `others` are those not plain."""
    others, which = numbered(others)
    source, rest = np.arange(len(table)), np.zeros(len(table), np.int32)
    source[~is_plain] = len(table) + which
    rest[~is_plain] = numbered(((one.forms[1:], one.address) for one in others), first=((), ""))[1][which]
    table = table.plus([one.forms[0] for one in others])
    number: Index = rest
    for part in (table.given, table.last, table.particles, table.qualifiers):
        first, number = distinct_pairs(number, numbered(part.values)[1][part.number[source]])
    kept = np.sort(first)
    special = {at: others[source[kept[at]] - len(source)] for at in np.flatnonzero(rest[kept]).tolist()}
    return EntryTable(table.take(source[kept]), special), kept.searchsorted(first)[number].astype(np.int32)


def fullest_first(forms: Iterable[Form]) -> tuple[Form, ...]:
    """Without the short forms of someone whose name is known: they would only fit strangers."""
    ordered = sorted(dict.fromkeys(forms), key=_shortness)
    return tuple(form for form in ordered if form.shape is ordered[0].shape)


def _shortness(form: Form) -> tuple[int, ...]:
    parts = form.given + form.last
    return form.shape, -len(parts), sum(map(is_initial, parts)), -sum(map(bool, form.qualifiers))


def _entries_at(address: str, written: list[tuple[Form, ...]]) -> list[Entry]:
    """The entry of each spelling at an address, which may be one person's, a family's or an office's."""
    own_names = list(dict.fromkeys(forms[0] for forms in written))
    unrelated = _unrelated(own_names)
    if len(unrelated) > MOST_NAMES_AT_AN_ADDRESS:
        return [Entry(fullest_first(forms)) for forms in written]
    if _are_several(own_names, unrelated):
        return [Entry(fullest_first(forms), address) for forms in written]
    return [Entry(fullest_first(form for forms in written for form in forms), address)] * len(written)


def _unrelated(forms: list[Form]) -> list[Form]:
    """The forms that share no word with a fuller one, as many as it takes to tell an office."""
    found: dict[str, Form] = {}
    for form in sorted(forms, key=_shortness):
        parts = form.given + form.last
        is_related = any(word[:4] in other for word in parts if len(word) > 2 for other in found)
        if len(found) <= MOST_NAMES_AT_AN_ADDRESS and not is_related:
            found["".join(parts)] = form
    return list(found.values())


def _are_several(forms: list[Form], unrelated: list[Form]) -> bool:
    """A couple, or a father and a son, may share a mailbox."""
    if sum(form.shape is Shape.FULL and is_given_name(form.given[0]) for form in unrelated) > 1:
        return True
    named = [form for form in forms if form.shape in (Shape.FULL, Shape.INITIALS)]
    return any(a.last == b.last and _are_relatives(a, b) for a, b in combinations(named, 2))


def _are_relatives(a: Form, b: Form) -> bool:
    ours, theirs = a.qualifiers, b.qualifiers
    if any(x and y and x != y for x, y in ((ours.generation, theirs.generation), (ours.sex, theirs.sex))):
        return True
    if any(may_shorten(x, y) or may_shorten(y, x) for x in a.given for y in b.given):
        return False
    ours_first, theirs_first = a.given[0], b.given[0]
    is_unlike = a.shape == b.shape == Shape.FULL and not relation(ours_first, theirs_first, True)
    return is_unlike or (is_given_name(ours_first) and is_given_name(theirs_first))


def may_shorten(short: str, long: str) -> bool:
    return long.startswith(short) or sound(long).startswith(sound(short)) or sound(long) in equivalents(short)
