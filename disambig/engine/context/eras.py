"""Ask about a name whose rows lie in two eras, such as an actor in 1973 and a director in 2013.

The evidence is how much more often two persons of this file lie that far apart, and in different columns, than one
person's rows do. It never splits by itself: people have long careers, and books are reprinted.
"""

from collections.abc import Iterator

import numpy as np

from disambig.engine.context.draft import Draft
from disambig.engine.context.scenes import Scenes
from disambig.engine.names import Floats
from disambig.engine.namesakes.commonness import namesakes_expected
from disambig.engine.namesakes.matrices import Index, best_of
from disambig.engine.namesakes.verdicts import ANY_NAME
from disambig.engine.proposal import AMBIGUOUS, ContextGroup, Split

GENERATION = 25
LEAST, MOST = 0.2, 0.75


def era_splits(draft: Draft, scenes: Scenes, years: Index) -> Iterator[Split]:
    """`years` has each scene's year, or 0."""
    if np.ptp(years[years > 0]) < GENERATION:
        return
    at = np.flatnonzero((draft.person != AMBIGUOUS) & (years[scenes.of] > 0))
    at = at[np.lexsort((years[scenes.of[at]], draft.person[at]))]
    person, year, column = draft.person[at], years[scenes.of[at]], draft.mentions.column[at]
    steps = np.flatnonzero(person[1:] == person[:-1])
    if not len(steps):
        return
    widest = steps[best_of(person[steps], np.diff(year)[steps])]
    gap, moved = np.diff(year)[widest], np.diff(column)[widest] != 0
    anyone = np.random.default_rng(0).permutation(len(at))
    ratio = _share_from(abs(year - year[anyone]), gap) / _share_from(gap, gap)
    ratio *= np.where(moved, max(1, np.mean(column != column[anyone]) / (moved.mean() + 0.01)), 1)
    expected = namesakes_expected([one.name for one in draft.persons])
    odds = (ANY_NAME + np.minimum(expected[person[widest]], 0.2)) * ratio
    probability = np.minimum(odds / (1 + odds), MOST)
    for best in np.flatnonzero((gap >= GENERATION) & (probability >= LEAST)).tolist():
        cut = widest[best] + 1
        start, end = np.searchsorted(person, [person[cut], person[cut] + 1])
        eras = (_era(scenes, at[part], year[part]) for part in (slice(start, cut), slice(cut, end)))
        yield Split(int(person[cut]), tuple(sorted(eras, key=lambda era: -len(era.mentions))), float(probability[best]))


def _share_from(gaps: Index, least: Index) -> Floats:
    return np.asarray((len(gaps) - np.searchsorted(np.sort(gaps), least) + 1) / (len(gaps) + 2))


def _era(scenes: Scenes, mentions: Index, years: Index) -> ContextGroup:
    places = zip(scenes.mentions.table[mentions].tolist(), scenes.mentions.column[mentions].tolist(), strict=True)
    headers = dict.fromkeys(f"in {scenes.tables[table].columns[column].header}" for table, column in places)
    span = f"{years[0]} to {years[-1]}" if years[0] != years[-1] else str(years[0])
    return ContextGroup(sorted(mentions.tolist()), (span, *headers))
