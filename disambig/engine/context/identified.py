"""An identifying column decides: one value is one person, and two values are two."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from disambig.engine.context.answers import Answers
from disambig.engine.context.draft import Draft, namesakes_offer
from disambig.engine.context.identifiers import Claim, Identifier, plain_value, resemble
from disambig.engine.dates import year
from disambig.engine.namesakes.matrices import Index, members
from disambig.engine.namesakes.merging import FREE
from disambig.engine.proposal import AMBIGUOUS, Duplicate

CERTAIN = 0.99
SLIP = 10  # years
# That two values under one name are one person after all. People do change their address.
STILL_ONE = {Claim.PERSONAL: 0.02, Claim.ADDRESS: 0.3, Claim.CODE: 0.1, Claim.DATE: 0.05}


def decide(draft: Draft, identifier: Identifier, answers: Answers, may_split: bool) -> None:
    by_value = defaultdict(list)
    for at, value in zip(identifier.mentions.tolist(), identifier.values, strict=True):
        by_value[value].append(at)
    # Answered values choose first, then the frequent ones, so that these keep the person's place.
    order = sorted(by_value, key=lambda value: (answers.owner[by_value[value]].max() == FREE, -len(by_value[value])))
    decision = _Decision(draft, identifier, answers, may_split)
    for value in order:
        decision.place(value, [at for at in by_value[value] if not answers.unknowable[at]])
    decision.finish()


class _Decision:
    def __init__(self, draft: Draft, identifier: Identifier, answers: Answers, may_split: bool) -> None:
        self.draft, self.identifier, self.answers, self.may_split = draft, identifier, answers, may_split
        self.listed = {
            plain_value(form): at
            for at, known in enumerate(answers.known)
            for text in known.identifiers
            for form in (text, text.partition(":")[2])
        }
        self.taken = {self.listed[value]: value for value in identifier.values if value in self.listed}
        self.before = draft.person.copy()
        self.after = draft.person.copy()

    def place(self, value: str, mentions: list[int]) -> None:
        """Give a value's mentions one person; but one for each name where the names have nothing in common."""
        owners = [owner for owner in self.answers.owner[mentions].tolist() if owner != FREE]
        bearers = Counter([*owners, *self.before[mentions].tolist()])
        del bearers[AMBIGUOUS]
        ranked = sorted(bearers, key=lambda at: (at not in owners, not self.answers.are_known(at), -bearers[at]))
        heads = [self.listed[value]] if value in self.listed else []
        goal = dict.fromkeys(heads, heads[0]) if heads else {}
        for person in ranked:
            if person in goal:
                continue
            head = next((head for head in heads if self._joins(person, head, person in owners)), None)
            if head is None:
                self._doubt(value, heads, person)
                heads.append(person)
            goal[person] = (
                self._claim(person, value, person in owners or self._is_slip(person, value, mentions))
                if head is None
                else goal[head]
            )
        for at in mentions:
            if self.answers.owner[at] == FREE:
                self.after[at] = goal[person] if (person := self.before[at]) >= 0 else self._short(at, heads, goal)

    def _joins(self, person: int, head: int, is_answered: bool) -> bool:
        name, other = self.draft.persons[person].name, self.draft.persons[head].name
        if self.answers.are_known(person) and (is_answered or name[:4] != other[:4]):
            return False
        if self.identifier.claim == Claim.DATE:
            return (name.first, name.last) == (other.first, other.last)
        return self.identifier.claim == Claim.PERSONAL or resemble(name, other)

    def _doubt(self, value: str, heads: Iterable[int], person: int) -> None:
        for head in heads:
            if self.identifier.claim != Claim.DATE and not self.answers.are_known(head, person):
                self.draft.duplicates.append(Duplicate(head, person, 0.5, (f"same {self.identifier.header}: {value}",)))

    def _is_slip(self, person: int, value: str, mentions: list[int]) -> bool:
        """One row's date of birth that is a few years off is a mistake sooner than a namesake."""
        is_date = self.identifier.claim == Claim.DATE and person in self.taken
        return is_date and len(mentions) == 1 and abs(year(value) - year(self.taken[person])) < SLIP

    def _claim(self, person: int, value: str, must_stay: bool) -> int:
        """The person itself for its first value, and a namesake for each further one."""
        if person not in self.taken or must_stay or not self.may_split or self.answers.is_whole(person):
            self.taken.setdefault(person, value)
            return person
        namesake = self.draft.namesake_of(person)
        reasons = ("same name", f"different {self.identifier.header}")
        self.draft.duplicates.append(Duplicate(person, namesake, STILL_ONE[self.identifier.claim], reasons))
        return namesake

    def _short(self, at: int, heads: list[int], goal: dict[int, int]) -> int:
        """An ambiguous mention goes with its value's only person; a date counts only for one of its candidates."""
        if self.identifier.claim == Claim.DATE or len(heads) > 1:
            heads = [candidate.person for candidate in self.draft.offers.get(at, ()) if candidate.person in heads]
        return goal[heads[0]] if len(heads) == 1 else AMBIGUOUS

    def finish(self) -> None:
        """Link by value. The mentions without one follow their person, or are ambiguous where it was split."""
        draft, mentions, header = self.draft, self.identifier.mentions, self.identifier.header
        heirs: dict[int, Counter[int]] = defaultdict(Counter)
        for old, new in zip(self.before[mentions].tolist(), self.after[mentions].tolist(), strict=True):
            heirs[old][new] += 1
        shares = {
            old: {new: count / news.total() for new, count in news.most_common()}
            for old, news in heirs.items()
            if old != AMBIGUOUS and set(news) != {old}
        }
        changed = np.isin(self.before[mentions], [AMBIGUOUS, *shares]) & (self.answers.owner[mentions] == FREE)
        moved = np.flatnonzero(changed & (self.after[mentions] != AMBIGUOUS))
        values = [self.identifier.values[at] for at in moved.tolist()]
        draft.link(mentions[moved], self.after[mentions[moved]], CERTAIN, lambda: [f"{header}: {v}" for v in values])
        unvalued = np.setdiff1d(
            np.flatnonzero(np.isin(self.before, list(shares)) & (self.answers.owner == FREE)), mentions
        )
        for old, own in enumerate(members(self.before[unvalued], 0)):
            if len(own):
                self._follow(unvalued[own], shares[old])
        draft.hand_on(shares)
        draft.duplicates = list(map(self._weighed, draft.duplicates))

    def _weighed(self, pair: Duplicate) -> Duplicate:
        """Similar names with different values are no likelier to be one person than equal names are."""
        one, other = self.taken.get(pair.person), self.taken.get(pair.other)
        if one is None or other is None or one == other:
            return pair
        probability = min(pair.probability, STILL_ONE[self.identifier.claim])
        return pair._replace(probability=probability, reasons=(*pair.reasons, f"different {self.identifier.header}"))

    def _follow(self, mentions: Index, shares: dict[int, float]) -> None:
        if len(shares) == 1:
            self.draft.person[mentions] = next(iter(shares))
        else:
            self.draft.reopen(mentions, namesakes_offer(shares, 0.95))
