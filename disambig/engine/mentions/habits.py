"""A column's habits, and how they shift the grammar's scores."""

from typing import NamedTuple

from disambig.engine.mentions.tokens import Join


class Habits(NamedTuple):
    reversed: float = 0  # added to "Baker Susan"
    initials_last: float = 0  # added to "Baker S", and taken from "Susan B"
    comma: float = 0  # added to "Baker, Susan"
    any_case: bool = False  # letter case tells nothing here
    codes: bool = False  # capitals after a surname are a code, not initials
    lone_given: bool = False  # people go by their given names, so "Ann & Tom Berg" need not be a couple
    only_names: bool = False  # nearly every piece is one full name, so "Sid Vicious" is too
    firms: bool = False  # many entries are organisations, so "Baker & Lee" is likely to be another
    prose: bool = False  # most words are no names
    sure: bool = False  # the text is known to be one name

    def is_like(self, other: "Habits") -> bool:
        """Whether the difference could be chance."""
        return self[3:] == other[3:] and all(abs(a - b) <= 1 for a, b in zip(self[:3], other[:3], strict=True))

    def move(self, source: str, target: str, join: Join) -> float:
        """What is added to a move from state to state within a segment."""
        prose = self.prose
        if target == "reversed_first":
            return self.reversed - 3 * prose
        if target == "reversed_initial":
            return self.initials_last - 4 * prose
        if target in ("inverted_first", "inverted_initial") and source != "inverted_title":
            return self.comma * (target == "inverted_first") - 5 * prose
        if target == "last_initial":
            return -self.initials_last - 3 * prose
        if target == "second_surname":
            return -4 * prose
        if target in ("third_given", "numeral", "of", "suffix", "degree"):
            return -2 * prose
        if target == "lone_noble":
            return -2 * self.only_names
        if target == "firm_before" and join is Join.COMMA:
            return (3 + max(self.comma, 0) / 2) * self.firms
        if target in ("firm_before", "firm_after"):
            return -prose
        return -6 * (source == "sharing_first" and self.lone_given)

    def opening(self, source: str, target: str, join: Join) -> float:
        """What is added to opening a segment after another."""
        if target not in ("name", "lone"):  # in prose, a capitalised word after a name is nothing unusual
            return 1.5 * (self.prose and source == "name" and target == "capitalised" and join is Join.SPACE)
        if self.sure:
            return -20 * (source != "edge")
        # Prose holds lists that have lost their separators, and it pays its price for a name only once for them.
        listed = 3 * (source == "name" and join is Join.SPACE)
        return self.prose * (listed - 2.5) - self.firms * (1 + 2 * (target == "lone" and source != "edge"))
