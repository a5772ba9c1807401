"""The log of decisions. It only grows, and `disambig.decisions` alone writes it."""

from django.conf import settings
from django.db import models

from disambig.models.projects import Project


class Kind(models.TextChoices):
    ASSIGN = "assign"
    NEW_PERSON = "new person"
    NOT_A_PERSON = "not a person"
    UNKNOWABLE = "cannot be known"
    ADD_MENTION = "add a mention"
    CORRECT = "correct"
    RULE = "rule"
    CONFIRM = "confirm"
    MERGE = "merge"
    KEEP_APART = "keep apart"
    SPLIT = "split"
    KEEP_WHOLE = "keep whole"
    EDIT = "edit"
    SEED = "seed"
    DEFER = "defer"
    RETRACT = "retract"


class DecisionQuerySet(models.QuerySet["Decision"]):
    def in_force(self) -> "DecisionQuerySet":
        return self.filter(retraction=None, retracts=None)


class Decision(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="decisions")
    kind = models.CharField(max_length=20, choices=Kind)
    summary = models.TextField()  # in plain words, with the names as they were then
    anchors = models.JSONField(default=list)  # the mentions that it is about: see `decisions.anchors.Anchor`
    details = models.JSONField(default=dict)
    retracts = models.OneToOneField("self", models.CASCADE, null=True, related_name="retraction")

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    queue = models.CharField(max_length=20, blank=True)
    batch = models.PositiveIntegerField(default=1)  # how many mentions or persons it answered for at once
    shown = models.JSONField(default=dict)  # the candidates and probabilities on the expert's screen
    token = models.CharField(max_length=64)  # a repeated request carries the same one

    objects = DecisionQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "token"], name="one_decision_a_request")]

    def __str__(self) -> str:
        return self.summary


class Subject(models.Model):
    """A person whom a decision names, as they stood then. The first is the one that mentions go to."""

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="subjects")
    key = models.TextField(db_index=True)
    identity = models.JSONField()  # the values of `Person.IDENTITY`
    spellings = models.JSONField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.key
