"""The role of each column, from its header and a sample of its cells."""

from disambig.engine.columns.detection import detect_roles, offer

__all__ = ["detect_roles", "offer"]
