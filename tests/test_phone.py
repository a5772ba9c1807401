"""Every screen at the width of a phone."""

from urllib.parse import parse_qsl, urlsplit

from django.urls import resolve, reverse

from disambig import store
from disambig.models import Member, Token
from tests import labelling
from tests.uploading import as_csv, file

NO_SCREENS = ("download", "decisions_csv", "labels_zip")
FAULTS = """() => {
  const width = document.documentElement.clientWidth, faults = [];
  if (document.documentElement.scrollWidth > width) faults.push("the page scrolls sideways");
  for (const control of document.querySelectorAll("button, .button, select, input, .tabs a")) {
    const box = control.getBoundingClientRect();
    const outside = box.right > width || box.left < 0;
    if (outside && !control.closest(".cells")) faults.push(`off the screen: ${control.textContent || control.name}`);
  }
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
  while (texts.nextNode()) {
    for (const word of texts.currentNode.data.matchAll(/[A-Za-z]{2,20}/g)) {
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      const [first, ...rest] = range.getClientRects();
      if (rest.some((box) => box.top > first.top + first.height / 2)) faults.push(`broken: ${word[0]}`);
    }
  }
  return faults;
}"""


def faults(page):
    """Of the page, and of each of its dialogs."""
    found = page.evaluate(FAULTS)
    for dialog in page.locator("dialog").all():
        dialog.evaluate("dialog => dialog.showModal()")
        found += page.evaluate(FAULTS)
        dialog.evaluate("dialog => dialog.close()")
    return set(found)


def test_no_word_is_broken_and_no_button_is_off_the_screen(page, asked, uploader, project, client_as):
    client_as(Member.Role.REVIEWER)
    Token(project=project, maker=project.members.first(), label="Herbarium workstation").issue()
    labelling.assign(asked, "Sullivan", "Logan Sullivan")
    store.seed(asked.origin(), {"17": {"name": "Wilhelmina Featherstonehaugh"}}, "staff.csv")
    labelling.scored(asked, "default", "baseline")
    labelling.audited(asked)
    uploader.send(file(as_csv(), "Correspondence of the herbarium.csv"))
    page.set_viewport_size({"width": 360, "height": 740})
    keys = "&".join(f"key={key}" for key in labelling.keys(asked, "Helen Ward", "Peter Marsh"))
    marsh = reverse("person", args=[project.pk, asked.person("Peter Marsh").key])
    waiting, found = ["/", marsh, f"{reverse('merge', args=[project.pk])}?{keys}"], {}
    while waiting:
        address = urlsplit(waiting.pop(0))
        query = dict(parse_qsl(address.query))
        screen = (resolve(address.path).url_name, query.get("show"), query.get("queue"))
        if screen not in found and screen[0] not in NO_SCREENS:
            assert page.goto(address.geturl()).ok, address
            found[screen] = faults(page)
            waiting += page.evaluate("[...document.links].filter(a => a.host == location.host).map(a => a.href)")
    assert {"history", "undo", "settings", "files", "person", "preview", "audit"} <= {name for name, *_ in found}
    assert not any(found.values()), str({screen: each for screen, each in found.items() if each})
