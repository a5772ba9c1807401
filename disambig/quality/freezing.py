"""The start of an audit: copy who is linked to whom, and draw from the copy."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from django.db import transaction
from rapidfuzz import fuzz, process

from disambig import jobs, store
from disambig.errors import InputError
from disambig.evaluation.audit import draw
from disambig.models import HIDDEN, Audit, Draw, FrozenMention, FrozenPerson, Generation, Mention, Person, bulk
from disambig.models.search import searchable, words
from disambig.store.records import candidates_of

SIMILAR = 4
LEAST_LIKENESS = 70


class Member(NamedTuple):
    text: str
    place: Sequence[int]  # row, column, start, end


class Entry(NamedTuple):
    key: str
    name: str
    search: str
    members: list[Member]


def freeze(audit: Audit) -> None:
    thaw(audit)  # what an attempt that broke off has left
    generation = audit.project.generation
    decisions = audit.project.decisions.in_force().count()
    if not generation or not (entries := _read(generation)):
        raise InputError("The index has no mentions to draw from.")
    ids = bulk.block(audit.pk)
    *firsts, end = accumulate((len(entry.members) for entry in entries), initial=ids.start)
    places = (member.place for entry in entries for member in entry.members)
    rows = ((id, *place) for id, place in zip(ids, places, strict=False))
    bulk.insert(FrozenMention, ("id", "row_id", "column_id", "start", "end"), rows)
    persons = ((id, audit.pk, *one[:3], len(one.members)) for id, one in zip(firsts, entries, strict=True))
    bulk.insert(FrozenPerson, ("id", "audit_id", "key", "name", "search", "mentions"), persons)
    draws = list(_draws(audit, entries, firsts, end - ids.start))
    with transaction.atomic():
        jobs.finish(audit, size=len(draws), mentions=end - ids.start, decisions=decisions)
        Draw.objects.bulk_create(draws)


def thaw(audit: Audit) -> None:
    for model in (FrozenMention, FrozenPerson):
        bulk.delete_block(model, audit.pk)


def _read(generation: Generation) -> list[Entry]:
    """One query reads the mentions, so that they agree. An ambiguous one goes with its first candidate, or alone."""
    store.hold(generation)
    candidates = candidates_of(generation)
    mentions = Mention.objects.of(generation.pk).exclude(group__status__in=HIDDEN).in_reading_order()
    members: dict[str, list[Member]] = defaultdict(list)
    alone = []
    fields = ("id", "group__person__key", "group__text", "row", "column", "start", "end")
    for id, key, text, *place in mentions.values_list(*fields):
        if key := key or next(iter(candidates.get(id, ())), None):
            members[key].append(Member(text, place))
        else:
            alone.append(Entry("", text, searchable([text]), [Member(text, place)]))
    persons = Person.objects.filter(generation=generation).order_by("id").values_list("key", "name", "search")
    return [Entry(key, name, search, members[key]) for key, name, search in persons if key in members] + alone


def _draws(audit: Audit, entries: list[Entry], firsts: list[int], mentions: int) -> Iterator[Draw]:
    names = [" ".join(words(entry.name)) for entry in entries]
    for number, position in enumerate(draw(mentions, audit.size, audit.seed), 1):
        mention = firsts[0] + position
        own = bisect_right(firsts, mention) - 1
        written = " ".join(words(entries[own].members[mention - firsts[own]].text))
        similar = [firsts[at] for at in _similar({written, names[own]}, names) if at != own][:SIMILAR]
        yield Draw(audit=audit, number=number, mention_id=mention, person_id=firsts[own], similar=similar)


def _similar(wordings: set[str], names: list[str]) -> list[int]:
    """By the names alone. The engine's own doubts would hide the duplicates that it is blind to."""
    likeness: dict[int, float] = {}
    for wording in wordings:
        found = process.extract(wording, names, scorer=fuzz.token_set_ratio, score_cutoff=LEAST_LIKENESS, limit=None)
        for name, shared, at in found:
            likeness[at] = max(likeness.get(at, 0), shared + fuzz.token_sort_ratio(wording, name))
    return sorted(likeness, key=lambda at: (-likeness[at], at))
