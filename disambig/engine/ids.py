"""Ids for new persons. Each comes from the person's founding mention, so that output repeats."""

from collections.abc import Iterable
from dataclasses import replace
from hashlib import blake2b
from itertools import count

from disambig.engine.names import Mentions
from disambig.engine.numbering import first_of
from disambig.engine.proposal import Proposal

# No vowels, so no word or month can arise; one case, because spreadsheets compare without it.
ALPHABET = "23456789bcdfghjkmnpqrstvwxz"
LENGTH = 8


def with_ids(proposal: Proposal, known: Iterable[str] = ()) -> Proposal:
    """Give every person an id. Known persons keep theirs, and nobody else gets one of the `known` ids."""
    mentions = proposal.mentions
    founding = first_of(proposal.person, len(proposal.persons) + 1).tolist()  # AMBIGUOUS is the last
    taken = {*known, *(person.id for person in proposal.persons)}
    persons = []
    for at, person in enumerate(proposal.persons):
        if not person.id:
            seed = _describe(mentions, founding[at]) if founding[at] < len(mentions) else person.display
            person = replace(person, id=free_id(seed, taken))
            taken.add(person.id)
        persons.append(person)
    return replace(proposal, persons=persons)


def _describe(mentions: Mentions, at: int) -> str:
    place = f"{mentions.table[at]} {mentions.row[at]} {mentions.column[at]} {mentions.start[at]}"
    return f"{place} {mentions.spellings[mentions.spelling[at]].text}"


def free_id(seed: str, taken: set[str]) -> str:
    return next(id for attempt in count() if (id := _hashed(f"{attempt} {seed}")) not in taken)


def _hashed(text: str) -> str:
    digest = blake2b(text.encode(errors="surrogatepass"), digest_size=LENGTH).digest()
    return "p" + "".join([ALPHABET[byte % len(ALPHABET)] for byte in digest])
