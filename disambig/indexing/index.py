"""An index held in memory, and its files."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from disambig.decisions.anchors import Places
from disambig.decisions.apply import apply
from disambig.decisions.kinds import Entry, Kind, Subject
from disambig.decisions.placing import place
from disambig.decisions.resolve import resolve
from disambig.engine.constraints import Settings
from disambig.engine.linking import display
from disambig.engine.proposal import Proposal
from disambig.engine.propose import propose
from disambig.exports.files import files, write_folder
from disambig.exports.filling import Records
from disambig.indexing.people import ListedPerson, with_ids
from disambig.indexing.roles import assign_roles
from disambig.table import Table

DEFAULT_SETTINGS = Settings()


class Index(Records):
    """Its `persons`, `mentions` and `questions` are lists of the records that the exports hold."""

    @property
    def proposal(self) -> Proposal:
        return self.index.proposal

    def write(self, folder: str | Path, extras: Sequence[str] = (), keep: Iterable[Path] = ()) -> list[str]:
        """Write persons.csv, mentions.csv, questions.csv and some `EXTRAS`: all or none, over no file in `keep`."""
        writers = files(self, extras)
        write_folder(Path(folder), writers, keep)
        return list(writers)

    def __repr__(self) -> str:
        return f"<Index of {len(self.proposal.persons)} persons in {len(self.proposal.mentions)} mentions>"


def build_index(
    tables: Sequence[Table],
    columns: Sequence[str] = (),
    people: Sequence[ListedPerson] = (),
    settings: Settings = DEFAULT_SETTINGS,
    progress: Callable[[str], None] = lambda stage: None,
    reference: str | None = None,
) -> Index:
    progress("Finding the person columns")
    tables = assign_roles(tables, columns, reference)
    placed = place(resolve([_seeding(with_ids(people))]), Places(tables))
    return Index(apply(propose(tables, placed.constraints, settings, progress), placed))


def index_of(tables: Sequence[Table], proposal: Proposal) -> Index:
    """The index that a proposal gives while nobody has decided anything."""
    return Index(apply(proposal, place(resolve([]), Places(tables))))


def _seeding(people: Sequence[ListedPerson]) -> Entry:
    """A list of people as the decision that takes it in."""
    subjects, changes = [], {}
    for one in people:
        identity = [one.display if one.has_parts else display(one.name), *one.name[:4], one.other_names or ()]
        subjects.append(Subject(one.id, identity, identity, one.spellings))
        changes[one.id] = {"seeded": True, "identifiers": one.identifiers or (), "note": one.note or "", **one.years}
    return Entry(1, Kind.SEED, subjects=subjects, details={"changes": changes})
