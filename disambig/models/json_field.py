"""JSON columns, read and written by orjson: Python's own codec costs as much for each value as the database does."""

from typing import Any

import orjson
from django.db import models


def to_json(value: object) -> str:
    """Named tuples are written as lists."""
    return orjson.dumps(value, list, orjson.OPT_SERIALIZE_NUMPY).decode()


class JSONField(models.JSONField):
    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        try:
            return value and orjson.loads(value)
        except orjson.JSONDecodeError:  # SQLite gives a single key's value bare
            return super().from_db_value(value, expression, connection)

    def deconstruct(self) -> Any:
        """To migrations it is Django's own field, since it stores the same."""
        name, _, arguments, named = super().deconstruct()
        return name, "django.db.models.JSONField", arguments, named
