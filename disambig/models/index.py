"""The stored index: one run's proposal, kept in the `proposed` fields, with the decisions in force laid over it.

Ids differ from one generation to the next. What leaves a request is a person's `key`, a mention's `ref` or a
question's `key`.
"""

from operator import attrgetter
from typing import Any
from zlib import crc32

from django.db import models

from disambig.engine.names import Name, whole
from disambig.models.bulk import block
from disambig.models.log import Decision
from disambig.models.projects import Project
from disambig.models.tables import Column, Row

# These rows are stored and deleted by the hundred thousand, a generation at a time: the database checks no keys.
UNCHECKED: dict[str, Any] = {"on_delete": models.DO_NOTHING, "db_constraint": False}
UNINDEXED: dict[str, Any] = UNCHECKED | {"db_index": False, "related_name": "+"}


class Generation(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="generations")
    live = models.BooleanField(default=False)
    tables = models.JSONField(default=list)  # the ids of those it was made from
    cells = models.PositiveIntegerField(default=0)  # filled cells in the person columns
    doubt = models.FloatField(default=0)  # how many of its links are expected to be wrong
    revision = models.PositiveIntegerField(default=0)  # how many later runs have amended it in place
    through = models.BigIntegerField(default=0)  # the last decision that its run knew of
    created = models.DateTimeField(auto_now_add=True)
    kept_until = models.DateTimeField(null=True)  # once replaced, for those who still read it

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project"], condition=models.Q(live=True), name="one_live_generation")
        ]

    def __str__(self) -> str:
        return f"generation {self.pk}"


class Stored(models.Model):
    id = models.BigIntegerField(primary_key=True)  # from the generation's block
    generation = models.ForeignKey(Generation, **UNINDEXED)

    class Meta:
        abstract = True


class PersonQuerySet(models.QuerySet["Person"]):
    def listed(self) -> "PersonQuerySet":
        """The persons of the index, without the merged ones and those whom nothing holds any more."""
        return self.filter(models.Q(mentions__gt=0) | models.Q(confirmed=True) | models.Q(seeded=True), successor="")


class Person(Stored):
    IDENTITY = ("name", "first", "middle", "last", "suffix", "other_names")

    key = models.TextField()  # the `person_id` that users see
    name = models.TextField()
    first = models.TextField(blank=True)
    middle = models.TextField(blank=True)
    last = models.TextField(blank=True)
    suffix = models.TextField(blank=True)
    other_names = models.JSONField(default=list)
    successor = models.TextField(blank=True)  # the key of the person that it was merged into
    proposed = models.JSONField()  # the values of IDENTITY, then the successor
    contexts = models.JSONField(default=list)  # its context groups: {"id", "marks"}; see `Mention.context`
    traces = models.JSONField(db_default=[])  # of mentions that it has lost: see `runs.traces`

    identifiers = models.JSONField(db_default=[])  # each "scheme:value"
    note = models.TextField(blank=True, db_default="")
    born = models.SmallIntegerField(null=True)
    died = models.SmallIntegerField(null=True)
    confirmed = models.BooleanField(db_default=False)
    new_from = models.BigIntegerField(db_default=0)  # rows with a key from here on came after it was confirmed
    seeded = models.BooleanField(db_default=False)

    mentions = models.PositiveIntegerField(default=0)
    search = models.TextField(blank=True)  # its id, names, spellings and identifiers, through `search.searchable`
    sort = models.TextField(blank=True)

    objects = PersonQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["generation", "key"], name="one_person_a_key")]
        indexes = [models.Index(fields=["generation", "successor", "sort"])]

    def __str__(self) -> str:
        return self.name

    @property
    def identity(self) -> list[Any]:
        return list(attrgetter(*self.IDENTITY)(self))

    @property
    def listed(self) -> bool:
        """As `PersonQuerySet.listed` has it."""
        return bool(self.mentions or self.confirmed or self.seeded) and not self.successor

    @property
    def precedence(self) -> tuple[int, ...]:
        """Of persons who are merged, the lowest keeps its id and name."""
        return not self.seeded, not self.confirmed, -self.mentions


class Status(models.TextChoices):
    LINKED = "linked"
    AMBIGUOUS = "ambiguous"
    CONFIRMED = "confirmed"
    UNKNOWABLE = "unknowable", "Cannot be known"
    REJECTED = "rejected", "Not a person"
    ABSENT = "absent"  # it exists only while the decision that added it is in force


ANSWERED = (Status.CONFIRMED, Status.UNKNOWABLE, Status.REJECTED)
HIDDEN = (Status.REJECTED, Status.ABSENT)


