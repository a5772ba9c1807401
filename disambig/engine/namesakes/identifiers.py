"""Identifiers decide: one value is one person, and two values are two.

They stand in brackets after a name, or in a column of their own: one value for a cell with one person, a list in the
order of the cell's names, or a list of `name/value`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from disambig.engine import identifiers
from disambig.engine.constraints import KnownPerson
from disambig.engine.lexicon import fold
from disambig.engine.lexicon.headers import means, terms
from disambig.engine.linking import display
from disambig.engine.names import Name
from disambig.engine.namesakes.context import sample_of
from disambig.engine.namesakes.draft import FREE, SAME_NAME, Draft
from disambig.engine.namesakes.matrices import Index, distinct_counts, grouped
from disambig.engine.numbering import distinct, first_of, numbered, paired
from disambig.engine.proposal import AMBIGUOUS, ColumnQuestion, ContextGroup, Duplicate, Person, Split
from disambig.engine.weights import by_hand
from disambig.table import Column, Role, Table

_BETWEEN = re.compile(r"[;|\n]|,(?= ?\S{5})")
_CODE = re.compile(r"(?=.*\d)(?!\d+[.,]\d+$)\S+")
_WORD = re.compile(r"[^\W\d_]{2,}")
_NUMBER = re.compile(r"\d{1,5}")
ELSEWHERE = -1  # a value that the source does not have
_PUBLIC = (*identifiers.SCHEMES, identifiers.EMAIL, *identifiers.WEB)


class Identified(NamedTuple):
    header: str
    mentions: Index
    values: list[str]  # for each mention, as "scheme:value"


def follow_identifiers(
    draft: Draft, tables: Sequence[Table], answers: Mapping[tuple[int, int], bool], may_split: bool
) -> None:
    """`answers` says of some columns whether they identify people. Mentions with an identifier become pinned."""
    by_header: dict[str, list[Identified]] = defaultdict(list)
    for t, table in enumerate(tables):
        for c, column in enumerate(table.columns):
            if (people := _identifies(draft, t, column, answers.get((t, c)))) is not None:
                by_header[column.header].append(_of_column(draft, draft.in_column(t, people), column))
    sources = [
        Identified(header, np.concatenate([one.mentions for one in parts]), [v for one in parts for v in one.values])
        for header, parts in by_header.items()
    ]
    sources = [_without_placeholders(draft, source) for source in (_in_brackets(draft), *sources) if source.values]
    for source in sorted(filter(lambda source: source.values, sources), key=_is_email):
        _Decision(draft, source, may_split).carry_out()
        _give_to_persons(draft, source)


def _identifies(draft: Draft, table: int, column: Column, answer: bool | None) -> int | None:
    """The column of people whom this one identifies."""
    if answer is False or not (answer or column.role == Role.IDENTIFIER):
        return None
    return column.identifies if column.identifies is not None else next(iter(draft.people_columns(table)), None)


def _in_brackets(draft: Draft) -> Identified:
    values = [one.identifier and identifiers.normalise(one.identifier) for one in draft.mentions.spellings]
    mentions = np.flatnonzero(np.array(list(map(bool, values)))[draft.mentions.spelling])
    return Identified("Identifier", mentions, [values[at] for at in draft.mentions.spelling[mentions].tolist()])


def _of_column(draft: Draft, mentions: Index, column: Column) -> Identified:
    scheme = next((term.key for term in terms(column.header) if term.key in identifiers.SCHEMES), None)
    is_local = not scheme and not any(map(identifiers.recognise, sample_of(column.cells)))

    rows = draft.mentions.row[mentions]
    cells = [column.cells[row].strip() for row in rows.tolist()]
    # Most values are plain codes beside one person, which need no pattern.
    is_plain = np.array([cell.isalnum() and not cell.isalpha() and bool(cell.strip("0")) for cell in cells], bool)
    is_plain &= is_local & (np.bincount(rows)[rows] == 1)
    found = {at: f"{identifiers.LOCAL}:{cells[at]}" for at in np.flatnonzero(is_plain).tolist()}
    place = dict(zip(mentions[~is_plain].tolist(), np.flatnonzero(~is_plain).tolist(), strict=True))
    for row, own in groupby(place, draft.mentions.row.item):
        for at, text in _aligned(draft, list(own), column.cells[row].strip()):
            found[place[at]] = identifiers.normalise(text, scheme)
    kept = sorted(filter(found.__getitem__, found))
    return Identified(column.header, mentions[kept], list(map(found.__getitem__, kept)))


def _aligned(draft: Draft, mentions: list[int], cell: str) -> Iterable[tuple[int, str]]:
    """The values of a cell for the mentions of its row. A list of another length leaves open whose each is."""
    if cell.isalnum():
        return [(mentions[0], cell)] if len(mentions) == 1 else ()
    name, slash, _ = cell.partition("/")
    if slash and "," in name and not any(map(str.isdigit, name)):
        return _after_names(draft, mentions, cell)
    values = [value.strip() for value in _BETWEEN.split(cell.removesuffix(";"))]
    return zip(mentions, values, strict=False) if len(mentions) in (1, len(values)) else ()


def _after_names(draft: Draft, mentions: list[int], cell: str) -> Iterator[tuple[int, str]]:
    """`Lee, Ann/0000-0002-1825-0097; …`, as Web of Science writes them."""
    bearers = defaultdict(list)
    for at in mentions:
        name = draft.mentions.spellings[draft.mentions.spelling[at]].name
        bearers[fold(name.last), fold(name.first)[:1]].append(at)
    for entry in cell.split(";"):
        written, _, value = entry.partition("/")
        surname, _, given = map(fold, written.partition(","))
        if len(fitting := bearers[surname, given[:1]]) == 1:
            yield fitting[0], value.strip()


def _without_placeholders(draft: Draft, source: Identified) -> Identified:
    """A value that many different names have is a shared mailbox, or stands for "unknown"."""
    _, value = numbered(source.values)
    is_void = np.zeros(value.max() + 1, dtype=bool)
    pairs = distinct(paired(value, draft.person[source.mentions] + 1))
    for crowded in np.flatnonzero(np.bincount(pairs >> 32) > by_hand.NAMES_A_VALUE).tolist():
        start, stop = np.searchsorted(pairs, [crowded << 32 | 1, crowded + 1 << 32])
        names = [draft.persons[at - 1].name for at in (pairs[start:stop] & 0xFFFFFFFF).tolist()]
        initials = {fold(name.first)[:1] for name in names}
        is_void[crowded] = len(names) > by_hand.NAMES_A_VALUE and (_is_email(source) or len(initials) > 2)
    kept = np.flatnonzero(~is_void[value] & ~draft.unknowable[source.mentions])
    return Identified(source.header, source.mentions[kept], [source.values[at] for at in kept.tolist()])


def _is_email(source: Identified) -> bool:
    return source.values[0].startswith(identifiers.EMAIL)


def _key(identifier: str) -> str:
    """A local value is compared without its scheme, and without the zeros that a spreadsheet drops."""
    scheme, _, value = identifier.casefold().partition(":")
    return f"{scheme}:{value}" if scheme in _PUBLIC else value.lstrip("0")


def _resemble(name: Name, other: Name) -> bool:
    """Whether two names share a word, as one person's do after a marriage or with a nickname."""
    ours, theirs = (set(map(fold, _WORD.findall(" ".join(one[:3])))) for one in (name, other))
    return name == other or not ours.isdisjoint(theirs)


