"""A column's habits, which shift the grammar's scores."""

from typing import NamedTuple


class Habits(NamedTuple):
    reversed: float = 0  # added to "Baker Susan"
    initials_last: float = 0  # added to "Baker S"
    comma: float = 0  # added to "Baker, Susan"
    any_case: bool = False  # letter case tells nothing here
    codes: bool = False  # capitals after a surname are a code, not initials
    lone_given: bool = False  # people go by their given names, so "Ann & Tom Berg" need not be a couple
    firms: bool = False  # many entries are organisations, so "Baker & Lee" is likely to be another
    prose: bool = False  # most words are no names
    sure: bool = False  # the text is known to be one name
