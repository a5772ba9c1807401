from functools import cached_property
from typing import TYPE_CHECKING
from uuid import uuid4

from django.conf import settings
from django.db import models

from disambig.engine.constraints import Method, Namesakes

if TYPE_CHECKING:
    from disambig.models.index import Generation


def fresh_token() -> str:
    return uuid4().hex


class Project(models.Model):
    name = models.CharField(max_length=200)
    created = models.DateTimeField(auto_now_add=True)
    method = models.CharField(max_length=10, default=Method.DEFAULT.value)
    namesakes = models.CharField(max_length=10, default=Namesakes.AUTO.value)
    pinned = models.JSONField(default=list)  # the headers of the columns that are shown with every row
    token = models.CharField(max_length=64, unique=True, default=fresh_token)  # of the request that made it
    deleted = models.BooleanField(default=False)  # it has no members, and its files and rows are being removed

    def __str__(self) -> str:
        return self.name

    @cached_property
    def generation(self) -> "Generation | None":
        """The live generation when first asked for, so that one request sees one index."""
        return self.generations.filter(live=True).first()

    def locked(self) -> "Project":
        """The project as it is now, with its other writers kept out until the transaction ends."""
        return Project.objects.select_for_update(no_key=True).get(pk=self.pk)


class Member(models.Model):
    class Role(models.IntegerChoices):
        """Each role may do all that the lower ones may."""

        VIEWER = 1
        REVIEWER = 2
        OWNER = 3

    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_in_a_project")]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"