def _constancy(person: Index, value: Index) -> float:
    """The share of the repeated names that keep their value, with the benefit of the doubt where they are few."""
    values = distinct_counts(person, value)[np.bincount(person) > 1]
    return float((np.count_nonzero(values == 1) + 3) / (len(values) + 3))


class _Decision:
    """Gives each value of one source its person."""

    def __init__(self, draft: Draft, source: Identified, may_split: bool) -> None:
        self.draft, self.source, self.is_email = draft, source, _is_email(source)
        self.keys, self.value = numbered(map(_key, source.values))
        self.before = draft.person[source.mentions].astype(np.intp)
        linked = self.before != AMBIGUOUS
        # Where many people write from several addresses, an address only joins.
        changes = self.is_email and _constancy(self.before[linked], self.value[linked]) < by_hand.CONSTANT_ADDRESS
        self.may_split, self.pins = may_split and not changes, not changes
        self.still_one = by_hand.STILL_ONE["email" if self.is_email else "identifier"]
        self._holders = self._known_values()
        self.listed = {value: self._holders[key] for value, key in enumerate(self.keys) if key in self._holders}
        self.taken = dict.fromkeys(self._holders.values(), ELSEWHERE)  # the value that has each person
        self.taken |= {person: value for value, person in self.listed.items()}

    def carry_out(self) -> None:
        draft, mentions, plain = self.draft, self.source.mentions, self._plain()
        by_value = grouped(np.flatnonzero(~plain), self.value[~plain])
        self.taken |= dict(zip(self.before[plain].tolist(), self.value[plain].tolist(), strict=True))
        pinned = draft.pinned[mentions]
        # Answered values choose first, then the frequent ones, so that these keep the person's place.
        for value in sorted(by_value, key=lambda value: (pinned[by_value[value]].max() == FREE, -len(by_value[value]))):
            self._place(value, by_value[value])
        self._explain()
        self._follow()
        draft.duplicates = list(map(self._weighed, draft.duplicates))
        if self.pins:
            draft.pinned[mentions] = draft.person[mentions]

    def _known_values(self) -> dict[str, int]:
        """Who has which value of this scheme already. Another list's numbers match by chance, and with other names."""
        draft, scheme = self.draft, self.keys[0].rpartition(":")[0]
        given = chain(enumerate(one.identifiers for one in draft.persons), enumerate(map(_normalised, draft.known)))
        holders = {key: at for at, own in given for key in map(_key, own) if key.rpartition(":")[0] == scheme}
        spelling = draft.mentions.spelling[self.source.mentions[first_of(self.value, len(self.keys))]].tolist()
        found = [
            (draft.mentions.spellings[at], holders[key])
            for at, key in zip(spelling, self.keys, strict=True)
            if key in holders
        ]
        alike = sum(_resemble(written.name, draft.persons[person].name) for written, person in found)
        if self.is_email:  # one person has many
            return {key: holders[key] for key in self.keys if key in holders}
        return holders if scheme or alike > len(found) / 2 else {}

    def _plain(self) -> Index:
        """Whether each mention's value and its person have only one another."""
        persons, values = distinct_counts(self.value, self.before + 1), distinct_counts(self.before + 1, self.value)
        is_listed = np.isin(self.value, list(self.listed)) | np.isin(self.before, list(self.taken))
        return np.asarray((persons[self.value] == 1) & (values[self.before + 1] == 1) & (self.before >= 0) & ~is_listed)

    def _place(self, value: int, places: Index) -> None:
        draft, mentions = self.draft, self.source.mentions[places]
        owners, bearers = set(draft.pinned[mentions].tolist()), Counter(self.before[places].tolist())
        del bearers[AMBIGUOUS]
        ranked = sorted(
            bearers, key=lambda at: (at in owners, draft.is_known(at), at not in self.taken, bearers[at]), reverse=True
        )
        if value in self.listed:
            goal = self.listed[value]
        elif ranked:
            head = ranked.pop(0)
            goal = self._claim(head, value, mentions, head in owners)
        else:
            goal = self._found(value, mentions)
        apart = [person for person in ranked if not self._joins(person, goal, person in owners)]
        why = (f"same {self.source.header}: {self._shown(places[0])}",)
        draft.duplicates += [Duplicate(goal, person, 0.5 if self.is_email else 0.9, why) for person in apart]
        stays = (draft.pinned[mentions] != FREE) | np.isin(self.before[places], apart)
        draft.person[mentions[~stays]] = goal

    def _joins(self, person: int, goal: int, is_pinned: bool) -> bool:
        name, other = self.draft.persons[person].name, self.draft.persons[goal].name
        if person != goal and (is_pinned or (self.draft.is_known(person) and name[:4] != other[:4])):
            return False
        return not self.is_email or _resemble(name, other)

    def _claim(self, person: int, value: int, mentions: Index, must_stay: bool) -> int:
        """The person itself for its first value, and a namesake for each further one."""
        if person in self.taken and self.may_split and not must_stay:
            namesake = self.draft.namesake(person, mentions)
            self.draft.duplicates.append(Duplicate(person, namesake, self.still_one, (SAME_NAME,)))
            person = namesake
        self.taken.setdefault(person, value)
        return person

    def _found(self, value: int, mentions: Index) -> int:
        """A value that only short forms have is a person, who may yet be one of their candidates."""
        name = self.draft.mentions.spellings[self.draft.mentions.spelling[mentions[0]]].name
        person = self.draft.add(Person(name, display(name)))
        candidates = self.draft.by_name.candidates.get(int(mentions[0]), ())[:3]
        self.draft.duplicates += [Duplicate(other, person, chance, why) for other, chance, why in candidates]
        self.taken[person] = value
        return person

    def _shown(self, place: int) -> str:
        return self.source.values[place].removeprefix(identifiers.EMAIL + ":").removeprefix(identifiers.LOCAL + ":")

    def _explain(self) -> None:
        draft, mentions = self.draft, self.source.mentions
        after = draft.person[mentions]
        places = np.flatnonzero(
            np.isin(self.before, self.before[after != self.before]) & (draft.pinned[mentions] == FREE)
        )

        @cache
        def sureness(before: int, after: int) -> float:
            is_alike = before == AMBIGUOUS or _resemble(draft.persons[before].name, draft.persons[after].name)
            return by_hand.IDENTIFIED if is_alike else by_hand.CONFLICTING

        sure = list(map(sureness, self.before[places].tolist(), after[places].tolist()))
        draft.link(
            mentions[places],
            after[places],
            sure,
            lambda: [f"{self.source.header}: {self._shown(at)}" for at in places.tolist()],
        )

    def _follow(self) -> None:
        """The mentions without a value follow their person, or are ambiguous where it was split."""
        draft, after = self.draft, self.draft.person[self.source.mentions]
        moved = np.isin(self.before, self.before[(after != self.before) & (self.before != AMBIGUOUS)])
        sizes: dict[int, Counter[int]] = defaultdict(Counter)
        for old, new in zip(self.before[moved].tolist(), after[moved].tolist(), strict=True):
            sizes[old][new] += 1
        is_left = np.isin(draft.person, list(sizes)) & (draft.pinned == FREE)
        is_left[self.source.mentions] = False
        left = np.flatnonzero(is_left)
        for old, own in grouped(left, draft.person[left]).items():
            if len(sizes[old]) == 1:
                draft.person[own] = next(iter(sizes[old]))
            else:
                draft.reopen(own, sizes[old])
        own_mentions = draft.mentions_of(list(sizes))
        for old in (old for old, news in sizes.items() if old in news and len(news) > 1):
            draft.persons[old] = draft.as_attested(draft.persons[old], own_mentions[old])
        draft.hand_on(sizes)

    def _weighed(self, pair: Duplicate) -> Duplicate:
        one, other = self.taken.get(pair.person), self.taken.get(pair.other)
        if one is None or other is None or one == other or not self.pins:
            return pair
        reasons = (*pair.reasons, f"different {self.source.header}")
        return pair._replace(probability=min(pair.probability, self.still_one), reasons=reasons)


