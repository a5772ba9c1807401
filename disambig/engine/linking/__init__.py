"""Mentions to persons and candidates, by their names alone: normalise, block, compare, score, cluster."""

from disambig.engine.linking.directory import Directory, Lookup
from disambig.engine.linking.linker import Kept, link
from disambig.engine.linking.naming import display

__all__ = ["Directory", "Kept", "Lookup", "display", "link"]
