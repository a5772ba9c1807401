"""Methods held against a project's labels."""

from django.db import models

from disambig.models.log import Decision
from disambig.models.projects import Project
from disambig.models.runs import Job


class Scoring(Job):
    """Its methods all meet the same tables and the same labels, so that they can stand side by side."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="scorings")
    methods = models.JSONField()  # keys of `quality.scoring.METHODS`
    stage = models.TextField(blank=True)
    passed = models.PositiveIntegerField(default=0)  # how many of its methods are scored
    through = models.BigIntegerField(default=0)  # the last decision that it knew of
    tables = models.JSONField(default=list)  # their ids
    results = models.JSONField(default=list)  # for each method: see `quality.scoring.Result`

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"scoring {self.pk}, {self.state}"


class Disagreement(models.Model):
    """A label that a method contradicts, or leaves as a question."""

    scoring = models.ForeignKey(Scoring, models.CASCADE, related_name="disagreements")
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="+")
    method = models.CharField(max_length=20)
    statement = models.CharField(max_length=20)
    bulk = models.BooleanField()
    outcome = models.CharField(max_length=10)
    mentions = models.JSONField()  # see `quality.scoring.Shown`

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.method} on decision {self.decision_id}"
