"""The questions that an expert has chosen to work on, and handing them out so that no two reviewers get the same."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, QuerySet
from django.db.models.fields.json import KT
from django.utils.timezone import now

from disambig.models import Claim, Column, Generation, Project, Question
from disambig.models.search import starting_words

LASTS = timedelta(minutes=5)  # a reviewer's claim to a question
SPARE = 50  # questions looked at, in case other reviewers take the first ones at this very moment
State = Question.State
DEFERRED = State.DEFERRED.value


@dataclass(frozen=True)
class Selection:
    queue: str = ""  # a `Question.Queue`, DEFERRED, or nothing for all the open ones
    file: str = ""
    column: str = ""  # a header
    name: str = ""

    @property
    def is_filtered(self) -> bool:
        return bool(self.file or self.column or self.name)

    def waiting(self, generation: Generation) -> QuerySet[Question]:
        """The greatest gain first. Deferred ones come in the order in which they were put off."""
        questions = self._filtered(generation)
        if self.queue == DEFERRED:
            return questions.filter(state=State.DEFERRED).order_by("decision_id")
        questions = questions.filter(state=State.OPEN).order_by("-gain", "id")
        return questions.filter(queue=self.queue) if self.queue else questions

    def counts(self, generation: Generation) -> dict[str, int]:
        """How many wait under each value that `queue` can have."""
        counts = dict.fromkeys(["", *Question.Queue.values, DEFERRED], 0)
        questions = self._filtered(generation).filter(state__in=[State.OPEN, State.DEFERRED])
        for state, queue, count in questions.values_list("state", "queue").annotate(Count("id")):
            for name in ("", queue) if state == State.OPEN else (DEFERRED,):
                counts[name] += count
        return counts

    def _filtered(self, generation: Generation) -> QuerySet[Question]:
        questions = Question.objects.filter(starting_words(self.name), generation=generation)
        if place := {field: text for field, text in (("table__file", self.file), ("header", self.column)) if text}:
            return questions.filter(column__in=Column.objects.filter(table__in=generation.tables, **place))
        return questions


def hand_out(project: Project, user: User, waiting: QuerySet[Question], count: int = 1) -> list[Question]:
    """The next questions that no other reviewer has. The first is now the user's."""
    others = project.claims.filter(until__gt=now()).exclude(user=user).values_list("question", flat=True)
    taken = set(others.all())
    free = [one for one in leading(waiting, len(taken) + max(count, SPARE)) if one.key not in taken]
    if not free:
        return []
    with transaction.atomic():
        project.locked()
        taken = set(others.all())
        free = [one for one in free if one.key not in taken]
        if free:
            claim(project, user, free[0])
    return free[:count]


def claim(project: Project, user: User, question: Question) -> None:
    claims = [Claim(project=project, user=user, question=question.key, until=now() + LASTS)]
    Claim.objects.bulk_create(
        claims, update_conflicts=True, unique_fields=["project", "user"], update_fields=["question", "until"]
    )


def leading(waiting: QuerySet[Question], count: int) -> Sequence[Question]:
    """Each with its `text`. The ids come first, from the index alone: sorting whole questions would read them all."""
    ids = list(waiting.values_list("id", flat=True)[:count])
    found = Question.objects.defer("data").annotate(text=KT("data__text")).in_bulk(ids)
    return [found[id] for id in ids if id in found]
