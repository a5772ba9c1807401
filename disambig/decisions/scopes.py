from dataclasses import dataclass

from disambig.models import ANSWERED, Column, Generation, Group, Mention, Status
from disambig.models.index import MentionQuerySet
from disambig.models.queries import cell_at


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
        return in_table.alias(value=cell_at(column.position)).filter(value=self.value)
