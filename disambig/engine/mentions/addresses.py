"""E-mail addresses and handles."""

import re

from disambig.engine.mentions.lexicon import fold, headings, is_given_name, is_ordinary_word, is_surname

ADDRESS = re.compile(r"(?<![\w.+%-])(?:\w[\w.+%'-]{0,63}+@[\w-]++(?:\.[\w-]++)*+|@[^\W\d][\w.-]*\w)")
LINK = re.compile(
    r"(?:\b(?:https?|ftp)://|\bwww\.)\S*+|(?<![\w@.-])[\w-]++\.(?:com|org|net|edu|gov|html?|pdf|jpe?g|png)\b(?!@)"
)
HANDLE = re.compile(r"[a-z][a-z._-]{3,30}+\d{1,4}")
_CAMEL = re.compile(r"(?<=[a-zß-ÿ]{2})(?<!\bMac)(?<!\bVan)(?<!\bDel)(?<!Fitz)(?=[A-ZÀ-Þ])|(?<=[A-Z])(?=[A-Z][a-z]{3})")
_NOBODY = frozenset({"nobody", "note", "organisation", "legal_form", "function", "cue"})


def camel_words(word: str) -> str:
    """ "JohnSmith" as "John Smith", but "McKay" and "LeMaitre" as they are."""
    return word if is_surname(word) or is_given_name(word) else _CAMEL.sub(" ", word)


def handle_words(handle: str) -> str:
    """The words of a handle or of an address, or nothing if it is a desk's or a machine's."""
    local = handle.lstrip("@").partition("@")[0].partition("+")[0]
    words = re.findall(r"[^\W\d_]+(?:['’-][^\W\d_]+)*", local)
    if len(words) == 1:
        words = camel_words(words[0]).replace("-", " ").split()
    return "" if all(map(names_nobody, words)) or words[-1] == "bot" or names_nobody(local) else " ".join(words)


def names_nobody(word: str) -> bool:
    return bool(headings().get(fold(word), frozenset()) & _NOBODY) and not is_given_name(word)


def is_handle(text: str) -> bool:
    return bool(HANDLE.fullmatch(text)) and not is_ordinary_word(text)
