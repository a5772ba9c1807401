import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models


def mark_stored_tables(apps: Apps, schema_editor: object) -> None:
    """Of a table that was removed, the newest version is the one to restore."""
    tables = apps.get_model("disambig", "Table").objects
    gone = tables.filter(pending=None).exclude(lineage__in=tables.filter(live=True).values("lineage"))
    newest = gone.order_by().values("lineage").annotate(newest=models.Max("id")).values_list("newest", flat=True)
    tables.filter(id__in=list(newest)).update(removed=True)


def read_previews_again(apps: Apps, schema_editor: object) -> None:
    """A preview that was left open would promise what adding it no longer does."""
    waiting = apps.get_model("disambig", "Upload").objects.filter(step="read", state="done")
    waiting.update(state="queued", spent=models.F("attempts"), heartbeat=None)


class Migration(migrations.Migration):

    dependencies = [
        ('disambig', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='column',
            name='identifies',
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name='row',
            name='year',
            field=models.PositiveSmallIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name='table',
            name='all_roles',
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name='table',
            name='dated_by',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='table',
            name='encoding',
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name='table',
            name='removed',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='table',
            name='unticked',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='upload',
            name='encoding',
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.CreateModel(
            name='Change',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('summary', models.TextField()),
                ('before', models.JSONField()),
                ('after', models.JSONField()),
                ('state', models.CharField(choices=[('applied', 'Applied'), ('undone', 'Undone'), ('cancelled', 'Cancelled')], default='applied', max_length=10)),
                ('generation', models.BigIntegerField()),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='changes', to='disambig.project')),
                ('undoes', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='disambig.change')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.RunPython(mark_stored_tables, migrations.RunPython.noop),
        migrations.RunPython(read_previews_again, migrations.RunPython.noop),
    ]
