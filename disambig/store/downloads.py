"""The exports beyond the two main files, from the stored index."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from disambig import table as plain
from disambig.exports.proposed_questions import ANYONE, SAME, SEVERAL, WHO, around
from disambig.exports.records import Link, MentionRecord, PersonRecord, QuestionRecord, RedirectRecord, person_order
from disambig.models import HIDDEN, Column, Generation, Mention, Person, Question, Table, bulk
from disambig.store.lookups import redirects
from disambig.store.records import mention_records, person_records
from disambig.store.tables import Loaded, load_table

Queue = Question.Queue
KINDS = {Queue.DUPLICATES: SAME, Queue.NAMESAKES: SEVERAL, Queue.AMBIGUOUS: WHO, Queue.LEFTOVERS: ANYONE}


@dataclass(frozen=True)
class StoredIndex:
    """A generation as the `Source` of the exports."""

    generation: Generation
    confirmed_only: bool = False

    @cached_property
    def tables(self) -> list[plain.Table]:
        return [one.table for one in self._loaded]

    @cached_property
    def persons(self) -> list[PersonRecord]:
        return sorted(person_records(self.generation, self.confirmed_only), key=person_order)

    @property
    def mentions(self) -> Iterator[MentionRecord]:
        return mention_records(self.generation, self.confirmed_only)

    @property
    def questions(self) -> Iterator[QuestionRecord]:
        return question_records(self.generation)

    @cached_property
    def listed(self) -> set[str]:
        return set(Person.objects.filter(generation=self.generation, seeded=True).values_list("key", flat=True))

    def links(self, table: int) -> Iterator[Link]:
        loaded = self._loaded[table]
        first, positions = bulk.block(loaded.id).start, {column.pk: column.position for column in loaded.columns}
        mentions = Mention.objects.of(self.generation.pk).filter(column__in=positions).exclude(group__status__in=HIDDEN)
        found = mentions.in_reading_order().values_list("row", "column", "group__person__key", "group__person__name")
        for row, column, key, name in found.iterator(bulk.CHUNK):
            yield Link(row - first, positions[column], key or "", name or "")

    @cached_property
    def _loaded(self) -> list[Loaded]:
        return list(map(load_table, Table.objects.filter(id__in=self.generation.tables)))


def redirect_records(generation: Generation) -> Iterator[RedirectRecord]:
    names = _names(generation)
    return (RedirectRecord(old, new, names[new]) for old, new in redirects(generation).items())


def question_records(generation: Generation) -> Iterator[QuestionRecord]:
    """The open and the deferred ones, in the order in which they are asked."""
    names, merged = _names(generation), redirects(generation)
    columns = {
        column.pk: column for column in Column.objects.filter(table__in=generation.tables).select_related("table")
    }
    fields = ("queue", "data", "person__key", "other__key", "column", "start", "row__number", "row__cells")
    splits = waiting(generation).filter(queue=Queue.NAMESAKES).values_list("person__key", "person__contexts")
    marks = {key: [", ".join(group["marks"]) for group in groups] for key, groups in splits}
    questions = waiting(generation).order_by("-gain", "id").values_list(*fields)
    for queue, data, *pair, column_id, start, row, cells in questions.iterator(bulk.CHUNK):
        about = [[key, data.get("probability"), data.get("reasons", ())] for key in pair if key]
        options = data.get("candidates", about)
        keys = tuple(dict.fromkeys(merged.get(key, key) for key, *_ in options))
        _, probability, reasons = options[0] if options else ("", None, ())
        if queue == Queue.NAMESAKES:
            reasons = marks.get(pair[0], ())
        record = QuestionRecord(
            KINDS[queue], data["text"], keys, tuple(map(names.__getitem__, keys)), probability, tuple(reasons)
        )
        if row:
            column = columns[column_id]
            place = (column.table.file, column.table.sheet, row, column.header, around(cells[column.position], start))
            record = QuestionRecord._make((*record[: -len(place)], *place))
        yield record


def waiting(generation: Generation) -> QuerySet[Question]:
    return Question.objects.filter(generation=generation, state__in=[Question.State.OPEN, Question.State.DEFERRED])


def _names(generation: Generation) -> dict[str, str]:
    return dict(Person.objects.filter(generation=generation).values_list("key", "name"))
