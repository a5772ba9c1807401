"""Which found mention stands for which label, and where the two disagree."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from disambig.evaluation.measures import majorities, share
from disambig.evaluation.truth import Label, Truth, words
from disambig.exports.records import MentionRecord


class Disagreement(NamedTuple):
    kind: Literal["missed", "not a person", "joined", "separated"]
    label: Label | None
    mention: MentionRecord | None


@dataclass(frozen=True)
class Comparison:
    labels: Sequence[Label]
    mentions: Sequence[MentionRecord]
    pairs: Sequence[tuple[int, int]]  # a label's position and its mention's, the closest match first

    @cached_property
    def true(self) -> list[str]:
        return [label.person for label in self.labels]

    @cached_property
    def found(self) -> list[Hashable]:
        """Each mention's person. An ambiguous one counts for its first candidate, or stands alone."""
        return [m.person_id or (m.candidates[0] if m.candidates else j) for j, m in enumerate(self.mentions)]

    @cached_property
    def paired(self) -> tuple[list[str], list[Hashable]]:
        return [self.true[i] for i, _ in self.pairs], [self.found[j] for _, j in self.pairs]

    def disagreements(self) -> Iterator[Disagreement]:
        """A mention is "joined" where most of its person are someone else, and "separated" from most of its own."""
        true, found = self.paired
        owner, home = majorities(found, true), majorities(true, found)
        mention_of, matched = dict(self.pairs), {j for _, j in self.pairs}
        for i, label in enumerate(self.labels):
            if (j := mention_of.get(i)) is None:
                yield Disagreement("missed", label, None)
            elif label.person and owner[self.found[j]][0] != label.person:
                yield Disagreement("joined", label, self.mentions[j])
            elif label.person and home[label.person][0] != self.found[j]:
                yield Disagreement("separated", label, self.mentions[j])
        yield from (Disagreement("not a person", None, m) for j, m in enumerate(self.mentions) if j not in matched)


def compare(truth: Truth, mentions: Iterable[MentionRecord], rows: Container[int] | None = None) -> Comparison:
    labels = [label for label in truth.labels if rows is None or label.row in rows]
    found = [m for m in mentions if m.column in truth.columns and (rows is None or m.row in rows)]
    # A label without a parse may include titles, so that one shared word has to do.
    pairs = match([*labels, *truth.not_persons], found, above=0.5 if truth.has_parse else 0.0)
    if truth.partial:
        found = [found[j] for _, j in pairs]
        pairs = [(i, j) for j, (i, _) in enumerate(pairs)]
    return Comparison(labels, found, [(i, j) for i, j in pairs if i < len(labels)])


def match(
    labels: Sequence[Label], mentions: Sequence[Label | MentionRecord], above: float = 0
) -> list[tuple[int, int]]:
    """Pair labels and mentions one to one within a cell, by the share of words in common, the closest first."""
    cells = defaultdict(list)
    for j, mention in enumerate(mentions):
        cells[mention.row, mention.column].append((j, mention, _wordings(mention)))
    options = []
    for i, label in enumerate(labels):
        wordings = _wordings(label)
        for j, mention, others in cells[label.row, label.column]:
            closeness = max(share(len(a & b), len(a | b)) for a in wordings for b in others)
            if closeness > above and _same_place(label, mention):
                options.append((-closeness, i, j))
    mention_of: dict[int, int] = {}
    used = set()
    for _, i, j in sorted(options):
        if i not in mention_of and j not in used:
            mention_of[i] = j
            used.add(j)
    return list(mention_of.items())


def _same_place(label: Label, mention: Label | MentionRecord) -> bool:
    """As far as the label says where it stands."""
    if label.file and (label.file, label.sheet) != (mention.file, mention.sheet):
        return False
    if label.start is None or mention.start is None:
        return True
    return -len(label.text) < label.start - mention.start < len(mention.text)


def _wordings(mention: Label | MentionRecord) -> set[frozenset[str]]:
    parsed = f"{mention.first} {mention.middle} {mention.last}"
    return {frozenset(words(mention.text)), frozenset(words(parsed))}
