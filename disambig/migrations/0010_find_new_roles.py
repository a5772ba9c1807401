"""Find the identifiers, dates and references among the context columns of the stored tables.

The first release read ids and dates from any context column. Now they count only under their own roles.
"""

from django.db import migrations

BLOCK = 1 << 32  # the ids of one table's rows
ROWS_READ = 20_000


def find_roles(apps, schema_editor):
    for stored in apps.get_model("disambig", "Table").objects.filter(pending=None):
        first = stored.pk * BLOCK
        rows = apps.get_model("disambig", "Row").objects.filter(id__gte=first, id__lt=first + ROWS_READ)
        find_in(list(stored.columns.order_by("position")), list(rows.order_by("id").values_list("cells", flat=True)))


def find_in(columns, rows):
    from disambig.engine.columns import detect_roles
    from disambig.table import NAME_ROLES, Column, Role, Table

    plain = tuple(Column(one.header, [row[one.position] for row in rows], Role(one.role)) for one in columns)
    people = [one.position for one in columns if one.role in NAME_ROLES]
    found = detect_roles(Table("", "", plain, range(len(rows))), people)
    for one, column in zip(columns, found.columns, strict=True):
        if one.role == Role.CONTEXT and column.role in (Role.IDENTIFIER, Role.DATE, Role.REFERENCE):
            one.role, one.identifies = column.role.value, column.identifies
            one.save()


class Migration(migrations.Migration):
    dependencies = [("disambig", "0009_effects_by_key")]

    operations = [
        migrations.RemoveField(model_name="table", name="all_roles"),
        migrations.RunPython(find_roles, migrations.RunPython.noop),
    ]
