from django.db import models

from disambig.models.projects import Project


class Job(models.Model):
    """Work for a worker, which another takes up if the first falls silent. See `disambig.jobs`."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    error = models.TextField(blank=True)
    attempts = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)
    heartbeat = models.DateTimeField(null=True)  # when it was last handed to a worker or heard from
    finished = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    @property
    def tries(self) -> int:
        """The attempts at the work in hand."""
        return self.attempts


class Run(Job):
    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    learning = models.BooleanField(default=False)  # nobody asked for it: it follows from decisions
    method = models.CharField(max_length=10, blank=True)
    namesakes = models.CharField(max_length=10, blank=True)
    stage = models.TextField(blank=True)
    cancelling = models.BooleanField(default=False)
    settled = models.PositiveIntegerField(default=0)  # open questions that it made needless

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "state"],
                condition=models.Q(state__in=["queued", "running"]),
                name="one_run_waits_and_one_runs",
            )
        ]

    def __str__(self) -> str:
        return f"run {self.pk}, {self.state}"
