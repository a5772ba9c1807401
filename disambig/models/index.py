"""The stored index: what the last run made of the tables and the log, with the decisions made since.

Ids differ from one generation to the next. What leaves a request is a person's `key`, a mention's `ref` or a
question's `key`.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any

from django.db import models

from disambig.decisions.anchors import ref
from disambig.engine.names import Name, whole
from disambig.exports.register import heading_of
from disambig.index import IDENTITY, Status
from disambig.models.bulk import block
from disambig.models.json_field import JSONField
from disambig.models.log import Decision
from disambig.models.projects import Project
from disambig.models.search import searchable
from disambig.models.tables import Column, Row

# These rows are stored and deleted by the hundred thousand, a generation at a time: the database checks no keys.
UNCHECKED: dict[str, Any] = {"on_delete": models.DO_NOTHING, "db_constraint": False}
UNINDEXED: dict[str, Any] = UNCHECKED | {"db_index": False, "related_name": "+"}
LONGEST_KEY = 200  # characters of a person's id or sort key: PostgreSQL cannot index text of any length
GROUP_FIELDS = ("person_id", "proposed_person_id", "status", "decision_id", "doubtful", "text", *Name._fields)
ANSWERED = (Status.CONFIRMED, Status.UNKNOWABLE, Status.REJECTED)
HIDDEN = (Status.REJECTED, Status.ABSENT)
DECIDED = models.Q(decision__isnull=False) | models.Q(reading__isnull=False)  # of a mention


class Generation(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="generations")
    live = models.BooleanField(default=False)
    tables = JSONField(default=list)  # the ids of those it was made from
    cells = models.PositiveIntegerField(default=0)  # filled cells in the person columns
    doubt = models.FloatField(default=0)  # how many of its links are expected to be wrong
    false_persons = models.FloatField(default=0)  # how many of its entries are expected to be no person
    unasked = models.FloatField(default=0)  # the duplicates that are expected beyond those with a question of their own
    missing = JSONField(default=dict)  # by a decision's id, how many of its mentions' cells are gone
    revision = models.PositiveIntegerField(default=0)  # how many runs have written to it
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


def id_range(generation: Generation, by_run: bool) -> range:
    """A run takes ids from the lower half of the block and clicks from the upper, so neither waits for the other."""
    ids = block(generation.pk)
    return ids[: len(ids) // 2] if by_run else ids[len(ids) // 2 :]


def next_id(model: type[Stored], generation: Generation, by_run: bool = False) -> int:
    half = id_range(generation, by_run)
    taken = model._default_manager.filter(id__gte=half.start, id__lt=half.stop).order_by("-id")
    return (taken.values_list("id", flat=True).first() or half.start - 1) + 1


class PersonQuerySet(models.QuerySet["Person"]):
    def listed(self) -> "PersonQuerySet":
        """The persons of the index, without the merged ones and those whom nothing holds any more."""
        return self.filter(models.Q(mentions__gt=0) | models.Q(confirmed=True) | models.Q(seeded=True), successor="")


class Person(Stored):
    IDENTITY = IDENTITY

    key = models.TextField()  # the `person_id` that users see
    name = models.TextField()
    first = models.TextField(blank=True)
    middle = models.TextField(blank=True)
    last = models.TextField(blank=True)
    suffix = models.TextField(blank=True)
    other_names = JSONField(default=list)
    successor = models.TextField(blank=True)  # the key of the person that it was merged into
    proposed = JSONField()  # the values of IDENTITY before any edit
    contexts = JSONField(default=list)  # its context groups: {"id", "marks"}; see `Mention.context`
    traces = JSONField(db_default=[])  # a few mentions that its id follows: see `decisions.ids`

    identifiers = JSONField(db_default=[])  # each "scheme:value"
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
    def heading(self) -> str:
        """The name as it is sorted, surname first."""
        return heading_of(self.name, Name(self.first, self.middle, self.last, self.suffix)).text

    @property
    def listed(self) -> bool:
        """As `PersonQuerySet.listed` has it."""
        return bool(self.mentions or self.confirmed or self.seeded) and not self.successor

    @property
    def precedence(self) -> tuple[int, ...]:
        """Of persons who are merged, the lowest keeps its id and name."""
        return not self.seeded, not self.confirmed, -self.mentions


def described(key: str, identity: Sequence[Any], identifiers: Iterable[str], texts: Iterable[str]) -> tuple[str, str]:
    """A person's `search` and `sort`. The list is in the order of the register."""
    name, *parts, other_names = identity
    return _described((key, name, *other_names, *identifiers, *sorted(texts)), name, Name(*parts))


