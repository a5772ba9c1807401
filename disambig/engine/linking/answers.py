"""What experts have said, and what follows from it for the mentions like those that they answered for."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import prod

from disambig.engine.constraints import KnownPerson
from disambig.engine.linking.entries import Entry, fullest_first
from disambig.engine.linking.forms import UNMARKED, Form, FormReader
from disambig.engine.linking.grouping import Placement
from disambig.engine.names import Spelling
from disambig.engine.proposal import Candidate

PRIOR_WEIGHT = 3.0  # in answers
SETTLED = 0.95
FEWEST_TO_SETTLE = 3  # answers, where several persons fit


def known_entries(persons: Sequence[KnownPerson], reader: FormReader) -> list[Entry]:
    entries = []
    for at, person in enumerate(persons):
        forms = reader.forms(Spelling(person.id, person.name, person.other_names))
        address = next((text.casefold() for text in person.identifiers if "@" in text), "").rpartition(":")[2]
        entries.append(Entry(fullest_first(forms), address, known=at))
    return entries


def vouch(
    entries: Sequence[Entry],
    persons: Sequence[KnownPerson],
    spellings: Sequence[Spelling],
    answers: dict[int, Counter[int]],
    holders: dict[int, Counter[int]],
) -> None:
    """Mark the entries that known persons are written as. `answers` and `holders` go by the spelling's position."""
    writers = defaultdict(set)
    for at, person in enumerate(persons):
        for text in person.spellings:
            writers[text].add(at)
    variants = Counter(text for entry in entries for text in {spellings[at].whole for at in entry.spellings})
    for entry in entries:
        if given := [answers[at] for at in entry.spellings if at in answers]:
            entry.answers = sum(given, Counter())
        texts = {text for at in entry.spellings if (text := spellings[at].whole) in writers}
        vouched = {person for text in texts for person in writers[text]}
        # King Ferdinand and Archduke Ferdinand have one text, so the text alone vouches for neither.
        if (entry.address or entry.forms[0].marks != UNMARKED) and any(variants[text] > 1 for text in texts):
            entry.hinted = () if entry.address else tuple(sorted(vouched))
            vouched &= {person for at in entry.spellings for person in holders.get(at, ())}
        entry.vouched = tuple(sorted(vouched))


def lend(entries: Sequence[Entry], known: Sequence[Entry]) -> None:
    """Let each known person be found by the names, marks and address that are vouched for as theirs alone."""
    users = Counter(entry.address for entry in entries)
    lent: dict[int, list[Form]] = defaultdict(list)
    for entry in entries:
        for person, count in (entry.answers or {}).items():
            known[person].mentions += count
        for person in entry.vouched:
            if entry.shape <= known[person].shape and len(entry.vouched) == 1:
                lent[person] += entry.forms
                if users[entry.address] == 1:
                    known[person].address = known[person].address or entry.address
    for person, forms in lent.items():
        bare = {form._replace(marks=UNMARKED) for form in forms}
        known[person].forms = fullest_first([*forms, *(form for form in known[person].forms if form not in bare)])
        known[person].shape = known[person].forms[0].shape


def constancy(entries: Sequence[Entry]) -> float:
    """The probability that a spelling means one person wherever it stands, by how the answers have agreed so far."""
    repeated = [entry.answers for entry in entries if entry.answers and entry.answers.total() > 1]
    return (sum(len(answers) == 1 for answers in repeated) + 0.6) / (len(repeated) + 3)


def taught(placement: Placement, answers: Counter[int], constant: float) -> Placement:
    """Either the spelling always means one person, or each mention is drawn afresh. The answers tell which."""
    priors = {candidate.person: candidate.probability for candidate in placement.candidates}
    if placement.linked or not answers.keys() <= priors.keys():
        return placement
    count = answers.total()
    always = 0.0
    if len(answers) == 1:
        (chosen,) = answers
        by_chance = prod((PRIOR_WEIGHT * priors[chosen] + n) / (PRIOR_WEIGHT + n) for n in range(1, count))
        always = constant / (constant + (1 - constant) * by_chance)

    def reweighed(candidate: Candidate) -> Candidate:
        chosen = answers[candidate.person]
        afresh = (PRIOR_WEIGHT * candidate.probability + chosen) / (PRIOR_WEIGHT + count)
        reason = (f"an expert chose this person for {chosen} of {count} like it",) if chosen else ()
        return Candidate(candidate.person, always * bool(chosen) + (1 - always) * afresh, reason + candidate.reasons)

    ranked = tuple(sorted(map(reweighed, placement.candidates), key=lambda candidate: -candidate.probability))
    settled = len(ranked) == 1 or (count >= FEWEST_TO_SETTLE and ranked[0].probability >= SETTLED)
    return Placement(ranked[:1], linked=True) if settled else Placement(ranked, linked=False)
