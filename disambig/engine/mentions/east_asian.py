"""Chinese, Japanese and Korean names, which are written surname first and without spaces."""

import re
from collections.abc import Iterator
from functools import cache

from disambig.engine.lexicon import word_sets
from disambig.engine.mentions.parts import Found
from disambig.engine.names import Name

_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f々〆"
_KANA = "\u3041-\u30ff"
_HANGUL = "\uac00-\ud7a3"
_SIGN = f"[{_HAN}{_KANA}{_HANGUL}·□]"
_FIRST_SIGN = f"[{_HAN}{_KANA}{_HANGUL}]"
# A space may part the surname from the given name, or one name from the next.
RUN = re.compile(rf"{_FIRST_SIGN}{_SIGN}{{0,3}}[ \u3000]{{1,2}}{_SIGN}{{1,4}}(?!{_SIGN})|{_FIRST_SIGN}{_SIGN}*")
_LISTING_DOT = re.compile(f"(?<=[{_HAN}])・")
_AND = re.compile("(?<=..)[和与與及跟と](?=..)")
_TITLE = re.compile(
    "(?:及其?[妻夫].*|夫[婦妇妻]|等人?|[大禪禅法][師师]|先生|女士|小姐|教授|博士|老师|老師|经理|經理|主任"
    "|部長|課長|社長|さん|さま|様|殿|くん|ちゃん|님|씨|교수|박사| ?[과부차팀사]장)$"
)
# Those whom the record names only through a relative: "盧之翰女" is the daughter of Lu Zhihan.
_KIN = re.compile(
    "[之的公]?(?:第.|[長长保次幼季夭亡繼继叔伯岳乳生庶祖曾外從从堂]){0,3}"
    "(?:[孫孙姪侄]女|夫人|妻子|女儿|儿子|[父母][亲親]|[妻女母父妾婦妇妃婿祖子孫孙姪侄弟兄姊姐妹舅])"
)
# After only two signs, those that often end a given name are taken as part of it.
_RELATIVE = re.compile(
    f"(?<=..)(?:[長长次繼继叔伯岳乳]?[妻女母父妾婦妇妃婿姪侄弟兄姊姐妹]|[祖曾外]+[父母孫孙]女?|[孫孙]女|夫人)(?:.{{1,2}}氏)?$"
    f"|(?<=...){_KIN.pattern}$"
)
_NOBODY = re.compile(
    "公司|集[团團]|大[学學]|[学學][院校]|[银銀]行|委[员員]|研究|中心|[医醫病]院|政府|[会會]社|[协協][会會]|部[门門]|[图圖][书書]|博物"
    "|^(?:不[详詳明]|未[知定]|佚名|[无無]名氏?|匿名|待定|全[体體员員]|其他|なし|미상|없음|미정)$|...[省市县縣県区區部局处處科課]$"
    "|회사|대학|학교|은행|위원회|연구|센터|[팀]$"
)


def east_asian_names(text: str) -> Iterator[Found]:
    for run in RUN.finditer(_LISTING_DOT.sub(";", text)):
        if found := _whole(run[0], run.start()):
            yield found
        elif len(words := run[0].split()) == 2:
            halves = _whole(words[0], run.start()), _whole(words[1], run.end() - len(words[1]))
            yield from filter(None, halves)
        elif len(run[0]) > 4:
            yield from _pair(run[0], run.start()) or _in_sentence(run[0], run.start())


def _pair(text: str, start: int) -> list[Found]:
    """Two names and the sign for "and", which is common within names too."""
    for sign in _AND.finditer(text[:8]):
        pair = _whole(text[: sign.start()], start), _whole(text[sign.end() :], start + sign.end())
        if len(both := [found for found in pair if found and found.spelling.name.last]) == 2:
            return both
    return []