def _normalised(known: KnownPerson) -> tuple[str, ...]:
    return identifiers.normalised(known.identifiers)


def _give_to_persons(draft: Draft, source: Identified) -> None:
    for at, value in dict.fromkeys(zip(draft.person[source.mentions].tolist(), source.values, strict=True)):
        if at != AMBIGUOUS:
            person = draft.persons[at]
            if not person.identifiers or _key(value) not in map(_key, person.identifiers):
                draft.persons[at] = person._replace(identifiers=(*person.identifiers, value))


def doubt_by_other_columns(draft: Draft, tables: Sequence[Table], answers: Mapping[tuple[int, int], bool]) -> None:
    """Where a row is about one person, its code may be an identifier, and its address and birth are that person's."""
    for t, table in enumerate(tables):
        people = draft.people_columns(t)
        mentions = draft.in_column(t, people[0]) if len(people) == 1 else np.zeros(0, dtype=np.intp)
        mentions = mentions[(draft.person[mentions] != AMBIGUOUS) & (draft.pinned[mentions] == FREE)]
        persons = np.bincount(draft.person[mentions])
        if persons.max(initial=0) < 2 or len(mentions) > 1.1 * len(table.row_numbers):
            continue
        for c, column in enumerate(table.columns):
            if detail := _detail(column):
                is_list = len(mentions) <= by_hand.VALUES_A_PERSON * int(np.count_nonzero(persons)) + 1
                repeated = mentions[persons[draft.person[mentions]] > 1]
                _doubt_by_detail(draft, column, *_values(draft, repeated, column, detail), is_list)
            elif (t, c) not in answers and _may_identify(column):
                split = _would_split(draft, *_values(draft, mentions, column, _code))
                draft.columns += [ColumnQuestion(t, c, people[0], split, by_hand.COLUMN_IDENTIFIES)] if split else []


