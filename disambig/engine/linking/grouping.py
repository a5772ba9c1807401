"""Places each entry, from the fullest names to the shortest: with a person, among candidates, or as a new person."""

import math
from collections.abc import Sequence
from functools import reduce
from itertools import groupby
from operator import or_
from typing import NamedTuple

from disambig.engine.linking import differences as d
from disambig.engine.linking.census import Census
from disambig.engine.linking.entries import Entry
from disambig.engine.linking.forms import Shape
from disambig.engine.linking.groups import Group
from disambig.engine.linking.habits import Habits, learn, opportunities
from disambig.engine.linking.handles import Fits
from disambig.engine.linking.index import Index
from disambig.engine.linking.likeness import Match
from disambig.engine.linking.nicknames import is_short
from disambig.engine.linking.offers import Offer, Offers, candidates, is_enough, ranked
from disambig.engine.linking.sureness import Sureness
from disambig.engine.linking.weighing import weighed
from disambig.engine.proposal import Candidate, Duplicate

LEAST_DUPLICATE = 0.02
MOST_DUPLICATES = 4  # for each new person
UNSEEN_STRANGERS = {Shape.FULL: 4.0, Shape.GIVEN: 1.0, Shape.INITIALS: 0.5, Shape.LONE: 1.5}
MOST_ANCHORS = 8  # to check for a clash; the fullest come first
CERTAIN_EVIDENCE = 1e15
FOUNDING = 0.99  # that the mentions of one short form are one person's


class Placement(NamedTuple):
    candidates: tuple[Candidate, ...]
    linked: bool


