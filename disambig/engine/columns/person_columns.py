"""Which columns hold people, whole or in parts. The content decides, and a header says how much it must show."""

import re
from collections.abc import Sequence

from disambig.engine.columns.profiles import Profile, spread_sample
from disambig.engine.lexicon.headers import bearer, means, part_by_header
from disambig.table import Role

_WORD = re.compile(r"[^\W\d_]{2,}")


def find_people(columns: dict[int, Profile], plainly: bool = False) -> dict[int, Role]:
    """The table was brought for its people, so where no column has them `plainly`, less will do."""
    parts = find_parts(columns)
    others = {at: one for at, one in columns.items() if at not in parts and one.worded and not _is_other_name(one)}
    whole = [at for at, one in others.items() if _holds_people(one)]
    if not parts and not plainly:
        whole = whole or [at for at, one in others.items() if _is_all_names(one, 0.75)]
        whole = whole or [at for at, one in others.items() if _may_hold_people(one)]
        whole = whole or [at for at, one in columns.items() if one.subject == "person" and one.share(_is_handle) > 0.7]
    kept: list[int] = []
    for at in whole:
        if not _repeats_parts(at, parts, columns) and not any(_rewords(columns[at], columns[to]) for to in kept):
            kept.append(at)
    return dict.fromkeys(kept, Role.PEOPLE) | parts


def find_parts(columns: dict[int, Profile]) -> dict[int, Role]:
    return _parts_by_header(columns) or _parts_by_content(columns)


def _is_announced(column: Profile) -> bool:
    return column.subject == "person" or (not column.subject and means(column.header, "name"))


def _is_about_things(column: Profile) -> bool:
    return column.subject not in ("", "person", "date")  # "Data" is a date only in some languages


def _is_other_name(column: Profile) -> bool:
    """A nickname or a maiden name is no further person."""
    return means(column.header, "maiden", "other_name")


def _is_handle(cell: str) -> bool:
    return bool(re.fullmatch(r"[a-z][a-z._-]{2,}\d{1,4}", cell))


def _is_something_else(column: Profile) -> bool:
    """Towns, firms and shelfmarks are often named after people, and species are written with their describers."""
    if column.species >= 0.6 or column.streets >= 0.5:
        return True
    if column.size <= 5 and column.unique <= 0.25 and column.sure < 0.6 and not _is_announced(column):
        return column.given + column.surname < 0.7  # a few categories
    if column.towns > 0.7 or (column.numbered > 0.7 and (column.varied < 0.3 or column.sure < 0.6)):
        return not _is_announced(column) or column.sure < 0.6
    return column.firms >= 0.4 and not (_is_announced(column) and column.sure >= 0.25)


def _holds_people(column: Profile) -> bool:
    if column.addresses > 0.7:  # beside a column of names, they would only repeat them
        return False
    if _is_about_things(column):  # a few novels or ships may all bear names
        return column.size >= 20 and _is_all_names(column, 0.85)
    in_lists = column.sure >= 0.4 and column.filled >= 0.3
    in_notes = column.sure >= 0.25 and column.sentences >= 0.4
    alone = column.given + column.surname >= 0.7 and column.other <= 0.4 and column.size >= 5
    announced = _is_announced(column) and column.filled >= 0.6 and column.other <= 0.5
    # The same in every row, it is the name of a collection, unless it is just that of the writer of all the letters.
    constant = column.size == 1 and len(column.rows) > 20 and column.cells[0].count(" ") != 1
    return (
        (in_lists or in_notes or alone or announced) and (announced or not constant) and not _is_something_else(column)
    )


def _is_all_names(column: Profile, share: float) -> bool:
    plain = column.sentences < 0.5 and column.addresses <= 0.7 and column.numbered <= 0.7
    return plain and column.sure >= share and column.filled >= 0.6 and not _is_something_else(column)


def _may_hold_people(column: Profile) -> bool:
    if _is_something_else(column):
        return False
    if _is_about_things(column) and column.addresses < 0.7:
        return column.sure >= 0.3 and column.sentences >= 0.4  # titles such as "Letter from Ann Lee"
    alone = column.given + column.surname >= 0.5 and column.filled >= 0.5 and column.other <= 0.5
    announced = _is_announced(column) and column.named >= 0.6 and column.other <= 0.5
    in_prose = column.sentences >= 0.5 and column.named >= 0.1
    unlisted = column.full >= 0.6 or (column.filled >= 0.9 and column.sure >= 0.1)
    return column.sure >= 0.15 or in_prose or unlisted or alone or announced


