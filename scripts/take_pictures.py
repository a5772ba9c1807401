"""Take those pictures of the manual again that show what the engine makes of the sample. Needs the extra `test`.

python -m scripts.take_pictures
"""

import os
import shutil
from pathlib import Path

from django.contrib.auth import get_user_model
from playwright.sync_api import sync_playwright

from benchmarks.serving import Site, quiet, until  # sets Django up
from disambig.models import Person, Project, SignInLink

FOLDER = Path(__file__).parent.parent / "docs/images"
STAFF = ("Edith", "Robert", "Richard", "Eleanor", "Margaret")
LIST = "\n".join(["Id,Name", *(f"S0{at},{name} Halloran" for at, name in enumerate(STAFF, 1)), "S06,Agnes Byrne"])


def take_pictures(page, address):
    def take(name, path, height):
        until(quiet)
        page.set_viewport_size({"width": 1280, "height": height})
        page.goto(root + path, wait_until="networkidle")
        page.screenshot(path=FOLDER / f"{name}.png")

    page.goto(f"{address}/enter/{SignInLink(user=get_user_model().objects.create_user('olga')).issue()}/")
    page.get_by_role("button", name="Try a sample").click()
    page.get_by_role("button", name="Build the index").click()
    page.get_by_role("link", name="Start answering").wait_for()
    root = f"{address}/projects/{Project.objects.get().pk}/"
    for queue in ("ambiguous", "duplicates", "namesakes"):
        take(queue, f"questions/?queue={queue}", 760)
    take("persons", "persons/", 600)
    take("person", f"persons/{Person.objects.filter(name='John Whitaker').latest('mentions').key}/", 760)
    take("table", "rows/", 560)
    page.goto(root + "files/")
    page.get_by_label("Drop a list of people").set_input_files(
        {"name": "family.csv", "mimeType": "text/csv", "buffer": LIST.encode()}
    )
    page.get_by_role("button", name="Take in").click()
    until(Person.objects.filter(seeded=True).exists)
    take("listed", "listed/", 640)


if __name__ == "__main__":
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright runs an event loop in this thread
    with Site() as site, sync_playwright() as playwright:
        site.serve()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        take_pictures(browser.new_page(), f"http://127.0.0.1:{site.port}")
