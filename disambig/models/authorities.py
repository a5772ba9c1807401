"""Looking persons up in authority files. See `disambig.reconcile.lookups`."""

from django.db import models

from disambig.models.projects import Project
from disambig.models.runs import Job


class Consent(models.Model):
    """An owner has switched a service on, having been told that names will be sent to this host."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="consents")
    service = models.CharField(max_length=50)
    host = models.TextField()
    given_by = models.CharField(max_length=150)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "service"], name="one_consent_a_service")]

    def __str__(self) -> str:
        return f"{self.service} at {self.host}"


class Lookup(Job):
    """Asks a service about one person, or about all who have neither its identifier nor a finding."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="lookups")
    service = models.CharField(max_length=50)
    key = models.TextField(blank=True)  # the one person's id
    confirmed_only = models.BooleanField(default=False)
    total = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
    remark = models.TextField(blank=True)  # why it is waiting, or what its findings lack

    def __str__(self) -> str:
        return f"look-up in {self.service}"


class Finding(models.Model):
    """What a service offered for one person's name."""

    class State(models.TextChoices):
        OPEN = "open"
        EMPTY = "empty"
        REJECTED = "rejected"  # an expert said that none of the candidates is this person
        FAILED = "failed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="findings")
    service = models.CharField(max_length=50)
    key = models.TextField()  # the person's id
    name = models.TextField()  # as it was sent
    state = models.CharField(max_length=10, choices=State)
    candidates = models.JSONField(default=list)  # of `reconcile.client.Record` with its `reconcile.ranking.Fit`
    points = models.SmallIntegerField(default=0)  # of the best candidate

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "service", "key"], name="one_finding_a_person")]

    def __str__(self) -> str:
        return f"{self.name} in {self.service}"
