"""Taking in what a preview shows. The tables are stored unseen, and then all go live as one change."""

from collections.abc import Callable, Iterator
from typing import Any

from django.db import transaction

from disambig import models
from disambig.engine.constraints import Namesakes
from disambig.errors import InputError
from disambig.models import Upload
from disambig.store.tables import save_table
from disambig.table import Table
from disambig.uploads import changes, deleting, lists, roles, storage
from disambig.uploads.choices import Choices, is_unicode, sheet_id
from disambig.uploads.overlaps import Overlap, find_overlaps
from disambig.uploads.preview import options_of, sheets_of
from disambig.uploads.roles import Shown
from disambig.uploads.versions import Version, Way, appended, replaced


class Overtaken(Exception):
    """The preview no longer says what adding the upload would do."""


def check(upload: Upload) -> None:
    """Refuse at once the choices that cannot be carried out."""
    choices = Choices(upload.choices)
    if not (sheets := [sheet for sheet in sheets_of(upload.preview) if choices.uses(sheet)]):
        raise InputError("There is no sheet to add.")
    if upload.content == Upload.Content.PEOPLE:
        if not (upload.preview.get("list") or {}).get("total"):
            raise InputError("This list changes nothing.")
        return
    for sheet in sheets:
        rows = list(_answers(sheet, choices).values())
        if way_of(sheet, choices) == Way.REPLACE and len(set(rows)) < len(rows):
            raise InputError("One row of the new file was chosen for two earlier rows. Choose it for one only.")
    if not roles.has_people([column for sheet in sheets for column in roles.checked(sheet["columns"], choices)]):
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
        for (table, row_keys, column_keys, previous, change), remembered in list(_versions(upload)):
            fields = {"pending": upload, "previous": previous, "change": change, **remembered}
            stored.append(save_table(upload.project, table, row_keys, column_keys, **fields))
        _go_live(upload, stored, before, finish)
    except BaseException:
        deleting.delete_unfinished(stored)
        raise


def way_of(sheet: Shown, choices: Choices) -> str:
    if not (overlap := sheet.get("overlap")):
        return Way.SEPARATE
    chosen = choices.get("way", sheet["id"])
    return chosen if chosen in overlap["ways"] else str(overlap["way"])


def encoding_of(upload: Upload) -> str:
    """That of its last file that is not Unicode, if there is one."""
    return next(filter(None, map(_encoding, reversed(upload.preview["files"]))), "")


def _go_live(upload: Upload, stored: list[models.Table], before: set[int], finish: Callable[[], None]) -> None:
    project = upload.project
    with changes.recorded(project, f"Uploaded {upload}"):
        if _live(project) != before:
            raise Overtaken
        finish()
        for table in stored:
            changes.put_to_use(table)
        if (namesakes := Choices(upload.choices).get("setting", "namesakes")) in list(Namesakes):
            models.Project.objects.filter(pk=project.pk).update(namesakes=namesakes)


def _versions(upload: Upload) -> Iterator[tuple[Version, dict[str, Any]]]:
    """Each table to store, and what its next version is to remember of how its file was read."""
    choices = Choices(upload.choices)
    files = [file for file in upload.preview["files"] if "sheets" in file]
    tables = {sheet_id(file["id"], table): table for file in files for table in storage.read(upload, file["id"]).tables}
    overlaps = find_overlaps(upload.project, tables)
    for file in files:
        unticked = [sheet["name"] for sheet in file["sheets"] if not choices.uses(sheet)]
        for sheet in filter(choices.uses, file["sheets"]):
            version = _version(sheet, tables[sheet["id"]], overlaps.get(sheet["id"]), choices)
            yield version, {"encoding": _encoding(file), "unticked": unticked}


def _version(sheet: Shown, table: Table, overlap: Overlap | None, choices: Choices) -> Version:
    if (overlap and overlap.fingerprint) != sheet.get("overlap", {}).get("fingerprint"):
        raise Overtaken
    table, way = roles.with_roles(table, roles.checked(sheet["columns"], choices)), way_of(sheet, choices)
    if not overlap or way == Way.SEPARATE:
        return Version(table)
    if way == Way.APPEND:
        return appended(overlap, table, update=choices.get("update", sheet["id"]) == "yes")
    return replaced(overlap, table, _answers(sheet, choices))


def _encoding(file: Shown) -> str:
    return "" if is_unicode(file.get("encoding")) or "error" in file else str(file["encoding"])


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