class Group(Stored):
    """Mentions of one spelling that go together, so that a merge touches few rows. It may be empty."""

    person = models.ForeignKey(Person, null=True, related_name="groups", **UNCHECKED)
    proposed_person = models.ForeignKey(Person, null=True, **UNINDEXED)
    status = models.CharField(max_length=10, choices=Status)
    size = models.PositiveIntegerField(default=0)
    text = models.TextField()
    first = models.TextField(blank=True)
    middle = models.TextField(blank=True)
    last = models.TextField(blank=True)
    suffix = models.TextField(blank=True)
    title = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["generation", "status", "size"]), models.Index(fields=["generation", "text"])]

    def __str__(self) -> str:
        return self.text

    @property
    def name(self) -> Name:
        return Name(*(getattr(self, part) for part in Name._fields))

    @property
    def whole(self) -> str:
        return whole(self.text, self.name)


class MentionQuerySet(models.QuerySet["Mention"]):
    def of(self, generation_id: int) -> "MentionQuerySet":
        ids = block(generation_id)
        return self.filter(id__gte=ids.start, id__lt=ids.stop)

    def in_reading_order(self) -> "MentionQuerySet":
        return self.order_by("row_id", "column_id", "start")

    def refs(self) -> list[str]:
        return [ref(*values) for values in self.values_list("row__key", "column__key", "start", "group__text")]


class Mention(Stored):
    row = models.ForeignKey(Row, related_name="+", **UNCHECKED)
    column = models.ForeignKey(Column, **UNINDEXED)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    group = models.ForeignKey(Group, related_name="mentions", **UNCHECKED)
    proposed_group = models.ForeignKey(Group, **UNINDEXED)
    confidence = models.FloatField(default=0)  # in the proposal
    reason = models.TextField(blank=True)
    year = models.PositiveSmallIntegerField(default=0, db_default=0)  # its row's, or 0
    context = models.IntegerField(null=True)  # which of its proposed person's context groups it is in
    decision = models.ForeignKey(Decision, null=True, **UNINDEXED)  # the last that moved it

    objects = MentionQuerySet.as_manager()

    def __str__(self) -> str:
        return f"mention {self.pk}"

    @property
    def cell(self) -> str:
        return str(self.row.cells[self.column.position])

    @property
    def ref(self) -> str:
        return ref(self.row.key, self.column.key, self.start, self.group.text)


def ref(row_key: int, column_key: int, start: int, text: str) -> str:
    """How a page names a span of a cell. It outlasts runs, and never comes to mean another text."""
    return f"{row_key}-{column_key}-{start}-{crc32(text.encode())}"


class Question(Stored):
    class Queue(models.TextChoices):
        AMBIGUOUS = "ambiguous"
        DUPLICATES = "duplicates", "Possible duplicates"
        NAMESAKES = "namesakes", "Possible namesakes"
        LEFTOVERS = "leftovers", "Leftover text"

    class State(models.TextChoices):
        OPEN = "open"
        DEFERRED = "deferred"
        DONE = "done"

    key = models.TextField()  # the same in every generation: see `runs.questions`
    queue = models.CharField(max_length=10, choices=Queue)
    state = models.CharField(max_length=10, choices=State, db_default=State.OPEN)
    note = models.TextField(blank=True, db_default="")  # why it was deferred
    gain = models.FloatField()  # how much an answer is expected to put right
    search = models.TextField(blank=True)
    # Where it stands. A question about persons has a column, for filtering, but no row.
    row = models.ForeignKey(Row, null=True, related_name="+", **UNCHECKED)
    column = models.ForeignKey(Column, null=True, **UNINDEXED)
    start = models.PositiveIntegerField(default=0)
    end = models.PositiveIntegerField(default=0)
    mention = models.ForeignKey(Mention, null=True, related_name="questions", **UNCHECKED)
    # Whom it is about, or the likeliest answers. As proposed: either may have been merged since.
    person = models.ForeignKey(Person, null=True, related_name="+", **UNCHECKED)
    other = models.ForeignKey(Person, null=True, related_name="+", **UNCHECKED)
    data = models.JSONField()
    decision = models.ForeignKey(Decision, null=True, **UNINDEXED)  # the last that closed or deferred it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["generation", "key"], name="one_question_a_key")]
        indexes = [models.Index(fields=["generation", "state", "queue", "-gain"])]

    def __str__(self) -> str:
        return self.key


class Effect(models.Model):
    """What a decision changed in one generation, so that it can be put back."""

    generation = models.ForeignKey(Generation, models.CASCADE, db_index=False, related_name="effects")
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="effects")
    before = models.JSONField()  # [model, fields, rows], each row an id and the old values
    missing = models.PositiveIntegerField()  # anchors whose mention is not in this generation's tables

    class Meta:
        constraints = [models.UniqueConstraint(fields=["generation", "decision"], name="one_effect_a_generation")]

    def __str__(self) -> str:
        return f"effect of decision {self.decision_id}"
