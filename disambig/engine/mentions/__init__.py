"""Cell text to mentions."""

from disambig.engine.mentions.finding import Reading, find_mentions, mentions_of, read_cells, read_tables
from disambig.engine.mentions.reading import read_name, read_names

__all__ = ["Reading", "find_mentions", "mentions_of", "read_cells", "read_name", "read_names", "read_tables"]
