"""A client of the Reconciliation Service API 0.1 and 0.2, which sends nothing but names and the service's own ids."""

import json
import re
import time
import urllib.request
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from http import HTTPStatus
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import quote, urlencode, urljoin, urlsplit

from disambig.engine import identifiers
from disambig.errors import InputError
from disambig.reconcile.services import Service

BATCH_SIZE = 10  # as OpenRefine sends, unless the manifest asks for less
CANDIDATES = 10  # for each name
TIMEOUT = 60.0  # seconds for one request
PAUSES = (2.0, 10.0, 30.0)  # before each further try
LONGEST_PAUSE = 900.0  # a service that asks for more patience is given up for now
LARGEST_ANSWER = 10_000_000  # bytes
MOST_REDIRECTS = 3
PASSING = {408, 429, 500, 502, 503, 504}  # statuses that are worth another try
YEAR = re.compile(r"\s*([-+]?[0-9]{3,4})(?![0-9Xx])")
YEARS_IN_NAME = re.compile(r"[,(] ?([0-9]{3,4})\??[-–]([0-9]{3,4})?[?.]*\)?\.?$")  # "Lee, Ann, 1736-1784"
YEARS_IN_DESCRIPTION = re.compile(r"\(([0-9]{3,4}) ?[-–] ?([0-9]{3,4})\)")
LIFE = range(25, 111)  # other spans in a description are more likely a term of office


class Record(NamedTuple):
    """An entity of the service."""

    identifier: str
    name: str
    description: str
    link: str
    born: int | None
    died: int | None


class ServiceError(InputError):
    """`pause` is how long to wait at least before another try, or None if that is of no use."""

    def __init__(self, message: str, pause: float | None = None, status: int = 0) -> None:
        super().__init__(message)
        self.pause, self.status = pause, status


