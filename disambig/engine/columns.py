"""Which columns hold people. The content decides; a header only helps where the content leaves it open."""

import re
from collections.abc import Sequence
from dataclasses import replace

from disambig.engine.lexicon import fold
from disambig.engine.mentions.finding import plain_reader
from disambig.engine.mentions.profiles import Profile, profile_of
from disambig.table import Role, Table

# Headers are matched folded, so "Фамилия" is "familiya" and "姓" is "xing".
_PART_HEADERS = {
    Role.MIDDLE: re.compile("middle|^mname|^mi$|otchestvo|patronym|voegsel"),
    Role.SUFFIX: re.compile("suffix"),
    Role.FIRST: re.compile(
        "first|given|forename|christianname|^fname|vorname|prenom|voornaam|forna[vm]n|etunimi|^im(ie|ya)$|^initials$"
        "|^nombres?$|^nome$|^ming$"
    ),
    Role.LAST: re.compile(
        "last|surname|familyname|^family$|familienname|familiya|^lname|nachname|zuname|apellido|cognome|sobrenome"
        "|achternaam|e[ft]terna[vm]n|sukunimi|nazwisko|^xing$"
    ),
}
_BARE_NAME = re.compile("^(name|nom|naam)$")  # the surname, beside a column of given names
_PERSON_HEADER = re.compile(
    "^(full)?names?$|person|people|author|owner|assign|contact|employee|staff|member|collector|artist|creator|sender"
    "|recipient|participant|attendee|reviewer|manager|by$|^who$|^user|autor|auteur|mitarbeiter|xingming|shiming"
)
_THING_HEADER = re.compile(
    "title|titel|titre|titulo|^(song|album|film|movie|book|work|werk|opera|painting|vessel|boat|horse)s?(name)?$|ship$"
    "|place|city|town|county|loca(tion|lity)|street|address|abode|residence|parish|^ort$|country|^ville$|ciudad|gorod"
    "|company|firm|organi[sz]ation|institution|affiliation|employer|^(school|team|club|regiment)(name)?$"
    "|venue|journal|product|species|taxon|scientific|genus|colou?r|language|brand"
)


def detect_roles(table: Table) -> Table:
    reader = plain_reader()
    profiles = [profile_of(column.cells, reader) for column in table.columns]
    headers = [fold(column.header) for column in table.columns]
    roles = _parts_by_header(headers, profiles) or _parts_by_content(headers, profiles)
    columns = list(enumerate(zip(headers, profiles, strict=True)))
    roles = {at: Role.PEOPLE for at, column in columns if _holds_people(*column)} | roles
    roles = roles or {at: Role.PEOPLE for at, (_, column) in columns if _is_all_names(column, 0.75)}
    roles = roles or {at: Role.PEOPLE for at, column in columns if _may_hold_people(*column)}
    judged = (replace(column, role=roles.get(at, Role.CONTEXT)) for at, column in enumerate(table.columns))
    return replace(table, columns=tuple(judged))


def _holds_people(header: str, column: Profile) -> bool:
    # Beside a column of names, addresses would only repeat them.
    if column.addresses > 0.7 or column.towns > 0.7:
        return False
    if _THING_HEADER.search(header) and not _PERSON_HEADER.search(header):
        return column.size >= 20 and _is_all_names(column, 0.85)  # a few novels or ships may all bear names
    in_lists = column.sure >= 0.4 and column.filled >= 0.3
    in_notes = column.sure >= 0.25 and column.sentences >= 0.4
    alone = column.given + column.surname >= 0.7 and column.other <= 0.4 and column.size >= 5
    announced = bool(_PERSON_HEADER.search(header)) and column.filled >= 0.6 and column.other <= 0.5
    return in_lists or in_notes or alone or announced


def _is_all_names(column: Profile, share: float) -> bool:
    return column.sure >= share and column.filled >= 0.6 and max(column.addresses, column.towns) <= 0.7


def _may_hold_people(header: str, column: Profile) -> bool:
    """The table was brought for its people, so where no column plainly has them, less will do."""
    if (_THING_HEADER.search(header) and column.addresses < 0.7) or column.towns > 0.7:
        return False
    alone = column.given + column.surname >= 0.5 and column.filled >= 0.5 and column.other <= 0.5
    announced = bool(_PERSON_HEADER.search(header)) and column.named >= 0.6 and column.other <= 0.5
    return column.sure >= 0.15 or column.full >= 0.6 or alone or announced


def _parts_by_header(headers: Sequence[str], profiles: Sequence[Profile]) -> dict[int, Role]:
    roles = {
        at: role
        for at, (header, profile) in enumerate(zip(headers, profiles, strict=True))
        if (role := part_by_header(header)) and _fits(role, profile)
    }
    if Role.FIRST in roles.values() and Role.LAST not in roles.values():
        bare = (at for at, header in enumerate(headers) if _BARE_NAME.search(header) and profiles[at].sure < 0.4)
        roles |= dict.fromkeys(bare, Role.LAST)
    return roles if {Role.FIRST, Role.LAST} <= set(roles.values()) else {}


def part_by_header(header: str) -> Role | None:
    """The part of a name that a header announces."""
    return next((role for role, pattern in _PART_HEADERS.items() if pattern.search(fold(header))), None)


def _fits(role: Role, column: Profile) -> bool:
    """ "Last modified" and "Last edited by" hold no surnames."""
    if role in (Role.MIDDLE, Role.SUFFIX):
        return column.short >= 0.7 or not column.size
    whole_names = column.sure >= 0.6 and column.full >= 0.6 and role is Role.LAST
    return column.short >= 0.7 and not whole_names and (column.filled >= 0.3 or column.other < 0.5)


def _parts_by_content(headers: Sequence[str], profiles: Sequence[Profile]) -> dict[int, Role]:
    """Given names next to surnames, or with a column of middle names between."""
    single = {at for at, column in enumerate(profiles) if column.short >= 0.8 and column.sure < 0.4}
    # "Owner" and "Reviewer" are two people, though one goes by given names and the other by surnames.
    free = {at for at in single if not _PERSON_HEADER.search(headers[at]) or _BARE_NAME.search(headers[at])}
    free -= {at for at in free if _THING_HEADER.search(headers[at])}
    roles: dict[int, Role] = {}
    for first in sorted(at for at in free if profiles[at].given >= 0.5):
        surnames = [
            at for at in (first + 1, first + 2, first - 1) if at in free - set(roles) and _surnames(profiles[at])
        ]
        if first in roles or not surnames or (surnames[0] == first + 2 and first + 1 not in free):
            continue
        last = first + 2 if surnames[:2] == [first + 1, first + 2] and profiles[first + 1].given > 0.2 else surnames[0]
        roles |= {first: Role.FIRST, last: Role.LAST} | ({first + 1: Role.MIDDLE} if last == first + 2 else {})
        if (after := max(first, last) + 1) < len(profiles) and profiles[after].suffix >= 0.7:
            roles[after] = Role.SUFFIX
    return roles


def _surnames(column: Profile) -> bool:
    return column.surname >= 0.4 and column.surname > column.given and column.other <= 0.6
