"""Fits by handles and addresses: `alee` and `ann.lee@example.org` may be Ann Lee."""

from collections import defaultdict
from collections.abc import Iterator

from disambig.engine.linking import differences as d
from disambig.engine.linking.census import Census
from disambig.engine.linking.compare import fused
from disambig.engine.linking.entries import Entry
from disambig.engine.linking.forms import Form, Shape
from disambig.engine.linking.likeness import INITIAL_RARITY, Match
from disambig.engine.linking.words import words

Fits = dict[Entry, Match]

SHORTEST = 5
HANDLE_RARITY = 50_000.0
MOST_OWNERS = 12


class Handles:
    def __init__(self, census: Census) -> None:
        self._census = census
        self._owners: dict[str, dict[Entry, float]] = defaultdict(dict)
        self._waiting: list[Entry] = []  # most files have no handle, so they are made on demand
        self._addresses: dict[str, list[Entry]] = defaultdict(list)

    def add(self, entry: Entry) -> None:
        self._waiting.append(entry)
        if entry.address:
            self._addresses[entry.address].append(entry)

    def add_fits(self, entry: Entry, fits: Fits) -> None:
        for handle in self._own(entry):
            self.catch_up()
            for other, rarity in self._owners.get(handle, {}).items():
                both_named = entry.shape is Shape.FULL and other.shape is Shape.FULL
                if not (both_named and other in fits) and not entry.forms[0].marks.contradict(other.forms[0].marks):
                    apart = both_named and _are_named_apart(entry.forms[0], other.forms[0])
                    fits[other] = d.HANDLE | (d.SIMILAR if apart else 0), rarity
        for other in self._addresses.get(entry.address, ()):
            if other.known is not None:
                fits[other] = 0, HANDLE_RARITY
            else:
                fits.setdefault(other, (d.SHARED_ADDRESS, HANDLE_RARITY))

    def catch_up(self) -> None:
        for entry in self._waiting:
            made = [pair for form in entry.forms if form.shape is Shape.FULL for pair in self._made_of(form)]
            own = self._own(entry) if entry.address or not made else ()
            for handle, rarity in (*((handle, HANDLE_RARITY) for handle in own), *made):
                if len(owners := self._owners[handle]) < MOST_OWNERS or entry in owners:
                    owners[entry] = rarity
        self._waiting.clear()

    def _own(self, entry: Entry) -> Iterator[str]:
        """Its mailbox and its name as one word, unless that is just a name."""
        mailbox = "".join(words(entry.address.lstrip("@").partition("@")[0]))
        for handle in dict.fromkeys([mailbox, *("".join(form.given + form.last) for form in entry.forms)]):
            if len(handle) >= SHORTEST and not self._census.is_name(handle):
                yield handle

    def _made_of(self, form: Form) -> Iterator[tuple[str, float]]:
        """The handles that people make of a name, each with its rarity."""
        first, last, surname = form.given[0], form.last[-1], fused(form)[-1]
        family = self._census.last.rarity(last)
        for handle in (first[0] + last, "".join(word[0] for word in form.given) + surname):
            yield handle, INITIAL_RARITY * family
        for handle in (first + last, last + first, first + surname, "".join(form.given) + surname):
            yield handle, self._census.given.rarity(first) * family


def _are_named_apart(a: Form, b: Form) -> bool:
    """John and Jane Smith may each be `jsmith` somewhere."""
    return a.last == b.last or set(a.given + a.last).isdisjoint(b.given + b.last)
