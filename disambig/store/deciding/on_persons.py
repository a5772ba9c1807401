"""What decisions about persons do to a generation."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from django.db.models import Q

from disambig.engine.identifiers import normalised
from disambig.models import Decision, Group, Kind, Person, Question, Status
from disambig.store.deciding.change import Change
from disambig.store.deciding.on_mentions import close_questions, located
from disambig.store.lookups import by_key, kept_apart, redirects


def confirm(change: Change, decision: Decision) -> None:
    rows = [(person.pk, True, decision.details["new_from"]) for person in change.subjects.values()]
    change.write(Person, ("confirmed", "new_from"), rows)
    renamed = [
        (one.pk, *name) for key, one in change.subjects.items() if one.identity != (name := change.identities[key])
    ]
    change.write(Person, Person.IDENTITY, renamed)  # by a run that was under way


def edit(change: Change, decision: Decision) -> None:
    rows = defaultdict(list)
    for key, values in decision.details["changes"].items():
        rows[tuple(values)].append((change.subjects[key].pk, *values.values()))
    for fields, alike in rows.items():
        change.write(Person, fields, alike)
    renamed = [change.subjects[key].pk for key, values in decision.details["changes"].items() if "name" in values]
    if decision.kind == Kind.EDIT:
        change.close(Question.objects.filter(person__in=renamed, queue=Question.Queue.LEFTOVERS, data__kind="garbled"))


def merge(change: Change, decision: Decision) -> None:
    kept, *merged = everyone = list(change.subjects.values())
    change.set_all(Group.objects.filter(person__in=merged), person_id=kept.pk)
    change.write(Person, ("successor",), [(person.pk, kept.key) for person in merged])
    change.set_all(
        Person.objects.filter(pk=kept.pk),
        other_names=_distinct(chain.from_iterable(person.other_names for person in everyone)),
        identifiers=list(normalised(chain.from_iterable(person.identifiers for person in everyone))),
        note="\n".join(_distinct(person.note for person in everyone)),
        confirmed=any(person.confirmed for person in everyone),
        new_from=max(person.new_from for person in everyone),
        seeded=any(person.seeded for person in everyone),
    )
    change.persons.update(person.pk for person in merged)
    change.close(Question.objects.filter(person__in=merged, queue=Question.Queue.NAMESAKES))
    close_duplicates(change, decision)


def split(change: Change, decision: Decision) -> None:
    new, source = change.subjects.values()
    spelt = Group.objects.filter(person=source, text__in=decision.details["spellings"])
    change.set_all(spelt, person_id=new.pk)
    picked = located(change, decision)
    change.move([found.given(_once_split(found.status), new.pk) for _, found in picked])
    close_questions(change, picked, Question.Queue.AMBIGUOUS)
    close_duplicates(change, decision)
    if decision.pk > change.generation.through:  # a run that knew of this split can only have proposed a further one
        close_namesakes(change, decision)


def close_namesakes(change: Change, decision: Decision) -> None:
    change.close(Question.objects.filter(person__in=change.subjects.values(), queue=Question.Queue.NAMESAKES))


def close_duplicates(change: Change, decision: Decision) -> None:
    """Close the questions on the first subject that the log now answers, or that repeat a better one."""
    generation, key = change.generation, next(iter(change.subjects))
    merged = redirects(generation)
    family = by_key(generation, [key, *(old for old, successor in merged.items() if successor == key)]).values()
    questions = Question.objects.filter(Q(person__in=family) | Q(other__in=family), queue=Question.Queue.DUPLICATES)
    settled = {frozenset([key])} | {pair for pair, by in kept_apart(generation, [key]) if by.pk <= decision.pk}
    needless = []
    for id, *keys in (
        questions.exclude(state="done").order_by("-gain", "id").values_list("id", "person__key", "other__key")
    ):
        pair = frozenset(merged.get(one, one) for one in keys)
        if pair in settled:
            needless.append(id)
        settled.add(pair)
    change.close(Question.objects.filter(id__in=needless))


def _once_split(status: str) -> Status:
    return Status.CONFIRMED if status == Status.CONFIRMED else Status.LINKED


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))
