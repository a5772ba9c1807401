"""Ids for new persons. Each comes from the person's founding mention, so that output repeats."""

from collections.abc import Iterable
from dataclasses import replace
from hashlib import blake2b

from disambig.engine.numbering import first_of
from disambig.engine.proposal import Proposal

# No vowels, so no word or month can arise; one case, because spreadsheets compare without it.
ALPHABET = "23456789bcdfghjkmnpqrstvwxz"
LENGTH = 8
_LETTERS = bytes(ord(ALPHABET[byte % len(ALPHABET)]) for byte in range(256))


def with_ids(proposal: Proposal, known: Iterable[str] = ()) -> Proposal:
    """Give every person an id. Known persons keep theirs, and nobody else gets one of the `known` ids."""
    taken = {*known, *(person.id for person in proposal.persons)}
    seeds, persons = _founding_mentions(proposal), []
    for at, person in enumerate(proposal.persons):
        key = person.id or free_id(seeds.get(at, person.display), taken)
        taken.add(key)
        persons.append(person._replace(id=key))
    return replace(proposal, persons=persons)


def _founding_mentions(proposal: Proposal) -> dict[int, str]:
    """For each person who has a mention, the place and the text of the first."""
    mentions = proposal.mentions
    first = first_of(proposal.person, len(proposal.persons) + 1)  # AMBIGUOUS is the last
    first = first[first < len(mentions)]
    columns = proposal.person, mentions.table, mentions.row, mentions.column, mentions.start, mentions.spelling
    return {
        person: f"{table} {row} {column} {start} {mentions.spellings[spelling].text}"
        for person, table, row, column, start, spelling in zip(*(each[first].tolist() for each in columns), strict=True)
    }


def free_id(seed: str, taken: set[str]) -> str:
    attempt = 0
    while (key := _hashed(f"{attempt} {seed}")) in taken:
        attempt += 1
    return key


def _hashed(text: str) -> str:
    return "p" + blake2b(text.encode(errors="surrogatepass"), digest_size=LENGTH).digest().translate(_LETTERS).decode()
