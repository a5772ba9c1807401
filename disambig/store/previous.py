"""The live generation, read into memory for the run that will replace it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from disambig.decisions.anchors import Anchor
from disambig.engine.names import Name, Span, whole
from disambig.models import Generation, Group, Mention, Person, Question, Status, Table
from disambig.store.tables import Source
from disambig.store.traces import Trace


class Link(NamedTuple):
    status: str
    person: str | None  # key


class Earlier(NamedTuple):
    """One of its mentions."""

    id: int
    span: Span
    text: str
    name: Name
    link: Link
    proposed: Link
    confidence: float
    reason: str

    @property
    def whole(self) -> str:
        return whole(self.text, self.name)


@dataclass(frozen=True)
class Previous:
    source: Source
    persons: dict[str, Person] = field(default_factory=dict)
    mentions: list[Earlier] = field(default_factory=list)
    candidates: dict[int, list[Any]] = field(default_factory=dict)  # of the mentions that were proposed as ambiguous
    answered_duplicates: list[Question] = field(default_factory=list)

    def anchor(self, mention: Earlier) -> Anchor:
        return self.source.anchor(mention.span)

    def standing(self, key: str) -> str:
        while successor := self.persons[key].successor:
            key = successor
        return key

    @cached_property
    def traces(self) -> dict[str, list[Trace]]:
        return {key: [Trace(*trace) for trace in one.traces] for key, one in self.persons.items() if one.traces}


def read_previous(generation: Generation | None, now: Source) -> Previous:
    if generation is None:
        return Previous(Source([]))
    source = Source.load(Table.objects.filter(id__in=generation.tables), at_hand=now.loaded)
    questions = Question.objects.filter(generation=generation)
    answered = questions.filter(queue=Question.Queue.DUPLICATES, state=Question.State.DONE)
    asked = questions.filter(queue=Question.Queue.AMBIGUOUS).values_list("mention", "data")
    # Experts go on answering meanwhile. Rows are never deleted, so each read finds all that the one before refers to.
    fields = ("id", "row", "column", "start", "end", "group", "proposed_group", "confidence", "reason")
    mentions = list(Mention.objects.of(generation.pk).order_by("id").values_list(*fields))
    stored = Group.objects.filter(generation=generation)
    groups = list(stored.values_list("id", "status", "person", "proposed_person", "text", *Name._fields))
    persons = list(Person.objects.filter(generation=generation).defer("contexts", "search").order_by("id"))
    return Previous(
        source,
        {person.key: person for person in persons},
        _earlier(source, mentions, groups, {person.pk: person.key for person in persons}),
        {mention: data["candidates"] for mention, data in asked},
        list(answered.select_related("person", "other")),
    )


def _earlier(source: Source, mentions: list[Any], groups: list[Any], keys: dict[int, str]) -> list[Earlier]:
    rows = {id: (at, row) for at, one in enumerate(source.loaded) for row, id in enumerate(one.row_ids)}
    columns = {column.pk: place for one in source.loaded for place, column in enumerate(one.columns)}
    current = {id: (text, Name(*name), Link(status, keys.get(person))) for id, status, person, _, text, *name in groups}
    proposed = {id: Link(status, keys.get(person)) for id, status, _, person, *_ in groups}
    return [
        Earlier(id, Span(*rows[row], columns[column], start, end), *current[group], proposed[first], confidence, reason)
        for id, row, column, start, end, group, first, confidence, reason in mentions
        if current[group][2].status != Status.ABSENT
    ]
