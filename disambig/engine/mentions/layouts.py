"""A path through the grammar to layouts: which words of a shape make which parts of which name."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from disambig.engine.mentions.found import DOUBTED, Form
from disambig.engine.mentions.grammar import Step, states, takes_dot
from disambig.engine.mentions.kinds import Kind
from disambig.engine.mentions.tokens import Gap, Join
from disambig.engine.names import Name

BETWEEN_PARTS = "\0"
_MOST_WORDS = 24  # in one name, with its titles


class Layout(NamedTuple):
    """Positions count the gaps and the words of `split_words`."""

    start: int  # the span is the items from `start` to `end`, and `dot` characters more
    end: int
    dot: int
    low: int  # the template takes the items from `low` to `high`
    high: int
    template: str  # formats to the five parts of the name
    form: Form
    certainty: float


class _Word(NamedTuple):
    at: int
    state: str
    letters: tuple[int, ...]  # where its letters stand, if it is several initials
    dot: bool
    elided: bool  # "d'"

    @property
    def part(self) -> str:
        return str(states()[self.state]["part"])


def layouts_of(path: Sequence[Step], kinds: Sequence[Kind], gaps: Sequence[Gap]) -> list[Layout]:
    found = list(_leftovers(path, kinds, gaps))
    for start, end in pairwise([*(at for at, step in enumerate(path) if step.opens), len(path)]):
        if states()[path[start].state]["segment"] in ("name", "lone") and end - start <= _MOST_WORDS:
            doubted = any("doubt" in kind.tags for kind in (*kinds[max(start - 2, 0) : start], *kinds[end : end + 1]))
            words = tuple(_word(at, path[at].state, kinds[at], gaps[at + 1]) for at in range(start, end))
            found += _names(words, DOUBTED if doubted else 1.0)
    return sorted(found)


def _word(at: int, state: str, kind: Kind, after: Gap) -> _Word:
    initial = state.endswith("initial")
    dot = after.dot and takes_dot(state) and not (initial and "capitals" in kind.tags)
    return _Word(
        2 * at + 1, state, kind.initials if initial and len(kind.initials) > 1 else (), dot, "elided" in kind.tags
    )


def _leftovers(path: Sequence[Step], kinds: Sequence[Kind], gaps: Sequence[Gap]) -> Iterator[Layout]:
    """Short runs of capitalised words, of which one is no ordinary word."""
    runs: list[list[int]] = []
    for at, step in enumerate(path):
        if step.state == "capitalised":
            if not (runs and runs[-1][-1] == at - 1 and gaps[at].join is Join.SPACE):
                runs.append([])
            runs[-1].append(at)
    for run in runs:
        if len(run) <= 3 and any(kinds[at].name >= 2 and not kinds[at].tags - {"paired"} for at in run):
            yield Layout(2 * run[0] + 1, 2 * run[-1] + 2, 0, 0, 0, BETWEEN_PARTS * 4, Form.LEFTOVER, 1.0)


@lru_cache(maxsize=4096)
def _names(words: tuple[_Word, ...], certainty: float) -> tuple[Layout, ...]:
    """The one name of a segment, or the several that share its surname."""
    form = next((Form(form) for word in words if (form := states()[word.state].get("form"))), Form.NATURAL)
    surname = tuple(word for word in words if word.part in ("last", "particle"))
    if form is Form.RULER and surname:
        form = Form.NATURAL
    cuts = [at for at, word in enumerate(words) if word.part == "and" or "another" in states()[word.state]]
    groups = [tuple(word for word in words[a:b] if word.part != "and") for a, b in pairwise([0, *cuts, len(words)])]
    if len(groups) == 2 and all(word.part == "title" for word in groups[0]) and groups[1][0].part == "title":
        # In "Mr. & Mrs. R. Moreau" the initial is his.
        groups = [groups[1][:1], groups[0] + groups[1][1:]]
    return tuple(
        _layout(group, group, form, certainty)
        if not surname or surname[0] in group
        else _layout(group, group + surname, Form.SHARED, certainty)
        for group in groups
    )


def _layout(written: Sequence[_Word], words: Sequence[_Word], form: Form, certainty: float) -> Layout:
    low, high = min(word.at for word in words), max(word.at for word in words) + 1
    parts: dict[str, list[str]] = {part: [] for part in (*Name._fields, "particle", "")}
    for word in words:
        parts[word.part].extend(_fields(word, word.at - low))
    parts["first"], parts["middle"] = parts["first"][:1], parts["first"][1:] + parts["middle"]
    if parts["particle"]:
        between = "" if any(word.elided for word in words) else " "
        parts["last"] = [" ".join(parts["particle"]) + between + " ".join(parts["last"])]
    template = BETWEEN_PARTS.join(" ".join(parts[part]) for part in Name._fields)
    span = [word for word in written if word.part not in ("title", "")] or written
    return Layout(span[0].at, span[-1].at + 1, span[-1].dot, low, high, template, form, certainty)


def _fields(word: _Word, at: int) -> list[str]:
    """The word as fields of a template: "JK" and "J.K." make two."""
    if word.letters:
        return [f"{{{at}[{letter}]}}" + "." * (word.letters[1] == 2) for letter in word.letters]
    return [f"{{{at}}}" + "." * word.dot]
