"""Two pieces of SQL that Django's own make too slow for thousands of rows."""

from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.db.models import F, Func, Lookup, Q, TextField

from disambig.models.json_field import to_json


def among(field: str, values: Iterable[Any]) -> Q:
    """Like `field__in`, but the values travel as one parameter: any number of them makes one quick query."""
    return Q(_Among(F(field), list(values)))


def among_sql(column: str, values: list[Any]) -> tuple[str, Any]:
    """The condition, and its parameter."""
    if connection.vendor == "postgresql":
        return f"{column} = ANY(%s)", values
    return f"{column} IN (SELECT value FROM json_each(%s))", to_json(values)


class _Among(Lookup):
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        condition, values = among_sql(self.process_lhs(compiler, connection)[0], self.rhs)
        return condition, (values,)


def cell_at(position: int, cells: str = "row__cells") -> Func:
    """The text of one of a row's cells, without reading the others into Python."""
    element = f"(%(expressions)s ->> {position:d})"
    if connection.vendor == "sqlite":
        element = f"json_extract(%(expressions)s, '$[{position:d}]')"
    return Func(F(cells), template=element, output_field=TextField())
