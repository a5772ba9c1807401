"""Which columns hold people."""

from dataclasses import replace

from disambig.engine.mentions import is_given_name, is_surname
from disambig.table import Column, Role, Table


def detect_roles(table: Table) -> Table:
    return replace(table, columns=tuple(replace(column, role=_role(column)) for column in table.columns))


def _role(column: Column) -> Role:
    words = [word for cell in column.cells[:200] for word in cell.split()[:50]]
    names = sum(is_given_name(word) for word in words) + sum(is_surname(word) for word in words)
    return (
        Role.PEOPLE if names > 0.6 * len(words) and sum(map(is_given_name, words)) > 0.2 * len(words) else Role.CONTEXT
    )
