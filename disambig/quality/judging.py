"""Holding labels against what a method proposes."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

import numpy as np
from django.db.models import TextChoices

from disambig.decisions.anchors import Anchor
from disambig.engine.names import DOUBTFUL, Name, Span
from disambig.engine.proposal import AMBIGUOUS, Proposal
from disambig.evaluation import truth
from disambig.evaluation.comparison import match
from disambig.evaluation.measures import Score, b_cubed
from disambig.quality.reading import Label, Statement, gold
from disambig.questions.asking import WORTH_ASKING
from disambig.store.tables import Source


class Outcome(TextChoices):
    AGREES = "agrees"
    ASKS = "asks"  # it leaves the matter as a question
    DIFFERS = "differs"


class Judge:
    def __init__(self, source: Source, proposal: Proposal) -> None:
        self.source, self.proposal = source, proposal
        self._matches: dict[Anchor, int | None] = {}

    def outcome(self, label: Label) -> Outcome:
        """A method does not differ where it has asked whether a text is a person at all."""
        outcome, anchors = self._compared(label), [one.anchor for one in (label.mention, *label.others)]
        doubted = anchors if label.statement == Statement.NOT_A_PERSON else filter(self._is_missed, anchors)
        return Outcome.ASKS if any(map(self._is_asked_about, doubted)) else outcome

    def _is_missed(self, anchor: Anchor) -> bool:
        return self.match(anchor) is None

    def _compared(self, label: Label) -> Outcome:
        own = self.person(label.mention.anchor)
        others = [self.person(one.anchor) for one in label.others]
        match label.statement:
            case Statement.NOT_A_PERSON:
                return Outcome.ASKS if own == AMBIGUOUS else _verdict(own is None)
            case Statement.UNKNOWABLE:
                return _verdict(own == AMBIGUOUS)
            case Statement.ADDED:
                return _verdict(own is not None)
            case Statement.CORRECTED:
                anchor = label.mention.anchor
                return _verdict(
                    own is not None and truth.name_key(self.reading(anchor)) == truth.name_key(Name(*anchor.name))
                )
            case Statement.NEW:
                return self._apart(own, [one for one in others if one not in (None, AMBIGUOUS)])
            case Statement.DIFFERENT:
                return self._apart(own, others)
        return self._together(own, others)

    def b_cubed(self, labels: Iterable[Label]) -> Score | None:
        """As `personindex evaluate` scores the exported labels: an ambiguous mention counts for its first candidate."""
        answers = gold(labels)
        matches = self._matched(list(answers))
        pairs = [(i, j) for j, (i, _) in enumerate(matches)]
        true = [key for key, _ in answers.values()]
        return b_cubed(true, [self._best_guess(at) for _, at in matches], pairs) if answers else None

    def describe(self, anchor: Anchor) -> str:
        if (at := self.match(anchor)) is None:
            return "Asks whether it is a person" if self._is_asked_about(anchor) else "No mention"
        if (person := self.person(anchor)) != AMBIGUOUS:
            return self.proposal.persons[person or 0].display
        names = [self.proposal.persons[one.person].display for one in self.proposal.candidates.get(at, ())[:4]]
        return "Ambiguous" + (f": {' or '.join(names[:3])}{' or others' if names[3:] else ''}" if names else "")

    def person(self, anchor: Anchor) -> int | None:
        """Its position in the proposal, AMBIGUOUS, or None if the method finds no mention there."""
        return None if (at := self.match(anchor)) is None else int(self.proposal.person[at])

    def reading(self, anchor: Anchor) -> Name:
        mentions, at = self.proposal.mentions, self.match(anchor)
        return Name() if at is None else mentions.spellings[mentions.spelling[at]].name

    def match(self, anchor: Anchor) -> int | None:
        """The position of the proposed mention that stands for it."""
        if anchor not in self._matches:
            self._matches[anchor] = dict(self._matched([anchor])).get(0)
        return self._matches[anchor]

    def _matched(self, anchors: Sequence[Anchor]) -> list[tuple[int, int]]:
        """Pairs of an anchor's and a mention's position, from the matcher of `personindex evaluate`."""
        spans = {i: span for i, anchor in enumerate(anchors) if (span := self.source.span(anchor))}
        rows = {span.table << 32 | span.row for span in spans.values()}
        near = [at for row in sorted(rows) for at in range(*self._rows.searchsorted([row, row + 1]))]
        labels = [_written(span, anchors[i].text, Name()) for i, span in spans.items()]
        placed = list(spans)
        return [(placed[i], near[j]) for i, j in match(labels, [self._found(at) for at in near])]

    def _found(self, at: int) -> truth.Label:
        found = self.proposal.mentions
        span = Span(*(int(part[at]) for part in (found.table, found.row, found.column, found.start, found.end)))
        spelling = found.spellings[found.spelling[at]]
        return _written(span, spelling.text, spelling.name)

    def _is_asked_about(self, anchor: Anchor) -> bool:
        """Whether the method raises as a question if this text is a person."""
        mentions, at = self.proposal.mentions, self.match(anchor)
        if at is not None:
            return mentions.spellings[int(mentions.spelling[at])].certainty < DOUBTFUL
        return any(anchor.text in text or text in anchor.text for text in self._leftovers if text in anchor.cell)

    @cached_property
    def _leftovers(self) -> set[str]:
        mentions, tables = self.proposal.mentions, self.source.tables
        spans = [*mentions.leftovers, *(span for span, _ in mentions.unlikely)]
        return {tables[one.table].columns[one.column].cells[one.row][one.start : one.end] for one in spans}

    def _together(self, own: int | None, others: list[int | None]) -> Outcome:
        if own is None or None in others:
            return Outcome.DIFFERS
        persons = frozenset([own, *others])
        if any(
            frozenset([one, other]) not in self._doubted for one in persons for other in persons if _two(one, other)
        ):
            return Outcome.DIFFERS
        return Outcome.AGREES if persons == {own} and own != AMBIGUOUS else Outcome.ASKS

    def _apart(self, own: int | None, others: list[int | None]) -> Outcome:
        if own is None or None in others:
            return Outcome.DIFFERS
        if AMBIGUOUS in (own, *others) or (own in others and frozenset([own]) in self._doubted):
            return Outcome.ASKS
        return _verdict(own not in others)

    def _best_guess(self, at: int) -> Hashable:
        if (person := int(self.proposal.person[at])) != AMBIGUOUS:
            return person
        return next((one.person for one in self.proposal.candidates.get(at, ())), ("alone", at))

    @cached_property
    def _rows(self) -> np.ndarray:
        """Sorted, since mentions are in reading order."""
        return self.proposal.mentions.table.astype(np.int64) << 32 | self.proposal.mentions.row

    @cached_property
    def _doubted(self) -> set[frozenset[int | None]]:
        """The pairs that it asks about as duplicates, and the single persons that it asks about as namesakes."""
        pairs = [(one.person, one.other) for one in self.proposal.duplicates]
        singles = [(one.person,) for one in self.proposal.splits if one.probability >= WORTH_ASKING]
        return set(map(frozenset, [*pairs, *singles]))


def _written(span: Span, text: str, name: Name) -> truth.Label:
    return truth.Label(span.row, f"{span.table} {span.column}", text, "", *name[:3], start=span.start)


def _two(one: int | None, other: int | None) -> bool:
    return one != other and AMBIGUOUS not in (one, other)


def _verdict(agrees: bool) -> Outcome:
    return Outcome.AGREES if agrees else Outcome.DIFFERS
