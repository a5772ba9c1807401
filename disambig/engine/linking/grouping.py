"""Places each entry, from the fullest names to the shortest: with a person, among candidates, or as a new person."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from disambig.engine.linking import differences as d
from disambig.engine.linking.census import Census
from disambig.engine.linking.entries import Entry
from disambig.engine.linking.forms import Shape
from disambig.engine.linking.habits import Habits, learn, opportunities
from disambig.engine.linking.handles import Fits
from disambig.engine.linking.index import Index
from disambig.engine.linking.nicknames import is_short
from disambig.engine.linking.offers import CERTAIN_ODDS, Offer, Offers, candidates, is_enough, ranked
from disambig.engine.proposal import Candidate, Duplicate

LEAST_DUPLICATE = 0.02
MOST_DUPLICATES = 4  # for each new person
UNSEEN_STRANGERS = {Shape.FULL: 4.0, Shape.GIVEN: 1.0, Shape.INITIALS: 0.5, Shape.LONE: 1.5}
ANSWER_ODDS = 1.5  # that a spelling means someone whom it does not fit, after one answer that says so
VOUCHED = ("an expert has given this spelling to this person",)


@dataclass(slots=True)
class Group:
    """A person in the making."""

    entries: list[Entry] = field(default_factory=list)
    anchors: list[Entry] = field(default_factory=list)  # the entries that others are compared with
    mentions: int = 0
    differences: int = 0  # all those among its full names


class Placement(NamedTuple):
    candidates: tuple[Candidate, ...]
    linked: bool


class Grouping:
    """The known persons are the first groups, in their order."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.census = Census((form, entry.mentions) for entry in entries for form in entry.forms)
        self.index = Index(self.census)
        self.groups = [Group() for entry in entries if entry.known is not None]
        self.placements: dict[Entry, Placement] = {}
        self.duplicates: list[Duplicate] = []
        self._anchored: dict[Entry, int] = {}
        self._usual_mentions = 1.0
        named = [entry.forms[0] for entry in entries if entry.shape is not Shape.LONE]
        self._opportunities = opportunities(named, self.census.persons)
        habits = None
        for shape, alike in groupby(sorted(entries, key=_turn), key=lambda entry: entry.shape):
            habits = self._place_all(shape, list(alike), habits)

    def offers(self, entry: Entry, fits: Fits, habits: Habits) -> Offers:
        """The best that each person's anchors offer."""
        offers: Offers = {}
        for other, match in fits.items():
            if (person := self._anchored.get(other)) is not None:
                weight = (self.groups[person].mentions + 1) / (self._usual_mentions + 1)
                odds = habits.odds(match, weight if entry.shape else weight**0.5)
                if person not in offers or not match[0] or (offers[person].differences and odds > offers[person].odds):
                    offers[person] = Offer(odds, match[0])
        for person, offer in offers.items():
            if len(anchors := self.groups[person].anchors) > 1 and self._clashes(entry, anchors):
                offers[person] = Offer(
                    min(offer.odds * d.usual_rate(d.CONFLICT), d.ceiling(d.CONFLICT)), offer.differences | d.CONFLICT
                )
        return offers

    def _place_all(self, shape: Shape, entries: list[Entry], earlier: Habits | None) -> Habits:
        all_fits = []
        for entry in entries:
            fits = self.index.fits(entry)
            all_fits.append(fits)
            self.index.add(entry)
        habits = self._learn(shape, entries, all_fits, earlier)
        for entry, fits in zip(entries, all_fits, strict=True):
            self._place(entry, self.offers(entry, fits, habits) if fits else {})
        return habits

    def _learn(self, shape: Shape, entries: list[Entry], all_fits: list[Fits], earlier: Habits | None) -> Habits:
        sizes = [group.mentions for group in self.groups if group.entries]
        if shape is Shape.FULL or not sizes:
            sizes = [entry.mentions for entry in entries]
        self._usual_mentions = sum(sizes) / len(sizes)
        # Good and Turing: the more people appear only once, the more are still to come.
        novelty = (sizes.count(1) + 0.5) / (len(sizes) + 1)
        matches = [
            [match for other, match in fits.items() if other.shape is shape or other in self._anchored]
            for fits in all_fits
        ]
        return learn(matches, self._opportunities, UNSEEN_STRANGERS[shape] * novelty, earlier)

    def _place(self, entry: Entry, offers: Offers) -> None:
        if entry.known is not None:
            self._note_duplicates(entry.known, {p: offer for p, offer in offers.items() if offer.differences})
            self._join(entry, entry.known, anchor=True)
            return
        offers = self._weighed(entry, offers) if offers or entry.vouched else offers
        for person, count in (entry.answers or {}).items():
            if person not in offers or offers[person].differences & d.DOUBTFUL:
                offers[person] = Offer(ANSWER_ODDS * count**2, 0, VOUCHED)
        if offers and (found := candidates(offers, entry.shape)):
            linked = is_enough(found)
            self.placements[entry] = Placement(found, linked)
            if linked:
                person = found[0].person
                differences = offers[person].differences
                self._join(entry, person, anchor=self._anchors(entry, person, differences))
                self.groups[person].differences |= 0 if entry.shape else differences
        elif entry.mentions:
            self._found(entry, offers)
        else:
            self.placements[entry] = Placement((), linked=False)

    def _weighed(self, entry: Entry, offers: Offers) -> Offers:
        """The offers in the light of sameness, of frequency, and of what experts have vouched for."""
        same = [person for person, offer in offers.items() if not offer.differences]
        if same and entry.shape is Shape.FULL:
            return {person: self._certain(person) for person in dict.fromkeys((*same, *entry.vouched))}
        claims = dict.fromkeys((*same, *entry.vouched))
        others = self._unless_too_frequent(entry, {p: offer for p, offer in offers.items() if p not in claims})
        if not claims:
            return others
        natural = {p: offers[p] for p in claims if p in offers and offers[p].differences}
        if not candidates(others, entry.shape) or (natural and not candidates(others | natural, entry.shape)):
            return {person: self._certain(person, vouched=person not in same) for person in claims}
        fair = Offer(sum(offer.odds for offer in others.values()) / len(others), 0)
        return (
            others | dict.fromkeys(claims, fair) | {p: o for p, o in natural.items() if not o.differences & ~d.LITERAL}
        )

    def _certain(self, person: int, vouched: bool = False) -> Offer:
        return Offer(CERTAIN_ODDS * (self.groups[person].mentions + 1), 0, VOUCHED if vouched else ())

    def _unless_too_frequent(self, entry: Entry, offers: Offers) -> Offers:
        """A short form far more frequent than those it fits is someone else's: a bibliography's J Smith."""
        theirs = sum([self.groups[person].mentions for person in offers])
        expected = 2 + 1.5 * theirs if entry.shape is Shape.FULL else 8 + 4 * theirs
        if entry.mentions <= expected or (entry.shape is Shape.FULL and len(offers) < 2):
            return offers
        if entry.known is None and all(self.groups[person].entries[0].known is not None for person in offers):
            return offers  # a list of persons says nothing about how often they are mentioned
        scale = (expected / entry.mentions) ** 3
        if len(offers) > 1:
            scale = min(scale, 0.4 / sum(offer.odds for offer in offers.values()))
        return {person: offer._replace(odds=offer.odds * scale) for person, offer in offers.items()}

    def _found(self, entry: Entry, offers: Offers) -> None:
        person = len(self.groups)
        self.groups.append(Group())
        self._join(entry, person, anchor=True)
        self.placements[entry] = Placement((Candidate(person, 0.99, ("the same name",)),), linked=True)
        if offers:
            self._note_duplicates(person, offers)

    def _join(self, entry: Entry, person: int, anchor: bool) -> None:
        group = self.groups[person]
        group.entries.append(entry)
        group.mentions += entry.mentions
        if anchor:
            group.anchors.append(entry)
            self._anchored[entry] = person

    def _anchors(self, entry: Entry, person: int, differences: int) -> bool:
        """A short form or a stray slip is never compared with: J. Smith must not bridge John and Jane."""
        if entry.shape is not Shape.FULL:
            return bool(entry.address) or _is_marked(entry)
        return not differences & (d.SLIP | d.ORDER) or 4 * entry.mentions > self.groups[person].mentions

    def _clashes(self, entry: Entry, anchors: list[Entry]) -> bool:
        return any(self.index.comparer.clash(entry.forms[0], anchor.forms[0]) for anchor in anchors[:8])

    def _note_duplicates(self, person: int, offers: Offers) -> None:
        for other, probability, reasons in ranked(offers)[:MOST_DUPLICATES]:
            if other != person and probability >= LEAST_DUPLICATE:
                self.duplicates.append(Duplicate(other, person, probability, reasons))


def _turn(entry: Entry) -> tuple[int, ...]:
    form = entry.forms[0]
    _, parts, spelt_out, marks = form.fullness
    short = form.shape is Shape.FULL and is_short(form.given[0])
    flags = entry.known is None, len(entry.forms) == 1
    return form.shape, *flags, -parts, -spelt_out, -marks, not entry.address, short, -entry.mentions


def _is_marked(entry: Entry) -> bool:
    marks = entry.forms[0].marks
    return bool(marks.generation or marks.born or marks.died or (marks.ranks and entry.shape is Shape.GIVEN))
