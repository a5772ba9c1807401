"""How some wanted rows differ from those that a generation has, and writing only that."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from django.db import transaction
from django.db.models import QuerySet

from disambig.models import Generation, bulk
from disambig.models.index import Stored, next_id
from disambig.models.queries import among

Row = tuple[Any, ...]


def rows_of(model: type[Stored], generation: Generation) -> QuerySet[Any]:
    ids = bulk.block(generation.pk)
    return model._default_manager.filter(id__gte=ids.start, id__lt=ids.stop)


@dataclass
class Difference:
    """What has to be written to one model. Each row is an id followed by the values of `fields`."""

    model: type[Stored]
    fields: Sequence[str]
    ids: list[int] = field(default_factory=list)  # of the wanted rows, in their order
    added: list[Row] = field(default_factory=list)
    changed: list[Row] = field(default_factory=list)
    gone: list[int] = field(default_factory=list)
    odds: int = 0  # how many of the last fields only hold odds, reasons and contexts, on which no other row depends
    retouched: list[Row] = field(default_factory=list)  # the rows in which only those have changed, with only those

    def __len__(self) -> int:
        return len(self.added) + len(self.changed) + len(self.gone)

    def compare(
        self, generation: Generation, key: int, wanted: Iterable[Row], rows: QuerySet[Any] | None = None
    ) -> Self:
        """With the generation's rows, or some of them. The first `key` fields tell which is which."""
        stored: dict[Row, Row] = {}
        for row in (rows_of(self.model, generation) if rows is None else rows).values_list("id", *self.fields):
            if stored.setdefault(row[1 : key + 1], row) is not row:
                self.gone.append(row[0])
        free, firm = next_id(self.model, generation, by_run=True), len(self.fields) - self.odds
        for row in wanted:
            if (old := stored.pop(row[:key], None)) is None:
                self.ids.append(id := free + len(self.added))
                self.added.append((id, *row))
                continue
            self.ids.append(old[0])
            if old[1 : firm + 1] != row[:firm]:
                self.changed.append((old[0], *row))
            elif self.odds and old[firm + 1 :] != row[firm:]:
                self.retouched.append((old[0], *row[firm:]))
        self.gone += [row[0] for row in stored.values()]
        return self

    def retouch(self) -> None:
        """It needs no lock on the project."""
        for rows in bulk.chunks(self.retouched):
            with transaction.atomic():
                bulk.update(self.model, self.fields[-self.odds :], rows)
            bulk.let_others_write()

    def extend(self, name: str, value: Callable[[Row], Any]) -> None:
        """With a field that is written, but need not be compared."""
        self.fields = (*self.fields, name)
        self.added, self.changed = ([(*row, value(row)) for row in rows] for rows in (self.added, self.changed))

    def write(self, generation: Generation) -> None:
        bulk.insert(self.model, ("id", *self.fields, "generation_id"), ((*row, generation.pk) for row in self.added))
        bulk.update(self.model, self.fields, self.changed)
        if self.gone:
            self.model._default_manager.filter(among("id", self.gone)).delete()
