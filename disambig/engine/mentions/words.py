"""What the tagger is told of a word or a gap on its own: its form, and what the lexicon has on it."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from disambig.engine.lexicon import fold, headings, is_garbled, log_shares, titles, word_sets
from disambig.engine.lexicon.vectors import WordPieces, word_pieces
from disambig.engine.mentions.tokens import EPITHET

_UNLISTED = -20.0
_FREQUENT = -13.0  # the log share from which a name is well known
_PLACES = frozenset({"place", "land", "city"})
_PREFIX = re.compile(r"[ʻʼʿʾ]|(?:[dl]['’]|(?:a[dlnrstz]|ash|el|ul|de|van|von)-[ʻʼʿʾ‘']?)(?=\w)")
_FORMS = re.compile(
    rf"""(?P<year>1\d\d\d|20\d\d) | (?P<ordinal>\d\d?(?:st|nd|rd|th)) | (?P<number>\d.*) | (?P<sign>[&+])
    | (?P<epithet>{EPITHET.pattern}|[dD]\.\ ?\w) | (?P<elided>\w{{1,4}}['’])
    | (?P<numeral>(?=[IVX]{{2}})X{{0,2}}(?:IX|IV|V?I{{0,3}})|iii?|iv) | (?P<numeral_letter>[IVX]) | (?P<letter>\w)
    | (?P<initials>\w(?:\.-?\w)+|\w-\w) | (?P<code>\w\w?(?:-\w)+) | (?P<slashed>.*/.*) | (?P<dotted>.*\..*)
    | (?P<syllables>[A-Z][a-z]{{0,5}}-[a-z]{{1,6}}) | (?P<hyphenated>.*[-‐‑].*) | (?P<apostrophe>.*['’].*)
    | (?P<consonants>(?i:[b-df-hj-np-tv-xz]+))
    | (?P<pinyin>(?i:(?:(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])[aeiou]{{1,3}}(?:ng?)?){{1,2}})) | (?P<plain>.*)""",
    re.VERBOSE | re.DOTALL,
)
_SCRIPTS = re.compile(
    r"(?P<romanised>.*[āīūḍḥṣṭẓʻʼʿʾ\u0304\u0323-\u0332].*)|(?P<accented>[\0-\u036f\u1e00-\u2030]*)"
    r"|(?P<greek_or_cyrillic>.*[\u0370-\u052f].*)|(?P<other>.*)",
    re.DOTALL,
)
_JOINS = re.compile(
    r"(?P<space>)|(?P<address>.*\x1e.*)|(?P<link>.*\x1d.*)|(?P<possessive>['’][sS]\W*)|(?P<comma>.*,.*)|(?P<note>.*\x1f.*)"
    r"|(?P<aside>.*\x1c.*)|(?P<supplied>[_\[\]?'’‘]+)|(?P<colon>.*:.*)|(?P<stop>.*[.!?…].*)|(?P<other>.*)",
    re.DOTALL,
)
_UNSEEN = re.compile("[ \n\xa0\u2000-\u200f\u202a-\u202f\ufeff]|([\x1c-\x1f])(?=\\1)")


class Traits(NamedTuple):
    """What is counted over a file."""

    small: bool
    capital: bool  # begins with one, or is of a script without them
    upper: bool
    given: bool  # far more likely a given name than anything else
    surname: bool
    listed: bool  # as either
    place: bool
    ordinary: bool
    function: bool
    initial: bool
    code: bool
    two_capitals: bool
    title: bool
    article: bool
    locative: bool
    organisation: bool
    doubt: bool
    conjunction: bool


class Word(NamedTuple):
    key: str
    traits: Traits
    features: tuple[str, ...]  # the first `SPELT` name its letters, and the last `HEADINGS` its headings
    pieces: WordPieces


SPELT, HEADINGS, FEATURES = 3, 4, 15


@lru_cache(maxsize=1 << 16)
def describe(text: str) -> Word:
    key = fold(text)
    prefix = _PREFIX.match(text)
    word = text[prefix.end() :] or text if prefix else text
    case, form = _case(word), _kind(_FORMS, word[:40])
    tags = headings().get(_without_qualifier(text, key), frozenset())
    given, surname, ordinary = _shares(key, word)
    lists = _lists(key)
    script = "ascii" if text.isascii() else "garbled" if is_garbled(text) else _kind(_SCRIPTS, text[:40])
    named = len(key) > 2 and not tags
    traits = Traits(
        small=case == "lower",
        capital=case not in ("lower", "no letters"),
        upper=case == "upper" and len(word) > 1,
        given=named and given > max(surname, ordinary + 1),
        surname=named and surname > max(given, ordinary + 1),
        listed=named and max(given, surname) > ordinary,
        place=named and not _PLACES.isdisjoint(lists) and max(given, surname) < _FREQUENT + 2,
        ordinary=ordinary > _UNLISTED or bool(tags & {"function", "note"}),
        function="function" in tags or "stop" in lists,
        initial=form in ("letter", "numeral_letter", "initials") and case != "lower",
        code=form == "code",
        two_capitals=case == "upper" and len(word) == 2,
        title=bool(tags & {"title", "rank", "office"}),
        article="article" in tags,
        locative="locative" in tags,
        organisation=bool(tags & {"organisation", "legal_form"}),
        doubt="doubt" in tags,
        conjunction="conjunction" in tags or form == "sign",
    )
    pieces, *rests = word_pieces(word)
    features = (
        *(f"word {key or text.lower()}", f"ends {key[-2:]}", f"ends {key[-3:]}."),
        *(f"{case} {form}", f"{case} {min(len(key), 12)}", f"{script} {'prefixed' if prefix else ''}"),
        *(f"given {given}", f"surname {surname}", f"ordinary {ordinary}"),
        f"rests {min(rests[0], 5)} {min(rests[1], 5)}",
        f"lists {' '.join(lists)}",
        *[*sorted(tags), *[""] * HEADINGS][:HEADINGS],
    )
    return Word(key, traits, features, pieces)


def _without_qualifier(text: str, key: str) -> str:
    """The key of the title in "Senator-elect" and "ex-President", and otherwise the word's own."""
    if "-" not in text or key in headings():
        return key
    capitalised = [fold(part) for part in text.split("-") if not part.islower()]
    return capitalised[0] if len(capitalised) == 1 and len(capitalised[0]) > 4 and capitalised[0] in titles() else key


def _kind(kinds: re.Pattern[str], text: str) -> str:
    match = kinds.fullmatch(text)
    return (match and match.lastgroup) or ""


def _case(word: str) -> str:
    if word.islower() or word.isupper():
        return "lower" if word.islower() else "upper"
    if not word[0].isalpha():
        return "no letters"
    if word.lower() == word:
        return "caseless"
    return "title" if word[0].isupper() and sum(map(str.isupper, word)) <= 2 + word.count("-") else "mixed"


def _shares(key: str, word: str) -> tuple[float, float, float]:
    """The log shares of a word as a given name, a surname and an ordinary word. A compound goes by its parts."""
    lists = log_shares("given.txt"), log_shares("surnames.txt"), log_shares("ordinary.txt")
    given, surname, ordinary = (shares.get(key, _UNLISTED) for shares in lists)
    if "-" in word and given == surname == _UNLISTED:
        keys = list(map(fold, word.split("-", 3)))
        given, surname, ordinary = (max(shares.get(key, _UNLISTED) for key in keys) for shares in lists)
    return given, surname, ordinary


@cache
def _other_lists() -> dict[str, frozenset[str]]:
    return (
        word_sets("places.txt") | word_sets("world.txt") | word_sets("spanish-surnames.txt") | word_sets("regions.txt")
    )


def _lists(key: str) -> list[str]:
    return [heading for heading, words in _other_lists().items() if key in words]


def describe_gap(gap: str) -> tuple[str, str]:
    """How the gap joins its words, and its signs. Asides, addresses and links have left control characters in it."""
    signs = _UNSEEN.sub("", gap[:400])
    dot = signs.startswith(".")
    width = "tight" if " " not in gap else "wide" if "  " in gap else "spaced"
    return f"{'dot ' * dot}{_kind(_JOINS, signs[dot:])} {width}", signs[:4]
