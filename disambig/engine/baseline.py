"""The baseline of Schröder et al., "The Person Index Challenge", as published: it is here to be compared with."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from disambig.engine.constraints import Constraints
from disambig.engine.finders import TOKEN, Finder, capitalised_runs, is_first_name, runs
from disambig.engine.names import Mentions, Name, Span, Spelling
from disambig.engine.proposal import AMBIGUOUS, Candidate, Person, Proposal
from disambig.table import Role, Table

LEAST_PROBABILITY = 0.5
REASON = "its words are this person's first or last name"
NO_CONSTRAINTS = Constraints()
Cell = tuple[int, int, int]  # table, row, column


@dataclass(frozen=True)
class Switches:
    gazetteer: bool = True  # swap first and last name where only the last is a known first name
    probability_filter: bool = False
    clear_memory: bool = False  # at each text
    finder: Finder = capitalised_runs


class Match(NamedTuple):
    span: Span
    spelling: Spelling
    candidates: tuple[Candidate, ...]


def baseline(
    tables: Sequence[Table], constraints: Constraints = NO_CONSTRAINTS, switches: Switches | None = None
) -> Proposal:
    """Find the names, and then match every text against them. An expert's answers override both steps."""
    texts = dict(sorted(_texts(tables)))
    persons = [_person(known.name, known.id) for known in constraints.persons]
    listed = {person.name for person in persons}
    names = dict.fromkeys([*find_names(texts.values(), switches or Switches()), *constraints.readings.values()])
    persons += [_person(name) for name in names if name not in listed]
    return _proposal(persons, list(_Matcher(persons, constraints).matches(texts)))


def _texts(tables: Sequence[Table]) -> Iterator[tuple[Cell, str]]:
    for t, table in enumerate(tables):
        for c, column in enumerate(table.columns):
            if column.role in (Role.PEOPLE, Role.LAST):
                yield from (((t, row, c), text) for row, text in enumerate(column.cells) if text)


def _person(name: Name, id: str = "") -> Person:
    return Person(name, " ".join(filter(None, name[:4])), id=id)


def find_names(texts: Iterable[str], switches: Switches) -> Iterator[Name]:
    memory: set[str] = set()
    for text in texts:
        if switches.clear_memory:
            memory.clear()
        for tokens, probability in list(switches.finder(text, memory)):
            memory.update(tokens)
            likely = probability >= LEAST_PROBABILITY or not switches.probability_filter
            if likely and len(tokens) <= 3 and all(token[0].isupper() and token[1:].islower() for token in tokens):
                yield _ordered(tokens, switches.gazetteer)


def _ordered(tokens: Sequence[str], gazetteer: bool) -> Name:
    last, *middle, first = tokens if len(tokens) > 1 else (*tokens, "")
    if gazetteer and is_first_name(last) and not is_first_name(first):
        first, last = last, first
    return Name(first, "".join(middle), last)


class _Matcher:
    def __init__(self, persons: Sequence[Person], constraints: Constraints) -> None:
        self.persons = persons
        self.read = cache(self._read)
        self.bearers = defaultdict(set)
        for at, person in enumerate(persons):
            for token in (person.name.first, person.name.last):
                self.bearers[token].add(at)
        named = {person.name: at for at, person in enumerate(persons)}
        answers: dict[Span, tuple[Name, int] | None] = {s: (n, named[n]) for s, n in constraints.readings.items()}
        for at, known in enumerate(constraints.persons):
            answers |= {span: (constraints.readings.get(span, known.name), at) for span in known.mentions}
        answers |= dict.fromkeys(constraints.not_persons)
        self.answers = defaultdict(list)
        for span, answer in answers.items():
            self.answers[span[:3]].append((span, answer))

    def matches(self, texts: dict[Cell, str]) -> Iterator[Match]:
        for cell, text in texts.items():
            spans = (Span(*cell, run[0].start(), run[-1].end()) for run in runs(text, self.bearers.__contains__))
            found = [Match(span, *self.read(text[span.start : span.end])) for span in spans]
            for span, answer in self.answers.get(cell, ()):
                found = [match for match in found if match.span.end <= span.start or span.end <= match.span.start]
                if answer:
                    name, person = answer
                    found.append(Match(span, Spelling(text[span.start : span.end], name), (Candidate(person, 1.0),)))
            yield from sorted(found)

    def _read(self, text: str) -> tuple[Spelling, tuple[Candidate, ...]]:
        """A run means the persons who bear the most of its tokens."""
        tokens = TOKEN.findall(text)
        counts = Counter(person for token in set(tokens) for person in self.bearers[token])
        most = max(counts.values())
        best = sorted(person for person, count in counts.items() if count == most)
        first, _, last, *_ = self.persons[best[0]].name
        name = Name(first if first in tokens else "", "", last if last in tokens else "")
        return Spelling(text, name), tuple(Candidate(person, 1 / len(best), (REASON,)) for person in best)


def _proposal(persons: list[Person], matches: Sequence[Match]) -> Proposal:
    spellings: dict[Spelling, int] = {}
    rows = [(*match.span, spellings.setdefault(match.spelling, len(spellings))) for match in matches]
    table, row, column, start, end, spelling = np.array(rows, dtype=np.int32).reshape(-1, 6).T
    options = [match.candidates for match in matches]
    return Proposal(
        Mentions(table, row, column, start, end, spelling, list(spellings)),
        persons,
        person=np.array([AMBIGUOUS if len(c) > 1 else c[0].person for c in options], dtype=np.int32),
        confidence=np.array([candidates[0].probability for candidates in options], dtype=np.float64),
        reasons=[REASON] * len(matches),
        candidates={at: candidates for at, candidates in enumerate(options) if len(candidates) > 1},
    )
