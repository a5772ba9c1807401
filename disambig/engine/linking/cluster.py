"""Step 5: each entry, the fullest first, joins a person, is left among candidates, or starts a person."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import prod
from typing import NamedTuple

import numpy as np

from disambig.engine.linking.arrays import Forms
from disambig.engine.linking.differences import (
    CLASHES,
    CONTRADICTION,
    JUNIOR,
    LITERAL,
    RELATIVES,
    SPOUSES,
    bits,
    reasons,
)
from disambig.engine.linking.forms import Shape
from disambig.engine.linking.score import Scored
from disambig.engine.numbering import Index
from disambig.engine.proposal import Candidate, Duplicate
from disambig.engine.weights.by_hand import (
    ANSWER_ODDS,
    ANSWERS_WEIGHT,
    FEWEST_CASES,
    LEAST_DUPLICATE,
    LEAST_RIVAL,
    LINK,
    MOST_DUPLICATES,
    MOST_ODDS,
    OWN_NAME,
    SETTLED,
    SHORT_FORMS,
)

VOUCHED = ("an expert has given this spelling to this person",)


class Offer(NamedTuple):
    """What speaks for one person."""

    odds: float  # against someone not yet listed
    differences: int = 0
    ask: bool = False
    outnumbering: float = 1.0
    reasons: tuple[str, ...] = ()  # where the differences do not give them


Offers = dict[int, Offer]
Candidates = tuple[Candidate, ...]


@dataclass(slots=True)
class Claim:
    """What the constraints say of one entry. Known persons go by their positions."""

    named: list[int] = field(default_factory=list)  # it is their own name
    vouched: list[int] = field(default_factory=list)  # they are written this way
    answers: Counter[int] = field(default_factory=Counter)  # how often an expert has given it to each
    listed: bool = False  # a list of people has this name


def candidates(offers: Offers, shape: int) -> Candidates:
    """Best first. There are none if the name is better taken for a new person's."""
    usable = sorted([(person, offer) for person, offer in offers.items() if not offer.ask], key=_by_odds)
    if not usable:  # a name without a generation is a question between Jr. and Sr., but beside a Jr. it is his father
        usable = sorted([item for item in offers.items() if item[1].differences & ~LITERAL == JUNIOR], key=_by_odds)
        if len(usable) < 2:
            return ()
    elif len(usable) > 1:
        least = usable[0][1].odds * LEAST_RIVAL
        # Everyone whom a short form fits to the letter is a candidate, however seldom they appear.
        if shape >= Shape.INITIALS and any(not offer.differences & ~LITERAL for _, offer in usable):
            usable = [(p, offer) for p, offer in usable if not offer.differences & ~LITERAL or offer.odds >= 4 * least]
        elif usable[0][1].differences:
            usable = [(person, offer) for person, offer in usable if offer.odds >= least]
        else:
            usable = [(person, offer) for person, offer in usable if not offer.differences]
    odds = sum([offer.odds for _, offer in usable])
    if odds < 1:
        return ()
    return _with_probabilities(usable, odds + max(1, odds / MOST_ODDS))


def is_enough(found: Candidates) -> bool:
    return len(found) == 1 and found[0].probability >= LINK


def ranked(offers: Offers) -> Candidates:
    """Every offer with its probability, the doubtful ones too."""
    return _with_probabilities(sorted(offers.items(), key=_by_odds), 1 + sum([offer.odds for offer in offers.values()]))


def _by_odds(item: tuple[int, Offer]) -> float:
    return -item[1].odds


def _with_probabilities(offers: Iterable[tuple[int, Offer]], total: float) -> Candidates:
    return tuple([Candidate(p, offer.odds / total, offer.reasons or reasons(offer.differences)) for p, offer in offers])


