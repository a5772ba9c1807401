"""How sure it is that all the mentions of one full name are one person's."""

from collections.abc import Sequence

from disambig.engine.linking.compare import Comparer
from disambig.engine.linking.entries import Entry
from disambig.engine.linking.groups import Group

LEAST_DOUBT = 1e-4
MOST_DOUBT = 0.02
UNNOTICED = 0.1  # of a name's mentions, the share that is a namesake's and stays with it after context
UNTIDY = 0.07  # the doubt in a file that writes every person's full name in several ways


class Sureness:
    """A rare name in a tidy register is all but certain. A common name, or an untidy file, leaves some doubt."""

    def __init__(self, groups: Sequence[Group], comparer: Comparer, persons: int) -> None:
        varied = sum([bool(group.differences) for group in groups])
        self._least = LEAST_DOUBT + UNTIDY * (varied + 0.5) / (len(groups) + 20)
        self._match = comparer.match
        self._persons = persons

    def of(self, entry: Entry) -> float:
        form = entry.forms[0]
        _, rarity = self._match(form, form) or (0, 1.0)
        return 1 - min(self._least + UNNOTICED * self._persons / rarity, MOST_DOUBT)
