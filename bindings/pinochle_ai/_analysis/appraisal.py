"""What the actions of a position are worth, by several independent searches.

One search's errors are mostly the luck of its worlds, which all its actions share. The spread between
searches gives honest intervals for the differences too, whichever agent searches.
"""

import math
from dataclasses import dataclass

from pinochle_ai._agents.specs import names_a_file, with_options
from pinochle_ai._common.intervals import Estimate, mean_of
from pinochle_ai._engine import Action, Agent, Deal, View, derive_seed, forgotten_in, guessed

SEARCHES = 8
_GUESSES = 32  # at forgotten cards, each with a search
_REACH = 300  # about what a hand scores in a deal
# The time limit matters only in the last stock tricks, where the search solves the playoff of every world.
ANALYST = "champion:iterations=1200,ms=400,threads=2"


@dataclass(frozen=True)
class Appraisal:
    action: Action
    points: Estimate  # the mover's margin in the rest of the deal
    win: Estimate  # their chance to win the match
    behind: Estimate  # the first in the ranking, in what the ranking is by


class Searches:
    """Their values are the margin still to come, or the chance to win the match."""

    def __init__(self, spec: str, seen: View | Deal, seed: int, count: int = SEARCHES) -> None:
        self._values: list[dict[Action, float]] = []
        forgets = isinstance(seen, View) and forgotten_in(seen) > 0
        for number in range(1, (_GUESSES if forgets else count) + 1):
            luck = derive_seed(seed, number)
            shown = guessed(seen, luck) if isinstance(seen, View) else seen
            agent = Agent(spec, luck)
            found = agent.analyse(shown).actions
            so_far = (shown if isinstance(shown, View) else shown.view(shown.player)).margin
            known = so_far if agent.options["objective"] == "points" else 0
            self._values.append({one.action: one.value - known for one in found if one.visits})
            self._exact = number == 1 and not forgets and all(one.error == 0 for one in found)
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


def is_match_at_stake(view: View) -> bool:
    return bool(max(view.scores) + _REACH >= view.rules.options["target"])


def searcher(spec: str, objective: str = "points") -> Agent:
    if names_a_file(spec) or "objective" not in Agent(spec, 0).options:
        raise ValueError(f"{spec} is not a built-in search, so it gives no values; try champion or ismcts")
    return Agent(with_options(spec, {"objective": objective}), 0)


def appraise(seen: View | Deal, spec: str = ANALYST, *, by: str = "points", seed: int = 0) -> list[Appraisal]:
    """The legal actions, the best first. Only an agent that cheats takes the Deal."""
    points, win = (Searches(searcher(spec, goal).spec, seen, seed) for goal in ("points", "match"))
    first, second = (points, win) if by == "points" else (win, points)

    def merit(action: Action) -> list[float]:
        means = (searches.value(action).mean for searches in (first, second))
        return [math.inf if math.isnan(mean) else -mean for mean in means]

    ranking = sorted(first.actions, key=merit)
    return [
        Appraisal(
            action,
            points.value(action),
            win.value(action),
            first.lead(ranking[0], action),
        )
        for action in ranking
    ]