@lru_cache(maxsize=200_000)  # run after run asks for the same ones
def _described(texts: tuple[str, ...], name: str, parts: Name) -> tuple[str, str]:
    return searchable(texts), "\t".join(heading_of(name, parts).order)[:LONGEST_KEY]


class Group(Stored):
    """Mentions of one spelling that go together, so that a merge touches few rows. It may be empty.

    `decision` has no index, and on PostgreSQL the pages are left half empty. A confirmation of thousands then changes
    each row within its page, where it would otherwise enter it anew in every index.
    """

    person = models.ForeignKey(Person, null=True, related_name="groups", **UNCHECKED)
    proposed_person = models.ForeignKey(Person, null=True, **UNINDEXED)  # its person before any merge
    status = models.CharField(max_length=10)  # a `Status`
    decision = models.ForeignKey(Decision, null=True, **UNINDEXED)  # the one that vouches for it: see `Hold`
    doubtful = models.BooleanField(db_default=False)  # the engine doubts that it is a person
    checksum = models.BigIntegerField(db_default=0)  # of the text, which may be too long to index
    size = models.PositiveIntegerField(default=0)
    text = models.TextField()
    first = models.TextField(blank=True)
    middle = models.TextField(blank=True)
    last = models.TextField(blank=True)
    suffix = models.TextField(blank=True)
    title = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["generation", "status", "size"]),
            models.Index(fields=["generation", "checksum"]),
            models.Index(fields=["generation"], condition=models.Q(doubtful=True), name="doubtful_groups"),
        ]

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
    row = models.ForeignKey(Row, **UNINDEXED)
    column = models.ForeignKey(Column, **UNINDEXED)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    group = models.ForeignKey(Group, related_name="mentions", **UNCHECKED)
    confidence = models.FloatField(default=0)
    reason = models.TextField(blank=True)
    year = models.PositiveSmallIntegerField(default=0, db_default=0)  # its row's, or 0
    context = models.IntegerField(null=True)  # which of its proposed person's context groups it is in
    decision = models.ForeignKey(Decision, null=True, **UNINDEXED)  # the last that gave it its person or status
    reading = models.ForeignKey(Decision, null=True, **UNINDEXED)  # the last that added or corrected it

    objects = MentionQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["generation", "row"], name="mentions_of_a_row"),  # rows outlast generations
            models.Index(fields=["group"], condition=DECIDED, name="decided_mentions"),
        ]

    def __str__(self) -> str:
        return f"mention {self.pk}"

    @property
    def cell(self) -> str:
        return str(self.row.cells[self.column.position])

    @property
    def ref(self) -> str:
        return ref(self.row.key, self.column.key, self.start, self.group.text)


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

    key = models.TextField()  # the same in every generation: its queue, and its span's ref or its persons' keys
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
    data = JSONField()
    decision = models.ForeignKey(Decision, null=True, **UNINDEXED)  # the last that closed or deferred it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["generation", "key"], name="one_question_a_key")]
        indexes = [models.Index(fields=["generation", "state", "queue", "-gain"])]

    def __str__(self) -> str:
        return self.key


class SetAsideQuerySet(models.QuerySet["SetAside"]):
    def listed(self) -> "SetAsideQuerySet":
        return self.filter(decision=None)


class SetAside(Stored):
    """A text that was read as the name of a place or an organisation, wherever it stands."""

    text = models.TextField()
    kind = models.CharField(max_length=20)
    size = models.PositiveIntegerField()
    search = models.TextField(blank=True)
    spans = JSONField()  # each the ids of a row and a column, a start and an end
    decision = models.ForeignKey(Decision, null=True, **UNINDEXED)  # the one that has made mentions of them

    objects = SetAsideQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["generation", "-size"])]

    def __str__(self) -> str:
        return self.text