def _repeats_parts(at: int, parts: dict[int, Role], columns: dict[int, Profile]) -> bool:
    """A full name beside its own parts would count each person twice."""

    def repeats(role: Role) -> bool:
        pairs = (_paired_words(columns[at], columns[to]) for to, part in parts.items() if part is role)
        return any(_mostly([part <= whole and len(whole) <= len(part) + 4 for whole, part in rows]) for rows in pairs)

    return repeats(Role.LAST) and repeats(Role.FIRST)


def _rewords(column: Profile, other: Profile) -> bool:
    """Whether it has the same names in another order, as a column to sort by does."""
    return column.rows[:20] != other.rows[:20] and (
        _mostly([ours == theirs for ours, theirs in _paired_words(column, other)])
        and 2 * sum(map(str.__eq__, column.rows, other.rows)) < len(column.rows)
    )


def _paired_words(column: Profile, other: Profile) -> list[tuple[set[str], set[str]]]:
    rows = zip(spread_sample(column.rows, 50), spread_sample(other.rows, 50), strict=True)
    return [(_words(ours), _words(theirs)) for ours, theirs in rows if ours and theirs]


def _words(cell: str) -> set[str]:
    return set(_WORD.findall(cell[:200].casefold()))


def _mostly(outcomes: Sequence[bool]) -> bool:
    return sum(outcomes) >= 0.85 * len(outcomes) > 0


def _parts_by_header(columns: dict[int, Profile]) -> dict[int, Role]:
    roles = {at: role for at, one in columns.items() if (role := part_by_header(one.header)) and _fits(role, one)}
    # "Name" is the surname beside "Vorname", and "Nombre" is the given name beside "Apellidos".
    for at, one in columns.items():
        if at not in roles and means(one.header, "name") and not _is_about_things(one):
            beside = {role for to, role in roles.items() if bearer(columns[to].header) == bearer(one.header)}
            missing = {Role.FIRST, Role.LAST} - beside
            if len(missing) == 1 and one.short >= 0.7 and not _holds_its_neighbour(one, roles, columns):
                roles[at] = missing.pop()
    if Role.LAST in roles.values():  # a register may give "Father" and "Mother" by their given names alone
        kin = (at for at, one in columns.items() if one.subject == "person" and means(one.header, "kin"))
        roles |= {at: Role.FIRST for at in kin if at not in roles and columns[at].given >= 0.5}
    found = set(roles.values())
    return roles if Role.FIRST in found and found & {Role.LAST, Role.BIRTH} else {}


def _holds_its_neighbour(column: Profile, roles: dict[int, Role], columns: dict[int, Profile]) -> bool:
    return any(_mostly([part <= whole for whole, part in _paired_words(column, columns[at])]) for at in roles)


def _fits(role: Role, column: Profile) -> bool:
    if role not in (Role.FIRST, Role.LAST):
        return column.short >= 0.7 or not column.size
    if column.short < 0.7 or column.subject not in ("", "person"):
        return False
    return column.other < 0.5 or column.given + column.surname >= 0.3 or column.filled >= 0.3


def _parts_by_content(columns: dict[int, Profile]) -> dict[int, Role]:
    """Given names next to surnames, or with a column of middle names between."""
    # "Owner" and "Reviewer" are two people, though one goes by given names and the other by surnames.
    free = {at for at, one in columns.items() if not one.subject and one.worded and one.short >= 0.8 and one.sure < 0.4}
    roles: dict[int, Role] = {}
    for first in sorted(at for at in free if columns[at].given >= 0.5):
        surnames = [
            at for at in (first + 1, first + 2, first - 1) if at in free - set(roles) and _surnames(columns[at])
        ]
        if first in roles or not surnames or (surnames[0] == first + 2 and first + 1 not in free):
            continue
        last = first + 2 if surnames[:2] == [first + 1, first + 2] and columns[first + 1].given > 0.2 else surnames[0]
        roles |= {first: Role.FIRST, last: Role.LAST} | ({first + 1: Role.MIDDLE} if last == first + 2 else {})
        if (after := max(first, last) + 1) in columns and columns[after].suffix >= 0.7:
            roles[after] = Role.SUFFIX
    return roles


def _surnames(column: Profile) -> bool:
    return column.surname >= 0.4 and column.surname > column.given and column.other <= 0.6
