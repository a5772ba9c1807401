"""Mentions to persons and candidates, by their names alone."""

from disambig.engine.linking.directory import Directory, Lookup
from disambig.engine.linking.linker import link
from disambig.engine.linking.naming import display
from disambig.engine.linking.spans import Locator

__all__ = ["Directory", "Locator", "Lookup", "display", "link"]
