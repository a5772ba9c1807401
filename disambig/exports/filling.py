"""An index as the records that the exports hold. The command and the browser both come through here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from disambig.engine.dates import row_years
from disambig.engine.numbering import paired
from disambig.engine.proposal import AMBIGUOUS
from disambig.exports.records import (
    CANNOT_BE_KNOWN,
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
_UNCURATED = Curation()


@dataclass(frozen=True, repr=False)
class Records:
    """The `Source` of the exports."""

    index: Index
    confirmed_only: bool = False

    @property
    def tables(self) -> Sequence[Table]:
        return self.index.tables

    @cached_property
    def persons(self) -> list[PersonRecord]:
        records = []
        facts = zip(self.index.proposal.persons, self.index.spellings, *self._rows_and_years(), strict=True)
        for at, (person, counts, rows, first, last) in enumerate(facts):
            curation = self.index.curated.get(person.id, _UNCURATED)
            if at not in self.index.unlisted and (curation.confirmed or not self.confirmed_only):
                status = "confirmed" if curation.confirmed else "proposed"
                spellings = tuple(sorted(sorted(counts), key=counts.__getitem__, reverse=True))
                names = (person.id, person.display, *person.name[:4], status, self.index.sizes[at], spellings)
                dates = (first or None, last or None, person.born, person.died)
                records.append(
                    PersonRecord(*names, person.other_names, person.identifiers, curation.note, rows, *dates)
                )
        return sorted(records, key=person_order)

    @cached_property
    def mentions(self) -> list[MentionRecord]:
        index, proposal, mentions = self.index, self.index.proposal, self.index.proposal.mentions
        shown = np.flatnonzero(self._shown)
        table, spelling, row = mentions.table[shown], mentions.spelling[shown], self._row[shown]
        column = np.cumsum([0, *(len(one.columns) for one in self.tables)])[table] + mentions.column[shown]
        fields = (
            _each((one.file for one in self.tables), table),
            _each((one.sheet for one in self.tables), table),
            _each(chain.from_iterable(one.row_numbers for one in self.tables), row),
            _each((own.header for one in self.tables for own in one.columns), column),
            mentions.start[shown].tolist(),
            mentions.end[shown].tolist(),
            *(_each(map(attrgetter(field), mentions.spellings), spelling) for field in _WRITTEN),
            _each([*self._ids, ""], proposal.person[shown]),  # AMBIGUOUS is the last
            _each(("linked", "ambiguous", "confirmed", DOUBTFUL), self._statuses()[shown]),
            proposal.confidence[shown].tolist(),
            _each(self._candidates(), shown),
            _each(chain.from_iterable(map(row_references, self.tables)), row),
            _each(("", CANNOT_BE_KNOWN), index.having(Status.UNKNOWABLE)[shown].astype(int)),
        )
        return list(map(MentionRecord._make, zip(*fields, strict=True)))

    @cached_property
    def questions(self) -> list[QuestionRecord]:
        """In the order in which they are asked: the one that is expected to put most right comes first."""
        ordered = sorted(self.index.questions, key=lambda one: (-one.gain, one.span or (), self._ids_of(one.persons)))
        return list(map(self._question, ordered))

    @cached_property
    def listed(self) -> set[str]:
        return {key for key, curation in self.index.curated.items() if curation.seeded}

    @property
    def redirects(self) -> Iterator[RedirectRecord]:
        names, successors = {one.id: one.display for one in self.index.proposal.persons}, self.index.successors
        for old, new in successors.items():
            while new in successors:
                new = successors[new]
            yield RedirectRecord(old, new, names[new])

    def links(self, table: int) -> Iterator[Link]:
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

    def _candidates(self) -> list[tuple[str, ...]]:
        proposal, unlisted = self.index.proposal, self.index.unlisted
        candidates: list[tuple[str, ...]] = [()] * len(proposal.mentions)
        for at in np.flatnonzero(proposal.person == AMBIGUOUS).tolist():
            persons = (one.person for one in proposal.candidates.get(at, ()))
            candidates[at] = self._ids_of(person for person in persons if person not in unlisted)
        return candidates

    def _rows_and_years(self) -> tuple[list[int], list[int], list[int]]:
        """For each person its distinct rows, and the first and the last of their years or else 0."""
        proposal = self.index.proposal
        linked, count = proposal.person != AMBIGUOUS, len(proposal.persons)
        person, row = np.divmod(np.unique(paired(proposal.person[linked], self._row[linked])), 1 << 32)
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


def around(cell: str, at: int) -> str:
    """A long cell is not repeated whole for each of its thousands of mentions."""
    start = max(0, at - QUOTED_CHARACTERS // 2) if len(cell) > QUOTED_CHARACTERS else 0
    end = start + QUOTED_CHARACTERS
    return "…" * (start > 0) + cell[start:end] + "…" * (end < len(cell))


def _each(values: Iterable[object], which: NDArray[np.integer]) -> list[Any]:
    return list(np.fromiter(values, object)[which])
