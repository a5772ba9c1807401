"""What each column of a list of people holds: the name or its parts, the id, other names, identifiers and so on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from disambig.engine.columns import detect_roles
from disambig.engine.columns.profiles import Profile
from disambig.engine.identifiers import SCHEMES, recognise
from disambig.engine.lexicon.headers import bearer, header_words, means, part_by_header, terms
from disambig.table import NAME_ROLES, Column, Role, Table

NO_ID_COLUMN = "none"
OWN_ID = "person_id"  # the header in our own exports
# Words by which a header speaks of the listed person, and not of a manager or a next of kin.
_THE_PERSON = frozenset({"person", "staff", "employee", "emp", "personnel", "personal", "member", "user", "record"})
_THE_PERSON |= {"authority", "agent", "author", "local", "full", "preferred", "authorised", "authorized", "label"}
_TEXTS = {"note": ("note", "notes", "comment", "comments", "remark", "remarks"), "spellings": ("spellings",)}
_CODE = re.compile(r"(?=.*\d)(?![-+]?[\d,]*[.,]\d\d?$)\w[^\s@%]{0,60}|https?://\S+")  # but not an amount


@dataclass(frozen=True)
class ListColumns:
    """Columns are named by their position."""

    fields: dict[str, int]  # "id", "name", the parts of a name, "note", "spellings", "born" and "died"
    other_names: list[int]
    identifiers: dict[int, str | None]  # each one's scheme, or None where every value names its own


def find_columns(table: Table, id_header: str | None = None) -> ListColumns:
    """`id_header` names the column of ids, or is NO_ID_COLUMN. Without it, the headers and the content tell."""
    headers = [column.header for column in table.columns]
    fields = _name_fields(table)
    for at, header in enumerate(headers):
        if field := _other_field(header):
            fields.setdefault(field, at)
    identifiers = _identifiers(table, own=_THE_PERSON | bearer(headers[fields.get("name", 0)]))
    if id_header is None:
        id = _id_column(table, fields, identifiers)
    else:
        id = next((at for at, header in enumerate(headers) if header.casefold() == id_header.casefold()), None)
    other_names = [at for at, header in enumerate(headers) if means(header, "other_name")]
    return ListColumns(fields if id is None else fields | {"id": id}, other_names, identifiers)


def without_counts(tables: Sequence[Table]) -> list[Table]:
    """Leave out the counts of our own workbook, whose headers are the user's and may be "Name" or "VIAF"."""
    ours = {table.file for table in tables if _is_export(table)}
    return [_without_counts(table) for table in tables if not (table.file in ours and table.sheet == "By year")]


def _is_export(table: Table) -> bool:
    return {OWN_ID, "rows"} <= {column.header for column in table.columns}


def _without_counts(table: Table) -> Table:
    if not _is_export(table):
        return table
    at = next(at for at, column in enumerate(table.columns) if column.header == "rows")
    most = max((len(cell) for cell in table.columns[at].cells), default=0)

    def is_count(column: Column) -> bool:
        filled = [cell for cell in column.cells if cell and column.header not in ("born", "died")]
        return bool(filled) and all(cell.isdecimal() and len(cell) <= most for cell in filled)

    return replace(table, columns=(*table.columns[:at], *(one for one in table.columns[at:] if not is_count(one))))


def _name_fields(table: Table) -> dict[str, int]:
    fields: dict[str, int] = {}
    by_initials_last = sorted(enumerate(table.columns), key=lambda one: header_words(one[1].header) == ["initials"])
    for at, column in by_initials_last:
        if (field := _name_field(column.header)) and (field != "first" or _is_given(column, table, fields)):
            fields.setdefault(field, at)
    for part, other in (("first", "last"), ("last", "first")):  # "Vorname" and "Name"; "Nombre" and "Apellidos"
        if {part, "name"} <= fields.keys() and other not in fields:
            pairs = zip(*(table.columns[fields[field]].cells for field in (part, "name")), strict=True)
            if 2 * sum(given in whole for given, whole in pairs) < len(table.row_numbers):
                fields[other] = fields.pop("name")
    if not fields.keys() & {"name", "last"}:
        for at, column in enumerate(detect_roles(table).columns):
            if column.role in NAME_ROLES and not means(column.header, "other_name"):
                fields.setdefault("name" if column.role == Role.PEOPLE else column.role.value, at)
    return fields


