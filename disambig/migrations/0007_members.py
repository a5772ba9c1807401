from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def decision() -> Any:
    return models.ForeignKey(
        db_constraint=False,
        db_index=False,
        null=True,
        on_delete=django.db.models.deletion.DO_NOTHING,
        related_name="+",
        to="disambig.decision",
    )


class Migration(migrations.Migration):
    dependencies = [("disambig", "0006_authorities")]

    operations = [
        migrations.AddField("decision", "grounds", models.ManyToManyField(related_name="+", to="disambig.decision")),
        migrations.AddField("subject", "proposed", models.JSONField(default=list)),
        migrations.AddField("subject", "members", models.JSONField(default=list)),
        migrations.AddField("generation", "false_persons", models.FloatField(default=0)),
        migrations.AddField("generation", "unasked", models.FloatField(default=0)),
        migrations.AddField("generation", "missing", models.JSONField(default=dict)),
        migrations.AddField("group", "decision", decision()),
        migrations.AddField("group", "doubtful", models.BooleanField(db_default=False)),
        migrations.AddField("group", "checksum", models.BigIntegerField(db_default=0)),
        migrations.AddField("mention", "reading", decision()),
    ]
