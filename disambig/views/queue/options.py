"""The persons that an expert can choose from: a mention's candidates, or whoever a search finds."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import OuterRef, Subquery

from disambig.models import Generation, Group, Mention, Person
from disambig.models.search import starting_words
from disambig.store import standing
from disambig.store.lookups import with_rows

DIGITS = 9
Candidates = Sequence[Sequence[Any]]  # as a question stores them: key, probability, reasons


class Option(NamedTuple):
    person: Person
    probability: float | None = None  # only a candidate has one
    reasons: Sequence[str] = ()
    examples: Sequence[Mention] = ()  # they tell namesakes apart


def likeliest(generation: Generation, candidates: Candidates) -> list[Option]:
    """Candidates who were merged since the run count as one."""
    head = candidates[: 3 * DIGITS]
    persons = standing(generation, (key for key, _, _ in head))
    options: dict[str, Option] = {}
    for key, probability, reasons in head:
        if person := persons.get(key):
            earlier = options.get(person.key, Option(person, 0, reasons))
            options[person.key] = earlier._replace(probability=earlier.probability + probability)
    return _with_examples(sorted(options.values(), key=lambda one: -(one.probability or 0))[:DIGITS])


def search(generation: Generation, text: str, candidates: Candidates = ()) -> list[Option]:
    """The candidates that match, and then anyone else, the most mentioned first."""
    if not text.strip():
        return likeliest(generation, candidates)
    odds = {key: (probability, reasons) for key, probability, reasons in candidates}
    matching = Person.objects.filter(starting_words(text), generation=generation).listed()
    found = matching.values_list("id", "key", "mentions")
    best = sorted(found, key=lambda one: (-odds.get(one[1], (-1,))[0], -one[2], one[0]))[:DIGITS]
    persons = Person.objects.in_bulk([id for id, _, _ in best])
    return _with_examples([Option(persons[id], *odds.get(key, (None, ()))) for id, key, _ in best])


def _with_examples(options: list[Option]) -> list[Option]:
    usual = Group.objects.filter(person=OuterRef(OuterRef("pk"))).order_by("-size", "id").values("id")[:1]
    any_mention = Subquery(Mention.objects.filter(group=Subquery(usual)).order_by("id").values("id")[:1])
    persons = Person.objects.filter(id__in=[one.person.pk for one in options])
    ids = dict(persons.annotate(example=any_mention).values_list("id", "example"))
    examples = with_rows(filter(None, ids.values()))
    return [one._replace(examples=[examples[at]]) if (at := ids[one.person.pk]) else one for one in options]
