"""The stored index as the records that `exports` writes."""

from collections.abc import Iterator

from django.db.models import Q

from disambig.exports.records import CANNOT_BE_KNOWN, MentionRecord, PersonRecord
from disambig.models import HIDDEN, Column, Generation, Kind, Mention, Person, Question, Status
from disambig.models.bulk import CHUNK
from disambig.models.index import PersonQuerySet
from disambig.store.lookups import redirects, spelling_counts


def person_records(generation: Generation, confirmed_only: bool = False) -> Iterator[PersonRecord]:
    spellings = spelling_counts(Q(generation=generation))
    for person in _persons(generation, confirmed_only).defer("proposed", "contexts", "search"):
        counts = spellings[person.pk]
        yield PersonRecord(
            person.key,
            person.name,
            person.first,
            person.middle,
            person.last,
            person.suffix,
            "confirmed" if person.confirmed else "proposed",
            counts.total(),
            tuple(sorted(counts, key=lambda text: (-counts[text], text))),
            tuple(person.other_names),
            tuple(person.identifiers),
            person.note,
        )


def mention_records(generation: Generation, confirmed_only: bool = False) -> Iterator[MentionRecord]:
    """In reading order. One query reads them all, so that they agree though experts go on answering."""
    columns = Column.objects.filter(table__in=generation.tables).select_related("table")
    places = {column.pk: (column.table.file, column.table.sheet, column.header) for column in columns}
    candidates = candidates_of(generation)
    mentions = Mention.objects.of(generation.pk).exclude(group__status__in=HIDDEN).in_reading_order()
    if confirmed_only:
        mentions = mentions.filter(group__person__confirmed=True)
    # To say how a name reads is not to say who it is.
    readings = set(
        generation.project.decisions.filter(kind__in=[Kind.ADD_MENTION, Kind.CORRECT]).values_list("id", flat=True)
    )
    of_group = (f"group__{field}" for field in ("text", "title", "first", "middle", "last", "suffix"))
    fields = ("id", "column", "row__number", "group__person__key", "group__status", "confidence", "decision")
    for id, column, row, key, status, confidence, moved, *written in mentions.values_list(
        *fields, "start", "end", *of_group
    ).iterator(CHUNK):
        file, sheet, header = places[column]
        verdict = (
            (key, status, 1.0 if status == Status.CONFIRMED or (moved and moved not in readings) else confidence)
            if key
            else ("", "ambiguous", confidence)
        )
        answer = CANNOT_BE_KNOWN if status == Status.UNKNOWABLE else ""
        options = () if key else candidates.get(id, ())
        yield MentionRecord._make((file, sheet, row, header, *written, *verdict, options, "", answer))


def _persons(generation: Generation, confirmed_only: bool = False) -> PersonQuerySet:
    persons = Person.objects.filter(generation=generation).listed()
    return persons.filter(confirmed=True) if confirmed_only else persons


def candidates_of(generation: Generation) -> dict[int, tuple[str, ...]]:
    standing = {key: key for key in _persons(generation).values_list("key", flat=True)}
    standing |= {key: successor for key, successor in redirects(generation).items() if successor in standing}
    asked = Question.objects.filter(generation=generation, queue=Question.Queue.AMBIGUOUS)
    return {
        mention: tuple(dict.fromkeys(standing[key] for key, *_ in data["candidates"] if key in standing))
        for mention, data in asked.values_list("mention", "data")
    }
