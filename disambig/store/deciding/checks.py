"""What a decision must pass before it is recorded. Each check returns what it has looked up."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from disambig.decisions.anchors import Anchor
from disambig.engine.identifiers import clash
from disambig.models import ANSWERED, Decision, Kind, Person
from disambig.store.deciding.cells import Found, resolve
from disambig.store.deciding.errors import Refused
from disambig.store.deciding.log import Desk
from disambig.store.lookups import by_key, kept_apart, standing

GONE = "That person is no longer in the index."


def mentions(desk: Desk, refs: Iterable[str]) -> list[tuple[Anchor, Found]]:
    """Mentions that nobody has answered for, or whose answer the expert had before them."""
    found = []
    for anchor, cell, mention in resolve(desk.generation, refs):
        desk.at_hand.cells[anchor[:2]] = cell
        found.append((anchor, mention))
    if not found:
        raise Refused("Choose at least one mention.")
    answers = {one.decision or 0 for _, one in found if one.status in ANSWERED}
    if unseen := {answer for answer in answers if answer > (desk.seen or 0)}:
        raise overtaken(Decision.objects.filter(id__in=unseen))
    return found


def person(desk: Desk, key: str) -> Person:
    """Whoever the key stands for now."""
    if not (found := standing(desk.generation, [key])):
        raise Refused(GONE)
    return found[key]


def persons(desk: Desk, keys: Iterable[str], unless: Sequence[Kind] = ()) -> list[Person]:
    """The very persons that the expert saw, `unless` a decision of these kinds has changed them since."""
    keys = list(dict.fromkeys(keys))
    found = by_key(desk.generation, keys)
    desk.at_hand.persons |= found
    if not keys:
        raise Refused("Choose at least one person.")
    if len(found) < len(keys):
        raise Refused(GONE)
    log = Decision.objects.in_force().filter(project=desk.generation.project_id)
    if merged := next((one for one in found.values() if one.successor), None):
        merges = log.filter(kind=Kind.MERGE, subjects__key=merged.key).reverse()[:1]
        raise Refused(f"{merged} has been merged into {person(desk, merged.key)}.", merges)
    if desk.seen is not None and unless:
        unseen = log.filter(id__gt=desk.seen, kind__in=unless).values_list("id", "subjects__key")
        if changed := {id for id, key in unseen if key in found}:
            raise overtaken(log.filter(id__in=changed))
    return [found[key] for key in keys]


def may_be_one(desk: Desk, persons: Sequence[Person]) -> None:
    names = {person.key: person.name for person in persons}
    for pair, decision in kept_apart(desk.generation, names):
        if pair <= names.keys():
            raise Refused(f"They were told apart by {decision.user}: {decision}. Undo that first.", [decision])
    for ours, theirs in combinations([person.identifiers for person in persons if person.identifiers], 2):
        if scheme := clash(ours, theirs):
            raise Refused(f"They have different {scheme} identifiers. Correct the wrong one first.")


def overtaken(decisions: Iterable[Decision]) -> Refused:
    first, *_ = decisions = list(decisions)
    return Refused(f"{first.user} has decided this already: {first}. Nothing was changed.", decisions)
