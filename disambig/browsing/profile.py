"""One person's mentions, and the ways of narrowing them down, which are also the ways of splitting the person."""

from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet, Sum

from disambig.models import Column, Generation, Group, Mention, Person, Question
from disambig.models.index import MentionQuerySet
from disambig.models.queries import cell_at

VALUES = 40


@dataclass(frozen=True)
class Narrowing:
    spelling: str = ""
    file: str = ""
    column: int | None = None  # the key of the column that they stand in
    by: int | None = None  # the key of a column that has `value` in their rows
    value: str | None = None
    new: bool = False

    def __bool__(self) -> bool:
        return self != Narrowing(by=self.by)

    def mentions(self, generation: Generation, person: Person) -> MentionQuerySet:
        groups = Group.objects.filter(person=person)
        mentions = Mention.objects.filter(group__in=groups.filter(text=self.spelling) if self.spelling else groups)
        columns = columns_of(generation)
        if self.file:
            mentions = mentions.filter(column__in=columns.filter(table__file=self.file))
        if self.column:
            mentions = mentions.filter(column__in=columns.filter(key=self.column))
        if self.new:
            mentions = mentions.filter(row__key__gte=person.new_from)
        if self.by and self.value is not None:
            by = columns.filter(key=self.by).first()
            if by is None:
                return mentions.none()
            mentions = (
                mentions.filter(row__table=by.table_id).alias(value=cell_at(by.position)).filter(value=self.value)
            )
        return mentions


def columns_of(generation: Generation) -> QuerySet[Column]:
    return Column.objects.filter(table__in=generation.tables).select_related("table")


def spellings(person: Person) -> list[tuple[str, int]]:
    """Each with its count, the most frequent first."""
    groups = Group.objects.filter(person=person, size__gt=0)
    return list(groups.values_list("text").annotate(count=Sum("size")).order_by("-count", "text"))


def values(person: Person, column: Column) -> list[tuple[str, int]]:
    """The commonest values that a column has in the person's rows."""
    mentions = Mention.objects.filter(group__person=person, row__table=column.table_id).annotate(
        value=cell_at(column.position)
    )
    return list(mentions.values_list("value").annotate(count=Count("*")).order_by("-count", "value")[:VALUES])


def questions(person: Person) -> QuerySet[Question]:
    return (
        Question.objects.filter(Q(person=person) | Q(other=person)).exclude(state=Question.State.DONE).order_by("-gain")
    )