class Grouping:
    """The known persons are the first groups, in their order."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.census = Census((form, entry.mentions) for entry in entries for form in entry.forms)
        self.index = Index(self.census)
        self.groups = [Group(known=True) for entry in entries if entry.known is not None]
        self.placements: dict[Entry, Placement] = {}
        self.duplicates: list[Duplicate] = []
        self._anchored: dict[Entry, int] = {}
        self._own_names: dict[Entry, int] = {}  # the full names that are a person's to the letter
        self._usual_mentions = 1.0
        named = [entry.forms[0] for entry in entries if entry.shape is not Shape.LONE]
        self._opportunities = opportunities(named, self.census.persons)
        habits = None
        for shape, alike in groupby(sorted(entries, key=self._turn), key=lambda entry: entry.shape):
            habits = self._place_all(shape, list(alike), habits)
        sureness = Sureness(self.groups, self.census)
        for entry, person in self._own_names.items():
            self.placements[entry] = Placement((Candidate(person, sureness.of(entry), d.reasons(0)),), linked=True)

    def _turn(self, entry: Entry) -> tuple[float, ...]:
        """Where nothing else decides, the more usual spelling goes first, so that a slip does not start the person."""
        form = entry.forms[0]
        _, parts, spelt_out, marks = form.fullness
        full = form.shape is Shape.FULL
        short = full and is_short(form.given[0])
        usual = self.census.given.share(form.given[0]) * self.census.last.share(form.last[0]) if full else 0
        flags = entry.known is None, len(entry.forms) == 1
        return form.shape, *flags, -parts, -spelt_out, -marks, not entry.address, short, -entry.mentions, -usual

    def _place_all(self, shape: Shape, entries: list[Entry], earlier: Habits | None) -> Habits:
        all_fits = []
        for entry in entries:
            fits = self.index.fits(entry)
            all_fits.append(fits)
            self.index.add(entry)
        habits = self._learn(shape, entries, all_fits, earlier)
        for entry, fits in zip(entries, all_fits, strict=True):
            self._place(entry, self._offers(entry, fits, habits) if fits else {})
        return habits

    def _learn(self, shape: Shape, entries: list[Entry], all_fits: list[Fits], earlier: Habits | None) -> Habits:
        sizes = [group.mentions for group in self.groups if group.entries]
        if shape is Shape.FULL or not sizes:
            sizes = [entry.mentions for entry in entries]
        self._usual_mentions = sum(sizes) / len(sizes)
        # Good and Turing: the more people appear only once, the more are still to come.
        novelty = (sizes.count(1) + 0.5) / (len(sizes) + 1)
        matches = [self._lessons(entry, fits) for entry, fits in zip(entries, all_fits, strict=True)]
        mentions = [1 if shape is Shape.FULL else entry.mentions + entry.answered for entry in entries]
        settled = [[(found, CERTAIN_EVIDENCE)] for entry in entries for found in self._variations(entry)]
        matches, mentions = matches + settled, mentions + [1] * len(settled)
        return learn(matches, mentions, self._opportunities, UNSEEN_STRANGERS[shape] * novelty, earlier)

    def _lessons(self, entry: Entry, fits: Fits) -> list[Match]:
        """The matches to learn from. One that an expert has borne out is certain, so it speaks for those like it."""
        shape, sure = entry.shape, {*entry.vouched, *(entry.answers or ())}
        return [
            (match[0], CERTAIN_EVIDENCE) if sure and self._anchored.get(other) in sure else match
            for other, match in fits.items()
            if other in self._anchored or other.shape is shape
        ]

    def _variations(self, entry: Entry) -> list[int]:
        """How a known person's forms differ. Answers must not make the file look tidier than it is."""
        if entry.known is None:
            return []
        matches = (self.index.comparer.match(form, entry.forms[0]) for form in entry.forms[1:])
        return [match[0] for match in matches if match]

    def _offers(self, entry: Entry, fits: Fits, habits: Habits) -> Offers:
        """The best that each person's anchors offer."""
        offers: Offers = {}
        for other, match in fits.items():
            if (person := self._anchored.get(other)) is not None:
                weight = (self.groups[person].mentions + 1) / (self._usual_mentions + 1)
                odds = habits.odds(match, weight**0.5 if entry.shape is Shape.FULL else weight)
                if person not in offers or not match[0] or (offers[person].differences and odds > offers[person].odds):
                    offers[person] = Offer(odds, match[0])
        for person, offer in offers.items():
            anchors = self.groups[person].anchors
            if len(anchors) > 1 and not offer.differences & d.DOUBTFUL and self._clashes(entry, anchors):
                odds = min(offer.odds * d.usual_rate(d.CONFLICT), d.ceiling(d.CONFLICT))
                offers[person] = Offer(odds, offer.differences | d.CONFLICT)
        return offers

    def _clashes(self, entry: Entry, anchors: list[Entry]) -> bool:
        return any(self.index.comparer.clash(entry.forms[0], anchor.forms[0]) for anchor in anchors[:MOST_ANCHORS])

    def _place(self, entry: Entry, offers: Offers) -> None:
        if entry.known is not None:
            self._note_duplicates(entry.known, {p: offer for p, offer in offers.items() if offer.differences})
            self._join(entry, entry.known, reduce(or_, self._variations(entry), 0))
            return
        offers = weighed(entry, offers, self.groups) if offers or entry.vouched or entry.answers else offers
        found = candidates(offers, entry.shape) if offers else ()
        if not found and entry.mentions:
            self._found(entry, offers)
            return
        placement = self.placements[entry] = Placement(found, is_enough(found))
        if placement.linked:
            offer = offers[found[0].person]
            self._join(entry, found[0].person, offer.differences)
            if entry.shape is Shape.FULL and not (offer.differences or offer.reasons):
                self._own_names[entry] = found[0].person

    def _found(self, entry: Entry, offers: Offers) -> None:
        person = len(self.groups)
        self.groups.append(Group())
        self._join(entry, person)
        if entry.shape is Shape.FULL:
            self._own_names[entry] = person
        else:
            self.placements[entry] = Placement((Candidate(person, FOUNDING, d.reasons(0)),), linked=True)
        if offers:
            self._note_duplicates(person, offers)

    def _join(self, entry: Entry, person: int, differences: int = 0) -> None:
        if self.groups[person].add(entry, differences):
            self._anchored[entry] = person

    def _note_duplicates(self, person: int, offers: Offers) -> None:
        for other, probability, reasons in ranked(offers)[:MOST_DUPLICATES]:
            if other != person and probability >= LEAST_DUPLICATE / 2:
                self.duplicates.append(Duplicate(other, person, _tempered(probability), reasons))


def _tempered(probability: float) -> float:
    """The odds treat each difference as independent, but someone whose name varies in one way varies in others."""
    odds = 1.3 * math.pow(probability / (1 - min(probability, 0.999)), 0.6)
    return odds / (1 + odds)
