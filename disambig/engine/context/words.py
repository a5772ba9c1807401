"""Text to the words that may tell persons apart."""

import re

STEM = 6  # cutting words short joins their inflections in any alphabetic language
_HAN = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[^\W\d_{_HAN}]{{2,}}|(?<!\d)\d{{4}}(?!\d)")
_HAN_PAIR = re.compile(rf"(?=([{_HAN}]{{2}}))")
_HONORIFIC = re.compile("先生|女士|小姐|さん")  # paired with the name before it, it would join namesakes


def words(text: str) -> list[str]:
    """Script without spaces gives its overlapping pairs of characters, which needs no dictionary."""
    lower = text.lower()
    return _WORD.findall(lower) + ([] if lower.isascii() else _HAN_PAIR.findall(_HONORIFIC.sub(" ", lower)))


def stem(word: str) -> str:
    return word[:STEM]
