"""Looks names up among given persons, by the same comparison that links a file."""

from collections.abc import Sequence
from typing import NamedTuple

from disambig.engine.constraints import KnownPerson
from disambig.engine.linking.answers import known_entries
from disambig.engine.linking.census import Census
from disambig.engine.linking.entries import Entry
from disambig.engine.linking.forms import FormReader, Shape
from disambig.engine.linking.habits import Habits
from disambig.engine.linking.index import Index
from disambig.engine.linking.offers import CERTAIN_ODDS, Offer, Offers, candidates, is_enough, ranked
from disambig.engine.names import Name, Spelling
from disambig.engine.proposal import Candidate

# One name shows no habits, so expect a query to mean someone unlisted as often as someone listed.
STRANGERS = {Shape.FULL: 1.0, Shape.GIVEN: 0.3, Shape.INITIALS: 0.3, Shape.LONE: 0.5}


class Lookup(NamedTuple):
    candidates: tuple[Candidate, ...]  # best first; `person` is a position among the directory's persons
    sure: bool  # the first would be linked without a question


class Directory:
    """Built once, asked often."""

    def __init__(self, persons: Sequence[KnownPerson]) -> None:
        self._reader = FormReader([person.name for person in persons])
        entries = known_entries(persons, self._reader)
        self._index = Index(Census((form, 1) for entry in entries for form in entry.forms))
        for entry in entries:
            self._index.add(entry)
        self._index.handles.catch_up()  # so that a look-up changes nothing, and threads may share the directory
        self._habits = {shape: Habits(share * (len(persons) + 10)) for shape, share in STRANGERS.items()}

    def look_up(self, name: Name) -> Lookup:
        entry = Entry(self._reader.forms(Spelling("", name)))
        habits = self._habits[entry.shape]
        offers: Offers = {
            other.known: Offer(habits.odds(match), match[0])
            for other, match in self._index.fits(entry).items()
            if other.known is not None
        }
        if same := {person: Offer(CERTAIN_ODDS, 0) for person, offer in offers.items() if not offer.differences}:
            offers = {person: Offer(min(odds, 1), kind) for person, (odds, kind, _) in offers.items()} | same
        best = candidates(same if same and entry.shape is Shape.FULL else offers, entry.shape)
        found = ranked(offers)
        return Lookup(found, is_enough(best) and best[0].person == found[0].person)
