"""Links that let their holder in. Only a digest is stored, so that a copy of the database opens nothing."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.db import models

from disambig.models.projects import Member, Project


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class Secret(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    def issue(self) -> str:
        """Save this under a new secret, which cannot be had again."""
        secret = secrets.token_hex(24)
        self.digest = digest_of(secret)
        self.save()
        return secret


class SignInLink(Secret):
    LIFE = timedelta(days=1)

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"link for {self.user}"


class Grant(Secret):
    """A way into a project, which lasts only while its maker is an owner."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="%(class)ss")
    maker = models.ForeignKey(Member, models.CASCADE, related_name="%(class)ss")
    label = models.CharField(max_length=100)

    class Meta:
        abstract = True
        ordering = ["created"]

    def __str__(self) -> str:
        return self.label


class Invitation(Grant):
    LIFE = timedelta(days=7)

    role = models.PositiveSmallIntegerField(choices=Member.Role, default=Member.Role.REVIEWER)


class Token(Grant):
    """Lets a program look names up through the reconciliation service."""
