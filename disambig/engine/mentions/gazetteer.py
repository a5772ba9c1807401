"""Names put right by the way in which the file, or an expert, divides the same words elsewhere."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from disambig.engine.lexicon import fold, vocabulary
from disambig.engine.names import Name, Spelling

Keys = tuple[str, ...]

_HYPHEN = re.compile(r"(?<=\w\w)-(?=\w\w)")


class Gazetteer:
    """Names whose parts are sure: those written with a comma or in columns of their own, and those of experts."""

    def __init__(self, sure: Iterable[Name]) -> None:
        self._keys = cache(_keys)
        self._divisions: dict[Keys, _Parts | None] = {}  # None for "Martin, Thomas" beside "Thomas, Martin"
        self._compounds: set[Keys] = set()
        self._words: set[str] = set()
        for parts in map(self._parts, sure):
            self._words.update(parts.given, parts.surname)
            if parts.given and parts.surname and len(parts.given[0]) > 1:
                words = parts.words
                self._divisions[words] = parts if self._divisions.get(words, parts) == parts else None
            if len(parts.surname) > 1 and parts.surname[0] not in vocabulary("particle"):
                self._compounds.add(parts.surname)

    def _parts(self, name: Name) -> "_Parts":
        return _Parts(self._keys(name.first) + self._keys(name.middle), self._keys(name.last))

    def revised(self, spelling: Spelling) -> Spelling:
        name = spelling.name
        if not name.first or self._words.isdisjoint(self._keys(name.last)) or "," in spelling.text:
            return spelling
        parts = self._parts(name)
        model = self._divisions.get(parts.words) or self._by_compound(parts)
        if not model or model == parts:
            return spelling
        spelled = dict(zip(parts.given + parts.surname, " ".join(name[:3]).split(), strict=True))
        given, surname = ([spelled[key] for key in keys] for keys in model)
        return spelling._replace(name=Name(given[0], " ".join(given[1:]), " ".join(surname), *name[3:]))

    def _by_compound(self, parts: "_Parts") -> "_Parts | None":
        """Reads "A. Vaughan Williams" in the light of "Vaughan Williams, Ralph"."""
        words = parts.given + parts.surname
        for at in range(1, min(len(parts.given), 4)):
            if words[at:] in self._compounds:
                return _Parts(words[:at], words[at:])
        return None


class _Parts(NamedTuple):
    given: Keys
    surname: Keys

    @property
    def words(self) -> Keys:
        return tuple(sorted(self.given + self.surname))


def _keys(part: str) -> Keys:
    """An initial has one letter, whether it is "J", "J.-P.", "Wm." or "Ш."."""
    return tuple(fold(w)[:1] if len(w) == 1 or w[-1] == "." or w[1] == "-" else fold(w) for w in part.split())


def with_hyphens_parted(spellings: Sequence[Spelling]) -> Sequence[Spelling]:
    """ "Mary-Beth" is two given names where the file also has "Mary B.", or writes most such names apart."""
    joined = {s.name for s in spellings if "-" in s.name.first and not s.name.middle and s.name.last}
    halves = {name: words for name in joined if len(words := _HYPHEN.split(name.first)) == 2}
    if not halves:
        return spellings
    surnames = {fold(name.last) for name in halves}
    near = {s.name for s in spellings if fold(s.name.last) in surnames}
    written = {(*_keys(f"{name.first} {name.middle}"), fold(name.last)) for name in near}

    def is_written_apart(name: Name, alone: bool) -> bool:
        first, middle = map(fold, halves[name])
        ways = [(first, middle), (first, middle[:1]), (first[:1], middle[:1]), *[(first,)] * alone]
        return any((*way, fold(name.last)) in written for way in ways)

    mostly = 2 <= sum(is_written_apart(name, alone=True) for name in halves) >= 0.5 * len(halves)
    parted = {
        n: n._replace(first=words[0], middle=words[1])
        for n, words in halves.items()
        if mostly or is_written_apart(n, alone=False)
    }
    return [s._replace(name=parted[s.name]) if s.name in parted else s for s in spellings]
