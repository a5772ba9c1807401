"""What is said beside a name, in brackets or quotes."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from disambig.engine.lexicon import fold, headings, is_given_name, vocabulary
from disambig.engine.mentions.found import Form, Found

_ASIDE = re.compile(
    r"""(?<=[\w.?,\])])(?:
        \ {0,2}\((?P<round>[^()]{0,200})(?:\)|$)
      # Square brackets inside a name, or around its surname, only mark what an editor has supplied.
      | \ \[(?!v[ao]n\ |de\ )(?P<square>[^\[\]\ ]{0,40}\ [^\[\]]{0,200}(?!\]\ \w)|[a-z?"][^\[\]]{0,40})\]
      | (?<!,)\ (?:["“„«]|>>|''(?=\w{1,30}''))(?P<quoted>(?:[^"“”«»<>']|'(?!')){1,60})(?:["“”»]|<<|'')
      | (?<!,)\ ['‘](?P<single>\w[^'‘’]{1,30})['’](?!\w)
      | \ (?P<bare>(?:n[ée]e|geb\.|verh\.|[af][./]?k[./]?a\.?|alias|formerly|genannt)\ [^,()<>]{2,60})
    )""",
    re.VERBOSE,
)
LEAD = re.compile(r"\W*(?:i\. ?e\b|[af][./]k[./]a\b|\w+)[\s.:]*")  # the first word
_BLANK = "\x1f"  # white space that does not count as a wide gap
_BRACKETED = re.compile(r"\([^()]*\)")


class Aside(NamedTuple):
    start: int  # with its brackets
    end: int
    text: str
    at: int  # where its text starts
    quoted: bool

    @property
    def is_note(self) -> bool:
        """Whether it is surely no name."""
        lead = LEAD.match(self.text)
        tags = headings().get(fold(lead[0]), frozenset()) if lead else frozenset({"note"})
        plain = (
            bool(tags & {"note", "function"})
            or not (self.text[:1].isupper() or is_given_name(self.text))
            or any(map(str.isdigit, self.text))
        )
        return plain and not self.quoted and "alias" not in tags


def asides_of(text: str) -> list[Aside]:
    return [
        Aside(match.start(), match.end(), match[group], match.start(group), group in ("quoted", "single"))
        for match in _ASIDE.finditer(text)
        if (group := match.lastgroup)
    ]


def without_asides(text: str, asides: Iterable[Aside], prose: bool) -> str:
    """The text with its asides blanked. A name may go on after a nickname, but not after a note on a full name."""
    kept: list[str] = []
    at = 0
    for aside in asides:
        ends_name = (
            aside.end < len(text) and aside.text != "?" and (aside.is_note or (prose and not aside.text.istitle()))
        )
        filling = ";" if ends_name and " " in text[max(aside.start - 30, 0) : aside.start].strip() else _BLANK
        kept += text[at : aside.start], filling * (aside.end - aside.start)
        at = aside.end
    return "".join([*kept, text[at:]]).rstrip(" ;" + _BLANK)


def is_beside(name: Found, text: str, position: int, reach: int = 0) -> bool:
    """Whether only punctuation and the asides up to `reach` part the name from this position."""
    between = text[max(name.end, reach if reach > name.start else 0, position - 80) : position]
    return name.form is not Form.LEFTOVER and not (between and _BRACKETED.sub("", between).strip(" \"'()[]<>,:?."))


def stands_alone(name: Found, aside: Aside) -> bool:
    """Whether a name in a note on someone else is a mention of its own: "(for Ann Lee)", but not "(Leeds)"."""
    first, _, last, *_ = name.name
    if first and last and (is_given_name(first) or (first[0].isupper() and first[1:] == ".")):
        return True
    cued = fold(aside.text[: name.start].rstrip().rpartition(" ")[2]) in vocabulary("cue")
    return cued and bool(first) and (bool(last) or is_given_name(first))
