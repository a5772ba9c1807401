"""Writes to one generation that remember what they overwrote."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, Max, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from disambig.decisions.anchors import Anchor
from disambig.engine.names import Name
from disambig.models import Generation, Group, Mention, Person, Question, Status, bulk
from disambig.models.index import Stored
from disambig.models.queries import among
from disambig.models.search import searchable, sortable
from disambig.store.deciding.cells import Cell, Found
from disambig.store.lookups import spelling_counts

MODELS: dict[str, Any] = {model.__name__: model for model in (Person, Group, Mention, Question)}
DERIVED = ("mentions", "search", "sort")
PERSON_FIELDS = ("id", "generation_id", "key", *Person.IDENTITY, "successor", "proposed", "contexts", *DERIVED)
GROUP_FIELDS = ("id", "generation_id", "person_id", "proposed_person_id", "status", "size", "text", *Name._fields)


@dataclass
class AtHand:
    """What the checks of a decision have read, so that its effect need not read it again."""

    identities: dict[str, list[Any]] = field(default_factory=dict)  # of its subjects
    persons: dict[str, Person] = field(default_factory=dict)
    cells: dict[tuple[int, int], Cell] = field(default_factory=dict)


@dataclass
class Change:
    """Nothing is deleted from a generation: what an undone decision made stays behind, empty and unlisted."""

    generation: Generation
    decision_id: int | None = None
    subjects: dict[str, Person] = field(default_factory=dict)  # the persons that the decision names, in its order
    identities: dict[str, list[Any]] = field(default_factory=dict)  # as they were when it was made
    cells: dict[tuple[int, int], Cell] = field(default_factory=dict)  # those that have been read already
    before: list[Any] = field(default_factory=list)
    missing: int = 0
    groups: set[int] = field(default_factory=set)  # to count again
    persons: set[int] = field(default_factory=set)  # to describe again

    def write(self, model: type[Stored], fields: Sequence[str], rows: Sequence[bulk.Values]) -> None:
        """Each row is an id followed by the new values."""
        if not rows:
            return
        stored: QuerySet[Any] = model._default_manager.all()
        old = list(stored.filter(among("id", (row[0] for row in rows))).values_list("id", *fields))
        bulk.update(model, fields, rows)
        self.before.append([model.__name__, fields, old])
        for name, touched in (("group_id", self.groups), ("person_id", self.persons)):
            if name in fields:
                at = fields.index(name) + 1
                touched.update(row[at] for row in (*old, *rows) if row[at] is not None)
        if model is Person and {*fields} & {*Person.IDENTITY, "identifiers"}:
            self.persons.update(row[0] for row in rows)

    def set_all(self, stored: QuerySet[Any], **values: Any) -> None:
        self.write(stored.model, list(values), [(id, *values.values()) for id in stored.values_list("id", flat=True)])

    def close(self, questions: QuerySet[Question]) -> None:
        self.set_all(
            questions.exclude(state=Question.State.DONE), state=Question.State.DONE, decision_id=self.decision_id
        )

    def put_back(self, before: list[Any]) -> None:
        for model, fields, rows in reversed(before):
            self.write(MODELS[model], fields, rows)

    def move(self, mentions: Sequence[Found]) -> None:
        """Put stored mentions into new groups with the status, person and spelling that these have."""
        if not mentions:
            return
        groups = self._new_groups(mentions)
        rows = [(one.id, groups[one[4:]], self.decision_id) for one in mentions]
        self.write(Mention, ("group_id", "decision_id"), rows)

    def add(self, cell: Cell, anchor: Anchor) -> Found:
        """Store a mention that the engine did not find. It is absent until it is moved."""
        found = Found(
            self._next_id(Mention), anchor.start, anchor.end, None, Status.ABSENT, None, anchor.text, Name(*anchor.name)
        )
        (group,) = self._new_groups([found]).values()
        Mention.objects.create(
            id=found.id,
            generation=self.generation,
            row_id=cell.row_id,
            column_id=cell.column_id,
            start=found.start,
            end=found.end,
            group_id=group,
            proposed_group_id=group,
        )
        cell.mentions.append(found)
        return found

    def add_persons(self, identities: Mapping[str, Sequence[Any]]) -> None:
        """Store persons by key. They are unlisted until a decision gives them a reason to stay."""
        first = self._next_id(Person)
        rows = [
            (id, self.generation.pk, key, *identity, "", [*identity, ""], [], 0, "", "")
            for id, (key, identity) in enumerate(identities.items(), first)
        ]
        bulk.insert(Person, PERSON_FIELDS, rows)
        self.persons.update(range(first, first + len(rows)))

    def finish(self) -> None:
        """Bring the counts and search texts up to date."""
        sizes = Mention.objects.filter(group=OuterRef("pk")).values("group").annotate(size=Count("*")).values("size")
        if self.groups:
            groups = Group.objects.filter(among("id", self.groups))
            groups.update(size=Coalesce(Subquery(sizes), 0))
            self.persons.update(filter(None, groups.values_list("person", flat=True)))
        if self.persons:
            _describe(self.persons)

    def _new_groups(self, mentions: Iterable[Found]) -> dict[tuple[Any, ...], int]:
        kinds = dict.fromkeys(one[4:] for one in mentions)
        ids = {kind: id for id, kind in enumerate(kinds, self._next_id(Group))}
        rows = [
            (id, self.generation.pk, person, person, status, 0, text, *name)
            for (status, person, text, name), id in ids.items()
        ]
        bulk.insert(Group, GROUP_FIELDS, rows)
        return ids

    def _next_id(self, model: type[Stored]) -> int:
        ids = bulk.block(self.generation.pk)
        last = model._default_manager.filter(id__gte=ids.start, id__lt=ids.stop).aggregate(last=Max("id"))["last"]
        return ids.start if last is None else int(last) + 1


def _describe(ids: set[int]) -> None:
    spellings = spelling_counts(among("person", ids))
    rows = [
        (
            one.pk,
            spellings[one.pk].total(),
            searchable([one.key, one.name, *one.other_names, *one.identifiers, *spellings[one.pk]]),
            sortable(one.first, one.middle, one.last),
        )
        for one in Person.objects.filter(among("id", ids)).defer("proposed", "contexts")
    ]
    bulk.update(Person, DERIVED, rows)
