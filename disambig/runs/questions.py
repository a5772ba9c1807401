"""The questions that a proposal leaves, each with the number of mentions that its answer is expected to put right."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from disambig.engine.names import Span
from disambig.engine.proposal import AMBIGUOUS, Proposal
from disambig.models import Question
from disambig.models.search import searchable
from disambig.runs.tables import Source

Queue = Question.Queue
DOUBTFUL = 0.75
WORTH_ASKING = 0.2


class Asked(NamedTuple):
    """The fields of a `Question`. Its `data` always has a "text"."""

    key: str
    queue: str
    gain: float
    search: str
    data: dict[str, Any]
    row_id: int | None = None
    column_id: int | None = None
    start: int = 0
    end: int = 0
    mention_id: int | None = None
    person_id: int | None = None
    other_id: int | None = None


def questions(source: Source, proposal: Proposal, ids: range) -> Iterator[Asked]:
    sizes = np.bincount(proposal.person[proposal.person != AMBIGUOUS], minlength=len(proposal.persons)).tolist()
    mentions, persons = proposal.mentions, proposal.persons

    def on_span(queue: Queue, span: Span, gain: float, mention: int | None = None, **data: Any) -> Asked:
        anchor, one = source.anchor(span), source.loaded[span.table]
        place = (one.row_ids[span.row], one.columns[span.column].pk, span.start, span.end)
        key, search = f"{queue}:{anchor.ref}", searchable([anchor.text])
        return Asked(key, queue.value, gain, search, {"text": anchor.text, **data}, *place, mention)

    def on_mention(queue: Queue, at: int, gain: float, **data: Any) -> Asked:
        return on_span(queue, Span(*(int(getattr(mentions, name)[at]) for name in Span._fields)), gain, ids[at], **data)

    def on_persons(queue: Queue, pair: list[int], gain: float, **data: Any) -> Asked:
        key, text = (
            ":".join([queue, *sorted(persons[at].id for at in pair)]),
            " / ".join(persons[at].display for at in pair),
        )
        asked = Asked(key, queue.value, gain, searchable([text]), {"text": text, **data})
        return asked._replace(person_id=ids[pair[0]], other_id=ids[pair[1]] if pair[1:] else None)

    for at in np.flatnonzero(proposal.person == AMBIGUOUS).tolist():
        candidates = [(persons[one].id, probability, why) for one, probability, why in proposal.candidates.get(at, ())]
        yield on_mention(Queue.AMBIGUOUS, at, 1 - float(proposal.confidence[at]), candidates=candidates)
    for one, other, probability, reasons in proposal.duplicates:
        gain = probability * min(sizes[one], sizes[other])
        yield on_persons(Queue.DUPLICATES, [one, other], gain, probability=probability, reasons=reasons)
    for one, groups, probability in proposal.splits:
        if probability >= WORTH_ASKING:
            gain = probability * sum(len(group.mentions) for group in groups[1:])
            yield on_persons(Queue.NAMESAKES, [one], gain, probability=probability)
    for span in mentions.leftovers:
        yield on_span(Queue.LEFTOVERS, span, 0.1, kind="unread")
    for number, at in zip(*(found.tolist() for found in np.unique(mentions.spelling, return_index=True)), strict=True):
        spelling, person = mentions.spellings[number], int(proposal.person[at])
        if spelling.garbled and person != AMBIGUOUS:
            yield on_mention(Queue.LEFTOVERS, at, 0.5, kind="garbled")._replace(person_id=ids[person])
        elif spelling.certainty < DOUBTFUL:
            yield on_mention(Queue.LEFTOVERS, at, 1 - spelling.certainty, kind="doubtful")
