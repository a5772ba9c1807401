"""Reading a batch of reconciliation queries."""

import json
from dataclasses import dataclass
from typing import Any

from disambig.errors import InputError

BATCH_SIZE = 100
LONGEST = 500  # characters; anything longer is no name
DEFAULT_LIMIT, HIGHEST_LIMIT = 10, 100
PERSON = {"id": "Person", "name": "Person"}


class TooMany(InputError):
    pass


@dataclass(frozen=True)
class Query:
    text: str  # empty where no person can answer it
    limit: int


def read_batch(text: str) -> dict[str, Query]:
    try:
        batch = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError("`queries` must be JSON.") from error
    if not isinstance(batch, dict):
        raise InputError("`queries` must be an object of queries.")
    if len(batch) > BATCH_SIZE:
        raise TooMany(f"A batch may hold {BATCH_SIZE} queries.")
    return {key: _query(fields) for key, fields in batch.items()}


def _query(fields: Any) -> Query:
    if not isinstance(fields, dict) or not fields.keys() & {"query", "properties"}:
        raise InputError("Each query must be an object with `query` or `properties`.")
    text, limit, types = fields.get("query", ""), fields.get("limit", DEFAULT_LIMIT), fields.get("type") or []
    if not isinstance(text, str):
        raise InputError("`query` must be a string.")
    if not isinstance(limit, int | float) or not limit >= 1:
        raise InputError("`limit` must be a positive integer.")
    wants_persons = not types or PERSON["id"] in (types if isinstance(types, list) else [types])
    return Query(text.strip() if wants_persons and len(text) <= LONGEST else "", int(min(limit, HIGHEST_LIMIT)))
