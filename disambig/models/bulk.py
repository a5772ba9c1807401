"""Reading and writing many rows as plain tuples, several times faster than model instances allow."""

import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, models, transaction

from disambig.models.json_field import to_json
from disambig.models.queries import among_sql

T = TypeVar("T")
Values = Sequence[Any]
BLOCK = 1 << 32
CHUNK = 2000


def block(owner_id: int) -> range:
    """The ids set aside for one table's or one generation's rows, so that they are known before they are stored."""
    return range(owner_id * BLOCK, (owner_id + 1) * BLOCK)


def chunks(items: Iterable[T], size: int = CHUNK) -> Iterator[list[T]]:
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk


def insert(model: type[models.Model], fields: Sequence[str], rows: Iterable[Values]) -> None:
    """Insert rows. Outside a transaction each chunk has its own, so that no click waits long for the lock."""
    target = f"{model._meta.db_table} ({', '.join(_columns(fields))})"
    prepared = _prepared(model, fields, rows)
    for chunk in chunks(prepared, BLOCK if connection.in_atomic_block else CHUNK):
        with transaction.atomic(savepoint=False), connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                    for row in chunk:
                        copy.write_row(row)
            else:
                cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(fields))})", chunk)
        let_others_write()


def update(model: type[models.Model], fields: Sequence[str], rows: Iterable[Values]) -> None:
    """Set `fields`. Each row is an id followed by their values; rows with equal values share a statement."""
    ids: dict[Values, list[int]] = {}
    for row in _prepared(model, ["id", *fields], rows):
        ids.setdefault(tuple(row[1:]), []).append(row[0])
    table, columns = model._meta.db_table, _columns(fields)
    start = f"UPDATE {table} SET {', '.join(f'{column} = %s' for column in columns)}"
    single = [(*values, *alike) for values, alike in ids.items() if len(alike) == 1]
    shared = [(*values, among_sql("id", alike)[1]) for values, alike in ids.items() if len(alike) > 1]
    with connection.cursor() as cursor:
        if shared:
            cursor.executemany(f"{start} WHERE {among_sql('id', [])[0]}", shared)
        if single and connection.vendor == "postgresql":  # which would plan each of many statements anew
            kinds = [one.db_type(connection) for name in fields for one in model._meta.fields if one.attname == name]
            taken = ", ".join(f"{column} = (given ->> {at})::{kinds[at]}" for at, column in enumerate(columns))
            joined = "FROM jsonb_array_elements(%s) AS given WHERE id = (given ->> -1)::bigint"
            cursor.execute(f"UPDATE {table} SET {taken} {joined}", [to_json(single)])
        elif single:
            cursor.executemany(f"{start} WHERE id = %s", single)


def delete_block(model: type[models.Model], owner_id: int) -> None:
    """Delete the rows in an owner's block of ids, a chunk at a time.

    Each chunk begins where the last ended, since PostgreSQL would step through the deleted rows again.
    """
    left, table = block(owner_id), model._meta.db_table
    ids = model._default_manager.order_by("pk").values_list("pk", flat=True)
    while first := ids.filter(pk__gte=left.start, pk__lt=left.stop).first():
        left = range(min(first + CHUNK, left.stop), left.stop)
        with connection.cursor() as cursor:
            cursor.execute(f"DELETE FROM {table} WHERE id >= %s AND id < %s", [first, left.start])
        let_others_write()


def analyse(*stored: type[models.Model]) -> None:
    """Tell PostgreSQL of a new block of rows. It would take it for a single row, and plan joins that take seconds."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            for model in stored:
                keys = [str(field.column) for field in model._meta.fields if field.is_relation or field.primary_key]
                cursor.execute(f"ANALYZE {model._meta.db_table} ({', '.join(_columns(keys))})")


def _columns(fields: Sequence[str]) -> list[str]:
    return [connection.ops.quote_name(field) for field in fields]


def _prepared(model: type[models.Model], fields: Sequence[str], rows: Iterable[Values]) -> Iterator[Values]:
    as_json = [at for at, field in enumerate(fields) if isinstance(model._meta.get_field(field), models.JSONField)]

    def encoded(row: Values) -> Values:
        values = list(row)
        for at in as_json:
            values[at] = to_json(values[at])
        return values

    return map(encoded, rows) if as_json else iter(rows)


def let_others_write() -> None:
    """SQLite has one lock and no queue for it: a waiting writer gets its turn only if it finds the lock free."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(0.002)
