"""A list of people, or an edited export of them, compared with the index and taken in as one decision."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from disambig import store
from disambig.engine.identifiers import normalised
from disambig.engine.lexicon import fold
from disambig.errors import InputError
from disambig.indexing.people import ListedPerson, read_people, with_ids
from disambig.indexing.people_columns import OWN_ID
from disambig.models import Kind, Person, Project, Subject, Upload
from disambig.store.lookups import by_key
from disambig.table import Table
from disambig.uploads import storage
from disambig.uploads.choices import Choices

Values = dict[str, Any]  # by field
Edits = dict[str, Values]  # by key
PARTS = ("first", "middle", "last", "suffix")
SHOWN = 200


def compare(upload: Upload, tables: Sequence[Table]) -> dict[str, Any]:
    """What taking the list in would do. Exactly that is kept for `take_in`."""
    choices, project = Choices(upload.choices), upload.project
    about = {"headers": list(dict.fromkeys(column.header for table in tables for column in table.columns))}
    try:
        read = read_people(tables, choices.get("id", "list") or None)
    except InputError as error:
        return about | {"error": str(error)}
    seen, history = store.last_decision(project), _history(project)
    same_people, with_older = (choices.get("use", what) == "yes" for what in ("same", "older"))
    people, known, clashes = _identify(project, with_ids(read), history, same_people)
    new = {key: {"name": one.display, **_parts(one), **_extras(one)} for key, one in people.items() if key not in known}
    standing = [key for key, person in known.items() if not person.successor]
    differing = {key: values for key in standing if (values := _edits(people[key], known[key], history))}
    news, older = _divided(differing, history)
    edits = differing if with_older else news
    unedited = {key: half for key, values in edits.items() for half in _halves(people[key]) if _follows(half, values)}
    storage.keep_json(upload, "list.json", {"new": new, "edits": edits, "seen": seen, "unedited": unedited})
    return about | {
        "rows": len(read),
        "id_header": next((one.id_header for one in read if one.id), ""),
        "ids_made": sum(not one.id for one in read),
        "made_before": sum(
            key.lstrip("0") != one.id.lstrip("0") and not key.startswith(one.id) for key, one in people.items()
        ),
        "total": len(new) + len(edits),
        "new": len(new),
        "edited": len(edits),
        "same": len(standing) - len(edits),
        "merged": len(known) - len(standing),
        "clashes": len(clashes),
        "clashes_shown": clashes[:10],
        "same_people": same_people,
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
    shown = {"unedited": kept["unedited"]}
    origin = store.Origin(project, upload.user, "files", token=upload.token, seen=kept["seen"], shown=shown)
    try:
        store.seed(origin, people, str(upload)) if kept["new"] else store.edit(origin, people)
    except store.Refused:
        return False
    return True


@dataclass
class History:
    """What the edits in force have left behind, by which a file shows itself to be older than they are."""

    replaced: set[tuple[str, str, str]] = field(default_factory=set)  # key, field and the value that was overwritten
    unedited: dict[str, list[Values]] = field(
        default_factory=dict
    )  # by key: a name or parts that a file left as it was


def _history(project: Project) -> History:
    log = project.decisions.in_force().filter(kind__in=[Kind.EDIT, Kind.SEED])
    subjects = Subject.objects.filter(decision__in=log).values_list("decision", "key", "identity")
    identities = {(id, key): identity for id, key, identity in subjects}
    written: Edits = {}
    history = History()
    for id, details, shown in log.values_list("id", "details", "shown"):
        founded = set(details.get("founded", ()))
        for key, values in details["changes"].items():
            if key not in founded and (identity := identities.get((id, key))):
                before = written.get(key, {}) | dict(zip(Person.IDENTITY, identity, strict=True))
                history.replaced |= {(key, name, _plain(before.get(name))) for name in values}
            written[key] = written.get(key, {}) | values
        for key, half in shown.get("unedited", {}).items():
            history.unedited.setdefault(key, []).append(half)
    return history


def _identify(
    project: Project, people: Sequence[ListedPerson], history: History, same_people: bool
) -> tuple[dict[str, ListedPerson], dict[str, Person], list[dict[str, str]]]:
    """Each row by its key in the index, the persons who have those keys already, and the rows whose ids clash.

    A row clashes if its id is that of someone else. Unless they are the `same_people`, it gets the id with "_2".
    """
    held = _held(project, people)
    clashing, ids = _clashing(people, held, history), {one.id for one in people}
    keyed, clashes = {}, []
    known: dict[str, Person] = {}
    for one in people:
        person = held.get(one.id)
        key = person.key if person else one.id
        second_key, second = next(_numbered_on(one, held, ids, history))
        if second and (one.id in clashing or _shared(one, second) > _shared(one, person)):
            key, person = second_key, second
        elif person and one.id in clashing:
            clashes.append({"id": one.id, "name": one.display, "holder": person.name, "key": second_key})
            key, person = (key, person) if same_people else (second_key, None)
        keyed[key] = one
        known |= {key: person} if person else {}
    return keyed, known, clashes


def _clashing(people: Sequence[ListedPerson], held: Mapping[str, Person], history: History) -> set[str]:
    """The ids of the rows that name someone else than the index has under that id."""
    pairs = [(one, held[one.id]) for one in people if one.id in held]
    strangers = {one.id for one, person in pairs if not _may_be(one, person, history)}
    exported = people[0].id_header == OWN_ID  # there, a name or two may have been typed over others
    if 2 * len(strangers) > len(pairs) and len(strangers) > 2 * exported:  # the list has a numbering of its own
        return {one.id for one, person in pairs if _words(one.display) != _words(person.name)}
    return set() if exported else strangers


def _held(project: Project, people: Sequence[ListedPerson]) -> dict[str, Person]:
    """The index's persons whose keys the list may mean, by the id that it would write for them.

    A spreadsheet program saves the id 0071 as 71, so leading zeros count only where both ids are in use. A list that
    was taken in without its ids left its people under ids made from their names.
    """
    if not project.generation:
        return {}
    keys = set(Person.objects.filter(generation=project.generation).values_list("key", flat=True))
    ids = {one.id for one in people}
    numbers = {key.lstrip("0"): key for key in sorted(keys - ids) if key.isdecimal()}
    made = with_ids([replace(one, id="") for one in people]) if people[0].id_header != OWN_ID else ()
    meant = {one.id: old.id for one, old in zip(people, made, strict=False) if old.id in keys and old.id not in ids}
    meant |= {id: numbers.pop(id.lstrip("0")) for id in sorted(ids - keys) if id.lstrip("0") in numbers}
    meant |= {key: key for key in keys if key in ids or key.rpartition("_")[0] in ids}
    persons = by_key(project.generation, meant.values())
    return {id: persons[key] for id, key in meant.items() if persons[key].successor or persons[key].listed}


def _numbered_on(
    listed: ListedPerson, held: Mapping[str, Person], taken: set[str], history: History
) -> Iterator[tuple[str, Person | None]]:
    """The keys from ID_2 on that are free, or are this person's since an earlier upload."""
    for key in (f"{listed.id}_{number}" for number in count(2)):
        if key not in taken and (key not in held or _may_be(listed, held[key], history)):
            yield key, held.get(key)


