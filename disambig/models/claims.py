from django.conf import settings
from django.db import models

from disambig.models.projects import Project


class Claim(models.Model):
    """The question on a reviewer's screen, which no other reviewer is handed for a while."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="claims")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    question = models.TextField()  # its key
    until = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_claim_a_reviewer")]

    def __str__(self) -> str:
        return f"claim on {self.question}"
