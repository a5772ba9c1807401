"""What experts have said, and what follows from it for the mentions like those that they answered for."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import prod

from disambig.engine.constraints import KnownPerson
from disambig.engine.linking.entries import Entry, fullest_first
from disambig.engine.linking.forms import FormReader, Shape
from disambig.engine.linking.grouping import Placement
from disambig.engine.names import Spelling
from disambig.engine.proposal import Candidate

ALWAYS_ONE = 0.3  # that an ambiguous spelling means the same person wherever it stands
PRIOR_WEIGHT = 3.0  # in answers
SETTLED = 0.95


def known_entries(persons: Sequence[KnownPerson], reader: FormReader) -> list[Entry]:
    entries = []
    for at, person in enumerate(persons):
        forms = reader.forms(Spelling(person.id, person.name, person.other_names))
        address = next((text.casefold() for text in person.identifiers if "@" in text), "").rpartition(":")[2]
        entries.append(Entry(fullest_first(forms), address, known=at))
    return entries


def vouch(
    entries: Sequence[Entry],
    known: Sequence[Entry],
    persons: Sequence[KnownPerson],
    spellings: Sequence[Spelling],
    answers: dict[int, Counter[int]],
) -> None:
    """Mark the entries that known persons are written as, and lend those persons the full names among them."""
    writers = defaultdict(list)
    for at, person in enumerate(persons):
        for text in person.spellings:
            writers[text].append(at)
    for entry in entries:
        given = [answers[at] for at in entry.spellings if at in answers]
        entry.answers = sum(given, Counter()) if given else None
        listed = {person for at in entry.spellings for person in writers.get(spellings[at].text, ())}
        entry.vouched = tuple(sorted(listed.union(*given)))
        if len(entry.vouched) == 1:
            owner = known[entry.vouched[0]]
            owner.mentions += entry.answers.total() if entry.answers else 0
            if listed and entry.shape is Shape.FULL and not entry.address:
                owner.forms = fullest_first(owner.forms + entry.forms)


def taught(placement: Placement, answers: Counter[int]) -> Placement:
    """Either the spelling always means one person, or each mention is drawn afresh. The answers tell which."""
    priors = {candidate.person: candidate.probability for candidate in placement.candidates}
    if placement.linked or not answers.keys() <= priors.keys():
        return placement
    count = answers.total()
    always = 0.0
    if len(answers) == 1:
        (chosen,) = answers
        by_chance = prod((PRIOR_WEIGHT * priors[chosen] + n) / (PRIOR_WEIGHT + n) for n in range(1, count))
        always = ALWAYS_ONE / (ALWAYS_ONE + (1 - ALWAYS_ONE) * by_chance)

    def reweighed(candidate: Candidate) -> Candidate:
        chosen = answers[candidate.person]
        afresh = (PRIOR_WEIGHT * candidate.probability + chosen) / (PRIOR_WEIGHT + count)
        reason = (f"an expert chose this person for {chosen} of {count} like it",) if chosen else ()
        return Candidate(candidate.person, always * bool(chosen) + (1 - always) * afresh, reason + candidate.reasons)

    ranked = tuple(sorted(map(reweighed, placement.candidates), key=lambda candidate: -candidate.probability))
    settled = ranked[0].probability >= (SETTLED if len(ranked) > 1 else 0.7)
    return Placement(ranked[:1], linked=True) if settled else Placement(ranked, linked=False)
