"""What the constraints say of a file's entries. They are evidence here, and are enforced afterwards."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from disambig.engine.constraints import Constraints, KnownPerson
from disambig.engine.linking.cluster import Claim
from disambig.engine.linking.forms import UNQUALIFIED, Entry, Form
from disambig.engine.linking.normalise import Entries, Normaliser
from disambig.engine.names import Mentions, Spelling
from disambig.engine.numbering import Index, paired
from disambig.engine.spans import NOWHERE, owners


def known_forms(person: KnownPerson, normaliser: Normaliser) -> tuple[Form, ...]:
    life_dates = f"{person.born or ''}-{person.died or ''}" if person.born or person.died else ""
    return normaliser.forms(Spelling(person.id, person.name, person.other_names, life_dates=life_dates))


class EntryFinder:
    """Finds a file's entries by their form, their text or their address."""

    def __init__(self, spellings: Sequence[Spelling], entries: Entries) -> None:
        self._spellings, self.entries = spellings, entries

    @cached_property
    def by_form(self) -> dict[Entry, int]:
        return {entry: at for at, entry in enumerate(self.entries.entries)}

    @cached_property
    def by_text(self) -> dict[str, set[int]]:
        found = defaultdict(set)
        for spelling, entry in zip(self._spellings, self.entries.of_spelling.tolist(), strict=True):
            found[spelling.whole].add(entry)
        return dict(found)

    @cached_property
    def by_address(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for at, entry in enumerate(self.entries.entries):
            found[entry.address].append(at)
        return dict(found)


class Answers:
    """Each mention's known person, or NOWHERE; each entry's claim; and the known names that the file lacks."""

    def __init__(self, constraints: Constraints, mentions: Mentions, finder: EntryFinder) -> None:
        persons = constraints.persons
        self.answered = owners(mentions, [person.mentions for person in persons])
        self.held = np.where(
            self.answered == NOWHERE, owners(mentions, [person.members for person in persons]), self.answered
        )
        self.unknowable = (owners(mentions, [constraints.unknowable]) != NOWHERE) & (self.held == NOWHERE)
        self.claims: dict[int, Claim] = defaultdict(Claim)
        self.further: dict[Entry, int] = {}  # numbered after the file's own entries
        self._finder, self._entries = finder, finder.entries.entries
        entry = finder.entries.of_spelling[mentions.spelling]
        for (at, person), count in _tally(entry, self.answered).items():
            self.claims[at].answers[person] = count
        holds = defaultdict(set)
        for at, person in _tally(entry, self.held):
            holds[person].add(at)
        for at, one in enumerate(persons):
            self._add(at, one, holds[at])

    def _add(self, person: int, known: KnownPerson, holds: set[int]) -> None:
        vouched = {entry for text in known.spellings for entry in self._written_as(text, holds)}
        for address in (text.casefold().rpartition(":")[2] for text in known.identifiers if "@" in text):
            if len(users := self._finder.by_address.get(address, ())) == 1:
                vouched.update(users)
        for entry in vouched:
            self.claims[entry].vouched.append(person)
        for form in dict.fromkeys(known_forms(known, self._finder.entries.normaliser)):
            for entry in [at for at in holds | vouched if self._entries.has_words(at, form)] or [self._entry_of(form)]:
                self.claims[entry].named.append(person)
                self.claims[entry].listed |= known.listed

    def _written_as(self, text: str, holds: set[int]) -> set[int]:
        """King Ferdinand and Archduke Ferdinand have one text, so the text alone vouches for neither."""
        entries = self._finder.by_text.get(text, set())
        return entries if len(entries) == 1 else {at for at in entries if at in holds or self._is_plain(at)}

    def _is_plain(self, entry: int) -> bool:
        forms, address = self._entries[entry]
        return not address and forms[0].qualifiers == UNQUALIFIED

    def _entry_of(self, form: Form) -> int:
        entry = Entry((form,))
        if (found := self._finder.by_form.get(entry)) is not None:
            return found
        return self.further.setdefault(entry, len(self._entries) + len(self.further))


def _tally(entry: Index, person: Index) -> Counter[tuple[int, int]]:
    pairs, counts = np.unique(paired(entry[person != NOWHERE], person[person != NOWHERE]), return_counts=True)
    keys = zip((pairs >> 32).tolist(), (pairs & 0xFFFFFFFF).tolist(), strict=True)
    return Counter(dict(zip(keys, counts.tolist(), strict=True)))
