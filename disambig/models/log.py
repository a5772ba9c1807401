"""The log of decisions. It only grows, and `store.log` alone writes it."""

from django.conf import settings
from django.db import models

from disambig.models.json_field import JSONField
from disambig.models.projects import Project


class DecisionQuerySet(models.QuerySet["Decision"]):
    def in_force(self) -> "DecisionQuerySet":
        return self.filter(retraction=None, retracts=None)


class Decision(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="decisions")
    kind = models.CharField(max_length=20)  # a `Kind`
    summary = models.TextField()  # in plain words, with the names as they were then
    anchors = JSONField(default=list)  # the mentions that it is about: see `decisions.anchors.Anchor`
    details = JSONField(default=dict)
    retracts = models.OneToOneField("self", models.CASCADE, null=True, related_name="retraction")
    grounds = models.ManyToManyField("self", symmetrical=False, related_name="+")  # those whose results it builds on

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    queue = models.CharField(max_length=20, blank=True)
    batch = models.PositiveIntegerField(default=1)  # how many mentions or persons it answered for at once
    shown = JSONField(default=dict)  # the candidates and probabilities on the expert's screen
    token = models.CharField(max_length=64)  # a repeated request carries the same one

    objects = DecisionQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "token"], name="one_decision_a_request")]

    def __str__(self) -> str:
        return self.summary


class Subject(models.Model):
    """A person whom a decision names, as they stood then: see `decisions.kinds.Subject`."""

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="subjects")
    key = models.TextField(db_index=True)
    identity = JSONField()  # the values of `Person.IDENTITY`
    proposed = JSONField(default=list)
    spellings = JSONField()
    members = JSONField(default=list)  # see `decisions.anchors.packed`
    groups = JSONField(null=True)  # the ids of those that hold its members, until `store.members` records them

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["decision"], condition=models.Q(groups__isnull=False), name="unrecorded")]

    def __str__(self) -> str:
        return self.key


class Effect(models.Model):
    """What a decision overwrote, so that an undo can put it back at once: see `store.change`."""

    decision = models.OneToOneField(Decision, models.CASCADE, related_name="effect")
    before = JSONField()

    def __str__(self) -> str:
        return f"effect of decision {self.decision_id}"