def _name_field(header: str) -> str:
    if not bearer(header) <= _THE_PERSON or means(header, "code", "scheme", "email", "other_name"):
        return ""
    if part := part_by_header(header):
        return part.value
    return "name" if means(header, "name") or header_words(header) in (["person"], ["label"]) else ""


def _is_given(column: Column, table: Table, fields: dict[str, int]) -> bool:
    """Beside whole names, initials only repeat them."""
    if header_words(column.header) != ["initials"] or "name" not in fields:
        return True
    return 2 * sum(" " in cell.strip() for cell in table.columns[fields["name"]].cells) < len(column.cells)


def _other_field(header: str) -> str:
    if bearer(header) and not means(header, "person", "kin", "place", "thing") and not part_by_header(header):
        for field, kind in (("born", "birth"), ("died", "death")):
            if means(header, kind):
                return field
    return next((field for field, words in _TEXTS.items() if "".join(header_words(header)) in words), "")


def _identifiers(table: Table, own: frozenset[str]) -> dict[int, str | None]:
    found: dict[int, str | None] = {}
    for at, column in enumerate(table.columns):
        if any(term.kinds & {"person", "kin"} and term.key not in own for term in terms(column.header)):
            continue
        schemes = [
            term.key for term in terms(column.header) if term.key in SCHEMES or term.key in ("lcnaf", "bioguide")
        ]
        if schemes or means(column.header, "email"):
            found[at] = schemes[0] if schemes else "email"
        elif (
            header_words(column.header) in (["identifier"], ["identifiers"]) or Profile(column).share(_is_public) > 0.8
        ):
            found[at] = None
    return found


def _is_public(cell: str) -> bool:
    """Whether it is an ORCID, or the address of an authority record. A bare Q1 may as well be a quarter."""
    return len(cell) > 15 and bool(recognise(cell))


def _id_column(table: Table, fields: dict[str, int], identifiers: dict[int, str | None]) -> int | None:
    """The column that its header calls the person's id, or else the likeliest of those with a code for each person."""
    if not (names := [at for field, at in fields.items() if field in ("name", "first", "last")]):
        return None
    rows = set(zip(*(column.cells for column in table.columns), strict=True))  # a row may stand twice
    merits = {}
    for at, column in enumerate(table.columns):
        cells = [row[at].strip() for row in rows if row[at].strip()]
        complete = len(set(cells)) == len(cells) >= (1 if at in identifiers else 0.8) * len(rows)
        said = 0 if at in identifiers else _says_id(column.header)
        if said or (complete and at not in fields.values() and _may_be_ids(column, leading=at < min(names))):
            line_numbers = column.cells[0] == "1" and _counts_up(column.cells)
            merits[at] = said, at not in identifiers, not line_numbers, means(column.header, "code"), -at
    return max(merits, key=merits.__getitem__, default=None)


def _says_id(header: str) -> int:
    """3 for our own header, 2 for one like "Staff No.", 1 for "ID", and otherwise 0."""
    words = header_words(header)
    if words == header_words(OWN_ID):
        return 3
    if means(header, "code") and bearer(header) and bearer(header) <= _THE_PERSON:
        return 2
    return int(words in (["id"], ["uuid"], ["uid"]))


def _may_be_ids(column: Column, leading: bool) -> bool:
    """`leading` is whether it stands before the names. Elsewhere bare numbers are as likely ages or salaries."""
    header, profile = column.header, Profile(column)
    about_other = means(header, "thing", "place", "date", "birth", "death", "email") and header_words(header) != ["url"]
    if about_other or profile.dates > 0.5:
        return False
    if means(header, "code", "scheme", "reference"):
        return True
    if profile.share(_CODE.fullmatch) < 0.9:  # user names
        return leading and profile.share(lambda cell: cell.isalpha() and (cell.islower() or cell.isupper())) == 1
    lettered = profile.share(lambda cell: any(map(str.isalpha, cell))) > 0.5
    padded = profile.share(lambda cell: cell.startswith("0") and len(cell) < 9) > 0
    return lettered or padded or _counts_up(column.cells) or (leading and profile.years < 0.8)


def _counts_up(cells: Sequence[str]) -> bool:
    numbers = [int(cell) if cell.isdecimal() and len(cell) < 19 else 0 for cell in cells]
    return len(numbers) > 1 and all(second == first + 1 for first, second in pairwise(numbers))
