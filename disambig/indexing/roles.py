"""The columns that the user has named."""

from collections.abc import Sequence

from disambig.engine.columns import detect_roles
from disambig.errors import InputError
from disambig.sheets.layout import header_key
from disambig.table import Table

HEADERS_SHOWN = 20


def assign_roles(tables: Sequence[Table], people: Sequence[str], reference: str | None = None) -> list[Table]:
    """The named columns hold the people and the reference. Whatever is not named is found from the content."""
    references = [reference] if reference else []
    _check_headers(tables, [*people, *references])
    if reference and header_key(reference) in map(header_key, people):
        raise InputError(f'the column "{reference}" cannot hold both the people and the reference.')
    return [
        detect_roles(table, _headed(table, people) if people else None, min(_headed(table, references), default=None))
        for table in tables
    ]


def _headed(table: Table, headers: Sequence[str]) -> list[int]:
    keys = set(map(header_key, headers))
    return [at for at, column in enumerate(table.columns) if header_key(column.header) in keys]


def _check_headers(tables: Sequence[Table], named: Sequence[str]) -> None:
    headers = dict.fromkeys(column.header for table in tables for column in table.columns)
    for name in named:
        if header_key(name) not in map(header_key, headers):
            shown = ", ".join(f'"{header}"' for header in list(headers)[:HEADERS_SHOWN])
            more = " and more" if len(headers) > HEADERS_SHOWN else ""
            raise InputError(f'no column has the header "{name}". The headers are {shown}{more}.')
