"""The strategy's first step: the full name that a document holds where it holds the string that was searched for.

In Chinese the segmenter's tag goes by the word alone, so the words on either side come first.
"""

import re
from collections import Counter
from itertools import accumulate
from typing import NamedTuple

from disambig.engine.finders import is_first_name
from disambig.engine.lexicon import is_given_name, is_ordinary_word, is_surname
from disambig.engine.published.stages import HAN, HAN_RUN, STOP_WORDS, tagged

LETTER = rf"[^\W\d_{HAN}]"
REST_OF_WORD = re.compile(rf"{LETTER}*(?:-(?=[A-Z]){LETTER}+)?")
WORD_BEFORE = re.compile(rf"({LETTER}+) $")
WORD_AFTER = re.compile(rf" ({LETTER}+)")
THING_BEFORE = re.compile(
    r"\b(?:Lake|Mount|Fort|Port|River|Cape|Hurricane|USS|HMS|(?:Gulf|Bay|City|State|University) of) $"
)
THING_AFTER = re.compile(
    r" (?:Street|Road|Avenue|Square|Bridge|River|Valley|Sea|Island|County|Airport|Station|Stadium|Hotel|Hospital|"
    r"(?:Elementary |Middle |High )?School|College|University|Foundation|Museum|Company|Corporation|Inc|Ltd)\b(?! of)"
)
PLACE_BEFORE = re.compile(r"\b(?:[Ii]n|[Nn]ear|[Aa]cross|[Tt]he) $")

# Chinese.
WINDOW = 16
TITLES = (
    "先生|女士|小姐|同志|同学|教授|博士|老师|医生|医师|律师|记者|编辑|作者|作家|画家|歌手|演员|导演|主演|教练|球员|队员|选手|"
    "经理|总裁|董事长|主席|主任|书记|院士|研究员|工程师|发言人|负责人|[市县省局校院部处厂队科所会]长|警官|民警|村民|市民|学生"
)
ACTS = "说|表示|认为|告诉|介绍|指出|回忆|坦言|笑|担任|出任|出生|生于|毕业|出演|饰演|出席|摄|报道|今年\\d|[,，(（][男女]"
PERSON_BEFORE = re.compile(f"(?:{TITLES}|父亲|母亲|儿子|女儿|丈夫|妻子|朋友|名叫|姓名)[:： ]?$")
PERSON_AFTER = re.compile(f"{TITLES}|{ACTS}|的(?:父|母|儿子|女儿|丈夫|妻子|家人)")
HAN_THING_BEFORE = re.compile("(?:位于|驶入|流入|注入|濒临|很|更|最|非常|十分|多么|并不)$")
HAN_THING_AFTER = re.compile(
    "海域|水域|海面|沿岸|[东南西北中][部岸]|地区|[市县区镇村省路街]|大道|公司|集团|大学|[中小]学|医院|银行|[汽客]车"
)
# Characters that follow a name as words of their own far more often than they end one.
NAME_END = re.compile(
    f"(?![的了是在与及等说称道任曾也都还就将对把被从向给为于以已则却并又因到去来有不要会能让用当和男女摄])[{HAN}]"
)


# What only a person is or does, later in a clause that the string opens.
HUMAN_CLAUSE = re.compile(
    f"(?:是[{HAN}]*(?:{TITLES})|[{HAN}]*(?:任教|任职|就职|就读|工作|毕业|采访|参加|发表|发言|获得|获奖|夺冠|演唱|结婚|退休|去世))"
)
NAME_TAGS = ("nr", "x")  # a person, and a word that the dictionary lacks


class Hit(NamedTuple):
    name: str
    start: int
    end: int


def search_pattern(query: str) -> re.Pattern[str]:
    """Letter case, spacing, dots and middle initials do not matter. A hit begins where a word does."""
    if HAN_RUN.fullmatch(query):
        return re.compile(query)
    body = r"(?:\.\s*|\s+)(?:(?-i:[A-Z])\.? ){0,2}".join(map(re.escape, query.replace(".", " ").split()))
    return re.compile(rf"(?<!{LETTER}){body}", re.IGNORECASE)


