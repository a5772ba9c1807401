"""The plain forms in which names are searched, the same on every database."""

import re
import unicodedata
from collections.abc import Iterable
from functools import reduce
from operator import or_

from anyascii import anyascii
from django.db.models import Q

MOST_WORDS = 10  # of a search
# O'Connell, O Connell and de la Cruz are also typed as one word.
_JOINT = re.compile(r"(?i)\b(o|ma?c|d[aeiu]|l[ae]|v[ao]n|de[rn]) |['’ʼ`-]")
_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_ORNATE = re.compile("[\u00df-\u024f\u0300-\u036f‘’ʼ]")  # letters such as ø and ł, and combining accents
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]{2,8}")  # Chinese, Japanese and Korean names


def words(text: str) -> list[str]:
    """In lower-case ASCII."""
    return re.findall(r"[a-z0-9]+", anyascii(text).lower())


def unaccented(text: str) -> str:
    """In lower case, with plain Latin letters and apostrophes. Other scripts only lose their accents."""
    if text.isascii():
        return text.lower()
    return _ORNATE.sub(lambda found: anyascii(found[0]), unicodedata.normalize("NFD", text.casefold()))


def searchable(texts: Iterable[str]) -> str:
    """Every word that a search may begin with, each after a space. A given name in Chinese is such a word too."""
    text = "\n".join(texts)
    endings = [name[at:] for name in _UNSPACED.findall(text) for at in range(1, len(name))]
    found = words(" ".join([*_ways_to_type(text), *endings]))
    return "".join(f" {word}" for word in dict.fromkeys(found))


def starting_words(text: str) -> Q:
    """For a model with a `search` field: each word of the text starts one of its words."""
    return Q(*(reduce(or_, map(_starts, _ways_to_type(word))) for word in text.split()[:MOST_WORDS]))


def _ways_to_type(text: str) -> list[str]:
    spelt_out = text if text.isascii() else unicodedata.normalize("NFC", text).lower().translate(_DIGRAPHS)
    return list(dict.fromkeys([text, _JOINT.sub(r"\1", text), spelt_out]))


def _starts(text: str) -> Q:
    return Q(*(Q(search__contains=f" {word}") for word in words(text)[:MOST_WORDS]))