def _detail(column: Column) -> Callable[[str], str] | None:
    """For a column in which two values put a name in doubt, what is compared of a cell."""
    if column.role == Role.DATE and means(column.header, "birth"):
        return _birthday
    is_address = means(column.header, "address") and not means(column.header, "email")
    return _address if column.role == Role.CONTEXT and is_address else None


def _code(cell: str) -> str:
    return "".join(filter(str.isalnum, cell))


def _address(cell: str) -> str:
    """Its first numbers and the start of its first word: `3 Elm St` is `3 Elm Street`."""
    return " ".join(_NUMBER.findall(cell)[:2] + [word[:4] for word in _WORD.findall(cell)[:1]])


def _birthday(cell: str) -> str:
    """The numbers of a full date, in any order. Years alone have divided the name already."""
    numbers = sorted(map(int, _NUMBER.findall(cell)[:3]))
    return str(numbers) if len(numbers) == 3 else ""


def _values(draft: Draft, mentions: Index, column: Column, key: Callable[[str], str]) -> tuple[Index, Index]:
    """Those of the mentions whose row has a value, and the values' numbers."""
    _, value = numbered((key(column.cells[row].casefold()) for row in draft.mentions.row[mentions].tolist()), first="")
    return mentions[value > 0], value[value > 0]


