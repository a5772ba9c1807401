"""What a decision must pass before it is recorded. Each check returns what it has looked up."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from django.db.models import Q

from disambig.decisions.anchors import Anchor
from disambig.engine.identifiers import clash
from disambig.models import Decision, Kind, Person
from disambig.models.index import MentionQuerySet
from disambig.models.queries import among
from disambig.store.cells import Found
from disambig.store.errors import Refused
from disambig.store.log import Desk
from disambig.store.lookups import by_key, family, kept_apart, standing

Chosen = Iterable[str] | MentionQuerySet  # mentions, by their refs or by a query
GONE = "That person is no longer in the index."
REPLACED = "A run has just changed these mentions. Look again first."


def mentions(desk: Desk, chosen: Chosen) -> list[tuple[Anchor, Found]]:
    """Mentions that nobody has decided on, or whose decisions the expert had before them."""
    located = desk.cells.of(chosen) if isinstance(chosen, MentionQuerySet) else desk.cells.by_ref(chosen)
    found = [(cell.anchor(one.start, one.end, one.name), one) for cell, one in located]
    if not found:
        raise Refused(REPLACED if isinstance(chosen, MentionQuerySet) else "Choose at least one mention.")
    undisputed(desk, (one for _, one in found))
    return found


def undisputed(desk: Desk, mentions: Iterable[Found]) -> None:
    ids = {id or 0 for one in mentions for id in (one.moved_by, one.read_by, one.vouched_by)}
    if desk.seen is not None and max(ids, default=0) > desk.seen:
        desk.refuse_unseen(among("id", ids))


def person(desk: Desk, key: str) -> Person:
    """Whoever the key stands for now."""
    if not (found := standing(desk.generation, [key]).get(key)):
        raise Refused(GONE)
    desk.persons[found.key] = found
    return found


def persons(desk: Desk, keys: Iterable[str], unless: Sequence[Kind] = ()) -> list[Person]:
    """The very persons that the expert saw, `unless` a decision of these kinds has changed them since."""
    keys = list(dict.fromkeys(keys))
    found = by_key(desk.generation, keys)
    desk.persons.update(found)
    if not keys:
        raise Refused("Choose at least one person.")
    if len(found) < len(keys):
        raise Refused(GONE)
    if merged := next((one for one in found.values() if one.successor), None):
        log = Decision.objects.in_force().filter(project=desk.generation.project_id, subjects__key=merged.key)
        raise Refused(f"{merged} has been merged into {person(desk, merged.key)}.", log.reverse()[:1])
    if unless:
        desk.refuse_unseen(among("subjects__key", keys) & Q(kind__in=unless))
    return [found[key] for key in keys]


def may_be_one(desk: Desk, persons: Sequence[Person]) -> None:
    keys = {person.key for person in persons}
    for pair, id in kept_apart(desk.generation, family(desk.generation, keys)):
        if pair <= keys:
            decision = Decision.objects.get(pk=id)
            raise Refused(f"They were told apart by {decision.user}: {decision}. Undo that first.", [decision])
    for ours, theirs in combinations([person.identifiers for person in persons if person.identifiers], 2):
        if scheme := clash(ours, theirs):
            raise Refused(f"They have different {scheme} identifiers. Correct the wrong one first.")
