from collections.abc import Iterable

from disambig.errors import InputError
from disambig.models import Decision


class Refused(InputError):
    """A decision that contradicts the log, or that another has overtaken. `decisions` are the ones in its way."""

    def __init__(self, reason: str, decisions: Iterable[Decision] = ()) -> None:
        super().__init__(reason)
        self.decisions = list(decisions)


def overtaken(decisions: Iterable[Decision]) -> Refused:
    first, *_ = decisions = list(decisions)
    return Refused(f"{first.user} has decided this already: {first}. Nothing was changed.", decisions)
