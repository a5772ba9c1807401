"""The persons that an expert can choose from: a mention's candidates, or whoever a search finds."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from disambig.models import Generation, Person
from disambig.models.search import starting_words
from disambig.store import standing

DIGITS = 9
Candidates = Sequence[Sequence[Any]]  # as a question stores them: key, probability, reasons


class Option(NamedTuple):
    person: Person
    probability: float | None = None  # only a candidate has one
    reasons: Sequence[str] = ()


def likeliest(generation: Generation, candidates: Candidates) -> list[Option]:
    """Candidates who were merged since the run count as one."""
    head = candidates[: 3 * DIGITS]
    persons = standing(generation, (key for key, _, _ in head))
    options: dict[str, Option] = {}
    for key, probability, reasons in head:
        if person := persons.get(key):
            earlier = options.get(person.key, Option(person, 0, reasons))
            options[person.key] = earlier._replace(probability=earlier.probability + probability)
    return sorted(options.values(), key=lambda one: -(one.probability or 0))[:DIGITS]


def search(generation: Generation, text: str, candidates: Candidates = ()) -> list[Option]:
    """The candidates that match, and then anyone else, the most mentioned first."""
    if not text.strip():
        return likeliest(generation, candidates)
    odds = {key: (probability, reasons) for key, probability, reasons in candidates}
    matching = Person.objects.filter(starting_words(text), generation=generation).listed()
    found = matching.values_list("id", "key", "mentions")
    best = sorted(found, key=lambda one: (-odds.get(one[1], (-1,))[0], -one[2], one[0]))[:DIGITS]
    persons = Person.objects.in_bulk([id for id, _, _ in best])
    return [Option(persons[id], *odds.get(key, (None, ()))) for id, key, _ in best]
