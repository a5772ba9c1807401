"""Cell text to mentions."""

from disambig.engine.mentions.finding import find_mentions, read_cells, read_name

__all__ = ["find_mentions", "read_cells", "read_name"]
