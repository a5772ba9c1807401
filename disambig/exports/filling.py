"""An index as the records that the exports hold. The command and the browser both come through here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from disambig.engine.dates import row_years
from disambig.engine.numbering import distinct, numbered, paired
from disambig.engine.proposal import AMBIGUOUS
from disambig.exports.records import (
    CANNOT_BE_KNOWN,
    Coded,
    Link,
    MentionRecord,
    PersonRecord,
    QuestionRecord,
    RedirectRecord,
    person_order,
    row_references,
)
from disambig.index import Curation, Index, Mask, Question, Queue, Status
from disambig.table import Table

KINDS = {
    Queue.DUPLICATES: "same person?",
    Queue.NAMESAKES: "several people?",
    Queue.AMBIGUOUS: "who is this?",
    Queue.LEFTOVERS: "is this a name?",
}
DOUBTFUL = "doubtful"  # the status of a linked mention that may be no person at all
QUOTED_CHARACTERS = 1000
_WRITTEN = ("text", "name.title", "name.first", "name.middle", "name.last", "name.suffix")
_NAMES = ("display", "name.first", "name.middle", "name.last", "name.suffix")
_UNCURATED = Curation()


@dataclass(frozen=True, repr=False)
class Records:
    """An index, fresh from the engine or read back from the database, as the writers of the exports read it."""

    index: Index
    confirmed_only: bool = False

    @property
    def tables(self) -> Sequence[Table]:
        return self.index.tables

    @cached_property
    def persons(self) -> list[PersonRecord]:
        """By `person_order`."""
        index, persons = self.index, self.index.proposal.persons
        curations = [index.curated.get(key, _UNCURATED) for key in self._ids]
        rows, first_years, last_years = self._rows_and_years()
        columns = (
            self._ids,
            *(map(attrgetter(field), persons) for field in _NAMES),
            ["confirmed" if one.confirmed else "proposed" for one in curations],
            index.sizes,
            map(_by_frequency, index.spellings),
            *(map(attrgetter(field), persons) for field in ("other_names", "identifiers")),
            [one.note for one in curations],
            rows,
            *([year or None for year in years] for years in (first_years, last_years)),
            *(map(attrgetter(field), persons) for field in ("born", "died")),
        )
        shown = (
            at not in index.unlisted and (one.confirmed or not self.confirmed_only) for at, one in enumerate(curations)
        )
        return sorted(map(PersonRecord._make, compress(zip(*columns, strict=True), shown)), key=person_order)

    @cached_property
    def mentions(self) -> list[MentionRecord]:
        """In reading order."""
        return list(map(MentionRecord._make, zip(*(one.decoded() for one in self.mention_columns), strict=True)))

    @property
    def mention_columns(self) -> list[Coded]:
        """The mentions field by field."""
        index, proposal, mentions = self.index, self.index.proposal, self.index.proposal.mentions
        shown = np.flatnonzero(self._shown)
        table, spelling, row = mentions.table[shown], mentions.spelling[shown], self._row[shown]
        column = np.cumsum([0, *(len(one.columns) for one in self.tables)])[table] + mentions.column[shown]
        offsets = range(mentions.end.max(initial=0) + 1)
        confidences, confidence = np.unique(proposal.confidence[shown], return_inverse=True)
        candidates, references = self._candidates(), list(chain.from_iterable(map(row_references, self.tables)))
        return [
            Coded([one.file for one in self.tables], table),
            Coded([one.sheet for one in self.tables], table),
            Coded(list(chain.from_iterable(one.row_numbers for one in self.tables)), row),
            Coded([own.header for one in self.tables for own in one.columns], column),
            Coded(offsets, mentions.start[shown]),
            Coded(offsets, mentions.end[shown]),
            *(Coded(list(map(attrgetter(field), mentions.spellings)), spelling) for field in _WRITTEN),
            Coded([*self._ids, ""], proposal.person[shown]),  # AMBIGUOUS is the last
            Coded(("linked", "ambiguous", "confirmed", DOUBTFUL), self._statuses()[shown]),
            Coded(confidences.tolist(), confidence),
            Coded(candidates.values, candidates.codes[shown]),
            Coded(references, row) if any(references) else Coded([""], np.zeros_like(row)),
            Coded(("", CANNOT_BE_KNOWN), index.having(Status.UNKNOWABLE)[shown].astype(np.int8)),
        ]

    @cached_property
    def questions(self) -> list[QuestionRecord]:
        """In the order in which they are asked: the one that is expected to put most right comes first."""
        ordered = sorted(self.index.questions, key=lambda one: (-one.gain, one.span or (), self._ids_of(one.persons)))
        return list(map(self._question, ordered))

    @cached_property
    def listed(self) -> set[str]:
        """The ids of the persons who came from a list of people."""
        return {key for key, curation in self.index.curated.items() if curation.seeded}

    @property
    def redirects(self) -> Iterator[RedirectRecord]:
        names, successors = {one.id: one.display for one in self.index.proposal.persons}, self.index.successors
        for old, new in successors.items():
            while new in successors:
                new = successors[new]
            yield RedirectRecord(old, new, names[new])

    def links(self, table: int) -> Iterator[Link]:
        """Those of `tables[table]`, in reading order."""
        proposal, mentions = self.index.proposal, self.index.proposal.mentions
        own = (mentions.table == table) & ~self.index.having(Status.REJECTED)
        persons = [*((person.id, person.display) for person in proposal.persons), ("", "")]
        places = (mentions.row[own].tolist(), mentions.column[own].tolist(), proposal.person[own].tolist())
        return (Link(row, column, *persons[person]) for row, column, person in zip(*places, strict=True))

    @cached_property
    def _ids(self) -> list[str]:
        return [person.id for person in self.index.proposal.persons]

    def _ids_of(self, persons: Iterable[int]) -> tuple[str, ...]:
        return tuple([self._ids[at] for at in persons])

    @cached_property
    def _row(self) -> NDArray[np.int64]:
        """For each mention, its row among those of all tables."""
        mentions = self.index.proposal.mentions
        firsts: NDArray[np.int64] = np.cumsum([0, *(len(table.row_numbers) for table in self.tables)])
        return firsts[mentions.table] + mentions.row

    @property
    def _shown(self) -> Mask:
        if not self.confirmed_only:
            return ~self.index.having(Status.REJECTED)
        confirmed = [self.index.curated.get(key, _UNCURATED).confirmed for key in self._ids]
        return np.array([*confirmed, False])[self.index.proposal.person]

    def _statuses(self) -> NDArray[np.int64]:
        index = self.index
        cases = [index.proposal.person == AMBIGUOUS, index.having(Status.CONFIRMED), index.doubtful & ~index.vouched]
        return np.select(cases, [1, 2, 3])

    def _candidates(self) -> Coded:
        proposal, unlisted = self.index.proposal, self.index.unlisted
        ambiguous, codes = np.flatnonzero(proposal.person == AMBIGUOUS), np.zeros(len(proposal.mentions), np.int32)
        rankings, codes[ambiguous] = numbered((proposal.candidates.get(at, ()) for at in ambiguous.tolist()), first=())
        ids = [self._ids_of(one.person for one in ranked if one.person not in unlisted) for ranked in rankings]
        return Coded(ids, codes)

    def _rows_and_years(self) -> tuple[list[int], list[int], list[int]]:
        """For each person its distinct rows, and the first and the last of their years or else 0."""
        proposal = self.index.proposal
        linked, count = proposal.person != AMBIGUOUS, len(proposal.persons)
        person, row = np.divmod(distinct(paired(proposal.person[linked], self._row[linked])), 1 << 32)
        year = np.fromiter(chain.from_iterable(map(row_years, self.tables)), int)[row]
        last = np.zeros(count, int)
        np.maximum.at(last, person, year)
        first = last.copy()
        np.minimum.at(first, person[year > 0], year[year > 0])
        return np.bincount(person, minlength=count).tolist(), first.tolist(), last.tolist()

    def _question(self, question: Question) -> QuestionRecord:
        persons = self.index.proposal.persons
        about, text, probability, reasons = question.persons, question.text, question.probability, question.reasons
        if question.queue == Queue.AMBIGUOUS and question.candidates:
            about, (_, probability, reasons) = (
                tuple([one.person for one in question.candidates]),
                question.candidates[0],
            )
        elif question.queue == Queue.DUPLICATES:
            text = persons[about[0]].display
        elif question.queue == Queue.LEFTOVERS and probability is not None:
            probability = 1 - probability
            reasons += (f"{len(question.like):,} more like it",) if question.like else ()
        names = tuple([persons[at].display for at in about])
        place: tuple[Any, ...] = ()
        if span := question.span:
            table, column = self.tables[span.table], self.tables[span.table].columns[span.column]
            cell = around(column.cells[span.row], span.start)
            place = (table.file, table.sheet, table.row_numbers[span.row], column.header, cell)
        kind = "does this column tell people apart?" if question.kind == "column" else KINDS[question.queue]
        return QuestionRecord(kind, text, self._ids_of(about), names, probability, reasons, *place)


def _by_frequency(counts: dict[str, int]) -> tuple[str, ...]:
    return tuple(sorted(sorted(counts), key=counts.__getitem__, reverse=True) if len(counts) > 1 else counts)


def around(cell: str, at: int) -> str:
    """A long cell is not repeated whole for each of its thousands of mentions."""
    start = max(0, at - QUOTED_CHARACTERS // 2) if len(cell) > QUOTED_CHARACTERS else 0
    end = start + QUOTED_CHARACTERS
    return "…" * (start > 0) + cell[start:end] + "…" * (end < len(cell))
