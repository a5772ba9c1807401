"""Which columns and rows of a new version are those of the old one. No Django, and near linear in the cells."""

from disambig.uploads.matching.columns import match_columns
from disambig.uploads.matching.pairing import Cells, Match, is_alike
from disambig.uploads.matching.rows import match_rows

__all__ = ["Cells", "Match", "is_alike", "match_columns", "match_rows"]
