"""Cell text to mentions."""

from disambig.engine.mentions.finding import find_mentions, read_name
from disambig.engine.mentions.lexicon import (
    fold,
    given_name_share,
    is_given_name,
    is_ordinary_word,
    is_surname,
    surname_share,
)

__all__ = [
    "find_mentions",
    "fold",
    "given_name_share",
    "is_given_name",
    "is_ordinary_word",
    "is_surname",
    "read_name",
    "surname_share",
]
