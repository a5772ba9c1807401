"""Taking in what a preview shows. The tables are stored unseen, and then all go live in one transaction."""

from collections.abc import Callable, Iterator

from django.db import transaction

from disambig import models
from disambig.errors import InputError
from disambig.models import Upload
from disambig.store import request_run
from disambig.store.tables import save_table
from disambig.table import Role, Table
from disambig.uploads import deleting, lists, reading
from disambig.uploads.choices import Choices, holds_people, sheet_id, with_roles
from disambig.uploads.overlaps import find_overlaps
from disambig.uploads.preview import Shown, options_of, sheets_of
from disambig.uploads.tables import check_roles
from disambig.uploads.versions import Version, Way, appended, replaced


class Overtaken(Exception):
    """The preview no longer says what adding the upload would do."""


def check(upload: Upload) -> None:
    """Refuse at once the choices that cannot be carried out."""
    choices, sheets = Choices(upload.choices), _used(upload)
    if not sheets:
        raise InputError("There is no sheet to add.")
    if upload.content == Upload.Content.PEOPLE:
        if not (upload.preview.get("list") or {}).get("total"):
            raise InputError("This list changes nothing.")
        return
    for sheet in sheets:
        check_roles(_roles(sheet, choices))
        rows = list(_answers(sheet, choices).values())
        if way_of(sheet, choices) == Way.REPLACE and len(set(rows)) < len(rows):
            raise InputError("One row of the new file was chosen for two earlier rows. Choose it for one only.")
    if not any(holds_people(role) for sheet in sheets for role in _roles(sheet, choices)):
        raise InputError("No column is ticked as holding people. Tick those that do.")


def add(upload: Upload, finish: Callable[[], None]) -> None:
    """`finish` is called in the transaction that makes the change, and may raise to stop it."""
    if upload.preview.get("options") != options_of(upload):  # a request died between keeping them and reading
        raise Overtaken
    if upload.content == Upload.Content.PEOPLE:
        with transaction.atomic():
            if not lists.take_in(upload):
                raise Overtaken
            finish()
        return
    stored: list[models.Table] = []
    try:
        before = _live(upload.project)
        for table, row_keys, column_keys, previous, change in list(_versions(upload)):
            fields = {"pending": upload, "previous": previous, "change": change}
            stored.append(save_table(upload.project, table, row_keys, column_keys, **fields))
        _go_live(upload, stored, before, finish)
    except BaseException:
        deleting.delete_unfinished(stored)
        raise


@transaction.atomic
def _go_live(upload: Upload, stored: list[models.Table], before: set[int], finish: Callable[[], None]) -> None:
    project = upload.project.locked()
    if _live(project) != before:
        raise Overtaken
    finish()
    project.tables.filter(lineage__in=[table.lineage for table in stored]).update(live=False)
    project.tables.filter(pk__in=[table.pk for table in stored]).update(live=True, pending=None)
    request_run(project)


def _versions(upload: Upload) -> Iterator[Version]:
    choices = Choices(upload.choices)
    readable = (file["id"] for file in upload.preview["files"] if "sheets" in file)
    tables = {sheet_id(file, table): table for file in readable for table in reading.read(upload, file).tables}
    overlaps = find_overlaps(upload.project, tables)
    for sheet in _used(upload):
        table: Table = with_roles(tables[sheet["id"]], _roles(sheet, choices))
        overlap, way = overlaps.get(sheet["id"]), way_of(sheet, choices)
        if (overlap and overlap.fingerprint) != sheet.get("overlap", {}).get("fingerprint"):
            raise Overtaken
        if not overlap or way == Way.SEPARATE:
            yield Version(table)
        elif way == Way.APPEND:
            yield appended(overlap, table)
        else:
            yield replaced(overlap, table, _answers(sheet, choices))


def _used(upload: Upload) -> list[Shown]:
    choices = Choices(upload.choices)
    return [sheet for sheet in sheets_of(upload.preview) if choices.uses(sheet["id"], sheet.get("copy", False))]


def _roles(sheet: Shown, choices: Choices) -> list[Role]:
    return [choices.role(column["id"], column["role"]) for column in sheet["columns"]]


def way_of(sheet: Shown, choices: Choices) -> str:
    if not (overlap := sheet.get("overlap")):
        return Way.SEPARATE
    chosen = choices.get("way", sheet["id"])
    return chosen if chosen in overlap["ways"] else str(overlap["way"])


def _answers(sheet: Shown, choices: Choices) -> dict[int, int]:
    """For the key of each row that was asked about, the position of the row that the user says it has become."""
    return {
        doubt["key"]: int(option["at"])
        for doubt in sheet.get("overlap", {}).get("doubts", ())
        for option in doubt["options"]
        if (choices.get("row", doubt["key"]) or doubt["suggested"]) == option["at"]
    }


def _live(project: models.Project) -> set[int]:
    return set(project.tables.filter(live=True).values_list("id", flat=True))