class Client:
    """One request at a time. `wait(seconds, why)` is called before each of them, and may raise to call it off."""

    def __init__(self, service: Service, wait: Callable[[float, str], None]) -> None:
        self.service, self.wait, self._url = service, wait, service.url
        self.gives_dates = True

    @cached_property
    def manifest(self) -> Mapping[str, Any]:
        if "name" not in (manifest := self._request({})):
            raise self._malformed()
        return manifest

    @property
    def batch_size(self) -> int:
        stated = self.manifest.get("batchSize")
        return min(BATCH_SIZE, stated) if isinstance(stated, int) and stated > 0 else BATCH_SIZE

    def look_up(self, names: Sequence[str]) -> list[list[Record]]:
        """For each name, its candidates in the service's order."""
        with self._reading():
            results = self._results(names)
            dates = self._dates(list(dict.fromkeys(str(one["id"]) for result in results for one in result)))
            records = ([self._record(one, dates.get(str(one["id"]), {})) for one in result] for result in results)
            return [
                [one for one in found if one.identifier and not identifiers.fault(one.identifier)] for found in records
            ]

    def _results(self, names: Sequence[str]) -> list[list[Any]]:
        kind = {"type": self.service.type} if self.service.type else {}
        batch = {f"q{at}": {"query": name, "limit": CANDIDATES, **kind} for at, name in enumerate(names)}
        try:
            answer = self._request({"queries": batch})
        except ServiceError as error:
            if error.status != HTTPStatus.REQUEST_ENTITY_TOO_LARGE or len(names) == 1:
                raise
            return self._results(names[: len(names) // 2]) + self._results(names[len(names) // 2 :])
        return [answer[key]["result"][:CANDIDATES] for key in batch]

    def _dates(self, ids: Sequence[str]) -> Mapping[str, Any]:
        """By data extension. A service that fails at it is not asked again, and its candidates are kept."""
        properties = [{"id": id} for id in (self.service.born, self.service.died) if id]
        if ids and properties and self.gives_dates:
            with suppress(ServiceError), self._reading():
                return dict(self._request({"extend": {"ids": ids, "properties": properties}})["rows"])
            self.gives_dates = False
        return {}

    def _record(self, candidate: Mapping[str, Any], dates: Mapping[str, Any]) -> Record:
        id, name, description = (_text(candidate.get(field)) for field in ("id", "name", "description"))
        identifier = identifiers.normalise(id, self.service.name)
        if identifiers.scheme_of(identifier) != self.service.name:  # its id is an address, or of another scheme
            identifier = identifiers.normalise(f"{self.service.name}:{id}")
        born, died = (_year(dates.get(field)) for field in (self.service.born, self.service.died))
        name, years = _without_years(name, description)
        link = identifiers.uri(identifier) or self._view(id)
        return Record(identifier, name, description, link, *((born, died) if born or died else years))

    def _view(self, id: str) -> str:
        template = _text((self.manifest.get("view") or {}).get("url"))
        address = id if template == "{{id}}" else template.replace("{{id}}", quote(id, safe=""))
        return address if re.fullmatch(r"https?://\S+", address) else ""

    def _request(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        """A POST, or with no fields a GET. What may pass is tried again, after longer and longer pauses."""
        body = urlencode({name: json.dumps(value) for name, value in fields.items()}).encode() or None
        self.wait(0, "")
        for pause in PAUSES:
            try:
                return self._try(body)
            except ServiceError as error:
                if error.pause is None or error.pause > LONGEST_PAUSE:
                    raise
                self.wait(max(pause, error.pause), str(error))
        return self._try(body)

    def _try(self, body: bytes | None, redirects: int = MOST_REDIRECTS) -> dict[str, Any]:
        label = self.service.label
        try:
            content = _fetch(self._url, body)
        except HTTPError as error:
            error.close()
            if not (300 <= error.code < 400 and "Location" in error.headers):
                raise _refusal(label, error) from None
            target = urljoin(self._url, error.headers["Location"])
            if urlsplit(target)[:2] != urlsplit(self._url)[:2] or not redirects:  # consent was for this host alone
                raise ServiceError(f"{label} has moved. The installation must list its new address.") from None
            self._url = target
            return self._try(body, redirects - 1)
        except (OSError, HTTPException) as error:
            late = isinstance(getattr(error, "reason", error), TimeoutError)
            raise ServiceError(f"{label} {'did not answer in time' if late else 'cannot be reached'}.", 0) from None
        with self._reading():
            return {**json.loads(content)}

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise self._malformed() from None

    def _malformed(self) -> ServiceError:
        return ServiceError(f"{self.service.label} gave an answer that the Reconciliation API does not allow.")


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *arguments: Any, **named: Any) -> None:
        return None


def _fetch(url: str, body: bytes | None) -> bytes:
    """A socket's time-out does not end an answer that trickles, so the whole has a deadline too."""
    headers = {"User-Agent": "PersonIndex (reconciliation client)", "Accept": "application/json"}
    deadline, content = time.monotonic() + TIMEOUT, bytearray()
    request = urllib.request.Request(url, body, headers)
    with urllib.request.build_opener(_NoRedirects).open(request, timeout=TIMEOUT) as response:
        while len(content) <= LARGEST_ANSWER and (chunk := response.read1(1 << 16)):
            if time.monotonic() > deadline:
                raise TimeoutError
            content += chunk
        if response.length and len(content) <= LARGEST_ANSWER:
            raise ConnectionError
    return bytes(content[:LARGEST_ANSWER])


def _refusal(label: str, error: HTTPError) -> ServiceError:
    busy = error.code in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
    what = "is busy" if busy else "refused the request" if error.code < 500 else "has a fault"
    pause = _retry_after(error.headers.get("Retry-After", "")) if error.code in PASSING else None
    return ServiceError(f"{label} {what} (HTTP {error.code}).", pause, error.code)


def _retry_after(header: str) -> float:
    """It holds seconds or a date."""
    with suppress(ValueError, TypeError):
        if header.strip().isdecimal():
            return float(header)
        return (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
    return 0


def _text(value: object) -> str:
    text = " ".join(str("" if value is None else value).split())[:1000]
    return "".join(filter(str.isprintable, text))


def _year(values: Sequence[Mapping[str, Any]] | None) -> int | None:
    texts = (str(value[kind]) for value in values or () for kind in ("date", "str", "int", "float") if kind in value)
    return next((int(found[1]) or None for text in texts if (found := YEAR.match(text))), None)


def _without_years(name: str, description: str) -> tuple[str, tuple[int | None, int | None]]:
    """The name, and the life dates that end it or stand in the description."""
    if found := YEARS_IN_NAME.search(name):
        return name[: found.start()].strip(), (int(found[1]), int(found[2]) if found[2] else None)
    if (found := YEARS_IN_DESCRIPTION.search(description)) and int(found[2]) - int(found[1]) in LIFE:
        return name, (int(found[1]), int(found[2]))
    return name, (None, None)
