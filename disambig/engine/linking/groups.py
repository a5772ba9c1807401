"""A group: a person in the making."""

from dataclasses import dataclass, field

from disambig.engine.linking import differences as d
from disambig.engine.linking.entries import Entry
from disambig.engine.linking.forms import Shape


@dataclass(slots=True)
class Group:
    known: bool = False
    entries: list[Entry] = field(default_factory=list)
    anchors: list[Entry] = field(default_factory=list)  # the entries that others are compared with
    mentions: int = 0
    differences: int = 0  # all those among its full names

    def add(self, entry: Entry, differences: int = 0) -> bool:
        """Tells whether the entry has become an anchor."""
        anchor = not self.entries or self._anchors(entry, differences)
        self.entries.append(entry)
        self.mentions += entry.mentions
        if anchor:
            self.anchors.append(entry)
        if entry.shape is Shape.FULL:
            self.differences |= differences
        return anchor

    def _anchors(self, entry: Entry, differences: int) -> bool:
        """A short form or a stray slip is never compared with: J. Smith must not bridge John and Jane."""
        if entry.shape is Shape.FULL:
            stray = differences & d.SLIP and entry.mentions == 1
            return not stray and (not differences & (d.SLIP | d.ORDER) or 4 * entry.mentions > self.mentions)
        marks = entry.forms[0].marks
        marked = marks.generation or marks.born or marks.died or (marks.ranks and entry.shape is Shape.GIVEN)
        return bool(marked or entry.address or entry.known is not None)
