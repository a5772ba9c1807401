"""The key and the name of a person whom an expert brings into the index."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from disambig.engine.ids import free_id
from disambig.engine.mentions import read_name
from disambig.engine.names import Name, whole
from disambig.models import Person
from disambig.store.deciding.errors import Refused
from disambig.store.deciding.log import Desk, Named, last_decision

PARTS = ("first", "middle", "last", "suffix")


def founded(desk: Desk, readings: Sequence[tuple[str, Name]], name: str) -> Named:
    """A new person with these spellings, under `name` or else the fullest of them."""
    counts = Counter(parts for _, parts in readings)
    fullest = max(counts, key=lambda parts: (len(parts.first.strip(".")) > 1, bool(parts.last), counts[parts]))
    values = with_parts({"name": name} if name.strip() else {part: getattr(fullest, part) for part in PARTS})
    generation = desk.generation
    taken = set(Person.objects.filter(generation=generation).values_list("key", flat=True))
    key = free_id(f"{readings[0][0]} {last_decision(generation.project)}", taken)
    return Named(key, [values["name"], *(values[part] for part in PARTS), []], {whole(*one) for one in readings})


def with_parts(values: Mapping[str, Any]) -> dict[str, Any]:
    """The values with both a name and its parts, whichever of the two was given."""
    name = values.get("name", "").strip()
    parts = {part: values.get(part, "").strip() for part in PARTS}
    if not any(parts.values()):
        read = read_name(name)
        parts = {part: getattr(read, part) for part in PARTS} if any(read) else parts | {"last": name}
    if not (name := name or " ".join(filter(None, parts.values()))):
        raise Refused("A person needs a name.")
    return {**values, "name": name, **parts}
