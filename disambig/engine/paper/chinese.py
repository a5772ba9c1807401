"""Whether a Chinese string is a person where it stands, and whether the name goes on.

The segmenter's tag goes by the word alone, so the words on either side come first.
"""

import re
from itertools import accumulate

from disambig.engine.paper.features import HAN, tagged

WINDOW = 12
TITLES = (
    "先生|女士|小姐|同志|同学|教授|博士|老师|医生|医师|律师|记者|编辑|作者|作家|画家|歌手|演员|导演|主演|教练|球员|队员|选手|"
    "经理|总裁|董事长|主席|主任|书记|院士|研究员|工程师|发言人|负责人|[市县省局校院部处厂队科所会]长|警官|民警|村民|市民|学生"
)
ACTS = "说|表示|认为|告诉|介绍|指出|回忆|坦言|笑|担任|出任|出生|生于|毕业|出演|饰演|出席|摄|报道|今年\\d|[,，(（][男女]"
PERSON_BEFORE = re.compile(f"(?:{TITLES}|父亲|母亲|儿子|女儿|丈夫|妻子|朋友|名叫|姓名)[:： ]?$")
PERSON_AFTER = re.compile(f"{TITLES}|{ACTS}|的(?:父|母|儿子|女儿|丈夫|妻子|家人)")
THING_BEFORE = re.compile("(?:位于|驶入|流入|注入|濒临|很|更|最|非常|十分|多么|并不)$")
THING_AFTER = re.compile(
    "海域|水域|海面|沿岸|[东南西北中][部岸]|地区|[市县区镇村省路街]|大道|公司|集团|大学|[中小]学|医院|银行|[汽客]车"
)
# Characters that follow a name as words of their own far more often than they end one.
NAME_END = re.compile(
    f"(?![的了是在与及等说称道任曾也都还就将对把被从向给为于以已则却并又因到去来有不要会能让用当和男女摄])[{HAN}]"
)


def name_end(text: str, start: int, end: int) -> int | None:
    """Where the person's name that begins with `text[start:end]` ends, or None if it is no person."""
    before, after = text[max(0, start - WINDOW) : start], text[end : end + WINDOW]
    if not text[:start].strip() and not text[end:].strip():
        return end
    if PERSON_AFTER.match(after):
        return end
    words = tagged(before + text[start:end] + after)
    edges = list(accumulate((len(word) for word, _ in words), initial=start - len(before)))
    touched = [(a, b, tag) for a, b, (_, tag) in zip(edges, edges[1:], words, strict=False) if a < end and b > start]
    introduced = bool(PERSON_BEFORE.search(before))
    if not introduced and (THING_BEFORE.search(before) or THING_AFTER.match(after) or touched[0][0] < start):
        return None
    tagged_as_name = touched[0][2].startswith(("nr", "x"))
    if end - start == 2 and NAME_END.match(after) and end + 1 in edges:
        joined = end not in edges and touched[-1][2].startswith(("nr", "x"))
        alone = (
            end in edges
            and (tagged_as_name or introduced)
            and not words[edges.index(end)][1].startswith(tuple("vpcdur"))
        )
        if joined or alone or PERSON_AFTER.match(after, 1):
            return end + 1
    in_pieces = len(touched) > 1 and end in edges  # what the dictionary does not know as a word is likely a name
    return end if introduced or tagged_as_name or in_pieces else None