class Clustering:
    """The known persons come first. `free` has each entry's mentions that may start a person, and `listed` says
    of each known person whether a list gave them: that tells nothing of how often they are mentioned.
    """

    def __init__(
        self,
        forms: Forms,
        turn: Index,
        scored: Scored,
        free: Sequence[int],
        claims: Mapping[int, Claim],
        listed: Sequence[bool],
    ) -> None:
        count, known, self._listed = len(turn), len(listed), {at for at, is_listed in enumerate(listed) if is_listed}
        self.members: list[list[int]] = [[] for _ in range(known)]  # each person's entries
        self.links: dict[int, Candidate] = {}  # of the entries that have joined someone, or that started nobody
        self.candidates: dict[int, Candidates] = {}
        self.duplicates: list[Duplicate] = []
        self._known, self._free, self._constancy = known, free, _constancy(claims.values())
        self._shape, self._is_anchor = forms.shape[:count].tolist(), forms.is_anchor[:count].tolist()
        self._stands_for: list[Sequence[int]] = [()] * count
        self._generation = forms.generation[:count].tolist()
        self._generation_of = {
            person: self._generation[entry]
            for entry, claim in claims.items()
            for person in (*claim.vouched, *claim.named)
            if self._generation[entry]
        }
        self._drawn: dict[int, int] = {}  # the new persons who turned out to be a known one
        self._starts = scored.a.searchsorted(np.arange(count + 1)).tolist()
        self._pairs = list(zip(*(each.tolist() for each in scored[1:]), strict=True))
        waits = np.bincount(scored.a, minlength=count) > 0
        waits[list(claims)] = True
        for entry in np.flatnonzero(~waits & (np.asarray(free) > 0)).tolist():
            self._start(entry)
        for entry in np.flatnonzero(waits)[np.argsort(turn[waits])].tolist():
            if entry in claims:
                self._place_claimed(entry, self._offers(entry), claims[entry])
            else:
                self._place(entry, self._offers(entry))
        if self._drawn:
            self._renumber()

    def _offers(self, entry: int) -> Offers:
        """The best that each person's names offer. A clash with any of them makes it a question."""
        offers: Offers = {}
        for other, odds, differences, ask, outnumbering in self._pairs[self._starts[entry] : self._starts[entry + 1]]:
            persons = self._stands_for[other]
            if not persons and differences & SPOUSES and other in self.links:
                persons = (self.links[other].person,)
            for person in persons:
                if self._known:
                    person = self._drawn.get(person, person)
                    if person < self._known and self._is_other_generation(entry, person):
                        continue
                best = offers.get(person)
                if best is None or differences & CONTRADICTION or (ask and _overrules(differences, best)):
                    lift = outnumbering if person in self._listed else 1
                    offers[person] = Offer(odds * lift / len(persons), differences, ask, outnumbering / lift)
        return offers

    def _is_other_generation(self, entry: int, known: int) -> bool:
        """A bare name that an expert gave to the elder must not bring the younger to him."""
        generation = self._generation[entry]
        return bool(generation) and generation != self._generation_of.get(known, generation)

    def _are_apart(self, person: int, known: int) -> bool:
        return any(self._is_other_generation(entry, known) for entry in self.members[person])

    def _place(self, entry: int, offers: Offers, answers: Counter[int] | None = None) -> None:
        found = candidates(offers, self._shape[entry])
        linked = is_enough(found)
        if answers and found and not linked:
            found, linked = _taught(found, answers, self._constancy)
        if linked:
            self._join(entry, found[0], self._is_anchor[entry])
        elif found and not self._outnumbers(entry, found):
            self.candidates[entry] = found
        elif self._free[entry]:
            self._note_duplicates(self._start(entry), offers, self._free[entry])

    def _outnumbers(self, entry: int, found: Candidates) -> bool:
        """A full name that is far more frequent than its candidates is a person, and they may be its duplicates."""
        if self._shape[entry] != Shape.FULL or any(each.person < self._known for each in found):
            return False
        theirs = sum(self._free[other] for each in found for other in self.members[each.person])
        return self._free[entry] > SHORT_FORMS * (theirs + 2)

    def _place_claimed(self, entry: int, offers: Offers, claim: Claim) -> None:
        """Whoever has this very name or spelling takes it, unless it is a short form that fits others as well."""
        owners = {person: Offer(MOST_ODDS, reasons=VOUCHED) for person in claim.vouched}
        owners |= {person: Offer(MOST_ODDS) for person in claim.named}
        others = {person: offer for person, offer in offers.items() if person not in owners}
        rivals = candidates(others, self._shape[entry])
        is_anchor = self._is_anchor[entry]
        # A known name draws the fuller one that it fits, unless it is short for another of its owner's names as well.
        draws = len(owners) == 1 and len(others) == len(offers) and (is_anchor or claim.listed)
        draws = draws and is_enough(rivals) and rivals[0].person >= self._known
        if draws and not self._are_apart(rivals[0].person, next(iter(owners))):
            self._draw(rivals[0].person, *owners)
            del others[rivals[0].person]
            rivals = ()
        if owners and (is_anchor or not rivals):
            for person in owners:
                self._note_duplicates(person, {p: o for p, o in others.items() if not self._are_apart(p, person)})
            offers = dict(owners)
        elif owners:
            fair = sum(others[rival.person].odds for rival in rivals) / len(rivals)
            offers = {person: offer._replace(odds=fair) for person, offer in owners.items()} | {
                person: offer
                for person, offer in offers.items()
                if person in others or not offer.differences & ~LITERAL
            }
        for person, count in claim.answers.items():
            if (person not in offers or offers[person].ask) and not (owners and is_anchor):
                offers[person] = Offer(ANSWER_ODDS[self._shape[entry]] * count**2, reasons=VOUCHED)
        self._place(entry, offers, claim.answers)
        if claim.named or (owners and is_anchor):
            self._stands_for[entry] = list(owners) if is_anchor else claim.named

    def _start(self, entry: int) -> int:
        person = len(self.members)
        self.members.append([entry])
        self._stands_for[entry] = (person,)
        return person

    def _join(self, entry: int, link: Candidate, is_anchor: bool) -> None:
        self.members[link.person].append(entry)
        self.links[entry] = link._replace(probability=OWN_NAME) if link.reasons == reasons(0) else link
        if is_anchor:
            self._stands_for[entry] = (link.person,)

    def _draw(self, person: int, known: int) -> None:
        self._drawn[person] = known
        self.members[known] += self.members[person]
        self.members[person] = []

    def _note_duplicates(self, person: int, offers: Offers, mentions: int = 1) -> None:
        """A frequent short form is not all one rare person's, but that person may well be among its bearers.

        Nobody finds a changed surname by browsing, so that is worth a longer shot, the more `mentions` it would move.
        """
        offers = offers | {
            p: o._replace(odds=min(o.odds * o.outnumbering, 1)) for p, o in offers.items() if o.outnumbering > 1
        }
        for other, probability, why in ranked(offers)[:MOST_DUPLICATES]:
            stake = mentions if offers[other].differences & bits("renamed") else 1
            if probability * stake >= LEAST_DUPLICATE:
                ask = bool(offers[other].differences & RELATIVES)
                self.duplicates.append(Duplicate(other, person, probability, why, ask))

    def _renumber(self) -> None:
        """Close the gaps that the drawn persons have left."""
        kept = [person for person in range(len(self.members)) if person not in self._drawn]
        new = {person: at for at, person in enumerate(kept)}
        new |= {person: new[known] for person, known in self._drawn.items()}
        self.members = [self.members[person] for person in kept]
        self.candidates = {entry: _renumbered(found, new) for entry, found in self.candidates.items()}
        pairs = (pair._replace(person=new[pair.person], other=new[pair.other]) for pair in self.duplicates)
        self.duplicates = [pair for pair in pairs if pair.person != pair.other]


