"""Identifiers of people, such as an ORCID or a staff number. Each is held as "scheme:value", or as a web address."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

LOCAL = "id"  # the scheme of a value that names none
EMAIL = "email"
WEB = ("http", "https")
LONGEST = 500


def _iso_7064(value: str) -> bool:
    """MOD 11-2, the check digit of ORCID and ISNI."""
    digits = re.sub(r"[ -]", "", value)[:-1]
    total = sum(int(digit) << power for power, digit in enumerate(reversed(digits), 1))
    return value[-1] == "0123456789X"[(12 - total) % 11]


def _modulo_11(value: str) -> bool:
    """The check digit of GND and IdRef. The GND's older numbers, with a hyphen, have other rules."""
    if "-" in value:
        return True
    total = sum(int(digit) * weight for weight, digit in enumerate(reversed(value[:-1]), 2))
    return value[-1] == "0123456789X"[-total % 11]


def _sixteen(value: str, between: str = "") -> str:
    """Sixteen places, with the leading zeros that a spreadsheet drops."""
    digits = re.sub(r"[\s\-\u2010-\u2015]", "", value).upper()
    if not re.fullmatch(r"[0-9]{7,15}[0-9X]", digits):
        return value
    return between.join(re.findall("....", digits.zfill(16)))


class Scheme(NamedTuple):
    label: str
    form: str  # a pattern for the value
    example: str
    uri: str  # the value goes at {}
    site: str  # a pattern for what stands before the value in its addresses
    tidy: Callable[[str], str] = str.upper
    checks: Callable[[str], bool] = bool


# fmt: off
SCHEMES = {
    "orcid": Scheme(
        "ORCID", r"000\d(-\d{4}){2}-\d{3}[\dX]", "0000-0002-1825-0097", "https://orcid.org/{}", r"orcid\.org/",
        lambda value: _sixteen(value, "-"), _iso_7064,
    ),
    "isni": Scheme(
        "ISNI", r"\d{15}[\dX]", "0000 0001 2099 9104", "https://isni.org/isni/{}", r"isni\.org/(isni/)?",
        _sixteen, _iso_7064,
    ),
    "wikidata": Scheme(
        "Wikidata", r"Q[1-9]\d*", "Q5879", "http://www.wikidata.org/entity/{}", r"(m\.)?wikidata\.org/(wiki|entity)/",
    ),
    "gnd": Scheme(
        "GND", r"[13]\d{7,8}[\dX]|[1-9]\d{0,7}-[\dX]", "118540238", "https://d-nb.info/gnd/{}",
        r"(d-nb\.info|lobid\.org|explore\.gnd\.network)/gnd/", checks=_modulo_11,
    ),
    "viaf": Scheme("VIAF", r"[1-9]\d{1,21}", "24602065", "http://viaf.org/viaf/{}", r"viaf\.org/(\w\w/)?viaf/"),
    "lccn": Scheme(
        "Library of Congress", r"n[bors]?(\d\d)?\d{8}", "n79003362", "http://id.loc.gov/authorities/names/{}",
        r"id\.loc\.gov/(authorities/names|rwo/agents)/|lccn\.loc\.gov/", lambda value: "".join(value.split()).lower(),
    ),
    "ulan": Scheme(
        "ULAN", r"500\d{6}", "500010879", "http://vocab.getty.edu/ulan/{}", r"vocab\.getty\.edu/(page/)?ulan/",
    ),
    "idref": Scheme("IdRef", r"\d{8}[\dX]", "026895528", "https://www.idref.fr/{}", r"idref\.fr/", checks=_modulo_11),
    "bioguide": Scheme(
        "Bioguide", r"[A-Z]\d{6}", "L000313", "https://bioguide.congress.gov/search/bio/{}",
        r"bioguide\.congress\.gov/search/bio/",
    ),
}
# fmt: on
_ALIASES = {"lcnaf": "lccn", "wd": "wikidata", "(de-588)": "gnd", "mailto": EMAIL, "e-mail": EMAIL}
_NAMED = re.compile(rf"(?i)(?P<scheme>{'|'.join(SCHEMES)}|\(DE-588\))([ _-]?id)?([\s:]+|(?<=\)))(?P<value>.+)")
_ADDRESSES = {
    name: re.compile(rf"(?i)(https?://)?(www\.)?({scheme.site})(?P<value>[^/?#.]+)([/?#.]\S*)?")
    for name, scheme in SCHEMES.items()
}
_BARE = {  # the values that say by their form alone what they are
    "orcid": re.compile(r"000\d([-\u2010-\u2015]\d{4}){2}[-\u2010-\u2015]\d{3}[\dXx]"),
    "isni": re.compile(r"0000( \d{4}){2} \d{3}[\dXx]"),
    "wikidata": re.compile(r"Q[1-9]\d*"),
    EMAIL: re.compile(r"[^\s@:/]+@[^\s@:/]+\.\w+"),
}
_PLACEHOLDER = re.compile(r"(?i)[\W0]*|n/?a|none|null|unknown|tb[acd]")


