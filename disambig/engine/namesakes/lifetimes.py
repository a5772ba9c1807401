"""Dates decide: nobody is born twice, is active for ninety years, or acts long after death.

That holds for the dates of what people did. The year of a reprint bounds nobody, and the file shows which it has: if
its rare names span a lifetime nearly as often as chance would have it, its dates are not of deeds.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from disambig.engine.dates import life_years, row_years, years
from disambig.engine.lexicon.headers import bearer, means, terms
from disambig.engine.namesakes.draft import FREE, Draft
from disambig.engine.namesakes.matrices import Index, Mask, commonest, distinct_counts
from disambig.engine.namesakes.prior import name_shares
from disambig.engine.numbering import distinct, numbered
from disambig.engine.proposal import AMBIGUOUS, ContextGroup, Split
from disambig.engine.weights import by_hand
from disambig.table import Column, Role, Table

NEVER = 9999


class Lifetimes:
    """For each mention the years that are given with it, or 0: of `born`, of `died` and of being `active`."""

    def __init__(self, draft: Draft, tables: Sequence[Table]) -> None:
        self.draft, mentions = draft, draft.mentions
        texts, text = numbered(one.life_dates for one in mentions.spellings)
        self.born, self.died = np.array(list(map(life_years, texts))).T.take(text[mentions.spelling], axis=1)
        self.active = np.zeros(len(mentions), dtype=np.int64)
        self._in_birth_column = np.zeros(len(mentions), dtype=bool)
        for t, table in enumerate(tables):
            if any(column.role == Role.DATE for column in table.columns):
                self._read(t, table)

    def _read(self, t: int, table: Table) -> None:
        draft, dated = self.draft, np.array(row_years(table), dtype=np.int16)
        people = {c: draft.in_column(t, c) for c in draft.people_columns(t)}
        for column in table.columns:
            if people and column.role == Role.DATE and means(column.header, "birth", "death"):
                at = people[_whose(column, table, list(people))]
                at = at[np.bincount(draft.mentions.row[at])[draft.mentions.row[at]] == 1]
                given, is_birth = np.array(years(column.cells))[draft.mentions.row[at]], means(column.header, "birth")
                (self.born if is_birth else self.died)[at[given > 0]] = given[given > 0]
                self._in_birth_column[at[given > 0]] |= is_birth
        lists_works = any(means(column.header, "publication") for column in table.columns)
        for at in people.values():
            year = dated[draft.mentions.row[at]]
            if self._are_deeds(at[year > 0], year[year > 0], lists_works):
                self.active[at] = year

    def _are_deeds(self, mentions: Index, year: Index, lists_works: bool) -> bool:
        """Where the rare names and the life dates are too few to tell, the headers do."""
        draft, died = self.draft, self.died[mentions]
        if np.count_nonzero(year[died > 0] > died[died > 0] + by_hand.YEARS_AFTER_DEATH) > 0.2 * np.count_nonzero(died):
            return False
        if not len(year) or np.ptp(year) < by_hand.ACTIVE_YEARS:
            return not lists_works
        share = name_shares([person.name for person in draft.persons], draft.mentions, draft.person)
        person = draft.person[mentions]
        is_rare = np.append(share < by_hand.RARE_NAME_SHARE, False)[person]
        person, own = np.divmod(distinct(person[is_rare].astype(np.int64) * NEVER + year[is_rare]), NEVER)
        anyone = np.random.default_rng(0).choice(year, len(own))
        seen, by_chance = (
            np.count_nonzero(_spans(person, one, len(share)) >= by_hand.ACTIVE_YEARS) for one in (own, anyone)
        )
        return bool(seen <= by_chance / 4 if by_chance >= 8 else not lists_works and seen <= 2)

    def possible_years(self) -> tuple[Index, Index]:
        """For each person, the first and the last year in which it can have acted."""
        born, died = self._lives()
        at = (self.draft.person != AMBIGUOUS) & (self.active > 0)
        first, last = _extremes(self.draft.person[at], self.active[at], len(born))
        latest = np.where(
            died > 0,
            died + by_hand.YEARS_AFTER_DEATH,
            np.where(born > 0, born + by_hand.LONGEST_LIFE, first + by_hand.ACTIVE_YEARS),
        )
        return np.where(
            born > 0, born - 1, np.where(died > 0, died - by_hand.LONGEST_LIFE, last - by_hand.ACTIVE_YEARS)
        ), latest

    def are_impossible(self, mentions: Index, person: Index) -> Mask:
        """Whether the dates of each mention rule out its candidate."""
        if not (self.active.any() or self.born.any()):
            return np.zeros(len(mentions), dtype=bool)
        (earliest, latest), born, year = self.possible_years(), self._lives()[0][person], self.active[mentions]
        is_born_else = (self.born[mentions] > 0) & (born > 0) & (abs(self.born[mentions] - born) > 1)
        if self._is_register():
            is_born_else |= self._in_birth_column[mentions] & (self._entries()[person] > 0)
        return np.asarray(is_born_else | ((year > 0) & ((year < earliest[person]) | (year > latest[person]))))

    def unlisted(self) -> float:
        """The share of a register's people who are entered only by a short form, and so are nobody's candidate."""
        return float(np.mean(self.draft.person[self._in_birth_column] == AMBIGUOUS)) if self._is_register() else 0.0

    def _entries(self) -> Index:
        """For each person, the rows that give its birth."""
        person = self.draft.person[self._in_birth_column]
        return np.bincount(person[person != AMBIGUOUS], minlength=len(self.draft.persons))

    def _is_register(self) -> bool:
        """Whether hardly anyone's birth is given twice, so that each such row is another person's."""
        entries = self._entries()
        return bool(np.count_nonzero(entries > 1) + 3 < by_hand.ENTERED_TWICE * np.count_nonzero(entries))

    def divide_by_birth(self) -> None:
        draft, at = self.draft, np.flatnonzero(self._in_birth_column & (self.draft.person != AMBIGUOUS))
        several = np.flatnonzero(distinct_counts(draft.person[at], self.born[at]) > 1)
        own, heirs = draft.mentions_of(several), {}
        for person in several.tolist():
            born = self._births(own[person])
            parts = [own[person][born == year] for year in np.unique(born[born > 0])]
            parts.sort(key=len, reverse=True)
            why, still_one = "born in different years", by_hand.STILL_ONE["birth"]
            heirs[person] = draft.divide(person, parts, own[person][born == 0], why, still_one)
        draft.hand_on(heirs)
        if self._is_register():  # one name and year twice: a double entry, or two people
            draft.doubt(np.flatnonzero(np.append(self._entries(), 0)[draft.person] > 1), by_hand.CONFLICTING)

    def _births(self, mentions: Index) -> Index:
        """The year that a column gives for each, or 0. One row that is a few years off all others is a typo."""
        born = np.where(self._in_birth_column[mentions], self.born[mentions], 0)
        (usual, _), (other, rows), *more = Counter(born[born > 0].tolist()).most_common()
        if not more and rows == 1 < np.count_nonzero(born == usual) and abs(other - usual) < by_hand.BIRTH_TYPO_YEARS:
            self.draft.doubt(mentions[born == other], by_hand.CONFLICTING)
            born[born == other] = usual
        return born

    def divide_by_era(self) -> None:
        draft, (earliest, latest) = self.draft, self.possible_years()
        at = np.flatnonzero((draft.person != AMBIGUOUS) & (self.active > 0))
        person, year = draft.person[at], self.active[at]
        several = np.unique(person[(year < earliest[person]) | (year > latest[person])])
        own, heirs = draft.mentions_of(several), {}
        has_life = np.any(self._lives(), axis=0)
        for one in several.tolist():
            life = (earliest[one], latest[one]) if has_life[one] else None
            if parts := self._eras(one, own[one], life):
                rest = np.setdiff1d(own[one], np.concatenate(parts))
                heirs[one] = draft.divide(one, parts, rest, "too far apart for one life", by_hand.STILL_ONE["era"])
        draft.hand_on(heirs)

    def _eras(self, person: int, mentions: Index, life: tuple[int, int] | None) -> list[Index]:
        """The person's own mentions first. One row among many may have a mistyped year, and is only asked about."""
        year = self.active[mentions]
        is_own = (self.born[mentions] > 0) | (self.died[mentions] > 0)
        if life:
            is_own |= (year >= life[0]) & (year <= life[1])
        others = np.flatnonzero(~is_own & (year > 0))
        others = others[np.argsort(year[others], kind="stable")]
        eras = sorted((mentions[era] for era in _cut(others, year)), key=len, reverse=True)
        parts = [mentions[is_own], *eras] if life else eras
        if len(parts) == 2 and len(parts[1]) == 1 and len(parts[0]) >= by_hand.YEAR_TYPO_ROWS:
            self._ask(person, parts, 0.5)
            return []
        return parts if len(parts) > 1 else []

    def ask_about_gaps(self) -> None:
        """A name that falls silent for a generation is asked about, and is never split for that alone."""
        draft = self.draft
        at = np.flatnonzero((draft.person != AMBIGUOUS) & (self.active > 0) & (self.born + self.died == 0))
        first, last = _extremes(draft.person[at], self.active[at], len(draft.persons))
        at = at[(last - first >= by_hand.CAREER_YEARS)[draft.person[at]]]
        at = at[np.lexsort((self.active[at], draft.person[at]))]
        person = draft.person[at]
        for cut in np.flatnonzero((np.diff(self.active[at]) >= by_hand.GENERATION_YEARS) & (np.diff(person) == 0)) + 1:
            start, stop = np.searchsorted(person, [person[cut], person[cut] + 1])
            if (draft.pinned[at[start:stop]] == FREE).any():
                parts = sorted((at[start:cut], at[cut:stop]), key=len, reverse=True)
                self._ask(int(person[cut]), parts, by_hand.GRANDCHILD)

    def _ask(self, person: int, parts: Sequence[Index], probability: float) -> None:
        groups = tuple(ContextGroup(sorted(part.tolist()), (_period(self.active[part]),)) for part in parts)
        self.draft.splits.append(Split(person, groups, probability))
        self.draft.doubt(parts[1][self.draft.pinned[parts[1]] == FREE], 1 - probability)

    def give_to_persons(self) -> None:
        born, died = self._lives()
        for at in np.flatnonzero(born + died).tolist():
            self.draft.persons[at] = self.draft.persons[at]._replace(
                born=int(born[at]) or None, died=int(died[at]) or None
            )

    def _lives(self) -> tuple[Index, Index]:
        """Each person's years of birth and death: an expert's, or the commonest among its mentions."""
        draft = self.draft
        born, died = (_commonest(draft.person, given, len(draft.persons)) for given in (self.born, self.died))
        for at, known in enumerate(draft.known):
            if known.born or known.died:
                born[at], died[at] = known.born or born[at], known.died or died[at]
        return born, died


