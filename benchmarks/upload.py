"""Time the way from an upload to the first question in Chromium, beside `personindex index` on the same file.

    python benchmarks/upload.py [--rows 100000] [--repeats 3]

Prints one JSON object of median wall seconds, each counted from the moment that the file is chosen. Then it uploads a
shuffled copy of the file, and counts afresh. Needs the extra `bench`, and `chromium` on the PATH.
"""

import argparse
import csv
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import median

from playwright.sync_api import Page, sync_playwright
from speed import HERE, ROWS_PER_PERSON, measure


@contextmanager
def signed_in(data: Path) -> Iterator[Page]:
    command = [sys.executable, "-m", "personindex_site", "serve", "--data", str(data), "--port", "0"]
    with subprocess.Popen(command, cwd=HERE.parent, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(found for line in server.stdout or () if (found := re.search(r"(http://[^/\s]+)\S*", line)))
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(base_url=link[1])
                page.set_default_timeout(600_000)
                page.goto(link[0])
                page.wait_for_url("/")
                yield page
        finally:
            server.terminate()


def until(page: Page, condition: str) -> None:
    """Playwright's own waits slow to one look in half a second."""
    while not page.locator(condition).count():
        page.wait_for_timeout(50)


def walk(page: Page, sheet: Path) -> dict[str, float]:
    start, times = time.perf_counter(), {}
    page.locator("input[type=file]").first.set_input_files(sheet)
    for step, condition in (("first_rows_s", ".columns"), ("whole_preview_s", "[name=add]:enabled")):
        until(page, condition)
        times[step] = time.perf_counter() - start
    page.locator("[name=add]").click()
    until(page, "#run-progress .stages")
    times["stored_s"] = time.perf_counter() - start
    until(page, "body:has(.tabs):has(h1):not(:has(#run-progress))")
    page.locator("[data-name=queue]").click()
    page.locator("main mark").first.wait_for()
    return times | {"first_question_s": time.perf_counter() - start}


def shuffled(sheet: Path) -> Path:
    with sheet.open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    Random(1).shuffle(rows)
    with (copy := sheet.with_name("shuffled.csv")).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return copy


def one_round(folder: Path, at: int) -> dict[str, float]:
    sheet = folder / "sheet.csv"
    times = {"command_s": measure("-m", "personindex_site", "index", sheet, "--out", folder / "out").wall_s}
    with signed_in(folder / f"data-{at}") as page:
        times |= walk(page, sheet)
        page.locator("[data-name=files]").click()
        page.wait_for_url("**/files/")
        times |= {f"new_version_{step}": seconds for step, seconds in walk(page, shuffled(sheet)).items()}
    return times | {"times_the_command": times["first_question_s"] / times["command_s"]}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        persons = max(40, arguments.rows // ROWS_PER_PERSON)
        measure(HERE / "office.py", name, "--rows", arguments.rows, "--persons", persons)
        rounds = [one_round(Path(name), at) for at in range(arguments.repeats)]
    print(json.dumps({step: round(median(times[step] for times in rounds), 2) for step in rounds[0]}))
