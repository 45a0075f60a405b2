"""What the actions of a position are worth, by several independent searches.

One search's errors are mostly the luck of its worlds, which all its actions share. The spread between
searches gives honest intervals for the differences too, whichever agent searches.
"""

import math
from dataclasses import dataclass

from pinochle_ai._agents import names_a_file, with_options
from pinochle_ai._analysis.moves import Move
from pinochle_ai._engine import Action, Agent, Deal, View, derive_seed, lead_in_deal
from pinochle_ai._intervals import Estimate, mean_of

SEARCHES = 8
# The time limit matters only in the last stock tricks, where the search solves the playoff of every world.
ANALYST = "champion:iterations=1200,ms=400,threads=2"
REVIEWER = "champion:iterations=500,ms=400"


@dataclass(frozen=True)
class Appraisal:
    action: Action
    points: Estimate  # the mover's margin in the rest of the deal
    win: Estimate  # their chance to win the match
    behind: Estimate  # the first in the ranking, in what the ranking is by


@dataclass(frozen=True)
class Review:
    best: Action
    cost: Estimate  # in points

    @property
    def differs(self) -> bool:
        """By more than rounding."""
        return abs(self.cost.mean) >= 0.05

    @property
    def is_mistake(self) -> bool:
        return self.differs and self.cost.mean > self.cost.error


class _Searches:
    def __init__(self, spec: str, seen: View | Deal, seed: int) -> None:
        self._values: list[dict[Action, float]] = []
        for number in range(1, SEARCHES + 1):
            found = Agent(spec, derive_seed(seed, number)).analyse(seen).actions
            self._values.append({one.action: one.value for one in found if one.visits})
            self._exact = number == 1 and all(one.error == 0 for one in found)
            if self._exact:
                break
        self.actions = [one.action for one in found]

    def value(self, action: Action) -> Estimate:
        return self._mean([values[action] for values in self._values if action in values])

    def lead(self, action: Action, over: Action) -> Estimate:
        both = [values for values in self._values if action in values and over in values]
        return self._mean([values[action] - values[over] for values in both])

    def _mean(self, samples: list[float]) -> Estimate:
        return mean_of(samples)._replace(error=0) if self._exact else mean_of(samples)


def searcher(spec: str, objective: str = "points") -> Agent:
    if names_a_file(spec) or "objective" not in Agent(spec, 0).options:
        raise ValueError(f"{spec} is not a built-in search, so it gives no values; try champion or ismcts")
    return Agent(with_options(spec, {"objective": objective}), 0)


def appraise(seen: View | Deal, spec: str = ANALYST, *, by: str = "points", seed: int = 0) -> list[Appraisal]:
    """The legal actions, the best first. Only an agent that cheats takes the Deal."""
    points, win = (_Searches(searcher(spec, goal).spec, seen, seed) for goal in ("points", "match"))
    first, second = (points, win) if by == "points" else (win, points)

    def merit(action: Action) -> list[float]:
        means = (searches.value(action).mean for searches in (first, second))
        return [math.inf if math.isnan(mean) else -mean for mean in means]

    ranking = sorted(first.actions, key=merit)
    so_far = lead_in_deal(seen if isinstance(seen, View) else seen.view(seen.player))
    return [
        Appraisal(
            action,
            Estimate(points.value(action).mean - so_far, points.value(action).error),
            win.value(action),
            first.lead(ranking[0], action),
        )
        for action in ranking
    ]


def review(move: Move, reviewer: Agent, seed: int = 0) -> Review:
    """One search names the best action and others price it, so that its luck does not inflate the cost."""
    seen = move.before if reviewer.cheats else move.view
    best = Agent(reviewer.spec, derive_seed(seed, 0)).act(seen)
    if best == move.action:
        return Review(best, Estimate(0, 0))
    return Review(best, _Searches(reviewer.spec, seen, seed).lead(best, move.action))
