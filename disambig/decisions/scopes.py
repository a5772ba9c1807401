from dataclasses import dataclass

from django.db.models import TextField
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast

from disambig.models import ANSWERED, Column, Generation, Group, Mention, Status
from disambig.models.index import MentionQuerySet


@dataclass(frozen=True)
class Scope:
    """The mentions of one spelling: everywhere, or in the rows where a column has a value."""

    spelling: str
    column: int | None = None  # key
    value: str = ""

    def mentions(self, generation: Generation) -> MentionQuerySet:
        """Those that no expert has answered for."""
        groups = Group.objects.filter(generation=generation, text=self.spelling)
        mentions = Mention.objects.filter(group__in=groups.exclude(status__in=[*ANSWERED, Status.ABSENT]))
        if self.column is None:
            return mentions
        column = Column.objects.filter(table__in=generation.tables, key=self.column).first()
        if column is None:
            return mentions.none()
        in_table = mentions.filter(row__table=column.table_id)
        return in_table.alias(value=cell_text(column)).filter(value=self.value)


def cell_text(column: Column) -> Cast:
    """For a query on mentions: the text that their row has in a column."""
    text = KeyTextTransform(str(column.position), "row__cells")
    return Cast(text, TextField())  # uncast, SQLite would take "4058" for a number
