"""Finds the entries that an entry fits, without comparing all pairs."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from disambig.engine.linking import differences as d
from disambig.engine.linking.census import Census
from disambig.engine.linking.compare import Comparer, fused
from disambig.engine.linking.entries import Entry, mailbox
from disambig.engine.linking.forms import Form, Shape
from disambig.engine.linking.likeness import INITIAL_RARITY, Match
from disambig.engine.linking.nicknames import equivalents
from disambig.engine.linking.words import Neighbours, is_initial, remembered, sound

Fits = dict[Entry, Match]
Key = tuple[str, str]  # a surname's sound and a given name's initial, or ANY and a given name's sound

ANY = ""
ALIKE = {letter: group for group in ("ck", "fp", "ijy", "vw") for letter in group}
SHORTEST_HANDLE = 5
HANDLE_RARITY = 50_000.0
MOST_COPIES = 12  # of one form, each with its own address: more would add nothing but time


class Index:
    def __init__(self, census: Census) -> None:
        self._census = census
        self.comparer = Comparer(census)
        self._near = cache(Neighbours(census.last.mentions).sounds)
        self._blocks: dict[Key, list[tuple[Entry, Form]]] = defaultdict(list)
        self._handles: dict[str, dict[Entry, float]] = defaultdict(dict)
        self._addresses: dict[str, list[Entry]] = defaultdict(list)
        self._copies: dict[Form, int] = defaultdict(int)

    @cached_property
    def _near_given(self) -> Neighbours:
        return Neighbours(self._census.given.mentions)

    def add(self, entry: Entry) -> None:
        for form in entry.forms:
            if entry.address and entry.known is None:
                self._copies[form] += 1
                if self._copies[form] > MOST_COPIES:
                    continue
            held = entry, form
            for key in _keys(form):
                self._blocks[key].append(held)
            if form.shape is Shape.FULL:
                self._add_handles(entry, form)
        if entry.address:
            self._addresses[entry.address].append(entry)
        if entry.address or entry.shape is not Shape.FULL:
            for handle in self._own_handles(entry):
                self._handles[handle].setdefault(entry, HANDLE_RARITY)

    def fits(self, entry: Entry) -> Fits:
        fits: Fits = {}
        for form in entry.forms:
            self._compare(entry, form, _queries(form), fits)
            if form.shape is Shape.FULL or not any(found[0] & ~d.LITERAL == 0 for found in fits.values()):
                self._compare(entry, form, self._loose_queries(form), fits)
        if entry.address or not fits:
            self._by_address(entry, fits)
        return fits

    def _compare(self, entry: Entry, form: Form, keys: list[Key], fits: Fits) -> None:
        match, block = self.comparer.match, self._blocks.get
        for key in keys:
            for other, other_form in block(key, ()):
                if found := match(form, other_form):
                    if entry.address and other.address and entry.address != other.address:
                        found = found[0] | d.OTHER_ADDRESS, found[1]
                    if other not in fits or d.usual_rate(found[0]) > d.usual_rate(fits[other][0]):
                        fits[other] = found

    def _loose_queries(self, form: Form) -> list[Key]:
        """For slips, and for a name whose words were taken for the wrong parts."""
        _, given, last, _, _ = form
        if not (given and last):
            parts = given + last
            if len(parts) > 1:
                return [(sound(parts[-1]), ANY)]
            others = *self._near_given.sounds(parts[0]), *sorted(equivalents(parts[0]))
            return [(near, ANY) for near in self._near(parts[0])] + [(ANY, other) for other in others]
        initial = given[0][0]
        keys = [(near, initial) for word in last for near in self._near(word)]
        if form.shape is Shape.FULL:
            keys += [(sound(given[0]), last[0][0]), (sound(given[0]), last[-1][0])][: len(last)]
            keys += [(sound(given[-1]), initial), (sound(given[-1]), last[0][0])] if len(given) > 1 else []
        return keys

    def _by_address(self, entry: Entry, fits: Fits) -> None:
        for handle in self._own_handles(entry):
            for other, rarity in self._handles.get(handle, {}).items():
                if other not in fits or entry.shape is not Shape.FULL or other.shape is not Shape.FULL:
                    fits[other] = d.HANDLE | (d.SIMILAR if _are_named_apart(entry, other) else 0), rarity
        for other in self._addresses.get(entry.address, ()):
            fits.setdefault(other, (d.SHARED_ADDRESS, 10.0 * self._census.persons))

    def _own_handles(self, entry: Entry) -> Iterator[str]:
        """Its mailbox and its name as one word, unless that is just a name."""
        for handle in dict.fromkeys([mailbox(entry.address), *("".join(f.given + f.last) for f in entry.forms)]):
            if len(handle) >= SHORTEST_HANDLE and not self._census.is_name(handle):
                yield handle

    def _add_handles(self, entry: Entry, form: Form) -> None:
        first, last = form.given[0], form.last[-1]
        family = self._census.last.rarity(last)
        whole = self._census.given.rarity(first) * family
        handles = self._handles
        handles[first[0] + last][entry] = INITIAL_RARITY * family
        handles[first + last][entry] = handles[last + first][entry] = whole
        if len(form.given) + len(form.last) + len(form.particles) > 2:
            surname = fused(form)[-1]
            handles["".join(word[0] for word in form.given) + surname][entry] = INITIAL_RARITY * family
            handles["".join(form.given) + surname][entry] = handles[first + surname][entry] = whole


def _are_named_apart(a: Entry, b: Entry) -> bool:
    """Both have a full name, and neither is the other's in one word."""
    if a.shape is not Shape.FULL or b.shape is not Shape.FULL:
        return False
    x, y = a.forms[0], b.forms[0]
    return x.marks.contradict(y.marks) or set(x.given + x.last).isdisjoint(y.given + y.last) or x.last == y.last


def _surname_sounds(form: Form) -> list[str]:
    if len(form.last) == 1 and not form.particles:
        return [sound(form.last[0])]
    return list(dict.fromkeys(map(sound, (*form.last, *fused(form))))) if form.last else []


def _keys(form: Form) -> list[Key]:
    given = form.given
    surnames = _surname_sounds(form)
    if not given:
        return [(surname, ANY) for surname in surnames]
    keys = [(ANY, sound(given[0]))]
    initials = [ANY, given[0][0]]
    if len(given) > 1:
        keys.append((ANY, sound("".join(given))))
        initials = list(dict.fromkeys(initials + [word[0] for word in given]))
        surnames += [] if is_initial(given[-1]) or given[-1] in form.last else [sound(given[-1])]
    if form.shape is Shape.FULL:
        keys.append((form.last[0][0], given[0][0]))
    return keys + [(surname, initial) for surname in surnames for initial in initials]


def _queries(form: Form) -> list[Key]:
    shape, given, last, _, _ = form
    if len(given) + len(last) == 1:
        spoken = sound((given or last)[0])
        return [(spoken, ANY), (ANY, spoken)]
    if not given:
        return [(surname, ANY) for surname in _surname_sounds(form)]
    if shape is Shape.GIVEN:
        return [(ANY, spoken) for spoken in dict.fromkeys((sound(given[0]), sound("".join(given))))]
    initials = given[0][0] if shape is not Shape.FULL else _initials(given[0])
    return [(surname, initial) for surname in _surname_sounds(form) for initial in initials]


@remembered
def _initials(given: str) -> str:
    """What another form of this given name may begin with."""
    letters = given[0] + "".join(sorted(other[0] for other in equivalents(given)))
    return "".join(dict.fromkeys("".join(ALIKE.get(letter, letter) for letter in letters)))