def _whose(column: Column, table: Table, people: list[int]) -> int:
    """The column of people whose birth or death this is: the one that its header names, or else the first."""
    words = bearer(column.header) & {term.key for term in terms(column.header) if term.kinds & {"person", "kin"}}
    return next((at for at in people if words & bearer(table.columns[at].header)), people[0])


def _extremes(person: Index, year: Index, count: int) -> tuple[Index, Index]:
    first, last = np.full(count, NEVER), np.zeros(count, dtype=np.int64)
    np.minimum.at(first, person, year)
    np.maximum.at(last, person, year)
    return first, last


def _spans(person: Index, year: Index, count: int) -> Index:
    first, last = _extremes(person, year, count)
    return (last - first).clip(0)


def _commonest(person: Index, year: Index, count: int) -> Index:
    at = np.flatnonzero((person != AMBIGUOUS) & (year > 0))
    return commonest(person[at], year[at], count)[0].clip(0)


def _cut(ordered: Index, year: Index) -> list[Index]:
    """Cut at the widest gap, and of equal gaps at the middle one, until one life can span each part."""
    if not len(ordered) or year[ordered[-1]] - year[ordered[0]] < by_hand.ACTIVE_YEARS:
        return [ordered] if len(ordered) else []
    gaps = np.diff(year[ordered])
    widest = np.flatnonzero(gaps == gaps.max())
    at = widest[len(widest) // 2] + 1
    return _cut(ordered[:at], year) + _cut(ordered[at:], year)


def _period(year: Index) -> str:
    dated = year[year > 0]
    return " to ".join(map(str, np.unique([dated.min(), dated.max()]))) if len(dated) else "undated"
