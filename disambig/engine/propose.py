"""The engine's one entrance: tables and constraints in, a proposal out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from disambig.engine import linking
from disambig.engine.constraints import Constraints, KnownPerson, Method, Settings
from disambig.engine.ids import with_ids
from disambig.engine.mentions import Reading, mentions_of, read_tables
from disambig.engine.names import LIKELY, Mentions
from disambig.engine.namesakes import RowContext, use_context
from disambig.engine.proposal import Proposal
from disambig.engine.spans import NOWHERE, owners, selected, spans_of
from disambig.table import Table

STAGES = FINDING, LINKING, WEIGHING = ("Finding names", "Linking names to persons", "Weighing each row's context")


@dataclass
class Kept:
    """What runs on the same tables can share. The result is the same without it."""

    reading: Reading | None = None
    mentions: tuple[Constraints, Mentions] | None = None
    names: linking.Kept = field(default_factory=linking.Kept)
    context: RowContext | None = None


def propose(
    tables: Sequence[Table],
    constraints: Constraints = Constraints(),  # noqa: B008 (frozen)
    settings: Settings = Settings(),  # noqa: B008 (frozen)
    progress: Callable[[str], None] = lambda stage: None,
    kept: Kept | None = None,
) -> Proposal:
    """Propose a person index. `progress` is told each of `STAGES` before it starts, and may raise to cancel."""
    progress(FINDING)
    known = [person.id for person in constraints.persons]
    if settings.method == Method.BASELINE:
        from disambig.engine.baseline import baseline

        return with_ids(baseline(tables, constraints, settings.switches), known)
    if settings.method == Method.PAPER:
        from disambig.engine.published.stages import paper

        return with_ids(paper(tables, constraints, settings.switches), known)
    kept = kept or Kept()
    mentions = likely(_found(tables, constraints, kept), constraints)
    progress(LINKING)
    proposal = linking.link(tables, mentions, constraints, kept.names)
    progress(WEIGHING)
    kept.context = kept.context or RowContext(tables)
    return with_ids(use_context(tables, proposal, constraints, settings, kept.context), known)


def _found(tables: Sequence[Table], constraints: Constraints, kept: Kept) -> Mentions:
    """Who a mention is, or that it is nobody, has no bearing on how other cells are read."""
    listed = (KnownPerson(one.id, one.name, one.other_names) for one in constraints.persons if one.listed)
    bearing = Constraints(tuple(listed), readings=constraints.readings)
    if not kept.mentions or kept.mentions[0] != bearing:
        kept.reading = kept.reading or read_tables(tables)
        kept.mentions = bearing, mentions_of(kept.reading, bearing)
    return kept.mentions[1]


def likely(mentions: Mentions, constraints: Constraints) -> Mentions:
    """Without the finds that are more likely no person, and those that an expert has said are none."""
    out = np.array([one.certainty < LIKELY for one in mentions.spellings], bool)[mentions.spelling]
    if out.any():
        vouched = [spans for one in constraints.persons for spans in (one.mentions, one.members)]
        out &= owners(mentions, vouched) == NOWHERE
    out |= owners(mentions, [constraints.not_persons]) != NOWHERE
    if not out.any():
        return mentions
    spellings = (mentions.spellings[at] for at in mentions.spelling[out].tolist())
    unlikely = zip(spans_of(mentions, np.flatnonzero(out)), spellings, strict=True)
    return replace(selected(mentions, np.flatnonzero(~out)), unlikely=(*mentions.unlikely, *unlikely))
