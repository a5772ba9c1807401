"""Which columns make up one name, where names are spread over columns."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from disambig.engine.lexicon.headers import bearer, means, part_by_header
from disambig.table import PART_ROLES, Role

Parts = dict[Role, int]  # the position of each part's column


class Headed(Protocol):
    @property
    def header(self) -> str: ...
    @property
    def role(self) -> str: ...


def spread_columns(columns: Iterable[Headed]) -> list[Parts]:
    """The names that a row holds.

    Parts whose headers name one bearer ("Bride forename", "Bride surname") belong together. The others go by their
    order, in which a part that comes again begins the next name.
    """
    parts = [(at, _role(one), bearer(one.header)) for at, one in enumerate(columns) if one.role in PART_ROLES]
    whole = {who for _, role, who in parts if role is Role.FIRST}
    whole &= {who for _, role, who in parts if role in (Role.LAST, Role.BIRTH)}
    names: list[Parts] = []
    latest: dict[frozenset[str], Parts] = {}
    for at, role, who in parts:
        key = who if who in whole else frozenset()
        if key not in latest or role in latest[key]:
            latest[key] = {}
            names.append(latest[key])
        latest[key][role] = at
    for name in names:
        if Role.LAST not in name and (only := name.keys() & {Role.BIRTH, Role.SECOND}):
            name[Role.LAST] = name.pop(min(only))
    return names


def home(name: Parts) -> int:
    """The column that the name's mentions stand in."""
    return name.get(Role.LAST, name.get(Role.FIRST, min(name.values())))


def shared_surname(name: Parts, names: Sequence[Parts], headers: Sequence[str]) -> int | None:
    """The column of the row's surname, for a name that has none of its own: a father's, but not a witness's."""
    if Role.LAST in name or Role.FIRST not in name or _is_outsider(headers[name[Role.FIRST]]):
        return None
    surnames = [other[Role.LAST] for other in names if Role.LAST in other]
    family = [at for at in surnames if not _is_outsider(headers[at])]
    return min(family, key=lambda at: bool(bearer(headers[at])), default=None)


def _is_outsider(header: str) -> bool:
    return means(header, "person") and not means(header, "kin")


def _role(column: Headed) -> Role:
    """A last name headed "Segundo apellido" is a second surname."""
    is_second = column.role == Role.LAST and part_by_header(column.header) is Role.SECOND
    return Role.SECOND if is_second else Role(column.role)
