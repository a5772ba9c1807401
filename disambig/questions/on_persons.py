"""The cards of questions about persons: two who may be one, and one who may be two."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from disambig.decisions import standing
from disambig.models import Generation, Group, Mention, Person, Question, ref
from disambig.questions.samples import spread, with_rows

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
    kind = "pair"

    @property
    def shown(self) -> dict[str, Any]:
        return _shown(self.question, [side.person for side in self.sides])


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
        return _shown(self.question, [self.person]) | {"contexts": [[one.size, one.marks] for one in self.contexts]}


def pair_card(generation: Generation, question: Question) -> PairCard:
    persons = sorted(_persons(generation, question), key=lambda one: one.precedence)
    spellings: dict[int | None, Counter[str]] = defaultdict(Counter)
    for person, text, size in Group.objects.filter(person__in=persons, size__gt=0).values_list(
        "person", "text", "size"
    ):
        spellings[person][text] += size
    chosen = [spread(sorted(_mentions(one).values_list("id", flat=True)), EXAMPLES) for one in persons]
    examples = with_rows(id for ids in chosen for id in ids)
    sides = [
        Side(one, differences(one.name, other.name), spellings[one.pk].most_common(), [examples[id] for id in ids])
        for one, other, ids in zip(persons, reversed(persons), chosen, strict=True)
    ]
    return PairCard(question, sides)


def split_card(generation: Generation, question: Question) -> SplitCard:
    (person,) = _persons(generation, question)
    marks = {one["id"]: one["marks"] for one in person.contexts}
    members = defaultdict(list)
    for id, context in sorted(_mentions(person).filter(context__in=marks).values_list("id", "context")):
        members[context].append(id)
    largest = sorted(members, key=lambda context: -len(members[context]))[:CONTEXTS]
    chosen = [spread(members[context], MOVABLE // max(len(largest), 3)) for context in largest]
    examples = with_rows(id for ids in chosen for id in ids)
    refs = defaultdict(list)
    movable = _mentions(person).filter(context__in=largest[1:]).order_by("id")
    for context, *place in movable.values_list("context", "row__key", "column__key", "start", "group__text"):
        refs[context].append(ref(*place))
    contexts = [
        Context(marks[context], len(members[context]), [examples[id] for id in ids], refs[context])
        for context, ids in zip(largest, chosen, strict=True)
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
