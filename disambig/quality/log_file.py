"""decisions.csv: the whole log, a line for each decision."""

import json
from collections.abc import Hashable, Iterator
from datetime import UTC
from typing import Any

from disambig.decisions.anchors import anchors_of
from disambig.exports.csv_files import write_csv
from disambig.models import Column, Decision, Kind, Project, Row
from disambig.models.bulk import chunks

HEADER = (
    *("decision", "when", "who", "kind", "summary", "queue", "batch", "bulk", "in_force", "retracts", "retracted_by"),
    *("person_ids", "names", "file", "sheet", "row", "column", "text", "mentions", "shown", "details"),
)
PAGE = 200
Place = tuple[str, str, int | None, str]


def decisions_csv(project: Project) -> Iterator[bytes]:
    return write_csv(HEADER, _lines(project))


def _lines(project: Project) -> Iterator[tuple[Hashable, ...]]:
    """The log as it stands when the download begins."""
    undoes = dict(project.decisions.values_list("id", "retracts"))
    undone_by = {undone: id for id, undone in undoes.items() if undone}
    for ids in chunks(undoes, PAGE):
        page = list(Decision.objects.filter(id__in=ids).select_related("user").prefetch_related("subjects"))
        places = _places(project, {anchor[0] for decision in page for anchor in decision.anchors})
        yield from (_line(decision, undone_by.get(decision.pk), places) for decision in page)


def _line(decision: Decision, undone_by: int | None, places: dict[tuple[int, int], Place]) -> tuple[Hashable, ...]:
    """A decision on many mentions gives the first in columns of its own, and all of them under `mentions`."""
    mentions = [(*places.get(one[:2], ("", "", None, "")), one.text, one.start) for one in anchors_of(decision.anchors)]
    subjects = decision.subjects.all()
    return (
        decision.pk,
        decision.created.astimezone(UTC).isoformat(timespec="seconds"),
        decision.user.get_username(),
        decision.kind,
        decision.summary,
        decision.queue,
        decision.batch,
        "yes" if decision.batch > 1 or decision.kind == Kind.RULE else "no",
        "" if decision.retracts_id else "no" if undone_by else "yes",
        decision.retracts_id,
        undone_by,
        tuple(subject.key for subject in subjects),
        tuple(subject.identity[0] for subject in subjects),
        *(mentions[0][:5] if mentions else [None] * 5),
        *map(_json, (mentions, decision.shown, decision.details)),
    )


def _places(project: Project, row_keys: set[int]) -> dict[tuple[int, int], Place]:
    """By row and column key: where a cell stands now, or else in the last version that held it."""
    columns: dict[int, list[Column]] = {}
    for column in Column.objects.filter(table__project=project, table__pending=None).select_related("table"):
        columns.setdefault(column.table_id, []).append(column)
    places: dict[tuple[int, int], Place] = {}
    for chunk in chunks(row_keys):
        rows = Row.objects.filter(key__in=chunk, table__in=columns).order_by("table__live", "table_id")
        for key, table, number in rows.values_list("key", "table", "number"):
            for column in columns[table]:
                places[key, column.key] = (column.table.file, column.table.sheet, number, column.header)
    return places


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False) if value else ""
