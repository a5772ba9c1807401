"""Truths and results as they are kept in folders."""

import csv
import json
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from disambig.engine.names import Name
from disambig.errors import InputError
from disambig.evaluation.scores import score
from disambig.evaluation.texts import find
from disambig.evaluation.truth import COLUMN, FIRST_ROW, Label, Truth, as_written
from disambig.exports.csv_files import unescape
from disambig.exports.records import MentionRecord, PersonRecord
from disambig.sheets.limits import MAX_CELL_LENGTH

Row = dict[str, str]


def evaluate(truth: Path, result: Path, rows: Container[int] | None = None) -> dict[str, float]:
    """Score what `personindex index` wrote against a truth in either format."""
    true = read_truth(truth)
    if not true.labels:
        raise InputError(f"{truth} labels no mention, so there is nothing to score")
    mentions = read_mentions(result)
    if mentions and not any(mention.column in true.columns for mention in mentions):
        raise InputError(f"{result} has no mention in the truth's columns ({', '.join(true.columns)})")
    return score(true, mentions, read_persons(result) if true.persons else (), rows)


def read_truth(folder: Path) -> Truth:
    with _faults(folder):
        if (folder / "gold.csv").exists():
            return _gold(folder)
        if (folder / "person-index.csv").exists():
            return _four_files(folder)
    raise InputError(f"{folder} holds no truth: there is neither a gold.csv nor a person-index.csv")


def read_mentions(folder: Path) -> list[MentionRecord]:
    with _faults(folder / "mentions.csv"):
        return [_mention(defaultdict(str, row), row["person_id"]) for row in read_rows(folder / "mentions.csv")]


def read_persons(folder: Path) -> list[PersonRecord]:
    """With only the fields that are scored."""
    with _faults(folder / "persons.csv"):
        rows = read_rows(folder / "persons.csv")
        return [PersonRecord(r["person_id"], "", r["first"], r["middle"], r["last"], "", "", 0, ()) for r in rows]


def read_rows(path: Path) -> list[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_LENGTH))
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, restval=""))


@contextmanager
def _faults(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"{error.filename} is missing") from error
    except KeyError as error:
        raise InputError(f"{path} lacks the column, key or id {error}") from error
    except (ValueError, TypeError, csv.Error) as error:
        raise InputError(f"{path} cannot be read: {error}") from error


def _mention(row: Row, person: str) -> MentionRecord:
    return MentionRecord(
        **{key: row[key] for key in ("file", "sheet", "title", "first", "middle", "last", "suffix", "status")},
        row=int(row["row"]),
        text=unescape(row["text"]),
        column=unescape(row["column"]),
        start=int(row["start"] or 0),
        end=int(row["end"] or 0),
        person_id=person,
        confidence=float(row["confidence"] or 0),
        candidates=tuple(row["candidates"].split()),
    )


def _label(row: Row) -> Label:
    name = row["first"], row["middle"], row["last"]
    start = int(row["start"]) if row.get("start") else None
    return Label(int(row["row"]), unescape(row["column"]), unescape(row["text"]), row["person"], *name, start=start)


def _gold(folder: Path) -> Truth:
    meta = json.loads((folder / "meta.json").read_text(encoding="utf-8-sig"))
    labels = [_label(row) for row in read_rows(folder / "gold.csv")]
    persons = read_rows(folder / "persons.csv") if (folder / "persons.csv").exists() else []
    return Truth(
        labels,
        [unescape(column) for column in meta["columns"]],
        meta["has_identity"],
        meta["has_parse"],
        meta.get("partial", False),
        persons={row["person"]: Name(row["first"], row["middle"], row["last"]) for row in persons},
    )


def _four_files(folder: Path) -> Truth:
    """ambiguity.csv is not read: the published example lists only some, so they are derived from what is written."""
    index = read_rows(folder / "person-index.csv")
    names = {row["id"]: Name(row["firstname"], row["middlename"], row["lastname"]) for row in index}
    in_text = defaultdict(list)
    for row in read_rows(folder / "nm.csv"):
        in_text[row["cell"]].append(row["person"])
    labels = [
        label
        for number, row in enumerate(read_rows(folder / "messy-persons.csv"), FIRST_ROW)
        for label in _labels(number, row[COLUMN], in_text[row["id"]], names)
    ]
    return Truth(labels, [COLUMN], persons=as_written(labels), full_names=names)


def _labels(row: int, text: str, persons: Sequence[str], names: Mapping[str, Name]) -> Iterator[Label]:
    """The format says who is in a text, in order, but not how each is written."""
    position = 0
    for person in persons:
        found = find(names[person], text, position) or find(names[person], text, 0)
        if found is None:
            raise ValueError(f"nm.csv puts person {person} in row {row} of messy-persons.csv, which does not name them")
        match, name = found
        position = match.end()
        yield Label(row, COLUMN, match.group(), person, name.first, name.middle, name.last)
