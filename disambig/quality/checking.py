"""What an expert is shown of a drawn mention, and what becomes of the check."""

from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils.timezone import now

from disambig.errors import InputError
from disambig.evaluation.audit import Check, Look, estimate, sample
from disambig.models import Audit, Draw, FrozenMention, FrozenPerson
from disambig.models.search import starting_words
from disambig.quality.freezing import SIMILAR

CLAIM = timedelta(minutes=5)


class Side(NamedTuple):
    """A person, with the sample of their mentions that stands beside the drawn one."""

    person: FrozenPerson
    mentions: list[FrozenMention]


def draws(audit: Audit) -> QuerySet[Draw]:
    return audit.draws.select_related("person", "mention__row", "mention__column__table", "user")


@transaction.atomic
def next_draw(audit: Audit, user: User) -> Draw | None:
    """The mention that the user has in hand, or else the first that no other reviewer has.

    None may be skipped: the hard ones would be, and the estimate would flatter. So a claim runs out.
    """
    audit.project.locked()
    unchecked = draws(audit).filter(checked=None)
    if draw := unchecked.filter(user=user).first() or unchecked.exclude(claimed_until__gt=now()).first():
        Draw.objects.filter(pk=draw.pk).update(user=user, claimed_until=now() + CLAIM)
    return draw


def sides(draw: Draw, persons: Sequence[FrozenPerson]) -> list[Side]:
    samples = [_sample(draw, person) for person in persons]
    mentions = FrozenMention.objects.select_related("row", "column").in_bulk([id for ids in samples for id in ids])
    return [Side(person, [mentions[id] for id in sorted(ids)]) for person, ids in zip(persons, samples, strict=True)]


def offered(draw: Draw, picked: Collection[int] = (), text: str = "") -> list[FrozenPerson]:
    """Who else may be this person: those found, or else the similar ones, and then those picked already."""
    others = draw.audit.persons.exclude(pk=draw.person_id)
    found = draw.similar
    if text.strip():
        found = others.filter(starting_words(text)).order_by("-mentions", "id").values_list("id", flat=True)[:SIMILAR]
    persons = others.in_bulk(ids := list(dict.fromkeys([*found, *picked])))
    return [persons[id] for id in ids if id in persons]


def check_of(draw: Draw, same: Collection[int], picked: Iterable[int]) -> Check:
    """`same` are the mentions left ticked. The samples are drawn again, so that no form can change the counts."""

    def look(person: FrozenPerson) -> Look:
        shown = _sample(draw, person)
        return Look(person.mentions - (person.pk == draw.person_id), len(shown), sum(id in same for id in shown))

    others = draw.audit.persons.filter(id__in=picked).exclude(pk=draw.person_id).order_by("id")
    return Check(look(draw.person), tuple(map(look, others)))


@transaction.atomic
def record(draw: Draw, user: User, check: Check, replaces: str = "") -> None:
    """A request that is sent twice counts once. To do a check again, `replaces` gives the time of the one it saw."""
    draw.audit.project.locked()
    draw.refresh_from_db(fields=["found", "user", "checked"])
    if draw.checked and draw.checked.isoformat() != replaces:
        if draw.user == user and stored_check(draw.found) == check:
            return
        raise InputError(f"{draw.user} has checked mention {draw.number} already. That check stands.")
    Draw.objects.filter(pk=draw.pk).update(found=check, user=user, checked=now())
    _estimate(draw.audit)


@transaction.atomic
def take_back(draw: Draw, user: User) -> None:
    """Undo the user's own check. The mention stays in their hands."""
    draw.audit.project.locked()
    Draw.objects.filter(pk=draw.pk, user=user).update(found=None, checked=None, claimed_until=now() + CLAIM)
    _estimate(draw.audit)


def discard(audit: Audit) -> None:
    """It is out of sight at once, and a worker removes its copy of the index."""
    Audit.objects.filter(pk=audit.pk).exclude(state=Audit.State.RUNNING).update(state=Audit.State.CANCELLED)


def faults(audit: Audit) -> list[tuple[Draw, Check]]:
    """The checks that found something wrong."""
    checks = _checks(audit)
    wrong = [id for id, check in checks.items() if check.precision_lost or any(look.same for look in check.others)]
    return [(draw, checks[draw.pk]) for draw in draws(audit).filter(id__in=wrong)]


def stored_check(values: Any) -> Check:
    own, others, is_person = values
    return Check(Look(*own), tuple(Look(*look) for look in others), is_person)


def _checks(audit: Audit) -> dict[int, Check]:
    return {id: stored_check(found) for id, found in audit.draws.exclude(checked=None).values_list("id", "found")}


def _estimate(audit: Audit) -> None:
    """Recall is left out while no mention that was checked is a person."""
    checks = list(_checks(audit).values())
    precision, recall = estimate(checks)
    audit.checked, audit.estimate = len(checks), {"precision": precision._asdict()} if checks else {}
    if any(check.is_person for check in checks):
        audit.estimate["recall"] = recall._asdict()
    audit.save(update_fields=["checked", "estimate"])


def _sample(draw: Draw, person: FrozenPerson) -> list[int]:
    return sample(person.members, draw.mention_id, draw.audit.seed)
