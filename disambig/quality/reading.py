"""From the decisions in force to labels: statements about mentions that can be held against any index.

Deferrals, edits, seeds and confirmations of persons state nothing about a mention, and give no label.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Min, TextChoices

from disambig.decisions.anchors import Anchor, Member
from disambig.decisions.kinds import LABELLING, Covers, Entry, Holds, Joins, Parts, Reads
from disambig.models import ANSWERED, HIDDEN, Generation, Group, Mention, Person, Status
from disambig.models.index import MentionQuerySet
from disambig.models.queries import among
from disambig.store import in_scope, standing
from disambig.store.cells import Cells
from disambig.store.members import read_entries


class Statement(TextChoices):
    WHOM = "whom", "Whom a mention means"
    NEW = "new", "A person of their own"
    SAME = "same", "Merged, or kept whole"
    DIFFERENT = "different", "Kept apart, or split"
    NOT_A_PERSON = "not a person", "Not a person"
    UNKNOWABLE = "cannot be known", "Cannot be known"
    ADDED = "added", "An added mention"
    CORRECTED = "corrected", "A corrected reading"


IDENTIFYING = (Statement.WHOM, Statement.NEW, Statement.SAME, Statement.DIFFERENT)
UNLINKED: dict[str, Statement] = {Status.REJECTED: Statement.NOT_A_PERSON, Status.UNKNOWABLE: Statement.UNKNOWABLE}


class Marked(NamedTuple):
    """A mention as the index has it now."""

    anchor: Anchor
    status: str
    person: Person | None


@dataclass(frozen=True)
class Label:
    decision: int
    statement: Statement
    bulk: bool
    mention: Marked
    others: tuple[Marked, ...] = ()  # the witnesses that it is the same as, or else different from


def read_labels(generation: Generation, through: int) -> list[Label]:
    batches = dict(
        generation.project.decisions.in_force().filter(kind__in=LABELLING, id__lte=through).values_list("id", "batch")
    )
    log = read_entries(generation.project, batches)
    return _Reader(generation, log, {id for id, batch in batches.items() if batch > 1}).labels()


def gold(labels: Iterable[Label]) -> dict[Anchor, tuple[str, bool]]:
    """Each mention whose person a single answer gives: the person's key, and whether it is only a witness."""
    single = [label for label in labels if not label.bulk and label.statement in IDENTIFYING]
    answered = {label.mention.anchor for label in single if label.statement in (Statement.WHOM, Statement.NEW)}
    marked = (one for label in single for one in (label.mention, *label.others))
    return {one.anchor: (one.person.key, one.anchor not in answered) for one in marked if one.person}


