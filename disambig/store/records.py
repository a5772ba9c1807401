"""A generation read back into an index in memory, from which the exports are filled as the command's are."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from disambig.engine import proposal as proposed
from disambig.engine.names import Floats, Mentions, Name, Span, Spelling
from disambig.engine.numbering import numbered
from disambig.engine.proposal import AMBIGUOUS, Candidate, Proposal
from disambig.engine.spans import NOWHERE
from disambig.exports.filling import Records
from disambig.index import Curation, Hold, Holding, Index, Queue
from disambig.index import Question as Asked
from disambig.models import Generation, Group, Mention, Person, Question, Status, Table
from disambig.store.lookups import redirects
from disambig.store.tables import Loaded, load_table


def read_records(generation: Generation, confirmed_only: bool = False) -> Records:
    """Experts go on answering meanwhile, which only adds rows. A run may also delete some: then it is read again."""
    loaded = list(map(load_table, Table.objects.filter(id__in=generation.tables).order_by("lineage")))
    revision = Generation.objects.filter(pk=generation.pk).values_list("revision", flat=True)
    while True:
        before, rows = revision.first(), _read(generation)
        if revision.first() == before:
            return Records(_index(loaded, *rows), confirmed_only)


def candidates_of(generation: Generation) -> dict[int, tuple[str, ...]]:
    """By the id of an ambiguous mention, the keys of its candidates."""
    standing = {key: key for key in Person.objects.filter(generation=generation).listed().values_list("key", flat=True)}
    standing |= {key: successor for key, successor in redirects(generation).items() if successor in standing}
    asked = Question.objects.filter(generation=generation, queue=Question.Queue.AMBIGUOUS)
    return {
        mention: tuple(dict.fromkeys(standing[key] for key, *_ in data["candidates"] if key in standing))
        for mention, data in asked.values_list("mention", "data")
    }


def _read(generation: Generation) -> tuple[list[Any], list[Any], list[Any], list[Person]]:
    """Each read finds all that the one before refers to."""
    about = ("queue", "state", "gain", "data", "person", "other", "mention", "row", "column", "start", "end")
    questions = list(Question.objects.filter(generation=generation).values_list(*about, named=True))
    own = ("id", "row", "column", "start", "end", "group", "confidence")
    mentions = list(Mention.objects.of(generation.pk).values_list(*own))
    shared = ("id", "person", "status", "decision", "doubtful", "text", *Name._fields)
    groups = list(Group.objects.filter(generation=generation).order_by("id").values_list(*shared))
    persons = Person.objects.filter(generation=generation).defer("proposed", "contexts", "traces", "search")
    return questions, mentions, groups, list(persons.order_by("id"))


def _index(
    loaded: list[Loaded], questions: list[Any], rows: list[Any], groups: list[Any], persons: list[Person]
) -> Index:
    position: dict[int | None, int] = {one.pk: at for at, one in enumerate(persons)} | {None: AMBIGUOUS}
    places = _Places(loaded)
    ids, mentions, confidence = places.mentions(rows, groups)
    group = mentions.spelling
    person = np.array([position[one[1]] for one in groups], np.int32)[group]
    holds, hold_of = numbered(Hold(one[2], vouched_by=one[3]) for one in groups)
    hold_of[np.array([not one[3] for one in groups], bool)] = NOWHERE
    index = Index(
        [one.table for one in loaded],
        Proposal(mentions, list(map(_person, persons)), person, confidence, (), {}),
        np.array([one[4] for one in groups], bool)[group],
        Holding(holds, hold_of[group]),
        curated={one.key: Curation((), one.note, one.confirmed, one.new_from, one.seeded) for one in persons},
        successors={one.key: one.successor for one in persons if one.successor},
        unlisted={at for at, one in enumerate(persons) if not one.listed},
    )
    asked = list(_questions(index, questions, places, position, dict(zip(ids, count()))))
    candidates = {one.mention: tuple(one.candidates) for one, _ in asked if one.mention is not None and not one.kind}
    waiting = [one for one, state in asked if state != Question.State.DONE]
    return replace(index, proposal=replace(index.proposal, candidates=candidates), questions=waiting)


def _person(one: Person) -> proposed.Person:
    name = Name(one.first, one.middle, one.last, one.suffix)
    return proposed.Person(name, one.name, tuple(one.other_names), one.key, tuple(one.identifiers), one.born, one.died)


class _Places:
    """From the ids of a row and a column to their positions."""

    def __init__(self, loaded: Sequence[Loaded]) -> None:
        self.firsts = [one.row_ids[0] if one.row_ids else 0 for one in loaded]
        self.columns = {own.pk: (table, at) for table, one in enumerate(loaded) for at, own in enumerate(one.columns)}

    def span(self, row: int, column: int, start: int, end: int) -> Span:
        table, at = self.columns[column]
        return Span(table, row - self.firsts[table], at, start, end)

    def mentions(self, rows: list[Any], groups: list[Any]) -> tuple[list[int], Mentions, Floats]:
        """In reading order, with their ids and confidences. Each group is a spelling."""
        fields = np.fromiter(rows, "i8, i8, i8, i8, i8, i8, f8", len(rows))
        id, row, column_id, start, end, group_id, confidence = (fields[name] for name in fields.dtype.names or ())
        column_ids, group = sorted(self.columns), np.searchsorted([one[0] for one in groups], group_id)
        places = np.array([self.columns[one] for one in column_ids], np.int64).reshape(-1, 2)
        table, column = places[np.searchsorted(column_ids, column_id)].T
        order = np.lexsort((start, column, row, table))
        order = order[np.array([one[2] != Status.ABSENT for one in groups], bool)[group[order]]]
        arrays = (table, row - np.array(self.firsts, np.int64)[table], column, start, end, group)
        table, row, column, start, end, group = (one[order].astype(np.int32) for one in arrays)
        mentions = Mentions(table, row, column, start, end, group, [Spelling(one[5], Name(*one[6:])) for one in groups])
        return id[order].tolist(), mentions, confidence[order]


def _questions(
    index: Index, stored: list[Any], places: _Places, position: Mapping[int | None, int], mention_at: Mapping[int, int]
) -> Iterator[tuple[Asked, str]]:
    """Each with its state. Persons who were merged since the run count as one."""
    keys = [one.id for one in index.proposal.persons]
    now = {key: at for at, key in enumerate(keys)}
    now |= {old: now[new] for old, new, _ in Records(index).redirects}
    for one in stored:
        candidates: dict[int, Candidate] = {}
        for key, probability, reasons in one.data.get("candidates", ()):
            if key in now:
                candidates.setdefault(now[key], Candidate(now[key], probability, tuple(reasons)))
        about = tuple(now[keys[position[id]]] for id in (one.person, one.other) if id)
        span = places.span(one.row, one.column, one.start, one.end) if one.row else None
        asked = Asked(Queue(one.queue), one.data["text"], one.gain, about, one.data.get("probability"))
        yield (
            asked._replace(
                reasons=tuple(one.data.get("reasons", ())),
                candidates=tuple(candidates.values()),
                span=span,
                mention=mention_at.get(one.mention),
                kind=one.data.get("kind", ""),
                like=one.data.get("like", ()),
            ),
            one.state,
        )
