"""Handing questions out, so that no two reviewers get the same one."""

from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.fields.json import KT
from django.utils.timezone import now

from disambig.models import Claim, Project, Question

LASTS = timedelta(minutes=5)
SPARE = 50  # questions looked at, in case other reviewers take the first ones at this very moment


def hand_out(project: Project, user: User, waiting: QuerySet[Question], count: int = 1) -> list[Question]:
    """The next questions that no other reviewer has. The first is now the user's."""
    others = project.claims.filter(until__gt=now()).exclude(user=user).values_list("question", flat=True)
    taken = set(others.all())
    free = [one for one in leading(waiting, len(taken) + max(count, SPARE)) if one.key not in taken]
    if not free:
        return []
    with transaction.atomic():
        project.locked()
        taken = set(others.all())
        free = [one for one in free if one.key not in taken]
        if free:
            claim(project, user, free[0])
    return free[:count]


def claim(project: Project, user: User, question: Question) -> None:
    claims = [Claim(project=project, user=user, question=question.key, until=now() + LASTS)]
    Claim.objects.bulk_create(
        claims, update_conflicts=True, unique_fields=["project", "user"], update_fields=["question", "until"]
    )


def leading(waiting: QuerySet[Question], count: int) -> Sequence[Question]:
    """Each with its `text`. The ids come first, from the index alone: sorting whole questions would read them all."""
    ids = list(waiting.values_list("id", flat=True)[:count])
    found = Question.objects.defer("data").annotate(text=KT("data__text")).in_bulk(ids)
    return [found[id] for id in ids if id in found]
