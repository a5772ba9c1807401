"""From the decisions in force to labels: statements about mentions that can be held against any index.

Deferrals, edits, seeds and confirmations of persons state nothing about a mention, and give no label.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import TextChoices

from disambig.decisions.anchors import Anchor, anchors_of
from disambig.models import HIDDEN, Decision, Generation, Kind, Person, Status
from disambig.store import Scope, standing
from disambig.store.deciding.cells import read_cells, resolve
from disambig.store.deciding.witnesses import witnesses

ANSWERS = (Kind.ASSIGN, Kind.NEW_PERSON, Kind.NOT_A_PERSON, Kind.UNKNOWABLE)
READINGS = (Kind.ADD_MENTION, Kind.CORRECT)
JOININGS = (Kind.MERGE, Kind.KEEP_WHOLE)
PARTINGS = (Kind.KEEP_APART, Kind.SPLIT)
LABELLING = (*ANSWERS, *READINGS, *JOININGS, *PARTINGS, Kind.RULE)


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
    log = generation.project.decisions.in_force().filter(kind__in=LABELLING, id__lte=through)
    return _Reader(generation, list(log.prefetch_related("subjects"))).labels()


def gold(labels: Iterable[Label]) -> dict[Anchor, tuple[str, bool]]:
    """Each mention whose person a single answer gives: the person's key, and whether it is only a witness."""
    single = [label for label in labels if not label.bulk and label.statement in IDENTIFYING]
    answered = {label.mention.anchor for label in single if label.statement in (Statement.WHOM, Statement.NEW)}
    marked = (one for label in single for one in (label.mention, *label.others))
    return {one.anchor: (one.person.key, one.anchor not in answered) for one in marked if one.person}


class _Reader:
    def __init__(self, generation: Generation, log: Sequence[Decision]) -> None:
        self.generation, self.log = generation, log
        self.standing = standing(generation, {key for one in log for key in (*_subjects(one), *_rivals(one))})
        self.persons = Person.objects.filter(generation=generation).only("key", "name").in_bulk()
        self.cells = read_cells(generation, (anchor[:2] for one in log for anchor in _anchors(one)))
        self.answers = {
            marked.anchor: (marked, one) for one in log if one.kind in ANSWERS for marked in self._marked(_anchors(one))
        }
        named = {marked.person.pk for marked, _ in self.answers.values() if marked.person}
        usual = witnesses(named | {person.pk for person in self.standing.values()})
        self.cells |= read_cells(generation, (anchor[:2] for anchor in usual.values()))
        self.witness = {one.person: one for one in (*self._marked(usual.values()), *self._founders()) if one.person}

    def labels(self) -> list[Label]:
        """In the order of the log. Of several answers for one mention, the last counts."""
        labels = [label for marked, decision in self.answers.values() for label in self._answer(marked, decision)]
        labels += self._readings()
        labels += {label.mention.anchor: label for one in self.log for label in self._swept(one)}.values()
        labels += [label for one in self.log for label in (*self._joining(one), *self._parting(one))]
        return sorted(labels, key=lambda label: label.decision)

    def _answer(self, marked: Marked, decision: Decision) -> Iterator[Label]:
        bulk = decision.batch > 1
        if marked.status in UNLINKED:
            yield Label(decision.pk, UNLINKED[marked.status], bulk, marked)
        elif marked.person and marked == self.witness.get(marked.person):
            # Nothing else shows who this person is, but the answer says who they are not.
            rivals = self._witnesses(_rivals(decision))
            yield Label(decision.pk, Statement.NEW, bulk, marked, tuple(one for one in rivals if one != marked))
        elif marked.person:
            yield self._whom(marked, decision, bulk)

    def _whom(self, marked: Marked, decision: Decision, bulk: bool) -> Label:
        witness = self.witness.get(marked.person, marked) if marked.person else marked
        return Label(decision.pk, Statement.WHOM, bulk, marked, () if witness == marked else (witness,))

    def _readings(self) -> Iterable[Label]:
        labels = {}
        for one in (one for one in self.log if one.kind in READINGS):
            statement = Statement.ADDED if one.kind == Kind.ADD_MENTION else Statement.CORRECTED
            for marked in self._marked(_anchors(one)[-1:]):
                if marked.status not in HIDDEN:
                    labels[marked.anchor, statement] = Label(one.pk, statement, False, marked)
        return labels.values()

    def _swept(self, decision: Decision) -> Iterator[Label]:
        """The mentions that a rule covers or a split moved, unless they have an answer of their own."""
        anchors = _anchors(decision) if decision.kind == Kind.SPLIT and decision.batch > 1 else []
        if decision.kind == Kind.RULE:
            for anchor, cell, _ in resolve(self.generation, Scope(**decision.details).mentions(self.generation).refs()):
                self.cells[anchor[:2]] = cell
                anchors.append(anchor)
        for marked in self._marked(anchors):
            if marked.anchor not in self.answers and marked.person == self.standing.get(_subjects(decision)[0]):
                yield self._whom(marked, decision, bulk=True)

    def _joining(self, decision: Decision) -> Iterator[Label]:
        """A witness that has since been split off or left ambiguous no longer counts."""
        if decision.kind in JOININGS:
            person = self.standing.get(_subjects(decision)[0])
            same = [one for one in self._marked(_anchors(decision)) if one.person == person]
            if len(same) > 1:
                yield Label(decision.pk, Statement.SAME, decision.batch > 1, same[0], tuple(same[1:]))

    def _parting(self, decision: Decision) -> Iterator[Label]:
        """That the two sides differ is one answer, however many mentions a split moved."""
        if decision.kind in PARTINGS and len(sides := self._witnesses(_subjects(decision))) == 2:
            yield Label(decision.pk, Statement.DIFFERENT, False, sides[0], (sides[1],))

    def _founders(self) -> Iterator[Marked]:
        """The mention that an expert made a new person of says best who that person is."""
        for one in (one for one in self.log if one.kind == Kind.NEW_PERSON):
            for marked in self._marked(_anchors(one)[:1]):
                if marked.person and marked.person.key == _subjects(one)[0]:
                    yield marked

    def _witnesses(self, keys: Iterable[str]) -> list[Marked]:
        persons = dict.fromkeys(self.standing[key] for key in keys if key in self.standing)
        return [self.witness[person] for person in persons if person in self.witness]

    def _marked(self, anchors: Iterable[Anchor]) -> Iterator[Marked]:
        """Those that the tables still hold."""
        for anchor in anchors:
            if (cell := self.cells.get(anchor[:2])) and (found := cell.find(anchor)):
                now = Anchor(anchor.row, anchor.column, cell.text, found.start, found.end, found.name)
                yield Marked(now, found.status, self.persons.get(found.person))


def _anchors(decision: Decision) -> list[Anchor]:
    return anchors_of(decision.details.get("witnesses", decision.anchors))


def _subjects(decision: Decision) -> list[str]:
    return [subject.key for subject in decision.subjects.all()]


def _rivals(decision: Decision) -> list[str]:
    """The candidates that the expert was shown."""
    return [key for key, _ in decision.shown.get("candidates", ())] if decision.kind in ANSWERS else []
