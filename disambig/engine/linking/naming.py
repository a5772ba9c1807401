"""A person's name: the fullest well-attested spelling, in its proper case and natural order."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from math import prod
from typing import TypeVar

import numpy as np

from disambig.engine.lexicon import given_name_share, is_garbled, surname_share
from disambig.engine.lexicon.affixes import particles
from disambig.engine.lexicon.given_names import sex_of
from disambig.engine.linking.forms import Form, Shape
from disambig.engine.linking.normalise import Entries, may_shorten
from disambig.engine.linking.words import remembered, words
from disambig.engine.names import Name, Spelling
from disambig.engine.numbering import Index, order_of
from disambig.engine.proposal import Person

T = TypeVar("T")

_WORD = re.compile(r"[^\W\d_][\w\u0300-\u036f]*")
_UNSPACED = re.compile(r"[\u2e80-\ud7af\uf900-\ufaff\U00020000-\U0003ffff]+")
_NUMBER = re.compile(r"[IVX]+\.?|d\. ?\w\.")
_ACCENT = re.compile(r"[^\W\0-\x7f\u02b0-\u02ff]|[\u0300-\u036f]")
_OWN_CASE = re.compile(r"^[a-z]+ |^(Ma?c|D[aeiu]|L[ae]|Fitz)[A-Z]")
_JOINED = re.compile(r"\w[-'’]\w")
_AFTER_PREFIX = re.compile(r"(?:(?<=\bMc)|(?<=\bO['’]))[a-z]")
_ROMAN = re.compile(r"\b[ivx]{2,}\b", re.IGNORECASE)
_JUNIOR = re.compile(r"\b(?:[js]n?r|junior|senior)\b", re.IGNORECASE)


class Namer:
    """Names the person of some entries.

    `counts` has each spelling's mentions, `shapes` each entry's shape, and `inflected` the entries that are another
    in another grammatical case.
    """

    def __init__(
        self, spellings: Sequence[Spelling], counts: Index, entries: Entries, shapes: list[int], inflected: set[int]
    ) -> None:
        self._spellings, self._entries = spellings, entries
        self._counts: list[int] = counts.tolist()
        self._shapes, self._inflected, self._special = shapes, inflected, entries.entries.special
        self._aliased = {at for at, one in enumerate(spellings) if one.other_names}
        self._order: list[int] = order_of(entries.of_spelling).tolist()
        self._starts = np.append(0, np.cumsum(np.bincount(entries.of_spelling, minlength=len(shapes)))).tolist()
        self._named: dict[tuple[int, ...], Person] = {}  # a cache of the method would keep all this from being freed

    def person(self, *entries: int) -> Person:
        if entries not in self._named:
            self._named[entries] = self._person(entries)
        return self._named[entries]

    def _person(self, entries: Sequence[int]) -> Person:
        spellings = self._of(entries[0])
        if len(entries) > 1 or entries[0] in self._special:
            spellings = self._fullest(entries)
        written = self._spellings[spellings[0]].name if len(spellings) == 1 else self._best_written(spellings)
        name = proper(written)
        if written.title and _needs_title(self._form(spellings[0])):
            name = name._replace(title=_cased(written.title))
        return Person(name, display(name), self._other_names(entries, name) if self._aliased else ())

    def _of(self, entry: int) -> list[int]:
        return self._order[self._starts[entry] : self._starts[entry + 1]]

    def _other_names(self, entries: Sequence[int], name: Name) -> tuple[str, ...]:
        aliased = [self._spellings[at] for entry in entries for at in self._of(entry) if at in self._aliased]
        others = [other for one in aliased for other in one.other_names]
        others += [one.name for one in aliased if words(one.name.last) != words(name.last)]
        shown = dict.fromkeys([display(proper(other)) for other in others])
        return tuple([other for other in shown if other != display(name)])

    def _form(self, at: int) -> Form:
        return self._entries.normaliser.forms(self._spellings[at])[0]

    def _fullest(self, entries: Sequence[int]) -> list[int]:
        """The spellings of the commonest form, or of one that only adds to it."""
        fullest = min([self._shapes[entry] for entry in entries if entry not in self._special], default=Shape.LONE)
        rivals = [entry for entry in entries if self._shapes[entry] <= fullest]
        if len(rivals) == 1 and rivals[0] not in self._special:
            return self._of(rivals[0])
        by_form: dict[Form, list[int]] = defaultdict(list)
        for entry in rivals:
            if entry in self._special:  # its spellings have several forms
                for at in self._of(entry):
                    by_form[self._form(at)].append(at)
            else:
                by_form[self._entries.entries.first_forms[entry]] += self._of(entry)
        shape = min([form.shape for form in by_form])
        votes = {form: sum(map(self._weight, found)) for form, found in by_form.items() if form.shape is shape}
        if not self._inflected.isdisjoint(entries):  # a case ending makes a name longer, or less familiar
            return by_form[max(votes, key=lambda form: (_familiarity(form), -_extent(form)[0], votes[form]))]
        usual = _best({form: (count,) for form, count in votes.items()}, _familiarity)
        fuller = [form for form in votes if _only_adds(usual, form, attested=3 * votes[form] >= votes[usual])]
        return by_form[max((usual, *fuller), key=lambda form: (_extent(form), votes[form]))]

    def _weight(self, at: int) -> float:
        """A comma proves the order of the parts."""
        spelling = self._spellings[at]
        return (self._counts[at] + 0.1) * (3 if "," in spelling.text else 1) * (0.01 if spelling.garbled else 1)

    def _best_written(self, spellings: list[int]) -> Name:
        """Accents get lost and case gets flattened, but hardly the other way round."""
        votes: dict[Name, int] = {}
        for at in spellings:
            name = self._spellings[at].name
            votes[name] = votes.get(name, 0) + self._counts[at] * (not self._spellings[at].garbled)
        if len(votes) == 1:
            return name
        care = {name: (count > 0, *_care(name)) for name, count in votes.items()}
        return _best(care, lambda name: votes[name] * _detail(name))


def _best(standing: Mapping[T, tuple[float, ...]], tie_break: Callable[[T], float]) -> T:
    highest = max(standing.values())
    tied = [each for each, rank in standing.items() if rank == highest]
    return tied[0] if len(tied) == 1 else max(tied, key=tie_break)


def _familiarity(form: Form) -> float:
    return prod(map(given_name_share, form.given[:1])) * prod(map(surname_share, form.last[:1]))


def _extent(form: Form) -> tuple[int, ...]:
    return len("".join(form.given + form.particles + form.last)), sum(map(bool, form.qualifiers))


def _only_adds(usual: Form, form: Form, attested: bool) -> bool:
    """A particle or a second surname is added only where it is well attested."""
    if _extent(form) <= _extent(usual):
        return False
    given = iter(form.given)
    has_given = all(any(_shortens(short, long) for long in given) for short in usual.given)
    same_surname = (form.last, form.particles) == (usual.last, usual.particles)
    return has_given and (same_surname or (attested and form.last[: len(usual.last)] == usual.last))


def _shortens(short: str, long: str) -> bool:
    return short == long or (len(long) > len(short) + (len(short) > 3) and may_shorten(short, long))


def _needs_title(form: Form) -> bool:
    """Mrs John Smith and Mrs J. Smith are not John Smith."""
    return form.qualifiers.married and bool(form.given) and (len(form.given[0]) == 1 or sex_of(form.given[0]) == "m")


def _care(name: Name) -> tuple[bool, bool]:
    text = "".join(name[:3])
    return not text.isascii() and bool(_ACCENT.search(text)), not (_is_flat(name.first) or _is_flat(name.last))


def _detail(name: Name) -> float:
    """Nobody writes McDonald, van der Berg or Jean-Luc by accident, so each such mention counts for more."""
    return (3 if _OWN_CASE.search(name.last) else 1) * (3 if _JOINED.search(" ".join(name[:3])) else 1)


def _is_flat(part: str) -> bool:
    """Whether its case tells nothing: all small, all capitals, or at random."""
    if not part or part.istitle():
        return False
    if part.islower() or part.isupper():
        return True
    return any(w[1:] != w[1:].lower() and not re.fullmatch(r"(\w[^A-Z]+){2,3}", w) for w in _WORD.findall(part))


def proper(name: Name) -> Name:
    """With its title only where that is needed to make it a name."""
    first, middle, last, suffix, title = name
    if suffix:
        suffix = _JUNIOR.sub(lambda word: word[0].capitalize(), _ROMAN.sub(lambda number: number[0].upper(), suffix))
    if not (first and last):  # a lone word may be a handle, whose case is its own
        if any(map(str.isdigit, first + last)):
            return name
        return Name(_cased(first), _cased(middle), _surname(last), suffix, _cased(title, particles()))
    parts = _cased(first), middle and _cased(middle), _surname(last), suffix, ""
    return name if parts == name else Name(*parts)


@remembered
def _surname(last: str) -> str:
    return _AFTER_PREFIX.sub(lambda letter: letter[0].upper(), _cased(last, particles()))


@remembered
def _cased(part: str, small: frozenset[str] = frozenset()) -> str:
    part = unicodedata.normalize("NFC", part)
    if not _is_flat(part) or is_garbled(part):
        return part

    def word(match: re.Match[str]) -> str:
        text = match[0].lower()
        if text in small and part[match.end() : match.end() + 1] == " ":
            return text
        if text.startswith("mc"):
            return "Mc" + text[2:].capitalize()
        return match[0][0].title() + match[0][1:].replace("İ", "i").lower()

    return _WORD.sub(word, part)


def display(name: Name) -> str:
    first, middle, last, suffix, title = name
    if not (last + first).isascii() and _UNSPACED.fullmatch(last + first):
        return last + first + suffix
    if suffix and _NUMBER.fullmatch(suffix) and " " in last and words(last)[0] in ("von", "of", "zu"):
        last, suffix = suffix, last  # Joachim II. von Brandenburg
    return " ".join(f"{title} {first} {middle} {last} {suffix}".split())
