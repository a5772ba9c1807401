"""A project with a table in it, for tests to read and decide on."""

from disambig import store
from disambig.exports.files import files
from disambig.models import Decision, Generation, Mention, Person, Question
from disambig.store.tables import save_table
from disambig.table import Column, Role, Table


class Sheet:
    def __init__(self, project, user):
        self.project, self.user = project, user

    def upload(self, cells, row_keys=(), **context):
        """Make `cells` the project's one table, in a column "Names" beside any `context` columns, and run."""
        columns = (Column("Names", cells, Role.PEOPLE), *(Column(header, texts) for header, texts in context.items()))
        return self.upload_columns(columns, row_keys)

    def upload_columns(self, columns, row_keys=(), column_keys=()):
        earlier = self.project.tables.filter(live=True).first()
        keys = [*(earlier.columns.values_list("key", flat=True) if earlier else ()), *[None] * len(columns)]
        numbers = range(2, len(columns[0].cells) + 2)
        table = save_table(self.project, Table("letters.csv", "", columns, numbers), row_keys, column_keys or keys)
        self.project.tables.update(live=False)
        self.project.tables.filter(pk=table.pk).update(live=True)
        return self.run()

    def run(self):
        run = store.run_now(self.project)
        assert (run.state, run.error) == ("done", "")
        return self

    def origin(self, **fields):
        return store.Origin(self.project, self.user, **fields)

    @property
    def generation(self):
        return Generation.objects.get(project=self.project, live=True)

    def mention(self, text, nth=0):
        return Mention.objects.of(self.generation.pk).filter(group__text=text).in_reading_order()[nth]

    def person(self, name):
        return Person.objects.listed().get(generation=self.generation, name=name)

    def questions(self, queue, state="open"):
        return Question.objects.filter(generation=self.generation, queue=queue, state=state)

    def in_force(self):
        return list(Decision.objects.filter(project=self.project).in_force())

    def export(self):
        records = store.read_records(self.generation)
        return sorted(records.persons), records.mentions

    def files(self):
        """The lines of persons.csv, mentions.csv and questions.csv."""
        writers = files(store.read_records(self.generation)).values()
        return [line for write in writers for line in b"".join(write()).decode().splitlines()]

    def who(self, text, nth=0):
        """The name of a mention's person and its status, as exported."""
        persons, mentions = self.export()
        mention = [one for one in mentions if one.text == text][nth]
        return {person.person_id: person.name for person in persons}.get(mention.person_id), mention.status
