"""Uploaded tables. Their text never changes: a new version is a new table whose rows keep their keys."""

from collections.abc import Sequence

from django.db import models

from disambig.engine.name_parts import spread_columns
from disambig.models.json_field import JSONField
from disambig.models.projects import Project
from disambig.table import Role


class Table(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="tables")
    file = models.TextField()
    sheet = models.TextField(blank=True)
    size = models.PositiveIntegerField()  # in rows
    live = models.BooleanField(default=False)  # whether runs read it; false while it is stored and once replaced
    removed = models.BooleanField(default=False)  # it was live when its lineage was left out, so Restore brings it back
    created = models.DateTimeField(auto_now_add=True)
    lineage = models.BigIntegerField(default=0)  # the id of its first version; at most one of a lineage is live
    previous = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")  # the version it replaced
    change = models.TextField(blank=True)  # how it differs from that, in words
    pending = models.ForeignKey("Upload", models.RESTRICT, null=True, related_name="pending")  # until stored whole
    encoding = models.CharField(max_length=40, blank=True)  # of a text file that was not Unicode
    unticked = JSONField(default=list)  # the sheets of its workbook that were left out
    dated_by = JSONField(default=list)  # the positions of the columns that its rows' years were read from

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.file}, {self.sheet}" if self.sheet else self.file


class Column(models.Model):
    table = models.ForeignKey(Table, models.CASCADE, related_name="columns")
    key = models.BigIntegerField()  # the same in every version of the table, wherever the column stands
    position = models.PositiveIntegerField()
    header = models.TextField()
    role = models.CharField(max_length=10)
    identifies = models.PositiveIntegerField(null=True)  # for an identifier: the position of its people's column

    class Meta:
        ordering = ["table_id", "position"]

    def __str__(self) -> str:
        return self.header


def with_first_names(columns: Sequence[Column]) -> list[tuple[Column, Column | None]]:
    """Each of a table's columns, and for a last name's column that of its first name."""
    names = spread_columns(columns)
    firsts = {name.get(Role.LAST): columns[name[Role.FIRST]] for name in names if Role.FIRST in name}
    return [(column, firsts.get(at)) for at, column in enumerate(columns)]


class Row(models.Model):
    id = models.BigIntegerField(primary_key=True)  # the table's block of ids, in the order of its rows
    table = models.ForeignKey(Table, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+")
    key = models.BigIntegerField(db_index=True)  # the id that it had in the first version that held it
    number = models.PositiveIntegerField()
    cells = JSONField()
    year = models.PositiveSmallIntegerField(default=0, db_default=0)  # from the date columns; 0 if they give none

    def __str__(self) -> str:
        return f"row {self.number}"
