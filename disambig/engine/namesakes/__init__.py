"""The last stage: what identifiers, dates and the rest of each row say about persons who were linked by name."""

from disambig.engine.namesakes.context import RowContext
from disambig.engine.namesakes.stage import use_context

__all__ = ["RowContext", "use_context"]
