"""The methods and settings that can be scored. The published methods have no setting for namesakes."""

from typing import NamedTuple

from disambig.engine.constraints import Method, Namesakes, Settings


class Entrant(NamedTuple):
    name: str
    about: str
    settings: Settings


METHODS = {
    "default": Entrant("Default", "Namesakes on auto: the file decides", Settings()),
    "split": Entrant("Default, split namesakes", "Namesakes are split by context", Settings(namesakes=Namesakes.SPLIT)),
    "keep": Entrant("Default, keep namesakes", "One name is one person", Settings(namesakes=Namesakes.KEEP)),
    "baseline": Entrant("Baseline", "The published baseline", Settings(Method.BASELINE)),
    "paper": Entrant("Paper", "The baseline, then the two published ART stages", Settings(Method.PAPER)),
}
USUAL = ("default", "baseline", "paper")
