"""What the person index says beside a name: its other spellings, and what tells it from a namesake."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Count, Min

from disambig.browsing.profile import columns_of
from disambig.engine.names import Name, whole
from disambig.models import Column, Generation, Group, Mention, Person
from disambig.questions.samples import with_rows
from disambig.table import Role

CELLS = 4


class Line(NamedTuple):
    person: Person
    written: list[str]
    telling: list[str]  # cells of its first row, if someone else has the same name


def lines(generation: Generation, persons: Sequence[Person]) -> list[Line]:
    written, telling = _written(persons), _telling(generation, persons)
    return [
        Line(one, [text for text, _ in written[one.pk].most_common() if text != one.name], telling.get(one.pk, []))
        for one in persons
    ]


def _written(persons: Sequence[Person]) -> dict[int, Counter[str]]:
    written: dict[int, Counter[str]] = defaultdict(Counter)
    groups = Group.objects.filter(person__in=persons, size__gt=0).order_by("text")
    for person_id, size, text, *name in groups.values_list("person", "size", "text", *Name._fields):
        written[person_id][whole(text, Name(*name))] += size
    return written


def _telling(generation: Generation, persons: Sequence[Person]) -> dict[int, list[str]]:
    alike = Person.objects.filter(generation=generation, sort__in={one.sort for one in persons}).listed()
    shared = set(alike.values("name").annotate(count=Count("*")).filter(count__gt=1).values_list("name", flat=True))
    if not (namesakes := [one for one in persons if one.name in shared]):
        return {}
    firsts = Mention.objects.filter(group__person__in=namesakes).values("group__person").annotate(first=Min("id"))
    mentions = with_rows(firsts.values_list("first", flat=True)).values()
    columns = [column for column in columns_of(generation) if column.role in (Role.PEOPLE, Role.CONTEXT)]
    cells = {mention.group.person_id: _cells(mention, columns) for mention in mentions}
    bearers = Counter((one.name, cell) for one in namesakes for cell in cells.get(one.pk, ()))
    return {
        one.pk: sorted(cells.get(one.pk, ()), key=lambda cell: bearers[one.name, cell])[:CELLS] for one in namesakes
    }


def _cells(mention: Mention, columns: Sequence[Column]) -> list[str]:
    cells = (mention.row.cells[column.position] for column in columns if column.table_id == mention.row.table_id)
    return [cell for cell in dict.fromkeys(map(str.strip, cells)) if cell and cell != mention.group.text]
