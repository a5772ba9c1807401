"""How sure it is that all the mentions of one full name are one person's."""

from collections.abc import Sequence

from disambig.engine.linking.census import Census
from disambig.engine.linking.entries import Entry
from disambig.engine.linking.groups import Group

LEAST_DOUBT = 1e-4
MOST_DOUBT = 0.02
FURTHER_RARITY = 12.0  # of a middle name or a second surname
UNNOTICED = 0.1  # of a name's mentions, the share that is a namesake's and stays with it after context
UNTIDY = 0.07  # the doubt in a file that writes every person's full name in several ways


class Sureness:
    """A rare name in a tidy register is all but certain. A common name, or an untidy file, leaves some doubt."""

    def __init__(self, groups: Sequence[Group], census: Census) -> None:
        varied = sum([bool(group.differences) for group in groups])
        self._least = LEAST_DOUBT + UNTIDY * (varied + 0.5) / (len(groups) + 20)
        self._census = census

    def of(self, entry: Entry) -> float:
        form = entry.forms[0]
        rarity = self._census.given.rarity(form.given[0]) * self._census.last.rarity(form.last[0])
        rarity *= FURTHER_RARITY ** (len(form.given) + len(form.last) - 2)
        return 1 - min(self._least + UNNOTICED * self._census.persons / rarity, MOST_DOUBT)