def _may_identify(column: Column) -> bool:
    if column.role not in (Role.CONTEXT, Role.REFERENCE) or means(column.header, "reference", "thing", "address"):
        return False
    sample = sample_of(column.cells)
    codes = [cell for cell in sample if _CODE.fullmatch(cell.strip()[:100])]
    is_code = means(column.header, "code", "scheme", "email") or column.role == Role.REFERENCE
    return is_code and len(codes) > 0.9 * len(sample)


def _would_split(draft: Draft, mentions: Index, value: Index) -> tuple[int, ...]:
    """The persons with several values, if there are hardly more values than persons, and each has one name."""
    counts = distinct_counts(draft.person[mentions], value)
    is_list = counts.sum() <= by_hand.VALUES_A_PERSON * np.count_nonzero(counts) + 1
    is_own = len(set(value.tolist())) > 0.9 * counts.sum()
    return tuple(np.flatnonzero(counts > 1).tolist()) if is_list and is_own else ()


def _doubt_by_detail(draft: Draft, column: Column, mentions: Index, value: Index, is_list: bool) -> None:
    """Two addresses or birthdays put a name in doubt, unless this file's people move all the time."""
    person = draft.person[mentions]
    if not is_list and _constancy(person, value) < by_hand.CONSTANT_ADDRESS:
        return
    places = np.flatnonzero(distinct_counts(person, value)[person] > 1)
    for at, own in grouped(places, person[places]).items():
        parts = [mentions[own[value[own] == one]] for one, _ in Counter(value[own].tolist()).most_common(8)]
        marks = (f"{column.header}: {column.cells[draft.mentions.row[part[0]]]}" for part in parts)
        groups = tuple(ContextGroup(part.tolist(), (mark,)) for part, mark in zip(parts, marks, strict=True))
        draft.splits.append(Split(at, groups, 1 - by_hand.CONFLICTING))
        draft.doubt(np.setdiff1d(mentions[own], parts[0]) if len(parts[0]) > 1 else mentions[own], by_hand.CONFLICTING)
