"""The five steps in order: from mentions and constraints to a proposal."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import starmap

import numpy as np

from disambig.engine.constraints import Constraints, KnownPerson
from disambig.engine.linking.answers import Answers, EntryFinder
from disambig.engine.linking.arrays import Forms
from disambig.engine.linking.block import Blocks, Keyed, mixed
from disambig.engine.linking.cluster import Clustering
from disambig.engine.linking.differences import LITERAL, bits, reasons
from disambig.engine.linking.features import gather_evidence
from disambig.engine.linking.forms import Entry, Shape
from disambig.engine.linking.naming import Namer, display
from disambig.engine.linking.normalise import normalise
from disambig.engine.linking.score import Model, Scored, expectation_maximisation, score
from disambig.engine.names import Mentions
from disambig.engine.numbering import Index, distinct, paired
from disambig.engine.proposal import AMBIGUOUS, Candidate, Duplicate, Person, Proposal
from disambig.engine.spans import NOWHERE
from disambig.engine.weights.by_hand import OWN_NAME, SETTLED
from disambig.table import Table


@dataclass(frozen=True)
class Compared:
    forms: Forms
    turn: Index
    scored: Scored
    namer: Namer


class Names:
    """The dear part of linking. Of the constraints, it depends only on the known names that the file lacks."""

    def __init__(self, mentions: Mentions, model: Model) -> None:
        self.spellings, self.counts, self._model = mentions.spellings, _counts(mentions), model
        self.entries = normalise(self.spellings)
        self.finder = EntryFinder(self.spellings, self.entries)
        self._last: tuple[list[Entry], Compared] | None = None

    def forms(self, further: list[Entry]) -> Forms:
        entries = self.entries.entries.plus(further)
        return Forms(entries, np.bincount(self.entries.of_spelling, self.counts, len(entries)).astype(int))

    def compared(self, further: list[Entry]) -> Compared:
        if self._last is None or self._last[0] != further:
            forms = self.forms(further)
            evidence, turn = gather_evidence(forms)
            scored = score(evidence, self._model, expectation_maximisation(evidence, self._model))
            inflected = set(scored.a[scored.differences & bits("case ending") != 0].tolist())
            namer = Namer(self.spellings, self.counts, self.entries, forms.shape[: len(turn)].tolist(), inflected)
            self._last = further, Compared(forms, turn, scored, namer)
        return self._last[1]


class Kept:
    """Holds the dear part from one call of `link` to the next, for as long as the mentions are written alike."""

    def __init__(self, model: Model | None = None) -> None:
        self._model = model or Model.load()
        self._names: Names | None = None

    def names(self, mentions: Mentions) -> Names:
        names = self._names
        if not (names and names.spellings == mentions.spellings and np.array_equal(names.counts, _counts(mentions))):
            names = self._names = Names(mentions, self._model)
        return names


def _counts(mentions: Mentions) -> Index:
    return np.bincount(mentions.spelling, minlength=len(mentions.spellings))


def link(tables: Sequence[Table], mentions: Mentions, constraints: Constraints, kept: Kept | None = None) -> Proposal:
    """Who is who by names alone. The known persons come first, in their order."""
    names, known = (kept or Kept()).names(mentions), constraints.persons
    answers = Answers(constraints, mentions, names.finder)
    compared = names.compared(list(answers.further))
    written = names.entries.of_spelling[mentions.spelling]
    entry = _spelt_out_in_their_rows(mentions, written, compared)
    free = np.bincount(entry[(answers.held == NOWHERE) & ~answers.unknowable], minlength=len(compared.turn))
    listed = [one.listed or not (one.mentions or one.members) for one in known]
    clustering = Clustering(compared.forms, compared.turn, compared.scored, free.tolist(), answers.claims, listed)
    persons = [*map(_as_known, known), *starmap(compared.namer.person, clustering.members[len(known) :])]

    person, confidence, why = (each[entry] for each in _links(clustering, len(compared.turn)))
    confidence *= np.array([spelling.certainty for spelling in mentions.spellings])[mentions.spelling]
    confidence[entry != written] = confidence[entry != written].clip(max=0.99)
    why[entry != written] = "the full name stands in the same row"
    moved, answered = (answers.held != NOWHERE) & (answers.held != person), answers.answered != NOWHERE
    person[moved], confidence[moved], why[moved] = answers.held[moved], SETTLED, "an expert's decision on this person"
    confidence[answered], why[answered] = 1.0, "an expert's answer"

    ambiguous = np.flatnonzero(person == AMBIGUOUS)
    offered = [clustering.candidates.get(at, ()) for at in entry[ambiguous].tolist()]
    candidates = dict(zip(ambiguous.tolist(), offered, strict=True))
    for at in np.flatnonzero(answers.unknowable & (person != AMBIGUOUS)).tolist():
        candidates[at], person[at] = (Candidate(int(person[at]), float(confidence[at]), (why[at],)),), AMBIGUOUS
    return Proposal(mentions, persons, person, confidence, why.tolist(), candidates, _distinct(clustering.duplicates))


def _as_known(known: KnownPerson) -> Person:
    return Person(known.name, display(known.name), tuple(map(display, known.other_names)), known.id)


def _links(clustering: Clustering, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each entry: its person, and the confidence and the reasons of its link or its best candidate."""
    person = np.full(count, AMBIGUOUS, np.int32)
    members = clustering.members
    person[[entry for own in members for entry in own]] = np.repeat(np.arange(len(members)), list(map(len, members)))
    confidence, why = (
        np.where(person == AMBIGUOUS, 0, OWN_NAME),
        np.where(person == AMBIGUOUS, "", reasons(0)[0]).astype(object),
    )
    best = clustering.links | {entry: found[0] for entry, found in clustering.candidates.items()}
    confidence[list(best)] = [candidate.probability for candidate in best.values()]
    why[list(best)] = ["; ".join(candidate.reasons) for candidate in best.values()]
    return person, confidence, why


