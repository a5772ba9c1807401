from django.db import models

from disambig.models.projects import Project


class Run(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    learning = models.BooleanField(default=False)  # nobody asked for it: it follows from decisions
    method = models.CharField(max_length=10, blank=True)
    namesakes = models.CharField(max_length=10, blank=True)
    stage = models.TextField(blank=True)
    error = models.TextField(blank=True)
    cancelling = models.BooleanField(default=False)
    attempts = models.PositiveSmallIntegerField(default=0)
    settled = models.PositiveIntegerField(default=0)  # open questions that it made needless
    created = models.DateTimeField(auto_now_add=True)
    heartbeat = models.DateTimeField(null=True)  # when it was last handed to a worker or heard from
    finished = models.DateTimeField(null=True)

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
