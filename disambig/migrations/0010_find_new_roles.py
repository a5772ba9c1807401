"""Find the identifiers, dates and references among the context columns of the stored tables.

The first release read ids and dates from any context column. Now they count only under their own roles.
"""

import logging
from typing import Any

from django.apps.registry import Apps
from django.db import migrations

BLOCK = 1 << 32  # the ids of one table's rows
ROWS_READ = 2000  # spread over the table
NEW_ROLES = ("identifier", "date", "reference")


def find_roles(apps: Apps, schema_editor: object) -> None:
    """The detection is the program's of the day. If it fails, the table keeps its roles and the database opens."""
    for stored in apps.get_model("disambig", "Table").objects.filter(pending=None):
        columns = list(stored.columns.order_by("position"))
        if not any(one.role == "context" for one in columns):
            continue
        count = min(stored.size, ROWS_READ)
        ids = [stored.pk * BLOCK + at * stored.size // count for at in range(count)]
        rows = apps.get_model("disambig", "Row").objects.in_bulk(ids)
        try:
            found = detected(columns, [rows[id].cells for id in sorted(rows)])
        except Exception:
            logging.getLogger(__name__).exception("No identifiers or dates were looked for in %s.", stored.file)
            continue
        for one, (role, identifies) in zip(columns, found, strict=True):
            if one.role == "context" and role in NEW_ROLES:
                one.role, one.identifies = role, identifies
                one.save()


def detected(columns: list[Any], rows: list[list[str]]) -> list[tuple[str, int | None]]:
    """For each column, its role and the position of the column that it identifies."""
    from disambig.engine.columns import detect_roles
    from disambig.table import NAME_ROLES, Column, Role, Table

    plain = tuple(Column(one.header, [row[one.position] for row in rows], Role(one.role)) for one in columns)
    people = [one.position for one in columns if one.role in NAME_ROLES]
    found = detect_roles(Table("", "", plain, range(len(rows))), people)
    return [(column.role.value, column.identifies) for column in found.columns]


class Migration(migrations.Migration):
    dependencies = [("disambig", "0009_effects_by_key")]

    operations = [
        migrations.RemoveField(model_name="table", name="all_roles"),
        migrations.RunPython(find_roles, migrations.RunPython.noop),
    ]
