"""The cards of questions about persons: two who may be one, one who may be two, and a column that may tell."""

from collections import defaultdict
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from django.db.models import Q

from disambig.models import Column, Generation, Mention, Person, Question, ref
from disambig.store import standing
from disambig.store.lookups import spelling_counts, spread, with_rows
from disambig.views.queue.options import Option

EXAMPLES = 5
CONTEXTS = 9  # one for each digit
MOVABLE = 60  # mentions listed in a proposed split; the person's page has them all


class Side(NamedTuple):
    person: Person
    name: list[tuple[str, bool]]  # its pieces, and whether the other name lacks each
    spellings: list[tuple[str, int]]
    examples: list[Mention]


@dataclass(frozen=True)
class PairCard:
    question: Question
    sides: list[Side]  # the first is kept by a merge
    lesser: Side
    also: list[Option]  # others whom the lesser may be
    kind = "pair"

    @property
    def shown(self) -> dict[str, Any]:
        also = [
            {
                "key": one.person.key,
                "persons": [person.key for person in _kept_first([one.person, self.lesser.person])],
                "probability": one.probability,
                "reasons": one.reasons,
            }
            for one in self.also
        ]
        return _shown(self.question, [side.person for side in self.sides]) | {"also": also}


class Context(NamedTuple):
    """Mentions whose rows are alike."""

    marks: list[str]
    size: int
    examples: list[Mention]
    refs: list[str]  # of all its mentions; empty for the largest, which always stays


@dataclass(frozen=True)
class SplitCard:
    question: Question
    person: Person
    contexts: list[Context]  # the largest first; it is proposed that the second is someone else
    kind = "split"

    @property
    def staying(self) -> int:
        return self.person.mentions - sum(context.size for context in self.contexts[1:2])

    @property
    def shown(self) -> dict[str, Any]:
        contexts = [[one.size, one.marks] for one in self.contexts]
        leaving = [one.refs[0] for one in self.contexts[1:2]]  # one mention stands for the proposed group
        refs = [mention.ref for context in self.contexts for mention in context.examples]
        return _shown(self.question, [self.person]) | {"contexts": contexts, "leaving": leaving, "refs": refs}


@dataclass(frozen=True)
class ColumnCard:
    question: Question
    examples: dict[Person, list[tuple[Mention, str]]]  # some persons whom it would split, with their rows' values
    kind = "column"

    @property
    def shown(self) -> dict[str, Any]:
        assert self.question.column
        return {"question": self.question.key, "queue": self.question.queue, "column": self.question.column.key}


def column_card(generation: Generation, question: Question) -> ColumnCard:
    column = Column.objects.get(pk=question.column_id or 0)
    persons = list(dict.fromkeys(standing(generation, [key for key, *_ in question.data["also"]]).values()))
    examples = {
        person: [(one, one.row.cells[column.position]) for one in own if one.row.table_id == column.table_id]
        for person, own in examples_of(persons, 3).items()
    }
    return ColumnCard(question, examples)


def pair_card(generation: Generation, question: Question) -> PairCard:
    pair = _persons(generation, question)
    offered = sorted(question.data.get("also", ()), key=lambda one: -one[1])
    others = standing(generation, (key for key, _, _ in offered))
    also = {others[key]: odds for key, *odds in offered if key in others and others[key] not in pair}
    examples = examples_of(pair)
    spellings = spelling_counts(Q(person__in=pair))
    sides = {
        one: Side(one, differences(one.name, other.name), spellings[one.pk].most_common(), examples[one])
        for one, other in (pair, pair[::-1])
    }
    matches = [Option(one, probability, reasons) for one, (probability, reasons) in also.items()]
    return PairCard(question, [sides[one] for one in _kept_first(pair)], sides[pair[1]], matches)


def split_card(generation: Generation, question: Question) -> SplitCard:
    (person,) = _persons(generation, question)
    marks = {one["id"]: one["marks"] for one in person.contexts}
    members = defaultdict(list)
    for id, context in sorted(_mentions(person).filter(context__in=marks).values_list("id", "context")):
        members[context].append(id)
    # After the largest they keep the engine's order, in which the likeliest other person comes first.
    main = max(members, key=lambda context: len(members[context]), default=None)
    shown = sorted(members, key=lambda context: (context != main, context))[:CONTEXTS]
    chosen = [spread(members[context], MOVABLE // max(len(shown), 3)) for context in shown]
    examples = with_rows(id for ids in chosen for id in ids)
    refs = defaultdict(list)
    movable = _mentions(person).filter(context__in=shown[1:]).order_by("id")
    for context, *place in movable.values_list("context", "row__key", "column__key", "start", "group__text"):
        refs[context].append(ref(*place))
    contexts = [
        Context(marks[context], len(members[context]), [examples[id] for id in ids], refs[context])
        for context, ids in zip(shown, chosen, strict=True)
    ]
    return SplitCard(question, person, contexts)


def differences(name: str, other: str) -> list[tuple[str, bool]]:
    """Whole words where little of them is shared, and otherwise single letters."""
    pieces = []
    for word in name.split():
        matchers = (SequenceMatcher(None, word, theirs) for theirs in other.split() or [""])
        best = max(matchers, key=SequenceMatcher.ratio)
        if best.ratio() < 0.6:
            pieces.append((word, True))
        else:
            pieces += [(word[start:end], tag != "equal") for tag, start, end, _, _ in best.get_opcodes() if start < end]
        pieces.append((" ", False))
    return pieces[:-1]


def _persons(generation: Generation, question: Question) -> list[Person]:
    keys = [person.key for person in (question.person, question.other) if person]
    persons = standing(generation, keys)
    return [persons[key] for key in keys]


def _kept_first(persons: list[Person]) -> list[Person]:
    return sorted(persons, key=lambda one: one.precedence)


def examples_of(persons: list[Person], count: int = EXAMPLES) -> dict[Person, list[Mention]]:
    own = defaultdict(list)
    for id, person in sorted(Mention.objects.filter(group__person__in=persons).values_list("id", "group__person")):
        own[person].append(id)
    chosen = {person: spread(own[person.pk], count) for person in persons}
    found = with_rows(id for ids in chosen.values() for id in ids)
    return {person: [found[id] for id in ids] for person, ids in chosen.items()}


def _mentions(person: Person) -> Any:
    return Mention.objects.filter(group__person=person)


def _shown(question: Question, persons: list[Person]) -> dict[str, Any]:
    return {
        "question": question.key,
        "queue": question.queue,
        "persons": [person.key for person in persons],
        "probability": question.data["probability"],
        "reasons": question.data.get("reasons", []),
    }
