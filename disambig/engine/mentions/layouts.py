"""A path through the grammar to layouts: which words of a shape make which parts of which name."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from disambig.engine.mentions.grammar import Step, states, takes_dot
from disambig.engine.mentions.kinds import Kind
from disambig.engine.mentions.tokens import Gap, Join
from disambig.engine.names import Name

BETWEEN_PARTS = "\0"


class Form(StrEnum):
    NATURAL = "natural"  # Susan Baker
    COMMA = "comma"  # Baker, Susan
    REVERSED = "reversed"  # Baker Susan
    LONE = "lone"  # Baker
    RULER = "ruler"  # Queen Mary Anne, who has no surname
    SHARED = "shared"  # Susan, in "Susan and Tom Baker"
    FIXED = "fixed"  # read by a rule of its own, so it tells nothing of other names: susan.baker@, 王小明
    LEFTOVER = "leftover"  # like a name, but not enough so


class Layout(NamedTuple):
    """Positions count the gaps and the words of `split_words`."""

    low: int  # the template takes the items from `low` to `high`
    high: int
    template: str  # formats to the five parts of the name
    start: int  # the span is the items from `start` to `end`, and `dot` characters more
    end: int
    dot: int
    form: Form
    doubted: bool


class _Word(NamedTuple):
    at: int
    state: str
    kind: Kind
    dot: bool

    @property
    def part(self) -> str:
        return str(states()[self.state]["part"])


def layouts_of(path: Sequence[Step], kinds: Sequence[Kind], gaps: Sequence[Gap]) -> tuple[Layout, ...]:
    words = [
        _Word(2 * at + 1, step.state, kind, gap.dot and _is_abbreviated(step.state, kind))
        for at, (step, kind, gap) in enumerate(zip(path, kinds, gaps[1:], strict=True))
    ]
    found: list[Layout] = []
    for start, end in pairwise([*(at for at, step in enumerate(path) if step.opens), len(path)]):
        if states()[path[start].state]["segment"] in ("name", "lone"):
            doubted = any("doubt" in kind.tags for kind in (*kinds[max(start - 2, 0) : start], *kinds[end : end + 1]))
            found.extend(_names(words[start:end], doubted))
    return (*found, *_leftovers(words, gaps))


def _leftovers(words: list[_Word], gaps: Sequence[Gap]) -> Iterator[Layout]:
    """Runs of capitalised words of which one is no ordinary word."""
    runs: list[list[_Word]] = []
    for word, gap in zip(words, gaps, strict=False):
        if word.state == "capitalised":
            if not (runs and runs[-1][-1].at == word.at - 2 and gap.join is Join.SPACE):
                runs.append([])
            runs[-1].append(word)
    for run in runs:
        if len(run) <= 3 and any(word.kind.name >= 2 and not word.kind.tags - {"paired"} for word in run):
            yield Layout(0, 0, BETWEEN_PARTS * 4, run[0].at, run[-1].at + 1, 0, Form.LEFTOVER, False)


def _is_abbreviated(state: str, kind: Kind) -> bool:
    return takes_dot(state) and not ("capitals" in kind.tags and state.endswith("initial"))


def _names(words: list[_Word], doubted: bool) -> Iterator[Layout]:
    """The one name of a segment, or the several that share its surname."""
    form = next((Form(form) for word in words if (form := states()[word.state].get("form"))), Form.NATURAL)
    if form is Form.RULER and any(word.part == "last" for word in words):
        form = Form.NATURAL
    cuts = [-1, *(at for at, word in enumerate(words) if word.part == "and"), len(words)]
    groups = [words[start + 1 : end] for start, end in pairwise(cuts)]
    if len(groups) == 2 and all(word.part == "title" for word in groups[0]) and groups[1][0].part == "title":
        # In "Mr. & Mrs. R. Moreau" the initial is his.
        groups = [groups[1][:1], groups[0] + groups[1][1:]]
    surname = [word for word in words if word.part in ("last", "particle")]
    for group in groups:
        if any(word.part == "last" for word in group) or len(groups) == 1:
            yield _layout(group, group, form, doubted)
        elif len(groups) <= 5:
            yield _layout(group, group + surname, Form.SHARED, doubted)


def _layout(written: list[_Word], words: list[_Word], form: Form, doubted: bool) -> Layout:
    low, high = min(word.at for word in words), max(word.at for word in words) + 1
    parts: dict[str, list[str]] = {part: [] for part in (*Name._fields, "particle", "")}
    for word in words:
        parts[word.part].extend(_fields(word, word.at - low))
    parts["first"], parts["middle"] = parts["first"][:1], parts["first"][1:] + parts["middle"]
    parts["last"] = parts["particle"] + parts["last"]
    template = BETWEEN_PARTS.join(" ".join(parts[part]) for part in Name._fields)
    span = [word for word in written if word.part not in ("title", "")] or written
    return Layout(low, high, template, span[0].at, span[-1].at + 1, span[-1].dot, form, doubted)


def _fields(word: _Word, at: int) -> list[str]:
    """The word as fields of a template: "JK" and "J.K." make two."""
    letters = word.kind.initials
    if len(letters) > 1 and word.state.endswith("initial"):
        return [f"{{{at}[{letter}]}}" + "." * (letters[1] == 2) for letter in letters]
    return [f"{{{at}}}" + "." * word.dot]
