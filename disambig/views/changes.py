"""For a decision's page: what it changed, in which rows, and for whom."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.db.models import QuerySet

from disambig import store
from disambig.decisions.anchors import Anchor
from disambig.decisions.kinds import Kind
from disambig.engine.names import Name
from disambig.models import Column, Decision, Person, Project, Row, Status, Subject
from disambig.store.lookups import by_key

SHOWN = 20  # persons, and mentions
WITHOUT_PERSON: Mapping[str, str] = {
    Status.AMBIGUOUS: "ambiguous",
    Status.UNKNOWABLE: "cannot be known",
    Status.REJECTED: "not a person",
    Status.ABSENT: "no mention",
}
OUTCOMES: Mapping[str, str] = {
    Kind.NOT_A_PERSON: "not a person",
    Kind.UNKNOWABLE: "cannot be known",
    Kind.ADD_MENTION: "a mention",
}
EFFECTS: Mapping[str, tuple[str, str]] = {  # on the first person of a decision, and on the others
    Kind.NEW_PERSON: ("A new person", ""),
    Kind.NOT_A_PERSON: ("Taken out of the index", "Taken out of the index"),
    Kind.CONFIRM: ("Confirmed", "Confirmed"),
    Kind.MERGE: ("Keeps this id, and has all the mentions", "This id leads to the first"),
    Kind.KEEP_APART: ("Kept apart", "Kept apart"),
    Kind.SPLIT: ("A new person", "Keeps the other mentions"),
    Kind.KEEP_WHOLE: ("Kept as one person", ""),
}


class Who(NamedTuple):
    name: str
    key: str = ""  # if that is a person of the index


class PersonLine(NamedTuple):
    subject: Subject
    who: Who
    effect: str
    fields: list[tuple[str, str, str]]  # each with its value before and after


class MentionLine(NamedTuple):
    anchor: Anchor
    row: Row | None  # none if its table was deleted
    column: Column | None
    before: Who | None  # none if that was not recorded
    after: Who


def described(project: Project, decision: Decision) -> dict[str, Any]:
    changes, subjects = store.changes(decision, SHOWN), list(decision.subjects.defer("members", "proposed")[:SHOWN])
    mentions = changes.mentions
    owners = [_owner(decision, subjects, at) for at in range(len(mentions))]
    keys = {*(one.key for one in subjects), *(key for _, key, _ in mentions), *owners} - {""}
    now = by_key(project.generation, keys) if project.generation else {}
    names = {key: one.name for key, one in now.items()} | {one.key: one.identity[0] for one in subjects}
    who = {key: Who(names.get(key, key), key if key in now else "") for key in keys}
    rows = _by_key(project, Row.objects.all(), [anchor.row for anchor, *_ in mentions])
    columns = _by_key(project, Column.objects.all(), [anchor.column for anchor, *_ in mentions])
    lines = [
        MentionLine(
            anchor,
            rows.get(anchor.row),
            columns.get(anchor.column),
            who[key] if key else Who(WITHOUT_PERSON[status]) if status in WITHOUT_PERSON else None,
            who[owner] if owner else Who(OUTCOMES.get(decision.kind, "")),
        )
        for (anchor, key, status), owner in zip(mentions, owners, strict=True)
    ]
    return {
        "persons": [
            PersonLine(one, who[one.key], _effect(decision, one, at), _fields(decision, one, changes.persons, names))
            for at, one in enumerate(subjects)
        ],
        "more_persons": decision.subjects.count() - len(subjects),
        "mentions": _corrected(*lines) if decision.kind == Kind.CORRECT else lines,
        "more_mentions": len(decision.anchors) - len(mentions),
    }


def _owner(decision: Decision, subjects: list[Subject], position: int) -> str:
    """The key of the person whom the decision gave its anchor at that position to, if any."""
    if decision.kind == Kind.ACCEPT:
        return next(str(key) for key, (start, end) in decision.details["answered"].items() if start <= position < end)
    return subjects[0].key if subjects and decision.kind not in OUTCOMES else ""


def _corrected(before: MentionLine, after: MentionLine) -> list[MentionLine]:
    def reading(anchor: Anchor) -> Who:
        parts = ", ".join(f"{part} {text}" for part, text in zip(Name._fields, anchor.name, strict=True) if text)
        return Who(f"“{anchor.text}”: {parts}")

    return [after._replace(before=reading(before.anchor), after=reading(after.anchor))]


def _effect(decision: Decision, subject: Subject, position: int) -> str:
    if subject.key in decision.details.get("founded", ()):
        return "A new person"
    if member := next((keys[0] for keys in decision.details.get("joined", ()) if subject.key in keys[1:]), None):
        return f"Merged into {member}"
    return EFFECTS.get(decision.kind, ("", ""))[position > 0]


def _fields(
    decision: Decision, subject: Subject, overwritten: Mapping[str, dict[str, Any]], names: Mapping[str, str]
) -> list[tuple[str, str, str]]:
    if subject.key in decision.details.get("founded", ()):
        return []
    before = dict(zip(Person.IDENTITY, subject.identity, strict=False)) | overwritten.get(subject.key, {})
    after = dict(decision.details.get("changes", {}).get(subject.key, {}))
    if (chosen := decision.details.get("name_of")) in names and "name" in overwritten.get(subject.key, {}):
        after["name"] = names[chosen]
    after.pop("seeded", None)
    return [(field.replace("_", " "), _text(before.get(field)), _text(value)) for field, value in after.items()]


def _text(value: object) -> str:
    return "; ".join(value) if isinstance(value, list) else str(value or "")


def _by_key(project: Project, stored: QuerySet[Any], keys: list[int]) -> dict[int, Any]:
    """Rows or columns, from the version of their table that is in the index, or else from the latest that has them."""
    found = stored.filter(key__in=keys, table__project=project, table__pending=None).select_related("table")
    return {one.key: one for one in found.order_by("table__live", "table_id")}
