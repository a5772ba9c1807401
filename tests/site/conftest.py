import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


class Site:
    """Real `personindex` processes on one data folder."""

    def __init__(self, data):
        self.data = data
        self.database = data / "personindex.sqlite3"
        self.processes = []
        dropped = ("DATABASE_URL", "DJANGO_", "PERSONINDEX_")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
        self.env["PERSONINDEX_DATA"] = str(data)

    def start(self, *words, cwd=ROOT):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        process = subprocess.Popen([sys.executable, *words], cwd=cwd, env=self.env, **options)
        self.processes.append(process)
        return process

    def run(self, *words, cwd=ROOT):
        process = self.start("-m", "personindex_site", *words, cwd=cwd)
        process.output, process.errors = process.communicate(timeout=60)
        return process

    def serve(self, *words):
        process = self.start("-m", "personindex_site", "serve", "--port", "0", *words)
        for line in process.stdout:
            if found := re.search(r"(https?://[^/\s]+)\S*", line):
                process.link, process.address = found[0], found[1]
                return process
        pytest.fail(process.stderr.read())


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path / "data")
    yield site
    for process in site.processes:
        with process:
            process.kill()