def _overrules(differences: int, best: Offer) -> bool:
    """Whether a clash with one of a person's names outweighs the best offer. What fits a name to the letter stands."""
    standing = differences & SPOUSES if best.differences else 0
    return not best.ask and bool(differences & CLASHES if best.differences & ~LITERAL else standing)


def _renumbered(found: Candidates, new: Mapping[int, int]) -> Candidates:
    best = {new[each.person]: each._replace(person=new[each.person]) for each in reversed(found)}
    return tuple(sorted(best.values(), key=lambda candidate: -candidate.probability))


def _constancy(claims: Iterable[Claim]) -> float:
    """The probability that a spelling means one person wherever it stands, by how the answers have agreed so far."""
    repeated = [claim.answers for claim in claims if claim.answers.total() > 1]
    return (sum(len(answers) == 1 for answers in repeated) + 0.6) / (len(repeated) + 3)


def _taught(found: Candidates, answers: Counter[int], constancy: float) -> tuple[Candidates, bool]:
    """Either the spelling always means one person, or each mention is drawn afresh. The answers tell which."""
    priors = {candidate.person: candidate.probability for candidate in found}
    if not answers.keys() <= priors.keys():
        return found, False
    count, always = answers.total(), 0.0
    if len(answers) == 1:
        (chosen,) = answers
        by_chance = prod((ANSWERS_WEIGHT * priors[chosen] + n) / (ANSWERS_WEIGHT + n) for n in range(1, count))
        always = constancy / (constancy + (1 - constancy) * by_chance)

    def reweighed(candidate: Candidate) -> Candidate:
        chosen = answers[candidate.person]
        afresh = (ANSWERS_WEIGHT * candidate.probability + chosen) / (ANSWERS_WEIGHT + count)
        reason = (f"an expert chose this person for {chosen} of {count} like it",) if chosen else ()
        return Candidate(candidate.person, always * bool(chosen) + (1 - always) * afresh, reason + candidate.reasons)

    found = tuple(sorted(map(reweighed, found), key=lambda candidate: -candidate.probability))
    return found, len(found) == 1 or (count >= FEWEST_CASES and found[0].probability >= SETTLED)
