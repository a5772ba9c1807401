"""How large the index is, how far the review has come, and how much is likely still wrong."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, FloatField, Q, Sum
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from disambig.browsing.listing import waiting
from disambig.models import Generation, Group, Person, Question, Status

Queue = Question.Queue


@dataclass(frozen=True)
class Counts:
    persons: int
    confirmed_persons: int
    their_mentions: int  # of the confirmed persons
    by_status: Counter[str]  # mentions

    @property
    def with_person(self) -> int:
        return self.by_status[Status.LINKED] + self.by_status[Status.CONFIRMED]

    @property
    def ambiguous(self) -> int:
        return self.by_status[Status.AMBIGUOUS] + self.by_status[Status.UNKNOWABLE]

    @property
    def mentions(self) -> int:
        return self.with_person + self.ambiguous

    @property
    def proposed_persons(self) -> int:
        return self.persons - self.confirmed_persons

    @property
    def of_proposed_persons(self) -> int:
        return self.with_person - self.their_mentions


def counts(generation: Generation) -> Counts:
    confirmed = Q(confirmed=True)
    persons = Person.objects.filter(generation=generation).listed()
    totals = persons.aggregate(
        Count("id"), sure=Count("id", confirmed), theirs=Sum("mentions", filter=confirmed, default=0)
    )
    sizes = Group.objects.filter(generation=generation).values_list("status").annotate(Sum("size"))
    return Counts(totals["id__count"], totals["sure"], totals["theirs"], Counter(dict(sizes)))


@dataclass(frozen=True)
class Errors:
    """Expected numbers: the sums of the engine's probabilities. Only an audit can check them."""

    links: int
    duplicates: int
    namesakes: int


def errors_left(generation: Generation) -> Errors:
    asked = waiting(generation).filter(queue__in=[Queue.DUPLICATES, Queue.NAMESAKES])
    odds = Counter(dict(asked.values_list("queue").annotate(odds=Sum(Cast(KT("data__probability"), FloatField())))))
    return Errors(round(generation.doubt), round(odds[Queue.DUPLICATES]), round(odds[Queue.NAMESAKES]))
