"""Person columns that the user has named."""

from collections.abc import Sequence
from dataclasses import replace

from disambig.engine.columns import detect_roles
from disambig.errors import InputError
from disambig.indexing.people_columns import part_by_header
from disambig.sheets.layout import header_key
from disambig.table import Role, Table

PARTS = frozenset({Role.FIRST, Role.MIDDLE, Role.LAST, Role.SUFFIX})
HEADERS_SHOWN = 20


def assign_roles(tables: Sequence[Table], named: Sequence[str]) -> list[Table]:
    """The named columns hold the people. If none is named, the content tells."""
    headers = dict.fromkeys(column.header for table in tables for column in table.columns)
    for name in named:
        if header_key(name) not in map(header_key, headers):
            shown = ", ".join(f'"{header}"' for header in list(headers)[:HEADERS_SHOWN])
            more = " and more" if len(headers) > HEADERS_SHOWN else ""
            raise InputError(f'no column has the header "{name}". The headers are {shown}{more}.')
    keys = set(map(header_key, named))
    return [_with_named(detect_roles(table), keys) if keys else detect_roles(table) for table in tables]


def _with_named(table: Table, keys: set[str]) -> Table:
    named = {at: column for at, column in enumerate(table.columns) if header_key(column.header) in keys}
    parts = {at: column.role if column.role in PARTS else part_by_header(column.header) for at, column in named.items()}
    spread = {Role.FIRST, Role.LAST} <= set(parts.values())
    columns = []
    for at, column in enumerate(table.columns):
        if at in named:
            role = (spread and parts[at]) or Role.PEOPLE
        else:
            role = Role.IGNORED if column.role == Role.IGNORED else Role.CONTEXT
        columns.append(replace(column, role=role))
    return replace(table, columns=tuple(columns))
