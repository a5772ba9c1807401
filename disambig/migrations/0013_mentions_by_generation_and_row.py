import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('disambig', '0012_groups_changed_in_place'),
    ]

    operations = [
        migrations.AlterField(
            model_name='mention',
            name='row',
            field=models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='disambig.row'),
        ),
        migrations.AddIndex(
            model_name='mention',
            index=models.Index(fields=['generation', 'row'], name='mentions_of_a_row'),
        ),
    ]
