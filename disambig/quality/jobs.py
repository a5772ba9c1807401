"""Scorings and the freezing of audits as jobs. Runs go before them, since experts are answering meanwhile."""

import secrets
from collections.abc import Collection

from django.db import transaction

from disambig import jobs
from disambig.errors import InputError
from disambig.models import Audit, Job, Project, Scoring
from disambig.quality.freezing import freeze, thaw
from disambig.quality.scoring import METHODS, score

AUDIT_SIZES = (50, 100, 200, 400)


@transaction.atomic
def request_scoring(project: Project, methods: Collection[str]) -> Scoring:
    """It takes the place of any other that is under way. The last result stands until this one has its own."""
    if not (chosen := [method for method in METHODS if method in methods]):
        raise InputError("Choose at least one method.")
    if same := project.locked().scorings.filter(state__in=jobs.UNDER_WAY, methods=chosen).first():
        return same
    cancel_scoring(project)
    scoring = project.scorings.create(methods=chosen)
    SCORINGS.hand_over(scoring)
    return scoring


def cancel_scoring(project: Project) -> None:
    jobs.cancel(project.scorings.all())


@transaction.atomic
def request_audit(project: Project, size: int | None, token: str = "") -> Audit:
    """The seed is nobody's choice, so that nobody can choose the draw."""
    if size not in AUDIT_SIZES:
        raise InputError("Choose how many mentions to check.")
    if not project.locked().generation:
        raise InputError("This project has no index yet.")
    drawing = {"size": size, "seed": secrets.randbits(31)}
    audit, new = project.audits.get_or_create(token=token or secrets.token_hex(), defaults=drawing)
    if new:
        AUDITS.hand_over(audit)
    return audit


def _delete_discarded() -> None:
    for audit in Audit.objects.filter(state=Job.State.CANCELLED)[:1]:
        thaw(audit)
        audit.delete()


SCORINGS = jobs.Lifecycle(Scoring, score, priority=-10)
AUDITS = jobs.Lifecycle(Audit, freeze, _delete_discarded, priority=-10)
