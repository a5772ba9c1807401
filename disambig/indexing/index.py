"""An index held in memory, and its files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from disambig.engine.constraints import Constraints, Settings
from disambig.engine.proposal import Proposal
from disambig.engine.propose import propose
from disambig.exports import proposed
from disambig.exports.files import files, write_folder
from disambig.exports.proposed_questions import question_records
from disambig.exports.records import Link, MentionRecord, PersonRecord, QuestionRecord, person_order
from disambig.indexing.people import ListedPerson, as_known, with_ids
from disambig.indexing.roles import assign_roles
from disambig.table import Table

DEFAULT_SETTINGS = Settings()


@dataclass(frozen=True, repr=False)
class Index:
    tables: Sequence[Table]
    proposal: Proposal
    people: Sequence[ListedPerson] = ()

    @cached_property
    def persons(self) -> list[PersonRecord]:
        return sorted(self._person_records(), key=person_order)

    @cached_property
    def mentions(self) -> list[MentionRecord]:
        return list(proposed.mention_records(self.tables, self.proposal))

    @cached_property
    def questions(self) -> list[QuestionRecord]:
        return list(question_records(self.tables, self.proposal))

    @cached_property
    def listed(self) -> set[str]:
        return {person.id for person in self.people}

    def links(self, table: int) -> Iterator[Link]:
        return proposed.links(self.proposal, table)

    def write(self, folder: str | Path, extras: Sequence[str] = (), keep: Iterable[Path] = ()) -> list[str]:
        """Write persons.csv, mentions.csv, questions.csv and some `EXTRAS`: all or none, over no file in `keep`."""
        writers = files(self, extras)
        write_folder(Path(folder), {name: write() for name, write in writers.items()}, keep)
        return list(writers)

    def __repr__(self) -> str:
        return f"<Index of {len(self.proposal.persons)} persons in {len(self.proposal.mentions)} mentions>"

    def _person_records(self) -> Iterator[PersonRecord]:
        listed = {person.id: person for person in self.people}
        return (_as_listed(record, listed.get(record.person_id)) for record in proposed.person_records(self.proposal))


def build_index(
    tables: Sequence[Table],
    columns: Sequence[str] = (),
    people: Sequence[ListedPerson] = (),
    settings: Settings = DEFAULT_SETTINGS,
    progress: Callable[[str], None] = lambda stage: None,
    reference: str | None = None,
) -> Index:
    progress("Finding the person columns")
    tables, people = assign_roles(tables, columns, reference), with_ids(people)
    return Index(tables, propose(tables, Constraints(tuple(map(as_known, people))), settings, progress), people)


def _as_listed(record: PersonRecord, listed: ListedPerson | None) -> PersonRecord:
    if listed is None:
        return record
    other_names = listed.other_names or ()
    if listed.has_parts:
        record = record._replace(name=listed.display)
    return record._replace(
        other_names=tuple(dict.fromkeys(other_names or record.other_names)),
        identifiers=listed.identifiers or (),
        note=listed.note or "",
    )
