"""Which columns and rows of a new version are those of the old one. No Django, and near linear in the cells."""

from disambig.intake.matching.columns import match_columns
from disambig.intake.matching.pairing import Cells, Match, is_alike
from disambig.intake.matching.rows import match_rows

__all__ = ["Cells", "Match", "is_alike", "match_columns", "match_rows"]
