"""What the table says of a view, within fixed budgets."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from pinochle_ai._analysis.appraisal import (
    Appraisal,
    appraise,
    clearly_worse,
    is_match_at_stake,
    why_best,
)
from pinochle_ai._analysis.moves import Move
from pinochle_ai._analysis.prospects import what_lies_ahead
from pinochle_ai._analysis.threads import in_threads
from pinochle_ai._analysis.why import Why
from pinochle_ai._engine import Agent, View

# The browser names one of these, and never a spec.
EFFORTS = {
    "quick": "champion:iterations=300,ms=100",
    "normal": "champion:iterations=600,ms=400",
    "deep": "champion:iterations=12000,ms=1000",
}
_GLANCE = "champion:iterations=240,ms=100"


@dataclass(frozen=True)
class Advice:
    by_match: bool
    ranking: list[Appraisal]
    worse: Appraisal | None  # the first that clearly is
    why: Why | None


@dataclass(frozen=True)
class Chance:
    step: int  # the moves made before it
    trick: int
    win: float


@lru_cache(256)
def advice_for(view: View, effort: str) -> Advice:
    by = "match" if is_match_at_stake(view) else "points"
    ranking = appraise(view, EFFORTS[effort], by=by)
    return Advice(by == "match", ranking, clearly_worse(ranking, by), why_best(view, ranking, by))


ahead_of = lru_cache(256)(what_lies_ahead)


def chances_through(moves: Iterable[Move], last: View) -> list[Chance]:
    """The chance to win the match at each turn of the player who sees `last`, by what they saw then."""
    views = [move.view for move in moves] + [last]
    turns = {step: view for step, view in enumerate(views) if view.turn == view.player == last.player}
    wins = in_threads(_chance_in, turns.values())
    found = [Chance(step, view.trick, win) for (step, view), win in zip(turns.items(), wins, strict=True)]
    if last.winner is not None:
        found.append(Chance(len(views) - 1, last.trick, last.winner == last.player))
    return found


@lru_cache(4096)
def _chance_in(view: View) -> float:
    return Agent(_GLANCE, 0).analyse(view).actions[0].value
