from dataclasses import dataclass

from disambig.models import ANSWERED, Column, Generation, Group, Mention, Status
from disambig.models.index import MentionQuerySet
from disambig.models.queries import among, cell_at


@dataclass(frozen=True)
class Scope:
    """The mentions of one spelling: everywhere, or in the rows where a column has a value."""

    spelling: str
    column: int | None = None  # key
    value: str = ""
    whole: str = ""  # the whole name, where it is spread over columns and the spelling is only its last name

    @classmethod
    def of(cls, group: Group, column: int | None = None, value: str = "") -> "Scope":
        return cls(group.text, column, value, group.whole if group.whole != group.text else "")

    def __str__(self) -> str:
        return self.whole or self.spelling

    def mentions(self, generation: Generation) -> MentionQuerySet:
        """Those that no expert has answered for."""
        groups = Group.objects.filter(generation=generation, text=self.spelling)
        unanswered = groups.exclude(status__in=[*ANSWERED, Status.ABSENT])
        mentions = Mention.objects.filter(among("group", (one.pk for one in unanswered if one.whole == str(self))))
        if self.column is None:
            return mentions
        column = Column.objects.filter(table__in=generation.tables, key=self.column).first()
        if column is None:
            return mentions.none()
        in_table = mentions.filter(row__table=column.table_id)
        return in_table.alias(value=cell_at(column.position)).filter(value=self.value)
