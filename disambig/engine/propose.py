"""The engine's one entrance: tables and constraints in, a proposal out."""

from collections.abc import Callable, Sequence

from disambig.engine.constraints import Constraints, Method, Settings
from disambig.engine.context import use_context
from disambig.engine.ids import with_ids
from disambig.engine.linking import link
from disambig.engine.mentions import find_mentions
from disambig.engine.proposal import Proposal
from disambig.table import Table

STAGES = FINDING, LINKING, WEIGHING = ("Finding names", "Linking names to persons", "Weighing each row's context")


def propose(
    tables: Sequence[Table],
    constraints: Constraints = Constraints(),  # noqa: B008 (frozen)
    settings: Settings = Settings(),  # noqa: B008 (frozen)
    progress: Callable[[str], None] = lambda stage: None,
) -> Proposal:
    """Propose a person index. `progress` is told each of `STAGES` before it starts, and may raise to cancel."""
    progress(FINDING)
    if settings.method == Method.BASELINE:
        from disambig.engine.baseline import baseline

        return with_ids(baseline(tables, constraints, settings.switches))
    if settings.method == Method.PAPER:
        from disambig.engine.published import paper

        return with_ids(paper(tables, constraints, settings.switches))
    mentions = find_mentions(tables, constraints)
    progress(LINKING)
    proposal = link(tables, mentions, constraints)
    progress(WEIGHING)
    return with_ids(use_context(tables, proposal, constraints, settings))