@lru_cache(maxsize=1 << 16)
def normalise(text: str, scheme: str | None = None) -> str:
    """The one form of an identifier, however it is typed; empty for a placeholder such as "n/a".

    `scheme` is for a value that does not name its own, as under the header "GND". Normalising twice changes nothing.
    """
    scheme, value = _parts(" ".join(text.split())[:LONGEST], scheme)
    if scheme in WEB:
        return f"{scheme}:{value}"
    if _PLACEHOLDER.fullmatch(value):
        return ""
    return f"{scheme}:{SCHEMES[scheme].tidy(value) if scheme in SCHEMES else value}"


def normalised(texts: Iterable[str]) -> tuple[str, ...]:
    """Each of them once, in order."""
    return tuple(dict.fromkeys(filter(None, map(normalise, texts))))


def recognise(text: str) -> str:
    """The identifier, if the text by itself is a valid one of a public scheme; otherwise empty."""
    identifier = normalise(text)
    return identifier if scheme_of(identifier) in SCHEMES and not fault(identifier) else ""


def scheme_of(identifier: str) -> str:
    return normalise(identifier).partition(":")[0]


def key(identifier: str) -> str:
    """Equal for two ways to write one identifier."""
    return normalise(identifier).casefold()


def fault(identifier: str) -> str:
    """Why this cannot be an identifier of its scheme, in plain words; empty if it can."""
    name, _, value = normalise(identifier).partition(":")
    if not (scheme := SCHEMES.get(name)):
        return ""
    if not re.fullmatch(scheme.form, value, re.ASCII):
        return f'"{value}" is no {scheme.label} identifier, which looks like {scheme.example}.'
    return "" if scheme.checks(value) else f'"{value}" is no {scheme.label} identifier: a digit is mistyped.'


def uri(identifier: str) -> str:
    """Its web address; empty for one that has none, or is not valid."""
    identifier = normalise(identifier)
    name, _, value = identifier.partition(":")
    if name in SCHEMES and not fault(identifier):
        return SCHEMES[name].uri.format(value)
    return identifier if re.fullmatch(r"https?://\S+", identifier) else ""


def label(identifier: str) -> str:
    """As it is printed: "ORCID 0000-0002-1825-0097"."""
    name, _, value = (identifier := normalise(identifier)).partition(":")
    return f"{SCHEMES[name].label} {value}" if name in SCHEMES else identifier


def clash(ours: Iterable[str], theirs: Iterable[str]) -> str:
    """The label of a scheme in which two people have only different values, so that they cannot be one; or empty."""
    one, other = _by_scheme(ours), _by_scheme(theirs)
    name = next((name for name in one if name in other and one[name].isdisjoint(other[name])), "")
    return SCHEMES[name].label if name in SCHEMES else name


def _by_scheme(identifiers: Iterable[str]) -> dict[str, set[str]]:
    values = defaultdict(set)
    for identifier in identifiers:
        name, _, value = key(identifier).partition(":")
        if name not in ("", EMAIL, *WEB):  # one person has many addresses
            values[name].add(value)
    return values


def _parts(text: str, default: str | None) -> tuple[str, str]:
    """The scheme and the value. What the text says of itself goes before `default`."""
    for name, address in _ADDRESSES.items():
        if found := address.fullmatch(text):
            return name, found["value"]
    default = default and _ALIASES.get(default.lower(), default.lower())
    if default in (None, LOCAL, *SCHEMES) and (found := _NAMED.fullmatch(text)):
        return _parts(found["value"], found["scheme"])
    name, colon, value = (part.strip() for part in text.partition(":"))
    if name.lower() in WEB and colon:
        return name.lower(), value
    if name and colon and (not default or name.lower() == default):
        return _parts(value, name)
    if default and default != LOCAL:
        return default, text
    return next((name for name, form in _BARE.items() if form.fullmatch(text)), LOCAL), text
