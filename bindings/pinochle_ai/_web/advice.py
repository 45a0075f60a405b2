"""What the table says of a view, within fixed budgets."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from pinochle_ai._analysis.appraisal import ANALYST, Appraisal, appraise, is_match_at_stake
from pinochle_ai._analysis.moves import Move
from pinochle_ai._analysis.prospects import Line, Prospects, what_lies_ahead
from pinochle_ai._engine import Agent, View

# The browser names one of these, and never a spec.
EFFORTS = {
    "quick": "champion:iterations=300,ms=100",
    "normal": ANALYST,
    "deep": "champion:iterations=12000,ms=1000,threads=2",
}
_GLANCE = "champion:iterations=240,ms=100"


@dataclass(frozen=True)
class Advice:
    by_match: bool
    ranking: list[Appraisal]
    prospects: Prospects | None
    line: Line | None


@dataclass(frozen=True)
class Chance:
    step: int  # the moves made before it
    trick: int
    win: float


@lru_cache(256)
def advice_for(view: View, effort: str) -> Advice:
    by_match, ahead = is_match_at_stake(view), what_lies_ahead(view)
    return Advice(
        by_match,
        appraise(view, EFFORTS[effort], by="match" if by_match else "points"),
        ahead if isinstance(ahead, Prospects) else None,
        ahead if isinstance(ahead, Line) else None,
    )


def chances_through(moves: Iterable[Move], last: View) -> list[Chance]:
    """The chance to win the match at each turn of the player who sees `last`, by what they saw then."""
    views = [move.view for move in moves] + [last]
    found = [
        Chance(step, view.trick, _chance_in(view))
        for step, view in enumerate(views)
        if view.turn == view.player == last.player
    ]
    if last.winner is not None:
        found.append(Chance(len(views) - 1, last.trick, last.winner == last.player))
    return found


@lru_cache(4096)
def _chance_in(view: View) -> float:
    return Agent(_GLANCE, 0).analyse(view).actions[0].value
