"""Which of a name's words is the given name, where no comma or initial tells."""

import math
from collections import defaultdict
from collections.abc import Mapping

from disambig.engine.lexicon import log_shares
from disambig.engine.mentions.kinds import listed_odds
from disambig.engine.mentions.memo import Memo
from disambig.engine.mentions.sightings import Frame

_PLAIN = 4.0  # log odds from which a name's order is taken as known
LIKELY = 0.15  # of a vote, for a name whose order is only likely

Written = tuple[str, ...]  # the keys of one word or two, in their order in the cell


class Orders:
    """Votes that a word is a given name or a surname: sure ones, then those that the frames suggest."""

    def __init__(self) -> None:
        self.given: dict[str, float] = defaultdict(float)
        self.surname: dict[str, float] = defaultdict(float)
        self.unsure: dict[tuple[Written, Frame], int] = defaultdict(int)

    def vote(self, given: Written, surname: Written, votes: float) -> None:
        for at, key in enumerate(given):
            self.given[key] += LIKELY if at else votes  # a middle name is a surname often enough
        for key in surname:
            self.surname[key] += votes

    def lean(self, key: str) -> float:
        """The lists' log odds that a word is a given name, moved by the votes for each side."""
        listed = 1 / (1 + math.exp(-listed_odds(key, frozenset(), True)[1]))
        # Most words are only ever one or the other, so one vote settles all but those that the lists hold as both.
        weight = 0.5 if key in log_shares("given.txt") and key in log_shares("surnames.txt") else 0.03
        return math.log((self.given.get(key, 0) + weight * listed) / (self.surname.get(key, 0) + weight * (1 - listed)))

    def settle(self) -> list[Written]:
        """Each pair of words, given name first. Their words get votes in turn."""
        lean = Memo(self.lean)
        frames = self._frame_odds(lean)
        odds: dict[Written, float] = defaultdict(float)
        for (words, frame), count in self.unsure.items():
            # The same text again is copied more often than it is written anew.
            odds[words] += frames[len(words), frame] * (1 + math.log(count))
        alone = defaultdict(
            float, {words[0]: max(-4, min(4, odds.pop(words))) for words in list(odds) if len(words) == 1}
        )
        pairs: list[Written] = []
        for first, last in odds:
            if first < last or (last, first) not in odds:
                by_words = 0.6 * (lean[first] + alone[first] - lean[last] - alone[last])
                natural = by_words + odds[first, last] - odds.get((last, first), 0) >= 0
                pairs.append((first, last) if natural else (last, first))
        for first, last in pairs:
            self.vote((first,), (last,), LIKELY)
        return pairs

    def _frame_odds(self, lean: Mapping[str, float]) -> dict[tuple[int, Frame], float]:
        """For each frame, the log odds that its first word is the given name, counted on the plain cases."""
        counts: dict[tuple[int, Frame], list[int]] = defaultdict(lambda: [0, 0])
        for words, frame in self.unsure:
            told = lean[words[0]] - (lean[words[1]] if len(words) == 2 else 0)
            counts[len(words), frame][told > 0] += abs(told) >= _PLAIN
        odds = {}
        for (size, frame), (surname_first, given_first) in counts.items():
            prior = 1 / (1 + math.exp(-frame.prior)) if size == 2 else 0.5
            odds[size, frame] = math.log((given_first + 2 * prior) / (surname_first + 2 * (1 - prior)))
            if size == 1 and not frame.after:  # a word that stands all alone can be either
                odds[size, frame] = 0
        return odds
