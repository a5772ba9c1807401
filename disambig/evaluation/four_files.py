"""Write a generated challenge in its authors' format."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from disambig.engine.names import Name
from disambig.evaluation.generator import Challenge, Recipe
from disambig.evaluation.truth import COLUMN, FIRST_ROW, Truth, fitting

Rows = Iterator[Sequence[object]]


def write_challenge(challenge: Challenge, folder: Path) -> None:
    truth = challenge.truth
    fits = fitting((label.name for label in truth.labels), truth.full_names)
    folder.mkdir(parents=True, exist_ok=True)
    _write(folder / "messy-persons.csv", [("id", COLUMN), *enumerate(challenge.texts)])
    _write(folder / "person-index.csv", _index(truth))
    _write(folder / "nm.csv", _relations(truth, fits))
    _write(folder / "ambiguity.csv", _ambiguities(truth, fits))
    (folder / "settings.json").write_text(json.dumps(_settings(challenge.recipe), indent=2), encoding="utf-8")


def _write(path: Path, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def _index(truth: Truth) -> Rows:
    parts = "firstname", "middlename", "lastname"
    yield "id", *parts, *(f"{part} mentioned" for part in parts)
    for person, name in truth.full_names.items():
        written = truth.persons.get(person, Name())
        yield person, *name[:3], *(json.dumps(bool(name[part]) and written[part] == name[part]) for part in range(3))


def _relations(truth: Truth, fits: dict[Name, list[str]]) -> Rows:
    yield "cell", "person", "ambiguous"
    for label in truth.labels:
        yield label.row - FIRST_ROW, label.person, json.dumps(len(fits[label.name]) > 1)


def _ambiguities(truth: Truth, fits: dict[Name, list[str]]) -> Rows:
    yield "cell", "reason", "persons", "correct person"
    for label in truth.labels:
        if others := [person for person in fits[label.name] if person != label.person]:
            yield label.row - FIRST_ROW, label.text, ",".join([label.person, *others]), label.person


def _settings(recipe: Recipe) -> dict[str, int]:
    return {
        "personIndexSize": recipe.persons,
        "messyDataSize": recipe.texts,
        "lastnameAmbiguityGroupSize": recipe.same_last.size,
        "firstnameAmbiguityGroupSize": recipe.same_first.size,
        "doubleNameSize": recipe.middle_names,
        "maxPersonsCount": recipe.max_per_text,
        "lastnameAmbiguityGroupCount": recipe.same_last.count,
        "firstnameAmbiguityGroupCount": recipe.same_first.count,
    }
