"""Keeping the ground that decisions stand on.

The engine builds the experts' answers into its proposal. Stored like that, they could no longer be undone. So a
mention that a decision has moved keeps the proposal that it was answered against, and the decision is laid over it
again. What the engine has learnt shows in the other mentions.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from disambig.engine.names import Mentions, Span, Spelling
from disambig.engine.proposal import AMBIGUOUS, Candidate, Proposal
from disambig.models import ANSWERED, Status
from disambig.store.ids import Roster
from disambig.store.previous import Earlier
from disambig.store.tables import Source
from disambig.table import NAME_ROLES


def pin(proposal: Proposal, source: Source, roster: Roster, pinned: Sequence[Earlier]) -> Proposal:
    """Give these mentions the links that they were proposed with, and put back those that the engine has dropped."""
    previous = roster.previous
    placed = {span: one for one in pinned if (span := source.span(previous.anchor(one)))}
    positions = _overlapping(proposal.mentions, placed)
    dropped = [span for span, one in placed.items() if span not in positions and _stays(one, source, span)]
    positions |= {span: at for at, span in enumerate(dropped, len(proposal.mentions))}
    mentions = _extended(
        proposal.mentions, dropped, [Spelling(placed[span].text, placed[span].name) for span in dropped]
    )
    person, confidence = np.resize(proposal.person, len(mentions)), np.resize(proposal.confidence, len(mentions))
    reasons, candidates = [*proposal.reasons, *[""] * len(dropped)], dict(proposal.candidates)
    for span, at in positions.items():
        one = placed[span]
        confidence[at], reasons[at] = one.confidence, one.reason
        candidates.pop(at, None)
        person[at] = roster.find(one.proposed.person) if one.proposed.person else AMBIGUOUS
        if not one.proposed.person:
            candidates[at] = tuple(
                Candidate(roster.find(key), probability, tuple(why))
                for key, probability, why in previous.candidates.get(one.id, ())
            )
    return replace(
        proposal, mentions=mentions, person=person, confidence=confidence, reasons=reasons, candidates=candidates
    )


def _stays(mention: Earlier, source: Source, span: Span) -> bool:
    """In a column that no longer holds people, only a mention that an expert answered for does."""
    role = source.tables[span.table].columns[span.column].role
    wanted = role in NAME_ROLES or mention.link.status in ANSWERED
    return wanted and mention.proposed.status != Status.ABSENT


def relink(proposal: Proposal, roster: Roster, owners: Mapping[Span, str]) -> Proposal:
    """Give mentions that have returned to the persons who held them."""
    person, candidates = proposal.person.copy(), dict(proposal.candidates)
    for span, at in _overlapping(proposal.mentions, owners).items():
        person[at] = roster.find(owners[span])
        candidates.pop(at, None)
    return replace(proposal, person=person, candidates=candidates)


def _overlapping(mentions: Mentions, spans: Collection[Span]) -> dict[Span, int]:
    near = np.flatnonzero(np.isin(mentions.row, [span.row for span in spans]))
    arrays = (mentions.table, mentions.row, mentions.column, mentions.start, mentions.end)
    in_cell = defaultdict(list)
    for at, table, row, column, start, end in zip(near.tolist(), *(a[near].tolist() for a in arrays), strict=True):
        in_cell[table, row, column].append((start, end, at))
    best = {
        span: max(
            ((min(end, span.end) - max(start, span.start), at) for start, end, at in in_cell[span[:3]]), default=(0, 0)
        )
        for span in spans
    }
    return {span: at for span, (shared, at) in best.items() if shared > 0}


def _extended(mentions: Mentions, spans: Sequence[Span], spellings: Sequence[Spelling]) -> Mentions:
    rows = [(*span, at) for at, span in enumerate(spans, len(mentions.spellings))]
    added = np.array(rows, np.int32).reshape(-1, 6).T
    arrays: dict[str, Any] = {
        name: np.append(getattr(mentions, name), more)
        for name, more in zip((*Span._fields, "spelling"), added, strict=True)
    }
    return replace(mentions, **arrays, spellings=[*mentions.spellings, *spellings])