def _may_be(listed: ListedPerson, person: Person, history: History) -> bool:
    """Whether the row has a word of one of the person's names, or a name that the person had."""
    return bool(_shared(listed, person)) or (person.key, "name", listed.display) in history.replaced


def _shared(listed: ListedPerson, person: Person | None) -> int:
    return len(_words(listed.display) & _words(" ".join((person.name, *person.other_names)))) if person else 0


def _words(name: str) -> set[str]:
    words = {fold(word) for word in name.split()} - {""}
    return {word for word in words if len(word) > 1} or words


def _edits(listed: ListedPerson, person: Person, history: History) -> Values:
    """What differs. A name and its parts may each be edited alone: the other follows, and is no edit next time."""
    halves = [half for half in _halves(listed) if half not in history.unedited.get(person.key, ())]
    values = {name: value for half in halves or _halves(listed) for name, value in half.items()} | _extras(listed)
    return {name: value for name, value in values.items() if _plain(value) != _plain(_stored(person, name))}


def _halves(listed: ListedPerson) -> list[Values]:
    return [{"name": listed.display}, *([_parts(listed)] if listed.has_parts else [])]


def _follows(half: Values, edits: Values) -> bool:
    """Whether the other half of the name was edited, and this one was not."""
    return half.keys().isdisjoint(edits) and not edits.keys().isdisjoint(("name", *PARTS))


def _divided(edits: Edits, history: History) -> tuple[Edits, Edits]:
    """The edits that are news, and those that would put back what an expert has changed."""
    news: Edits = {}
    older: Edits = {}
    for key, values in edits.items():
        for name, value in values.items():
            (older if (key, name, _plain(value)) in history.replaced else news).setdefault(key, {})[name] = value
    return news, older


def _parts(listed: ListedPerson) -> Values:
    return {part: getattr(listed.name, part) for part in PARTS}


def _extras(listed: ListedPerson) -> Values:
    values = {name: getattr(listed, name) for name in ("other_names", "identifiers", "note")}
    return {name: value for name, value in values.items() if value is not None} | dict(listed.years)


def _stored(person: Person, name: str) -> Any:
    return normalised(person.identifiers) if name == "identifiers" else getattr(person, name)


def _plain(value: object) -> str:
    """As it is shown, and without the differences in white space that a spreadsheet program makes."""
    return " ".join(("; ".join(value) if isinstance(value, list | tuple) else str(value or "")).split())


def _described(person: Person, values: Values) -> dict[str, Any]:
    fields = [(one.replace("_", " "), _plain(getattr(person, one)), _plain(value)) for one, value in values.items()]
    return {"id": person.key, "name": person.name, "fields": fields}
