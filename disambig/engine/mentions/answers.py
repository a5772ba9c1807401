"""The constraints, as they bear on reading: they hold for their own spans, and are evidence for like text."""

from collections.abc import Sequence

import numpy as np

from disambig.engine.constraints import Constraints
from disambig.engine.lexicon import fold, given_name_share, surname_share
from disambig.engine.mentions.reader import Reader
from disambig.engine.mentions.tokens import is_garbled
from disambig.engine.names import Ints, Span, Spelling
from disambig.table import Table

_ESTABLISHED = 1e-5  # "Paris" may be nobody in one cell and somebody in the next
_CONTESTED = 0.5


class Answers:
    def __init__(self, tables: Sequence[Table], constraints: Constraints) -> None:
        self._tables = tables
        self._constraints = constraints
        persons = constraints.persons
        self.names = [name for person in persons for name in (person.name, *person.other_names)]
        self.names += constraints.readings.values()
        self._readings = {self.text(span): name for span, name in constraints.readings.items() if self._is_whole(span)}
        self._vouched = [*constraints.unknowable, *(span for person in persons for span in person.mentions)]
        refused = {fold(self.text(span)): self.text(span) for span in constraints.not_persons}
        people = {fold(self.text(span)) for span in (*self._vouched, *constraints.readings)}
        people |= {fold(word) for name in self.names for word in (name.first, name.last)}
        self._people = people
        self._contested = {key for key in refused if key in people or _is_established(key)}
        self._refused = set(refused) - self._contested
        self.not_names = {key for key in self._refused if len(refused[key].split()) == 1}

    def text(self, span: Span) -> str:
        return self._tables[span.table].columns[span.column].cells[span.row][span.start : span.end]

    def _is_whole(self, span: Span) -> bool:
        """Whether the corrected name has no word but the text's own: else it says nothing of like text."""
        text = fold(self.text(span))
        name = self._constraints.readings[span]
        return is_garbled(self.text(span)) or all(fold(word) in text for word in " ".join(name[:3]).split())

    def is_settled(self, text: str) -> bool:
        return (key := fold(text)) in self._refused or key in self._contested or key in self._people

    def like_text(self, spelling: Spelling) -> Spelling | None:
        """The spelling in the light of what was said of the same text elsewhere."""
        if self._refused or self._contested:
            key = fold(spelling.whole)
            if key in self._refused:
                return None
            if key in self._contested:
                spelling = spelling._replace(certainty=min(spelling.certainty, _CONTESTED))
        name = self._readings.get(spelling.whole) if self._readings else None
        return spelling if name is None else spelling._replace(name=name, garbled=False)

    def enforced(self, found: Ints, spellings: list[Spelling], reader: Reader) -> Ints:
        """`found` has a row for each mention, in reading order: its span and its spelling. Adds to `spellings`."""
        constraints = self._constraints
        if not (constraints.not_persons or constraints.readings or self._vouched):
            return found
        cells = cell_numbers(found[:, 0], found[:, 1], found[:, 2])
        kept = np.ones(len(found), dtype=bool)
        added: dict[Span, Spelling] = {}

        def overlapping(span: Span) -> list[int]:
            cell = cell_numbers(*np.array([span[:3]], dtype=np.int32).T)[0]
            within = range(np.searchsorted(cells, cell), np.searchsorted(cells, cell, side="right"))
            return [at for at in within if found[at, 3] < span.end and span.start < found[at, 4]]

        for span in self._vouched:
            if not overlapping(span):
                added[span] = Spelling(self.text(span), reader.read_name(self.text(span)))
        for span, name in constraints.readings.items():
            old = overlapping(span)
            kept[old] = False
            was = spellings[found[old[0], 5]] if old else Spelling("", name)
            added[span] = was._replace(text=self.text(span), name=name, certainty=1.0, garbled=False)
        for span in constraints.not_persons:
            kept[overlapping(span)] = False
            added.pop(span, None)
        rows = [(*span, len(spellings) + at) for at, span in enumerate(added)]
        spellings += added.values()
        found = np.concatenate([found[kept], np.array(rows, dtype=np.int32).reshape(-1, 6)])
        return found[np.lexsort(found[:, 3::-1].T)]


def cell_numbers(table: Ints, row: Ints, column: Ints) -> np.ndarray:
    return (table.astype(np.int64) << 48) + (row.astype(np.int64) << 20) + column


def _is_established(key: str) -> bool:
    return max(given_name_share(key), surname_share(key)) > _ESTABLISHED
