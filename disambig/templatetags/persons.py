"""Persons summed up and compared, and their identifiers as links."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from django import template
from django.utils.html import format_html

from disambig.engine import identifiers
from disambig.exports.register import life_dates
from disambig.models import Person
from disambig.templatetags.cells import Placed, layouts_of
from disambig.views import summaries
from disambig.views.summaries import Strip, Summary, Trait

register = template.Library()


class Compared(NamedTuple):
    item: Any
    summary: Summary
    traits: dict[str, list[tuple[str, bool]]]
    strip: Strip | None


@register.simple_tag(takes_context=True)
def compared(context: template.Context, items: Sequence[Any]) -> list[Compared]:
    """Items that have a `person`, each with its summary. What they have in common is marked."""
    summed = _summed(context, items)
    return _compared(items, summed, 3, summaries.shared_traits(summed))


@register.simple_tag(takes_context=True)
def candidates(context: template.Context, items: Sequence[Any], placed: Placed | None) -> list[Compared]:
    """The same for those whom a mention may mean. What is marked is its row's year, and what that row holds too."""
    summed = _summed(context, items)
    if not placed or not placed.row:
        return _compared(items, summed, 2, ())
    held = summaries.of_row(context["project"].generation, layouts_of(context), placed.row.pk)
    return _compared(items, summed, 2, held, placed.row.year)


@register.simple_tag(takes_context=True)
def compared_contexts(context: template.Context, person: Person, items: Sequence[Any]) -> list[Compared]:
    """The same for a person's context groups, each of which has `examples`.

    It is proposed that the second is someone else, so what that one shares with another is marked.
    """
    ids = [item.examples[0].context for item in items]
    summed = summaries.of_contexts(context["project"].generation, layouts_of(context), person, ids)
    shared = {trait for other in summed[:1] + summed[2:] for trait in summaries.shared_traits([other, *summed[1:2]])}
    return _compared(items, summed, 3, shared)


def _summed(context: template.Context, items: Sequence[Any]) -> list[Summary]:
    persons = [item.person for item in items]
    return summaries.of_persons(context["project"].generation, layouts_of(context), persons) if persons else []


def _compared(
    items: Sequence[Any], summed: list[Summary], most: int, marked: Collection[Trait], year: int = 0
) -> list[Compared]:
    lines = zip(items, summed, summaries.strips(summed, year), strict=True)
    return [Compared(item, summary, summary.traits(most, marked), strip) for item, summary, strip in lines]


@register.filter
def lived(person: Person) -> str:
    return life_dates(person.born, person.died)


@register.filter
def linked(identifier: str) -> str:
    label, address = identifiers.label(identifier), identifiers.uri(identifier)
    return format_html('<a href="{}" target="_blank" rel="noreferrer">{}</a>', address, label) if address else label
