"""The person index: searched, narrowed and sorted."""

from dataclasses import dataclass

from django.db.models import QuerySet

from disambig.models import Generation, Person, Question
from disambig.questions.selection import starting_words

SHOWN = {"": "All", "ready": "Ready to confirm", "asked": "In question", "confirmed": "Confirmed"}
ORDERS = {
    "name": ("sort", "key"),
    "-name": ("-sort", "key"),
    "mentions": ("mentions", "sort", "key"),
    "-mentions": ("-mentions", "sort", "key"),
}


@dataclass(frozen=True)
class Listing:
    generation: Generation
    search: str = ""
    show: str = ""
    order: str = "name"

    def persons(self) -> QuerySet[Person]:
        persons = Person.objects.filter(starting_words(self.search), generation=self.generation).listed()
        persons = persons.order_by(*ORDERS[self.order])
        if self.show == "confirmed":
            return persons.filter(confirmed=True)
        if self.show == "asked":
            return persons.filter(id__in=in_question(self.generation))
        if self.show == "ready":
            return persons.filter(confirmed=False).exclude(id__in=in_question(self.generation))
        return persons


def waiting(generation: Generation) -> QuerySet[Question]:
    return Question.objects.filter(generation=generation, state__in=[Question.State.OPEN, Question.State.DEFERRED])


def in_question(generation: Generation) -> QuerySet[Question, tuple[int | None]]:
    """The ids of the persons whom an unanswered question is about, or who are among its two likeliest answers."""
    one, other = (waiting(generation).exclude(**{field: None}).values_list(field) for field in ("person", "other"))
    return one.union(other, all=True)