def recognise(text: str, query: str) -> Hit | None:
    """Of several full names, the one written most, and then the shortest. None where the string is no person."""
    read = _chinese if HAN_RUN.fullmatch(query) else _alphabetic
    hits = [hit for match in search_pattern(query).finditer(text) if (hit := read(text, query, *match.span()))]
    counts = Counter(hit.name for hit in hits)
    return min(hits, key=lambda hit: (-counts[hit.name], len(hit.name)), default=None)


def _chinese(text: str, query: str, start: int, end: int) -> Hit | None:
    full = name_end(text, start, end)
    return None if full is None else Hit(text[start:full], start, full)


def _alphabetic(text: str, query: str, start: int, end: int) -> Hit | None:
    rest = match[0] if (match := REST_OF_WORD.match(text, end)) else ""
    name, end = query + rest, end + len(rest)
    before, lone = text[max(0, start - 40) : start], " " not in query
    if THING_BEFORE.search(before) or THING_AFTER.match(text, end):
        return None
    if text[start:end].islower() and all(map(is_ordinary_word, name.split())):
        return None
    if (word := WORD_BEFORE.search(before)) and _is_name(word[1], lone) and is_first_name(word[1]):
        return Hit(f"{word[1]} {name}", start - len(word[0]), end)
    if lone and (word := WORD_AFTER.match(text, end)) and _is_name(word[1], lone):
        return Hit(f"{name} {word[1]}", start, word.end())
    return None if lone and PLACE_BEFORE.search(before) else Hit(name, start, end)


def _is_name(word: str, wanted: bool) -> bool:
    """A name that is also an ordinary word counts only where the query still wants its other half."""
    if not word.istitle() or word.lower() in STOP_WORDS:
        return False
    return not is_ordinary_word(word) or (wanted and (is_given_name(word) or is_surname(word)))


class Word(NamedTuple):
    start: int
    end: int
    tag: str


def name_end(text: str, start: int, end: int) -> int | None:
    """Where the person's name that begins with `text[start:end]` ends, or None if it is no person."""
    before, after = text[max(0, start - WINDOW) : start], text[end : end + WINDOW]
    if not (before + after).strip() or PERSON_AFTER.match(after):
        return end
    words = [word for word in _words(before + text[start:end] + after, start - len(before)) if word.end > start]
    first, ends = words[0], {word.end for word in words}
    introduced = bool(PERSON_BEFORE.search(before))
    thing = HAN_THING_AFTER.match(after)
    if not introduced and (
        HAN_THING_BEFORE.search(before) or first.start < start or (thing and end + thing.end() in ends)
    ):
        return None
    named = introduced or first.tag.startswith(NAME_TAGS)
    if end - start == 2 and end + 1 in ends and _goes_on(after, [word for word in words if word.end > end], end, named):
        return end + 1
    in_pieces = first.end < end and end in ends  # what the dictionary does not know as one word is likely a name
    acts = not HAN_RUN.match(before[-1:]) and HUMAN_CLAUSE.match(after)
    return end if named or in_pieces or acts else None


def _words(text: str, start: int) -> list[Word]:
    words = tagged(text)
    ends = accumulate(len(word) for word, _ in words)
    return [Word(start + end - len(word), start + end, tag) for end, (word, tag) in zip(ends, words, strict=True)]


def _goes_on(after: str, words: list[Word], end: int, named: bool) -> bool:
    """Whether the next character belongs to the name. The first of `words` ends with it."""
    if not NAME_END.match(after):
        return False
    if PERSON_AFTER.match(after, 1):
        return True
    has_object = len(words) > 1 and words[1].tag.startswith(("n", "m", "ul", "uz", "ug"))
    if has_object and tagged(after[0])[0][1].startswith("v"):  # the segmenter joins such a verb to the name
        return False
    if words[0].start < end:
        return words[0].tag.startswith(NAME_TAGS)
    return named and not words[0].tag.startswith(tuple("vpcdur"))
