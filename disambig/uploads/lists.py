"""A list of people, or an edited persons.csv, compared with the index and taken in as one decision."""

from collections.abc import Sequence
from typing import Any

from disambig import store
from disambig.errors import InputError
from disambig.indexing.people import ListedPerson, read_people, with_ids
from disambig.models import Kind, Person, Project, Subject, Upload
from disambig.store.deciding.founding import PARTS
from disambig.store.lookups import by_key
from disambig.table import Table
from disambig.uploads import storage
from disambig.uploads.choices import Choices

Values = dict[str, Any]
Edits = dict[str, Values]  # by key
SHOWN = 200


def compare(upload: Upload, tables: Sequence[Table]) -> dict[str, Any]:
    """What taking the list in would do. Exactly that is kept for `take_in`."""
    try:
        people = with_ids(read_people(tables))
    except InputError as error:
        return {"error": str(error)}
    project = upload.project
    seen = store.last_decision(project)
    known = by_key(project.generation, (one.id for one in people)) if project.generation else {}
    known = {key: one for key, one in known.items() if one.successor or one.listed}
    new = {one.id: _founding(one) for one in people if one.id not in known}
    standing = [(one, known[one.id]) for one in people if one.id in known and not known[one.id].successor]
    edits = {one.id: values for one, person in standing if (values := _edits(one, person))}
    news, older = _divided(edits, _replaced_values(project))
    if not (with_older := Choices(upload.choices).get("use", "older") == "yes"):
        edits = news
    storage.keep_json(upload, "list.json", {"new": new, "edits": edits, "seen": seen})
    return {
        "total": len(new) + len(edits),
        "new": len(new),
        "edited": len(edits),
        "same": len(standing) - len(edits),
        "merged": len(known) - len(standing),
        "older": len(older),
        "with_older": with_older,
        "older_shown": [_described(known[key], values) for key, values in list(older.items())[:SHOWN]],
        "new_shown": [{"id": key, **values} for key, values in list(new.items())[:10]],
        "edits_shown": [_described(known[key], values) for key, values in list(edits.items())[:SHOWN]],
    }


def take_in(upload: Upload) -> bool:
    """False if a decision since the preview stands in the way."""
    if not (kept := storage.fetch_json(upload, "list.json")):
        return False
    project, people = upload.project.locked(), kept["new"] | kept["edits"]
    since = Subject.objects.filter(decision__project=project, decision__gt=kept["seen"])
    touched = since.filter(decision__kind__in=[Kind.EDIT, Kind.MERGE, Kind.SEED]).values_list("key", flat=True)
    if not people.keys().isdisjoint(touched):
        return False
    origin = store.Origin(project, upload.user, "files", token=upload.token, seen=kept["seen"])
    try:
        store.seed(origin, people, str(upload)) if kept["new"] else store.edit(origin, people)
    except store.Refused:
        return False
    return True


def _founding(listed: ListedPerson) -> Values:
    return {"name": listed.display, **_parts(listed), **_extras(listed)}


def _edits(listed: ListedPerson, person: Person) -> Values:
    """What differs. A name and its parts may each have been edited alone, and then the other follows."""
    values = {"name": listed.display, **(_parts(listed) if listed.has_parts else {}), **_extras(listed)}
    return {field: value for field, value in values.items() if _plain(value) != _plain(getattr(person, field))}


def _replaced_values(project: Project) -> set[tuple[str, str, str]]:
    """The key, field and value of what experts' edits have overwritten. A list that has it may be older than they."""
    log = project.decisions.in_force().filter(kind__in=[Kind.EDIT, Kind.SEED])
    subjects = Subject.objects.filter(decision__in=log, decision__kind=Kind.EDIT)
    identities = {(id, key): identity for id, key, identity in subjects.values_list("decision", "key", "identity")}
    written: dict[str, Values] = {}
    replaced = set()
    for id, details in log.values_list("id", "details"):
        for key, values in details["changes"].items():
            if identity := identities.get((id, key)):
                before = written.get(key, {}) | dict(zip(Person.IDENTITY, identity, strict=True))
                replaced |= {(key, field, _plain(before.get(field, ""))) for field in values}
            written[key] = written.get(key, {}) | values
    return replaced


def _divided(edits: Edits, replaced: set[tuple[str, str, str]]) -> tuple[Edits, Edits]:
    """The edits that are news, and those that would put back what an expert has changed."""
    news: Edits = {}
    older: Edits = {}
    for key, values in edits.items():
        for field, value in values.items():
            (older if (key, field, _plain(value)) in replaced else news).setdefault(key, {})[field] = value
    return news, older


def _parts(listed: ListedPerson) -> Values:
    return {part: getattr(listed.name, part) for part in PARTS}


def _extras(listed: ListedPerson) -> Values:
    values = {field: getattr(listed, field) for field in ("other_names", "identifiers", "note")}
    return {field: value for field, value in values.items() if value is not None}


def _plain(value: str | Sequence[str]) -> str:
    """As it is shown, and without the differences in white space that a spreadsheet program makes."""
    return " ".join((value if isinstance(value, str) else "; ".join(value)).split())


def _described(person: Person, values: Values) -> dict[str, Any]:
    fields = [(one.replace("_", " "), _plain(getattr(person, one)), _plain(value)) for one, value in values.items()]
    return {"id": person.key, "name": person.name, "fields": fields}
