"""Giving every column of a table its role."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from disambig.engine.columns.keys import PersonColumn, find_dates, find_reference, identified
from disambig.engine.columns.person_columns import find_parts, find_people
from disambig.engine.columns.profiles import Profile, spread_sample
from disambig.engine.columns.standards import Standard, headed, positions, standard_of
from disambig.engine.lexicon.headers import header_words, part_by_header
from disambig.engine.name_parts import home, spread_columns
from disambig.table import Role, Table

_OUR_OWN = re.compile(r".+: (person_id|person name|identifiers)")  # what the export adds to the user's table
_DESCRIBERS = re.compile(r"authorship|(scientificname|species|taxon|genus|basionym|infraspecific|epithet)author")
# "(Cope, 1862)" and "(Lyngbye) Link": the brackets say that the species was first placed in another genus.
_AUTHOR_CITATION = re.compile(r"\([A-Z][^()]{0,60}, \d{4}\)|\([A-Z][^()\d]{0,60}\) ?[A-Z][^()\d]{0,60}|L\.")


def detect_roles(table: Table, people: Collection[int] | None = None, reference: int | None = None) -> Table:
    """The table with its roles. The user may have fixed the positions of the `people` and of the `reference`."""
    ignored = {at for at, one in enumerate(table.columns) if one.role == Role.IGNORED or _OUR_OWN.fullmatch(one.header)}
    columns = {at: Profile(one) for at, one in enumerate(table.columns) if at not in ignored or at in (people or ())}
    standard = standard_of(one.header for one in table.columns)
    roles = dict.fromkeys(ignored, Role.IGNORED) | ({} if reference is None else {reference: Role.REFERENCE})

    def free() -> dict[int, Profile]:
        return {at: one for at, one in columns.items() if at not in roles}

    roles |= _people(free(), standard) if people is None else _named_people({at: columns[at] for at in people})
    identifies = _identifiers(free(), _person_columns(_with(table, roles, {}), columns), standard)
    roles |= dict.fromkeys(identifies, Role.IDENTIFIER)
    dates = positions("|".join(standard.dates), free()) if standard else []
    roles |= dict.fromkeys(dates or find_dates(free()), Role.DATE)
    if reference is None and (found := _reference(free(), standard)) is not None:
        roles[found] = Role.REFERENCE
    return _with(table, roles, identifies)


def offer(header: str, cells: Sequence[str] = ()) -> str:
    """Why a column that names people is not ticked, or nothing."""
    written = {cell for cell in spread_sample(cells, 200) if cell}
    cited = sum(bool(_AUTHOR_CITATION.fullmatch(cell)) for cell in written) > max(1, 0.25 * len(written))
    return "the describers of the species" if cited or _DESCRIBERS.search("".join(header_words(header))) else ""


def _with(table: Table, roles: dict[int, Role], identifies: dict[int, int]) -> Table:
    columns = (
        replace(one, role=roles.get(at, Role.CONTEXT), identifies=identifies.get(at))
        for at, one in enumerate(table.columns)
    )
    return replace(table, columns=tuple(columns))


def _people(columns: dict[int, Profile], standard: Standard | None) -> dict[int, Role]:
    columns = {at: one for at, one in columns.items() if not offer(one.header, one.cells)}
    if standard is None:
        return find_people(columns)
    listed = {at: Role.PEOPLE for headers in standard.people for at in positions(headers, columns)[:1]}
    added = {at: one for at, one in columns.items() if one.subject == "person" and not standard.covers(one.header)}
    return find_people(added, plainly=bool(listed)) | listed


def _named_people(columns: dict[int, Profile]) -> dict[int, Role]:
    parts = {at: role for at, one in columns.items() if (role := part_by_header(one.header))} | find_parts(columns)
    is_spread = Role.FIRST in parts.values() and not {Role.LAST, Role.BIRTH}.isdisjoint(parts.values())
    return dict.fromkeys(columns, Role.PEOPLE) | (parts if is_spread else {})


def _person_columns(table: Table, columns: dict[int, Profile]) -> dict[int, PersonColumn]:
    whole = [{Role.PEOPLE: at} for at, one in enumerate(table.columns) if one.role is Role.PEOPLE]
    return {
        home(name): PersonColumn(
            columns[home(name)].header,
            [" ".join(parts) for parts in zip(*(columns[at].rows for at in name.values()), strict=True)],
        )
        for name in (*whole, *spread_columns(table.columns))
    }


def _identifiers(
    columns: dict[int, Profile], people: dict[int, PersonColumn], standard: Standard | None
) -> dict[int, int]:
    if standard is None:
        return {at: to for at, one in columns.items() if (to := identified(one, at, people)) is not None}
    headers = {to: one.header for to, one in people.items()}
    return {
        at: to
        for header, whose in standard.identifiers.items()
        for at in positions(header, columns)
        for to in headed(whose, headers)[:1]
    }


def _reference(columns: dict[int, Profile], standard: Standard | None) -> int | None:
    listed = positions("|".join(standard.reference), columns) if standard else []
    return max(listed, key=lambda at: min(columns[at].used, 0.8)) if listed else find_reference(columns)
