"""The direct effect of each kind of decision: the same at the click, and when a new generation replays the log."""

import time
from collections import deque
from collections.abc import Callable, Iterable

from django.db import transaction
from django.db.models import F

from disambig.models import Decision, Effect, Generation, Group, Kind, Mention, Person, Question, bulk
from disambig.store.deciding import on_mentions, on_persons
from disambig.store.deciding.change import AtHand, Change
from disambig.store.lookups import by_key

TURN = 0.025  # seconds of work


def _defer(change: Change, decision: Decision) -> None:
    question = Question.objects.filter(generation=change.generation, key=decision.details["question"])
    change.set_all(
        question.exclude(state=Question.State.DONE),
        state=Question.State.DEFERRED,
        note=decision.details["note"],
        decision_id=decision.pk,
    )


def _retract(change: Change, decision: Decision) -> None:
    for effect in Effect.objects.filter(generation=change.generation, decision=decision.retracts_id):
        change.put_back(effect.before)


EFFECTS: dict[str, Callable[[Change, Decision], None]] = {
    Kind.ASSIGN: on_mentions.assign,
    Kind.NEW_PERSON: on_mentions.assign,
    Kind.NOT_A_PERSON: on_mentions.reject,
    Kind.UNKNOWABLE: on_mentions.leave_unknown,
    Kind.ADD_MENTION: on_mentions.add,
    Kind.CORRECT: on_mentions.correct,
    Kind.RULE: on_mentions.follow_rule,
    Kind.CONFIRM: on_persons.confirm,
    Kind.MERGE: on_persons.merge,
    Kind.KEEP_APART: on_persons.close_duplicates,
    Kind.SPLIT: on_persons.split,
    Kind.KEEP_WHOLE: on_persons.close_namesakes,
    Kind.EDIT: on_persons.edit,
    Kind.SEED: on_persons.edit,
    Kind.DEFER: _defer,
    Kind.RETRACT: _retract,
}


@transaction.atomic(savepoint=False)
def lay_over(generation: Generation, decision: Decision, at_hand: AtHand) -> Change:
    """The counts are stale until the change is finished."""
    identities = at_hand.identities
    change = Change(generation, decision.pk, identities=identities, cells=at_hand.cells, subjects=at_hand.persons)
    if unread := identities.keys() - change.subjects.keys():
        change.subjects |= by_key(generation, unread)
    if absent := {key: identity for key, identity in identities.items() if key not in change.subjects}:
        change.add_persons(absent)
        change.subjects |= by_key(generation, absent)
    change.subjects = {key: change.subjects[key] for key in identities}
    EFFECTS[decision.kind](change, decision)
    if decision.kind != Kind.RETRACT:
        Effect.objects.create(generation=generation, decision=decision, before=change.before, missing=change.missing)
    return change


def replay(generation: Generation) -> None:
    """Lay over a bare proposal the decisions that were in force when its run began."""
    _lay_all(generation, known_to(generation))


def catch_up(generation: Generation, after: int) -> int:
    """Lay over it whatever the log holds after a decision, and return the last."""
    later = list(Decision.objects.filter(project=generation.project_id, id__gt=after))
    _lay_all(generation, later)
    return later[-1].pk if later else after


def _lay_all(generation: Generation, decisions: Iterable[Decision]) -> None:
    """Several at each turn with SQLite's lock, or a run would fall behind reviewers who take turns with it."""
    waiting = deque(decisions)
    while waiting:
        end = time.thread_time() + TURN
        with transaction.atomic(savepoint=False):
            turn = Change(generation)
            while waiting and time.thread_time() < end:
                decision = waiting.popleft()
                change = lay_over(generation, decision, AtHand(dict(decision.subjects.values_list("key", "identity"))))
                turn.groups |= change.groups
                turn.persons |= change.persons
            turn.finish()
        bulk.let_others_write()


def known_to(generation: Generation) -> list[Decision]:
    log = Decision.objects.filter(project=generation.project_id, id__lte=generation.through, retracts=None)
    return list(log.exclude(retraction__id__lte=generation.through))


@transaction.atomic
def rebuild(generation: Generation) -> None:
    """Make the stored index again from nothing but its proposal and the log."""
    generation.project.locked()
    generation.effects.all().delete()
    Mention.objects.of(generation.pk).update(group=F("proposed_group"), decision=None)
    groups = Group.objects.filter(generation=generation)
    groups.update(person=F("proposed_person"))
    Question.objects.filter(generation=generation).update(state=Question.State.OPEN, note="", decision=None)
    persons = Person.objects.filter(generation=generation)
    persons.update(identifiers=[], note="", confirmed=False, new_from=0, seeded=False)
    proposed = [(id, *values) for id, values in persons.values_list("id", "proposed")]
    bulk.update(Person, (*Person.IDENTITY, "successor"), proposed)
    Change(generation, groups=set(groups.values_list("id", flat=True)), persons={row[0] for row in proposed}).finish()
    replay(generation)
    catch_up(generation, generation.through)
