"""What each column of a list of people holds."""

import re

from anyascii import anyascii

from disambig.engine.columns import detect_roles
from disambig.engine.names import Name
from disambig.table import NAME_ROLES, Role, Table

# What a column holds, by its header in lower case without spaces or marks. An earlier pattern for a field wins.
HEADERS = [
    ("id", r"personid"),
    (
        "id",
        r"(staff|employee|personnel|personal|member|user|record|authority|agent|author|local)(id|no|nr|number|nummer)",
    ),
    ("id", r"id|uuid|uid"),
    ("id", r"key|code|ref|reference|ur[il]|no|nr|number|nummer"),
    ("name", r"(full|display|preferred|authori[sz]ed|person|employee|staff)?name|heading|preflabel|label|person"),
    ("first", r"first|given|(first|given|fore|christian|f)names?|vorname|prenom|voornaam"),
    ("middle", r"middle(names?|initials?)?"),
    ("last", r"last|family|(last|family|sur|l)name|nachname|familienname|nom(defamille)?|achternaam|apellidos?"),
    ("suffix", r"(name)?suffix"),
    ("note", r"notes?|comments?|remarks?"),
    ("spellings", r"spellings"),
]
OTHER_NAMES = re.compile(
    r"(other|alt|alternat(e|ive)|variant|former|maiden|birth|nick)(name|label)s?\d*|alias(es)?|aka|variants?|alsoknownas"
)
IDENTIFIERS = re.compile(
    r"identifiers?|(orcid|viaf|isni|gnd|wikidata|ulan|lccn|lcnaf|idref|bioguide|email)(id|ur[il]|address)?"
)


def part_by_header(header: str) -> Role | None:
    fields = (field for field, pattern in HEADERS if re.fullmatch(pattern, _key(header)))
    return next((Role(field) for field in fields if field in Name._fields), None)


def _key(header: str) -> str:
    return re.sub(r"[^a-z0-9]", "", anyascii(header).lower())


def find_fields(table: Table) -> dict[str, int]:
    keys = [_key(column.header) for column in table.columns]
    fields: dict[str, int] = {}
    for field, pattern in HEADERS:
        for at, key in enumerate(keys):
            if re.fullmatch(pattern, key):
                fields.setdefault(field, at)
    if "first" in fields and "name" in fields and "last" not in fields:  # "Vorname", "Name"
        first, name = (table.columns[fields[field]].cells for field in ("first", "name"))
        if 2 * sum(given in whole for given, whole in zip(first, name, strict=True)) < len(name):
            fields["last"] = fields.pop("name")
    if not fields.keys() & {"name", "last"}:
        for at, column in enumerate(detect_roles(table).columns):
            if column.role in NAME_ROLES and not OTHER_NAMES.fullmatch(keys[at]):
                fields.setdefault("name" if column.role == Role.PEOPLE else column.role.value, at)
    if "id" not in fields:
        for at, column in enumerate(table.columns):
            like_id = IDENTIFIERS.fullmatch(keys[at]) or re.search(r"(?i:[\W_]id)$|[a-z]I[Dd]$", column.header)
            if like_id and "mail" not in keys[at] and len(set(column.cells) - {""}) == len(column.cells):
                fields.setdefault("id", at)
    return fields


def find_other_names(table: Table) -> list[int]:
    return [at for at, column in enumerate(table.columns) if OTHER_NAMES.fullmatch(_key(column.header))]


def find_identifiers(table: Table) -> dict[int, str | None]:
    """Each such column's scheme, or None where every value names its own."""
    matches = {at: IDENTIFIERS.fullmatch(_key(column.header)) for at, column in enumerate(table.columns)}
    return {at: match[1] for at, match in matches.items() if match}
