"""E-mail addresses and handles."""

import re

from disambig.engine.mentions.lexicon import fold, headings, is_given_name, is_ordinary_word
from disambig.engine.mentions.tokens import camel_words

ADDRESS = re.compile(r"(?<![\w.+%-])(?:\w[\w.+%'-]{0,63}+@[\w-]++(?:\.[\w-]++)*+|@[^\W\d][\w.-]*\w)")
LINK = re.compile(
    r"(?:\b(?:https?|ftp)://|\bwww\.)\S*+|(?<![\w@.-])[\w-]++\.(?:com|org|net|edu|gov|html?|pdf|jpe?g|png)\b(?!@)"
)
HANDLE = re.compile(r"[a-z][a-z._-]{3,30}+\d{1,4}")
_NOBODY = frozenset({"nobody", "note", "organisation", "legal_form", "function", "cue"})


def handle_words(handle: str) -> str:
    """The words of a handle or of an address, or nothing if it is a desk's or a machine's."""
    local = handle.lstrip("@").partition("@")[0].partition("+")[0]
    words = re.findall(r"[^\W\d_]+(?:['’-][^\W\d_]+)*", local)
    if len(words) == 1:
        words = [word for part in words[0].split("-") for word in camel_words(part)]
    return "" if all(map(names_nobody, words)) or words[-1] == "bot" or names_nobody(local) else " ".join(words)


def names_nobody(word: str) -> bool:
    return bool(headings().get(fold(word), frozenset()) & _NOBODY) and not is_given_name(word)


def is_handle(text: str) -> bool:
    return bool(HANDLE.fullmatch(text)) and not is_ordinary_word(text)
