"""The roles of a table's columns, as the preview and the table's page show and change them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any
from zlib import crc32

from disambig.engine.columns import offer
from disambig.engine.mentions.spread import joined_names
from disambig.engine.name_parts import home, spread_columns
from disambig.errors import InputError
from disambig.table import NAME_ROLES, Column, Role, Table
from disambig.uploads.choices import Choices

Shown = dict[str, Any]  # plain data, for a template or a JSON field
LABELS = {
    Role.PEOPLE: "People",
    Role.FIRST: "First name",
    Role.MIDDLE: "Middle name",
    Role.LAST: "Last name",
    Role.SECOND: "Second surname",
    Role.BIRTH: "Birth surname",
    Role.SUFFIX: "Suffix",
    Role.IDENTIFIER: "Identifier",
    Role.DATE: "Date",
    Role.REFERENCE: "Reference",
    Role.CONTEXT: "Context",
    Role.IGNORED: "Ignored",
}
ROWS, EXAMPLES, CHARACTERS = 20, 5, 120
UNFOLDED = 14  # of a table with more columns, those that are only context are folded away


def describe(columns: Sequence[Column], ids: Sequence[str]) -> list[Shown]:
    """Each column with its role before the user changes it, and its first cells."""
    return [
        {
            "id": id,
            "header": column.header[:CHARACTERS],
            "role": column.role,
            "of": "" if column.identifies is None else ids[column.identifies],
            "offer": "" if column.role in NAME_ROLES else offer(column.header, column.cells),
            "examples": _examples(column.cells),
            "cells": [cell[:CHARACTERS] for cell in column.cells[:ROWS]],
        }
        for id, column in zip(ids, columns, strict=True)
    ]


def chosen(described: Sequence[Shown], choices: Choices) -> list[Column]:
    """The described columns with the user's roles. An identifier of nobody's column has `identifies` None."""
    columns = [Column(one["header"], one.get("cells", ()), _role(one, choices)) for one in described]
    people = {described[at]["id"]: at for at in _mention_columns(columns)}
    for at, one in enumerate(described):
        if columns[at].role == Role.IDENTIFIER:
            only = next(iter(people)) if len(people) == 1 else ""
            whose = choices.get("of", one["id"]) or one.get("of") or only
            columns[at] = replace(columns[at], identifies=people.get(whose))
    return columns


def checked(described: Sequence[Shown], choices: Choices) -> list[Column]:
    """The chosen columns as they are stored, or an error if their roles make no sense together."""
    columns = chosen(described, choices)
    if fault := _fault(described, columns):
        raise InputError(fault)
    return [replace(one, role=Role.CONTEXT) if _identifies_nobody(one) else one for one in columns]


def with_roles(table: Table, roles: Sequence[Column]) -> Table:
    pairs = zip(table.columns, roles, strict=True)
    return replace(table, columns=tuple(replace(one, role=new.role, identifies=new.identifies) for one, new in pairs))


def form(described: Sequence[Shown], choices: Choices) -> Shown:
    """What "uploads/columns.html" shows: the columns, and what their roles come to."""
    columns = chosen(described, choices)
    rows = [
        one | {"chosen": column.role, "ticked": column.role in NAME_ROLES, "whose": column.identifies}
        for one, column in zip(described, columns, strict=True)
    ]
    before = _mention_columns(chosen(described, Choices({})))
    folds = len(rows) > UNFOLDED and has_people(columns)
    plain = [
        folds and {one["role"], one["chosen"]} <= {Role.CONTEXT, Role.IGNORED} and not one.get("offer") for one in rows
    ]
    return {
        "id": crc32(described[0]["id"].encode()),
        "labels": LABELS,
        "name_roles": NAME_ROLES,
        "open": [one for one, folded in zip(rows, plain, strict=True) if not folded],
        "folded": [one for one, folded in zip(rows, plain, strict=True) if folded],
        "people": [(at, rows[at]) for at in _mention_columns(columns)],
        "identifiers": [one for one in rows if one["chosen"] == Role.IDENTIFIER],
        "unticked": [rows[at]["header"] for at in before if not rows[at]["ticked"]],
        "joined": _joined(columns),
        "fault": _fault(described, columns),
    }


def has_people(columns: Sequence[Column]) -> bool:
    return any(column.role in NAME_ROLES for column in columns)


def _role(column: Shown, choices: Choices) -> Role:
    role = choices.get("role", column["id"])
    return Role(role if role in LABELS else column["role"])


def _mention_columns(columns: Sequence[Column]) -> list[int]:
    whole = (at for at, column in enumerate(columns) if column.role == Role.PEOPLE)
    return sorted([*whole, *map(home, spread_columns(columns))])


def _identifies_nobody(column: Column) -> bool:
    return column.role == Role.IDENTIFIER and column.identifies is None


def _fault(described: Sequence[Shown], columns: Sequence[Column]) -> str:
    names = spread_columns(columns)
    if names and not any(Role.LAST in name for name in names):
        return "A name spread over columns needs a “Last name” column. For names on their own, use “People”."
    for one, column in zip(described, columns, strict=True):
        if _identifies_nobody(column) and not one.get("of"):
            return f"Say whose identifiers “{column.header}” holds, or give it another role."
    return ""


def _joined(columns: Sequence[Column]) -> list[tuple[str, list[str]]]:
    """For each name that is spread over columns, their headers and the first few names that they give."""
    given = joined_names(Table("", "", tuple(columns), range(len(columns[0].cells))))
    return [
        (" + ".join(columns[at].header for at in sorted(name.values())), given[home(name)])
        for name in spread_columns(columns)
        if home(name) in given
    ]


def _examples(cells: Sequence[str]) -> list[str]:
    filled = islice(filter(str.strip, cells), 200)
    return [cell[:CHARACTERS] for cell in islice(dict.fromkeys(filled), EXAMPLES)]
