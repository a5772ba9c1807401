from typing import Any

from django.db import migrations


def leave_room(apps: Any, schema_editor: Any) -> None:
    """For a second version of each row in its own page. It applies to the rows that are stored from now on."""
    if schema_editor.connection.vendor == "postgresql":
        for table in ("disambig_group", "disambig_person"):
            schema_editor.execute(f"ALTER TABLE {table} SET (fillfactor = 45)")


class Migration(migrations.Migration):
    dependencies = [("disambig", "0011_members_recorded_later")]

    operations = [
        migrations.RemoveIndex(model_name="group", name="vouched_groups"),
        migrations.RunPython(leave_room, migrations.RunPython.noop),
    ]