def _whole(text: str, start: int) -> Found | None:
    if len(text) > 20 or _NOBODY.search(text):
        return None
    text, title = _without(_TITLE, text)
    own, relative = _without(_RELATIVE, text)
    if relative == "子" and not _is_chinese(text[0]):  # it ends the given names of many Japanese women
        own, relative = text, ""
    name = _divided(own, titled=bool(title or relative))
    if name is None:
        return None
    return Found.of(text, start, name._replace(suffix=relative, title=title))


def _without(ending: re.Pattern[str], text: str) -> tuple[str, str]:
    match = ending.search(text)
    return (text[: match.start()].rstrip(), match[0]) if match else (text, "")


def _divided(text: str, titled: bool) -> Name | None:
    surnames = word_sets("east-asian.txt")
    if len(words := re.split("[·・]", text)) > 1 and all(words):  # a foreign name, in its own order
        return Name(words[0], " ".join(words[1:-1]), words[-1])
    if len(words := text.split()) == 2:
        two_names = all(len(word) > 1 and word[0] in _single_surnames() for word in words)
        two_names |= (
            len(words[0]) > 2 and not re.search(f"[{_KANA}]", text) and words[0][-1] not in surnames["japanese_ending"]
        )
        return None if two_names and not _is_surname(words[0]) else Name(words[1], last=words[0])
    if _is_surname(text) and (titled or len(text) > 1):
        return Name(last=text)
    if _looks_japanese(text):
        return Name(text[2:], last=text[:2])
    for size in (3, 2, 1):
        if size < len(text) <= size + (2 if size == 1 and text[0] not in surnames["japanese"] else 3):
            # "林田" begins with a Chinese surname too, and most names of three signs are Chinese.
            chinese = len(text) == 3 and text[0] in _single_surnames() and text[:2] not in surnames["double"]
            if _is_surname(text[:size]) and not (size == 2 and chinese and text[1] not in surnames["japanese_ending"]):
                return Name(text[size:], last=text[:size])
    if re.fullmatch(f"[{_HAN}□]{{2,3}}(?<![省市县縣県区區部局处處科課])", text):
        return Name(text[1:], last=text[0]) if len(text) == 3 else Name(text)
    if re.fullmatch(f"[{_HAN}]{{2}}[{_HAN}{_KANA}]{{2,3}}", text) and text[1] in surnames["japanese_ending"]:
        return Name(text[2:], last=text[:2])
    return None


def _is_chinese(surname: str) -> bool:
    lists = word_sets("east-asian.txt")
    return surname in lists["frequent"] and surname not in lists["japanese"]


def _looks_japanese(text: str) -> bool:
    """Its second sign ends many Japanese surnames and begins few Chinese given names."""
    lists = word_sets("east-asian.txt")
    endings = lists["japanese_ending"] if len(text) == 4 and text[0] in lists["japanese"] else lists["japanese_only"]
    marked = 3 <= len(text) <= 5 and text[1] in endings and not _is_chinese(text[0])
    return marked and not _is_surname(text[:3]) and re.match(f"[{_HAN}]", text) is not None


@cache
def _single_surnames() -> frozenset[str]:
    return word_sets("han-surnames.txt")["chinese"] | word_sets("east-asian.txt")["rare"]


def _is_surname(text: str) -> bool:
    return any(text in words for words in word_sets("han-surnames.txt").values()) or any(
        text in word_sets("east-asian.txt")[heading] for heading in ("double", "rare", "korean", "japanese")
    )


def _in_sentence(text: str, start: int) -> Iterator[Found]:
    import rjieba  # its dictionary is slow to load

    at = 0
    for word, tag in rjieba.tag(text):
        # The tag goes by the word alone, and many words of two signs could be names.
        if (
            tag.startswith("nr")
            and len(word) == 3
            and word[0] in _single_surnames()
            and (found := _whole(word, start + at))
        ):
            kin = _KIN.match(text, at + len(word))
            relative = kin[0] if kin else ""
            name = found.spelling.name._replace(suffix=relative)
            yield Found.of(found.spelling.text + relative, found.start, name, certainty=0.8)
        at += len(word)
