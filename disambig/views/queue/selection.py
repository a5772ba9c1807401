"""The questions that an expert has chosen to work on, and their order."""

from dataclasses import dataclass

from django.db.models import Count, QuerySet

from disambig.models import Column, Generation, Question
from disambig.models.search import starting_words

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
