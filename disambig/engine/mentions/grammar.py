"""The one scored grammar: the best sequence of states for a shape, found by the Viterbi algorithm."""

import tomllib
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from disambig.engine.mentions.habits import Habits
from disambig.engine.mentions.kinds import Case, Kind
from disambig.engine.mentions.lexicon import FOLDER
from disambig.engine.mentions.memo import Memo
from disambig.engine.mentions.scores import scores_of
from disambig.engine.mentions.tokens import Gap, Join

EDGE = "edge"
_BEAM = 14  # a reading this far behind the best is given up
_IMPOSSIBLE = -1e9
_WITHIN_SENTENCE = Gap(Join.SPACE, dot=True, stop=False)


class Step(NamedTuple):
    state: str
    opens: bool  # a new segment begins with this word


Moves = dict[str, tuple[float, Step]]  # by the state that the move leads to
Path = tuple[Step, "Path"] | None


@cache
def _rules() -> dict[str, Any]:
    return tomllib.loads((FOLDER / "grammar.toml").read_text(encoding="utf-8"))


@cache
def states() -> dict[str, dict[str, Any]]:
    listed = _rules()["states"] | {EDGE: {"takes": EDGE, "segment": EDGE, "start": 0, "end": 0}}
    return {name: {"segment": "name", "part": ""} | state for name, state in listed.items()}


@cache
def grammar_for(habits: Habits) -> "Grammar":
    return Grammar(habits)


class Grammar:
    """The grammar under one column's habits. It keeps only what kinds and gaps give, never a file's text."""

    def __init__(self, habits: Habits) -> None:
        self.habits = habits
        self._moves = Memo(self._moves_from)
        self._fits = Memo(self._states_for)

    def best_path(self, kinds: Sequence[Kind], gaps: Sequence[Gap]) -> list[Step]:
        """One step for each word. `gaps` has the gap before each word, and one after the last."""
        cases = {kind.case for kind in kinds if not kind.tags & {"sign", "number"}}
        mixed = Case.TITLE in cases or len(cases) > 1
        fits = [self._fits[kind, gap.dot, mixed] for kind, gap in zip(kinds, gaps[1:], strict=True)]
        # The dot of an abbreviation ends no sentence.
        gaps = [
            gaps[0],
            *(
                _WITHIN_SENTENCE if gap.stop and kind.is_abbreviation else gap
                for kind, gap in zip(kinds, gaps[1:], strict=True)
            ),
        ]
        frontier: dict[str, tuple[float, Path]] = {EDGE: (0.0, None)}
        for gap, fit in zip(gaps, [*fits, {EDGE: 0.0}], strict=True):
            frontier = self._advance(frontier, gap, fit)
        steps, path = [], frontier[EDGE][1]
        while path:
            step, path = path
            steps.append(step)
        return steps[:0:-1]

    def _advance(
        self, frontier: dict[str, tuple[float, Path]], gap: Gap, fit: dict[str, float]
    ) -> dict[str, tuple[float, Path]]:
        reached: dict[str, tuple[float, Path]] = {}
        # Only a state that can close its segment sets the pace: the others may lead nowhere.
        least = max(score for state, (score, _) in frontier.items() if state in _closing()) - _BEAM
        for state, (score, path) in frontier.items():
            if score >= least:
                moves = self._moves[state, gap]
                for target in fit:
                    if move := moves.get(target):
                        total = score + move[0] + fit[target]
                        if target not in reached or total > reached[target][0]:
                            reached[target] = total, (move[1], path)
        return reached

    def _states_for(self, key: tuple[Kind, bool, bool]) -> dict[str, float]:
        scores = scores_of(*key, self.habits)
        return {name: scores[state["takes"]] for name, state in states().items() if state["takes"] in scores}

    def _moves_from(self, key: tuple[str, Gap]) -> Moves:
        name, gap = key
        state = states()[name]
        abbreviated = takes_dot(name)
        join = Join.BREAK if gap.stop and not abbreviated else gap.join
        moves = self._openings(state, join) if "end" in state else {}
        if gap.possessive and state["segment"] == "organisation":
            return self._moves[name, _WITHIN_SENTENCE]
        following = dict(state.get("next", {}) if gap.join is Join.SPACE else state.get("comma", {}))
        following |= {alike: following[like] for like, alike in _rules()["alike"].items() if like in following}
        if gap.join is Join.BREAK:
            following = (
                {target: score - 4 for target, score in state.get("next", {}).items()} if self.habits.sure else {}
            )
        # A dot after a whole word more often ends a sentence than abbreviates a given name.
        stopped = 0 if join is gap.join else 3 if state["part"] == "first" and not self.habits.prose else 7
        for target, score in following.items():
            score += self._habit(name, target) - stopped
            score += 3 * (self.habits.firms and join is Join.COMMA and target == "firm_before")
            if score > moves.get(target, (_IMPOSSIBLE,))[0]:
                moves[target] = score, Step(target, False)
        return moves

    def _openings(self, state: dict[str, Any], join: Join) -> Moves:
        between = _rules()["between"].get(state["segment"], {})
        moves = {}
        for name, target in states().items():
            if "start" in target:
                score = state["end"] + between.get(target["segment"], (0, 0, 0))[join] + target["start"]
                if target["segment"] in ("name", "lone"):
                    score -= 20 * (self.habits.sure and state["segment"] != EDGE) + 2.5 * self.habits.prose
                    score -= self.habits.firms * (1 + 2 * (target["segment"] == "lone" and state["segment"] != EDGE))
                    # Prose has lists without separators, so it pays its price for a name only once.
                    score += 3 * (self.habits.prose and join is Join.SPACE and state["segment"] == "name")
                moves[name] = score, Step(name, True)
        return moves

    def _habit(self, source: str, target: str) -> float:
        habits = self.habits
        if target == "reversed_first":
            return habits.reversed - 3 * habits.prose
        if target == "reversed_initial":
            return habits.initials_last - 3 * habits.prose
        if target == "inverted_first" and source != "inverted_title":
            return habits.comma - 4 * habits.prose
        return -6 * (source == "sharing_first" and habits.lone_given)


def takes_dot(state: str) -> bool:
    """Whether a dot after a word in this state belongs to the word."""
    taken: str = states()[state]["takes"]
    return taken.endswith(("initial", "title", "particle")) or taken in ("rank", "suffix", "numeral", "degree", "cue")


@cache
def _closing() -> frozenset[str]:
    return frozenset(name for name, state in states().items() if "end" in state)
