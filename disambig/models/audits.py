"""An audit holds its own copy of who was linked to whom, which no later run, answer or upload touches."""

from django.conf import settings
from django.db import models

from disambig.models.index import UNINDEXED
from disambig.models.projects import Project
from disambig.models.runs import Job
from disambig.models.tables import Column, Row


class Audit(Job):
    """The job freezes the index and draws from it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="audits")
    token = models.CharField(max_length=64)  # a repeated request carries the same one
    seed = models.PositiveIntegerField()
    size = models.PositiveIntegerField()  # how many mentions are drawn
    mentions = models.PositiveIntegerField(default=0)  # of how many
    decisions = models.PositiveIntegerField(default=0)  # in force when it was frozen
    checked = models.PositiveIntegerField(default=0)
    estimate = models.JSONField(default=dict)  # from those checked: precision and recall, each with value, low and high

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["project", "token"], name="one_audit_a_request")]

    def __str__(self) -> str:
        return f"audit {self.pk}"


class FrozenPerson(models.Model):
    id = models.BigIntegerField(primary_key=True)  # that of its first mention; the others follow without a gap
    audit = models.ForeignKey(Audit, models.CASCADE, related_name="persons")
    key = models.TextField(
        blank=True, db_default=""
    )  # the person's id; an ambiguous mention that stands alone has none
    name = models.TextField()
    search = models.TextField()
    mentions = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.name

    @property
    def members(self) -> range:
        return range(self.pk, self.pk + self.mentions)


class FrozenMention(models.Model):
    """A table's rows stay as long as its project does, so they need no copy. Delete these with `bulk.delete_block`."""

    id = models.BigIntegerField(primary_key=True)  # from the audit's block
    row = models.ForeignKey(Row, **UNINDEXED)
    column = models.ForeignKey(Column, **UNINDEXED)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"frozen mention {self.pk}"

    @property
    def text(self) -> str:
        return str(self.row.cells[self.column.position][self.start : self.end])


class Draw(models.Model):
    """A mention drawn at random, and what the expert found. It is no decision, and never reaches the index."""

    audit = models.ForeignKey(Audit, models.CASCADE, related_name="draws")
    number = models.PositiveIntegerField()  # from 1, in the order of the draw
    mention = models.ForeignKey(FrozenMention, **UNINDEXED)
    person = models.ForeignKey(FrozenPerson, **UNINDEXED)
    similar = models.JSONField()  # the ids of frozen persons with similar names
    found = models.JSONField(null=True)  # an `evaluation.audit.Check`
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    checked = models.DateTimeField(null=True)
    claimed_until = models.DateTimeField(null=True)  # while it is unchecked and on the screen of `user`

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["audit", "number"], name="one_draw_a_number")]

    def __str__(self) -> str:
        return f"draw {self.number}"
