from django.conf import settings
from django.db import models

from disambig.models.projects import Project
from disambig.models.runs import Job


class Upload(Job):
    """Files that were dropped in together: read for a preview, then added in one step. Each step is a job."""

    class Content(models.TextChoices):
        TABLES = "tables"
        PEOPLE = "people", "A list of people"

    class Step(models.TextChoices):
        READ = "read"
        ADD = "add"
        CLEAR = "clear"  # added or discarded: what it left in the storage is to be removed

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    token = models.CharField(max_length=64)  # a repeated request carries the same one
    content = models.CharField(max_length=10, choices=Content, default=Content.TABLES)
    files = models.JSONField(default=list)  # {"name", "size"}
    step = models.CharField(max_length=10, choices=Step, default=Step.READ)
    spent = models.PositiveIntegerField(default=0)  # the attempts before this step
    preview = models.JSONField(default=dict)  # see `uploads.preview`
    choices = models.JSONField(default=dict)  # see `uploads.choices`
    encoding = models.CharField(max_length=40, blank=True)  # once added: that of its files, if they were not Unicode

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "token"], name="one_upload_a_request")]

    def __str__(self) -> str:
        names = [file["name"] for file in self.files]
        return " and ".join(names) if len(names) <= 2 else f"{names[0]} and {len(names) - 1} more files"

    @property
    def tries(self) -> int:
        return self.attempts - self.spent

    @property
    def busy(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)

    @property
    def adding(self) -> bool:
        return self.busy and self.step == self.Step.ADD


class Change(models.Model):
    """One change to what the index is made from: its tables, their roles or its settings. See `uploads.changes`."""

    class State(models.TextChoices):
        APPLIED = "applied"
        UNDONE = "undone"
        CANCELLED = "cancelled"

    project = models.ForeignKey(Project, models.CASCADE, related_name="changes")
    summary = models.TextField()
    before = models.JSONField()
    after = models.JSONField()
    state = models.CharField(max_length=10, choices=State, default=State.APPLIED)
    undoes = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    generation = models.BigIntegerField()  # the project's newest when it was made: only later ones follow it
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.summary