def _distinct(duplicates: list[Duplicate]) -> list[Duplicate]:
    """Several names of one person may each have suggested the pair."""
    best: dict[frozenset[int], Duplicate] = {}
    for pair in duplicates:
        if pair.probability > best.setdefault(frozenset(pair[:2]), pair).probability:
            best[frozenset(pair[:2])] = pair
    return list(best.values())


def _spelt_out_in_their_rows(mentions: Mentions, entry: Index, compared: Compared) -> Index:
    """Each mention's entry, or that of the full name which its row gives for its initials.

    That holds for a column whose initials are mostly spelt out in another, as Scopus has "Authors" and "Author full
    names". Elsewhere a fitting name in the row is as likely a relative's.
    """
    forms, scored = compared.forms, compared.scored
    shape, column = forms.shape[entry], paired(mentions.table, mentions.column)
    short, full = np.flatnonzero(shape == Shape.INITIALS), np.flatnonzero(shape == Shape.FULL)
    if not (len(short) and len(full)) or column.min() == column.max():
        return entry
    row = paired(mentions.table, mentions.row)
    key = (forms.vocabulary.sound_key[forms.final_word] + mixed(forms.vocabulary.letter[forms.word[0]] << 42))[entry]
    key += mixed(row)
    ours, theirs = Blocks(Keyed(full, key[full]), np.arange(len(entry))).meet(Keyed(short, key[short]))
    is_literal = scored.differences & ~(LITERAL | bits("middle added")) == 0
    fits = np.isin(paired(entry[ours], entry[theirs]), paired(scored.a, scored.b)[is_literal])
    fits &= (column[ours] != column[theirs]) & (row[ours] == row[theirs])
    ours, theirs = ours[fits], theirs[fits]
    fitting, entry = np.bincount(ours, minlength=len(entry)), entry.copy()
    for one in distinct(column[ours]):
        beside_full_names = short[(column[short] == one) & np.isin(row[short], row[full[column[full] != one]])]
        if np.mean(fitting[beside_full_names] > 0) > 0.5:
            alone = (column[ours] == one) & (fitting[ours] == 1)
            entry[ours[alone]] = entry[theirs[alone]]
    return entry
