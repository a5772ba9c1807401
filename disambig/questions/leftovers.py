"""Questions on whether some text is a person, and how it is spelt. Finds that are alike are asked about once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from disambig.engine.lexicon import given_name_share, is_given_name, surname_share
from disambig.engine.names import Name, Span, Spelling
from disambig.engine.proposal import AMBIGUOUS
from disambig.engine.spans import span_of, spans_of
from disambig.engine.weights.by_hand import ESTABLISHED
from disambig.index import Index, Question, Queue, Status
from disambig.questions.trust import Trust

UNREAD = 0.2  # the probability that name-like text which gave no mention is a person
LIKE_A_REFUSED_ONE = 0.5  # and that a mention is, if an expert has said that one like it is not
GARBLED = 0.5  # the gain of mending a name


class _Find(NamedTuple):
    span: Span
    spelling: Spelling
    mention: int | None = None


def leftovers(index: Index, trust: Trust) -> Iterator[Question]:
    for finds in _alike(_unread(index)):
        yield _question(index, finds, "unread", sum(one.spelling.certainty for one in finds) / 2)
    for finds in _alike(_doubted(index)):
        doubts = (trust.probability(Queue.LEFTOVERS, 1 - one.spelling.certainty) for one in finds)
        yield _question(index, finds, "doubtful", sum(doubts) / 2)  # a false mention costs precision alone
    yield from _garbled(index)


def _unread(index: Index) -> Iterator[_Find]:
    mentions = index.proposal.mentions
    yield from (_Find(*one) for one in mentions.unlikely)
    for span in mentions.leftovers:
        text = index.tables[span.table].columns[span.column].cells[span.row][span.start : span.end]
        yield _Find(span, Spelling(text, Name(), certainty=UNREAD))


def _doubted(index: Index) -> Iterator[_Find]:
    """The mentions that the engine doubts, and those like one that an expert has refused."""
    mentions, suspects = index.proposal.mentions, _like_refused(index)
    unanswered = ~index.vouched
    unanswered[list(index.read_by)] = False
    which = np.flatnonzero((index.doubtful | np.isin(mentions.spelling, list(suspects))) & unanswered)
    for span, at, number in zip(spans_of(mentions, which), which.tolist(), mentions.spelling[which], strict=True):
        yield _Find(span, suspects.get(number, mentions.spellings[number]), at)


def _like_refused(index: Index) -> dict[int, Spelling]:
    spellings = index.proposal.mentions.spellings
    refused = np.unique(index.proposal.mentions.spelling[index.having(Status.REJECTED)]).tolist()
    patterns = {_pattern(spellings[at]) for at in refused} - {""}
    return {
        at: one._replace(pattern=pattern, certainty=min(one.certainty, LIKE_A_REFUSED_ONE))
        for at, one in enumerate(spellings if patterns else ())
        if (pattern := _pattern(one)) in patterns
    }


@lru_cache(maxsize=200_000)  # run after run asks for the same ones
def _pattern(spelling: Spelling) -> str:
    """What may have made it look like a name. One refused mention of a plain full name says nothing of the others."""
    first, _, rest = spelling.text.partition(" ")
    if spelling.pattern:
        return spelling.pattern
    if rest and first.isalpha() and len(first) > 1 and max(given_name_share(first), surname_share(first)) < ESTABLISHED:
        return f"begins with “{first}”"
    return "" if spelling.name.last and is_given_name(spelling.name.first) else f"written “{spelling.whole}”"


def _alike(finds: Iterable[_Find]) -> Iterable[list[_Find]]:
    alike = defaultdict(list)
    for find in finds:
        alike[find.spelling.pattern, "" if find.spelling.pattern else find.spelling.whole].append(find)
    return alike.values()


def _question(index: Index, finds: list[_Find], kind: str, gain: float) -> Question:
    (span, spelling, at), *rest = finds
    person = AMBIGUOUS if at is None else int(index.proposal.person[at])
    return Question(
        Queue.LEFTOVERS,
        spelling.text,
        gain,
        persons=() if person == AMBIGUOUS else (person,),
        probability=1 - spelling.certainty,
        reasons=(spelling.pattern,) if spelling.pattern else (),
        span=span,
        mention=at,
        kind=kind,
        like=[one.span for one in rest],
    )


def _garbled(index: Index) -> Iterator[Question]:
    """Once for each spelling, until its person has been renamed or its first mention answered for."""
    proposal, mentions = index.proposal, index.proposal.mentions
    garbled = np.flatnonzero(np.array([one.garbled for one in mentions.spellings], bool)[mentions.spelling])
    for at in garbled[np.unique(mentions.spelling[garbled], return_index=True)[1]].tolist():
        person = int(proposal.person[at])
        if person == AMBIGUOUS or index.vouched[at]:
            continue
        curation = index.curated.get(proposal.persons[person].id)
        if not curation or curation.proposed[0] == proposal.persons[person].display:
            text, span = mentions.spellings[mentions.spelling[at]].text, span_of(mentions, at)
            yield Question(Queue.LEFTOVERS, text, GARBLED, (person,), span=span, mention=at, kind="garbled")