class _Reader:
    """A witness is one mention that shows who a person is. Through it, an answer can be held against any index."""

    def __init__(self, generation: Generation, log: Sequence[Entry], bulk: set[int]) -> None:
        self.generation, self.bulk, self.cells = generation, bulk, Cells(generation)
        self.said = [(entry, statement) for entry in log for statement in entry.statements]
        self.persons = standing(generation, Person.objects.filter(generation=generation).values_list("key", flat=True))
        self.cells.at(anchor[:2] for entry in log for anchor in entry.anchors)
        self.members: dict[str, list[Anchor | Member]] = defaultdict(list)  # by the key that they were recorded under
        self.answers: dict[Anchor, tuple[Marked, Entry]] = {}
        for entry, one in self.said:
            if isinstance(one, Holds):
                self.members[one.hold.person] += one.anchors
                if one.hold.status in ANSWERED:
                    self.answers |= {marked.anchor: (marked, entry) for marked in self._marked(one.anchors)}
        named = {key for entry in log for key in (*(one.key for one in entry.subjects), *_rivals(entry))}
        self.witness = {one.person: one for one in (*self._usual(named), *self._founders())}

    def labels(self) -> list[Label]:
        """In the order of the log. Of several answers for one mention, the last counts."""
        labels = [label for marked, entry in self.answers.values() for label in self._answer(marked, entry)]
        read = (label for _, one in self.said if isinstance(one, Reads) for label in self._reading(one))
        labels += {(label.mention.anchor, label.statement): label for label in read}.values()
        labels += {label.mention.anchor: label for said in self.said for label in self._swept(*said)}.values()
        labels += [label for entry, one in self.said if isinstance(one, Joins) for label in self._joining(entry, one)]
        labels += [label for entry, one in self.said if isinstance(one, Parts) for label in self._parting(entry, one)]
        return sorted(labels, key=lambda label: label.decision)

    def _answer(self, marked: Marked, entry: Entry) -> Iterator[Label]:
        bulk = entry.id in self.bulk
        if marked.status in UNLINKED:
            yield Label(entry.id, UNLINKED[marked.status], bulk, marked)
        elif marked.person and marked == self.witness.get(marked.person):
            # Nothing else shows who this person is, but the answer says who they are not.
            rivals = self._witnesses(_rivals(entry))
            yield Label(entry.id, Statement.NEW, bulk, marked, tuple(one for one in rivals if one != marked))
        elif marked.person:
            yield self._whom(marked, entry, bulk)

    def _whom(self, marked: Marked, entry: Entry, bulk: bool) -> Label:
        witness = self.witness.get(marked.person, marked)
        return Label(entry.id, Statement.WHOM, bulk, marked, () if witness == marked else (witness,))

    def _reading(self, reads: Reads) -> Iterator[Label]:
        statement = Statement.CORRECTED if reads.replaces else Statement.ADDED
        shown = (marked for marked in self._marked([reads.anchor]) if marked.status not in HIDDEN)
        return (Label(reads.by, statement, reads.by in self.bulk, marked) for marked in shown)

    def _swept(self, entry: Entry, statement: object) -> Iterator[Label]:
        """The mentions that a rule covers or a split moved, unless they have an answer of their own."""
        match statement:
            case Holds(anchors, hold) if hold.moved_by and hold.status == Status.LINKED and entry.id in self.bulk:
                found = self._marked(anchors)
            case Covers(scope, hold, ""):
                found = self._stored(in_scope(self.generation, scope, beside=hold.person))
            case _:
                return
        for marked in found:
            if marked.anchor not in self.answers and marked.person == self.persons.get(hold.person):
                yield self._whom(marked, entry, bulk=True)

    def _joining(self, entry: Entry, joins: Joins) -> Iterator[Label]:
        """A witness that has since been split off no longer counts."""
        sides: Sequence[Anchor | Member] = joins.witnesses or [
            max(self.members[key], key=_fullness) for key in joins.keys if self.members[key]
        ]
        same = [one for one in self._marked(sides) if one.person == self.persons.get(joins.keys[0])]
        if len(same) > 1:
            yield Label(entry.id, Statement.SAME, entry.id in self.bulk, same[0], tuple(same[1:]))

    def _parting(self, entry: Entry, parts: Parts) -> Iterator[Label]:
        """That the two sides differ is one answer, however many mentions a split moved."""
        if len(sides := self._witnesses(parts)) == 2:
            yield Label(entry.id, Statement.DIFFERENT, False, sides[0], (sides[1],))

    def _usual(self, keys: Iterable[str]) -> Iterator[Marked]:
        """For each of these persons, the first mention of their commonest full spelling."""
        persons = {self.persons[key].pk for key in keys if key in self.persons}
        groups = Group.objects.filter(among("person", persons), size__gt=0)
        best = {group.person_id: group.pk for group in sorted(groups, key=_telling)}
        firsts = Mention.objects.filter(among("group", best.values())).values("group").annotate(first=Min("id"))
        return self._stored(Mention.objects.filter(among("id", firsts.values_list("first", flat=True))))

    def _founders(self) -> Iterator[Marked]:
        """The mention that an expert made a new person of says best who that person is."""
        for key, members in self.members.items():
            for marked in self._marked(one for one in members[:1] if isinstance(one, Anchor)):
                if marked.anchor in self.answers and marked.person and marked.person.key == key:
                    yield marked

    def _witnesses(self, keys: Iterable[str]) -> list[Marked]:
        persons = dict.fromkeys(self.persons[key] for key in keys if key in self.persons)
        return [self.witness[person] for person in persons if person in self.witness]

    def _stored(self, mentions: MentionQuerySet) -> Iterator[Marked]:
        return self._marked(cell.anchor(found.start, found.end) for cell, found in self.cells.of(mentions))

    def _marked(self, anchors: Iterable[Anchor | Member]) -> Iterator[Marked]:
        """Those that the tables still hold."""
        anchors = list(anchors)
        cells = self.cells.at((anchor.row, anchor.column) for anchor in anchors)
        for anchor in anchors:
            if (cell := cells.get((anchor.row, anchor.column))) and (found := cell.find(anchor)):
                now = Anchor(anchor.row, anchor.column, cell.cell.text, found.start, found.end, found.name)
                yield Marked(now, found.status, self.persons.get(found.origin or ""))


def _fullness(one: Anchor | Member | Group) -> tuple[bool, bool]:
    first, _, last, *_ = one.name
    return bool(last) and len(first.strip(".")) > 1, bool(first and last)


def _telling(group: Group) -> tuple[int, ...]:
    """A mention that an expert had to answer for was a doubtful one, so it comes after those that needed no answer."""
    return *_fullness(group), group.status == Status.LINKED, group.size, -group.pk


def _rivals(entry: Entry) -> list[str]:
    """The candidates that the expert was shown."""
    return [key for key, _ in entry.shown.get("candidates", ())]
