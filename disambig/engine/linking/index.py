"""Finds the entries that an entry fits, without comparing all pairs."""

from collections import defaultdict
from functools import cache, cached_property

from disambig.engine.linking import differences as d
from disambig.engine.linking.census import Census
from disambig.engine.linking.compare import Comparer, fused
from disambig.engine.linking.entries import Entry
from disambig.engine.linking.forms import Form, Shape
from disambig.engine.linking.handles import Fits, Handles
from disambig.engine.linking.nicknames import equivalents
from disambig.engine.linking.words import Neighbours, is_initial, remembered, sound

Key = tuple[str, str]  # a surname's sound and a given name's initial, or ANY and a given name's sound

ANY = ""
ALIKE = {letter: group for group in ("ck", "fp", "ijy", "vw") for letter in group}
MOST_COPIES = 12  # of one form, each with its own address: more would add nothing but time


class Index:
    def __init__(self, census: Census) -> None:
        self._census = census
        self.comparer = Comparer(census)
        self._near = cache(Neighbours(census.last.mentions).sounds)
        self._blocks: dict[Key, list[tuple[Entry, Form]]] = defaultdict(list)
        self.handles = Handles(census)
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
        self.handles.add(entry)

    def fits(self, entry: Entry) -> Fits:
        fits: Fits = {}
        for form in entry.forms:
            self._compare(entry, form, _queries(form), fits)
            if form.shape is Shape.FULL or not any(found[0] & ~d.LITERAL == 0 for found in fits.values()):
                self._compare(entry, form, self._loose_queries(form), fits)
        if entry.address or not (fits or entry.shape in (Shape.FULL, Shape.INITIALS)):
            self.handles.add_fits(entry, fits)
        return fits

    def _compare(self, entry: Entry, form: Form, keys: list[Key], fits: Fits) -> None:
        match = self.comparer.match
        for block in filter(None, map(self._blocks.get, keys)):
            for other, other_form in block:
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
            if self._census.given.bearers.get(given[0], 0) < 3:
                keys += [(near, last[0][0]) for near in self._near(given[0])]
            keys += [(sound(given[-1]), initial), (sound(given[-1]), last[0][0])] if len(given) > 1 else []
        return keys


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
    if shape is Shape.FULL and len(given) > 1:  # a known person comes first, though known only by a middle name
        initials = "".join(dict.fromkeys(initials + "".join(word[0] for word in given if not is_initial(word))))
    return [(surname, initial) for surname in _surname_sounds(form) for initial in initials]


@remembered
def _initials(given: str) -> str:
    """What another form of this given name may begin with."""
    letters = given[0] + "".join(sorted(other[0] for other in equivalents(given)))
    return "".join(dict.fromkeys("".join(ALIKE.get(letter, letter) for letter in letters)))
