"""The authority services that an installation lists. A project can switch these on, and no others."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from disambig.errors import InputError

VARIABLE = "PERSONINDEX_AUTHORITIES"


@dataclass(frozen=True)
class Service:
    name: str  # also the scheme of its identifiers
    label: str
    url: str
    type: str = ""  # its id for the type of persons
    born: str = ""  # its ids for the properties of life dates, if it offers data extension
    died: str = ""

    @property
    def host(self) -> str:
        """All of the address that is shown, since the rest may hold a token."""
        return urlsplit(self.url).netloc


KNOWN = {
    service.name: service
    for service in (
        Service("wikidata", "Wikidata", "https://wikidata-reconciliation.wmcloud.org/en/api", "Q5", "P569", "P570"),
        Service("gnd", "GND", "https://reconcile.gnd.network/", "DifferentiatedPerson", "dateOfBirth", "dateOfDeath"),
        Service("viaf", "VIAF", "https://refine.codefork.com/reconcile/viaf", "/people/person"),
        Service("orcid", "ORCID", "https://refine.codefork.com/reconcile/orcid/smartnames", "/people/person"),
    )
}


def read_services(text: str) -> dict[str, Service]:
    """From a JSON object of fields by name. A known service keeps the fields that are not given."""
    if not text:
        return KNOWN
    try:
        return {name: _service(name, fields) for name, fields in json.loads(text).items()}
    except (ValueError, TypeError, AttributeError):
        raise InputError(
            f'{VARIABLE} must look like {{"gnd": {{}}, "staff": {{"url": "https://example.org/reconcile"}}}}:'
            " names of small letters and digits, and the fields url, label, type, born and died."
        ) from None


def _service(name: str, fields: dict[str, Any]) -> Service:
    service = replace(KNOWN.get(name, Service(name, name, "")), **fields)
    is_text = all(isinstance(value, str) for value in fields.values())
    if not (is_text and re.fullmatch(r"[a-z][a-z0-9]{0,49}", name) and "name" not in fields):
        raise ValueError
    if not re.fullmatch(r"https?://[^/?#@\s]+([/?][!-~]*)?", service.url):
        raise ValueError
    return service
