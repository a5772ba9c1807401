"""What the benchmarks of the running app share: its processes on loopback, and a user who speaks HTTP to them.

The data folder is temporary. DATABASE_URL, if it is set, must name a database that holds no project. Importing this
module sets Django up on the same database, so that a script can check what the server has stored.
"""

import html
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from math import ceil
from pathlib import Path
from random import Random
from urllib.parse import urlencode, urljoin

import django
from django.apps import apps

ROOT = Path(__file__).resolve().parent.parent
if not apps.ready:  # the tests have set it up already
    FOLDER = tempfile.TemporaryDirectory(prefix="personindex-", ignore_cleanup_errors=True)
    for name in [name for name in os.environ if name.startswith("PERSONINDEX_") and name != "PERSONINDEX_DEBUG"]:
        del os.environ[name]
    os.environ |= {"PERSONINDEX_DATA": FOLDER.name, "DJANGO_SETTINGS_MODULE": "personindex_site.settings"}
    django.setup()

from django.conf import settings  # noqa: E402
from django.contrib.auth.models import User  # noqa: E402
from django.core.files.uploadedfile import SimpleUploadedFile  # noqa: E402
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart  # noqa: E402

from benchmarks import office  # noqa: E402
from disambig.models import Audit, Member, Project, Run, Scoring, SignInLink, Upload  # noqa: E402
from personindex_site import database  # noqa: E402

PATIENCE = 900  # seconds


class Site:
    """The processes of one installation. They end with the `with` block."""

    def __init__(self, empty=True):
        self.empty = empty

    def __enter__(self):
        database.prepare()
        if self.empty and Project.objects.exists():
            sys.exit("DATABASE_URL names a database that is in use. Give it an empty one.")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.processes = []
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
            process.wait()

    def start(self, *words):
        command = [sys.executable, "-m", "personindex_site", *words]
        self.processes.append(subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True))
        return self.processes[-1]

    def serve(self, *words):
        server = self.start("serve", "--port", str(self.port), *words)
        if "running" not in server.stdout.readline():
            sys.exit("The server did not start.")
        return server

    def work(self):
        return self.start("worker")

    def sign_in(self, name, project=None, kind=None):
        """A new user, who reviews the project if one is given."""
        user, browser = User.objects.create_user(name), (kind or Browser)(self.port)
        if project:
            project.members.create(user=user, role=Member.Role.REVIEWER)
        browser.get(f"/enter/{SignInLink(user=user).issue()}/")
        return browser


class Failed(Exception):
    """An answer of 400 or above, or a file that was not added."""

    def __init__(self, status, text):
        super().__init__(status, " ".join(re.sub(r"<[^>]*>", " ", text).split())[:200])
        self.status, self.text = self.args


@dataclass(frozen=True)
class Page:
    path: str
    text: str

    def all(self, pattern):
        return [html.unescape(found) for found in re.findall(pattern, self.text)]

    def values(self, name):
        return self.all(rf'name="{name}" value="([^"]*)"')

    def form(self, *more):
        """The hidden fields that a decision needs."""
        return {name: self.values(name)[0] for name in ("token", "seen", *more)}

    @property
    def refused(self):
        return self.all(r'notice warning"[^>]*>\s*<strong>(.*?)</strong>')


class Browser:
    """It follows redirects as Chromium and htmx do, so that a click includes the page that it leads to."""

    def __init__(self, port):
        self.port, self.cookies = port, SimpleCookie()

    def get(self, path, htmx=False):
        return self._visit("GET", path, b"", {"HX-Request": "true"} if htmx else {})

    def post(self, path, fields, htmx=False, on=None):
        """`on` is the page that htmx reloads if it is told to."""
        if "files" in fields:
            body, kind = encode_multipart(BOUNDARY, fields), MULTIPART_CONTENT
        else:
            body, kind = urlencode(fields, doseq=True).encode(), "application/x-www-form-urlencoded"
        headers = {"Content-Type": kind} | ({"HX-Request": "true"} if htmx else {})
        return self._visit("POST", path, body, headers, on)

    def _visit(self, method, path, body, headers, on=None):
        status, told, content = self.send(method, path, body, headers)
        if status >= 400:
            raise Failed(status, content.decode())
        if onward := told.get("Location") or told.get("HX-Redirect") or (told.get("HX-Refresh") and on):
            return self.get(urljoin(path, onward))
        return Page(path, content.decode(errors="replace"))

    def send(self, method, path, body, headers):
        jar = {name: cookie.coded_value for name, cookie in self.cookies.items()}
        headers |= {"Cookie": "; ".join(map("=".join, jar.items())), "X-CSRFToken": jar.get("personindex_csrf", "")}
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            for cookie in response.headers.get_all("Set-Cookie", ()):
                self.cookies.load(cookie)
            return response.status, response.headers, response.read()
        finally:
            connection.close()


def tracker(name, rows, seed, questions=0):
    """A generated office tracker, in the data folder. Its last rows hold that many initials that fit two persons."""
    folder, rng = settings.DATA / "sheets" / name, Random(seed)
    office.write(folder, rows - questions, max(40, rows // 20), seed)
    with (folder / "sheet.csv").open("a", encoding="utf-8") as sheet:
        for last in (office.invented(rng, 4) for _ in range(questions)):
            sheet.write(f",,,,A. {last},Alice {last}; Arthur {last},\n")
    return (folder / "sheet.csv").rename(folder / f"{name}.csv")


def until(look, pause=0.1, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not (seen := look()):
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(pause)
    return seen


def upload(browser, sheet, page="/"):
    """Send a file and add it as a table of its own. From "/" that makes a new project. Returns the project."""

    def settled():
        preview = browser.get(path)
        return "every 200ms" not in preview.text and preview

    file = SimpleUploadedFile(sheet.name, sheet.read_bytes())
    shown = browser.post(page, {"files": file, "token": browser.get(page).values("token")[0]})
    if "/uploads/" in (path := shown.path):
        until(settled)
        browser.post(path, {"add": "", "way:0-": "separate"})
        shown = until(settled)
    if shown.path == path:
        raise Failed(200, " ".join(shown.all(r'notice (?:error|warning)"[^>]*>([^<]*)')))
    return Project.objects.get(pk=path.split("/")[2])


def quiet():
    """Whether the workers have nothing left to do."""
    kinds = (Upload, Run, Audit, Scoring)
    return not any(jobs.objects.filter(state__in=["queued", "running"]).exists() for jobs in kinds)


def first_question(browser, project, queue=""):
    def asked():
        page = browser.get(f"/projects/{project.pk}/questions/?queue={queue}")
        return page.values("shown") and page

    return until(asked, pause=0.2)


def answer_to(page, rng):
    """The address and the fields of one of the answers that a question offers."""
    choices = [{"choice": choice} for choice in page.values("choice") if choice in ("same", "different", "right")]
    persons = [{"person": key} for key in page.values("person")[:2]]
    chosen = rng.choice(choices or persons or [{"choice": "cannot be known"}])
    leaving = {"context-leaves": page.values("context-leaves")}
    return page.all(r'id="answer" method="post" hx-post="([^"]*)"')[0], page.form("shown") | leaving | chosen


@contextmanager
def timed(times):
    """Add the milliseconds that the block takes to a list."""
    start = time.perf_counter()
    yield
    times.append(1000 * (time.perf_counter() - start))


def percentile(times, share):
    return round(sorted(times)[ceil(share * len(times)) - 1], 1)
