"""The one scored grammar: the best sequence of states for a shape, found by the Viterbi algorithm."""

import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from disambig.engine.mentions.habits import Habits
from disambig.engine.mentions.kinds import Case, Kind
from disambig.engine.mentions.memo import Memo
from disambig.engine.mentions.scores import scores_of
from disambig.engine.mentions.tokens import Gap, Join

_EDGE = "edge"
_BEAM = 12  # a reading this far behind the best is given up
_WITHIN_SENTENCE = Gap(Join.SPACE, dot=True, stop=False)


class Step(NamedTuple):
    state: str
    opens: bool  # a new segment begins with this word


_Path = tuple[Step, "_Path"] | None
_Frontier = dict[str, tuple[float, _Path]]  # the best way to each state
_Moves = dict[str, tuple[float, Step]]  # by the state that the move leads to
_Arcs = Memo[str, list[tuple[str, float, Step]]]  # from each state: the moves that a word allows, with its scores


@cache
def _rules() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "grammar.toml").read_text(encoding="utf-8"))


@cache
def states() -> dict[str, dict[str, Any]]:
    listed = _rules()["states"] | {_EDGE: {"takes": _EDGE, "segment": _EDGE, "start": 0, "end": 0}}
    return {name: {"segment": "name", "part": ""} | state for name, state in listed.items()}


@cache
def takes_dot(state: str) -> bool:
    """Whether a dot after a word in this state belongs to the word."""
    taken: str = states()[state]["takes"]
    return taken.endswith(("initial", "title", "particle")) or taken in (
        "rank",
        "suffix",
        "numeral",
        "degree",
        "cue",
        "conjunction",
    )


class Grammar:
    """The grammar under one column's habits. It keeps only what kinds and gaps give, never a file's text."""

    def __init__(self, habits: Habits) -> None:
        self.habits = habits
        self._closing = {name for name, state in states().items() if "end" in state}
        self._moves = Memo(self._moves_from)
        self._arcs = Memo(self._arcs_for)

    def best_path(self, kinds: Sequence[Kind], gaps: Sequence[Gap]) -> list[Step]:
        """One step for each word. `gaps` has the gap before each word, and one after the last."""
        cases = {kind.case for kind in kinds if "sign" not in kind.tags and "number" not in kind.tags}
        mixed = Case.TITLE in cases or len(cases) > 1
        frontier: _Frontier = {_EDGE: (0.0, None)}
        before = gaps[0]
        for kind, after in zip(kinds, gaps[1:], strict=True):
            frontier = self._advance(frontier, self._arcs[before, kind, after.dot, mixed])
            before = _WITHIN_SENTENCE if after.stop and kind.is_abbreviation else after
        steps, path = [], self._advance(frontier, self._arcs[before, None, False, mixed])[_EDGE][1]
        while path:
            step, path = path
            steps.append(step)
        return steps[:0:-1]

    def _advance(self, frontier: _Frontier, arcs: _Arcs) -> _Frontier:
        reached: _Frontier = {}
        # Only a state that can close its segment sets the pace: the others may lead nowhere.
        least = max([way[0] for state, way in frontier.items() if state in self._closing]) - _BEAM
        for state, (score, path) in frontier.items():
            if score >= least:
                for target, gain, step in arcs[state]:
                    if target not in reached or score + gain > reached[target][0]:
                        reached[target] = score + gain, (step, path)
        return reached

    def _arcs_for(self, key: tuple[Gap, Kind | None, bool, bool]) -> _Arcs:
        gap, kind, dotted, mixed = key
        scores = scores_of(kind, dotted, mixed, self.habits) if kind else {_EDGE: 0}
        fits = [(name, scores[state["takes"]]) for name, state in states().items() if state["takes"] in scores]

        def arcs_from(state: str) -> list[tuple[str, float, Step]]:
            moves = self._moves[state, gap]
            return [(target, moves[target][0] + fit, moves[target][1]) for target, fit in fits if target in moves]

        return Memo(arcs_from)

    def _moves_from(self, key: tuple[str, Gap]) -> _Moves:
        name, gap = key
        state = states()[name]
        if gap.possessive and state["segment"] == "organisation":
            gap = _WITHIN_SENTENCE
        stopped = gap.stop and not takes_dot(name)
        moves = self._openings(state, Join.BREAK if stopped else gap.join, gap.wide) if "end" in state else {}
        # A dot after a whole word more often ends a sentence than abbreviates a given name.
        cost = stopped * (12 if self.habits.prose else 3 if state["part"] == "first" else 7)
        for target, score in self._following(state, gap.join).items():
            score += self.habits.move(name, target, gap.join) - cost
            if target not in moves or score > moves[target][0]:
                moves[target] = score, Step(target, False)
        return moves

    def _following(self, state: dict[str, Any], join: Join) -> dict[str, float]:
        following: dict[str, float] = state.get("comma" if join is Join.COMMA else "next", {})
        if join is Join.BREAK:
            following = {target: score - 4 for target, score in following.items()} if self.habits.sure else {}
        return following | {alike: following[like] for like, alike in _rules()["alike"].items() if like in following}

    def _openings(self, state: dict[str, Any], join: Join, wide: bool) -> _Moves:
        source = state["segment"]
        between = _rules()["between"].get(source, {})
        if wide and source == "name":  # several spaces may part two names, or the columns of one
            between = between | {"name": (-1, 0, 0)}
        return {
            name: (
                state["end"]
                + between.get(target["segment"], (0, 0, 0))[join]
                + self.habits.opening(source, target["segment"], join)
                + target["start"],
                Step(name, True),
            )
            for name, target in states().items()
            if "start" in target
        }


grammar_for = lru_cache(maxsize=16)(Grammar)
