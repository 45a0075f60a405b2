"""What the actions of a position are worth, by several independent searches.

One search's errors are mostly the luck of its worlds, which all its actions share. The spread between
searches gives honest intervals for the differences too, whichever agent searches.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pinochle_ai._agents.specs import names_a_file, with_options
from pinochle_ai._analysis.threads import in_threads, is_short
from pinochle_ai._analysis.why import Why, why
from pinochle_ai._common.intervals import Estimate, mean_of
from pinochle_ai._engine import (
    Action,
    ActionValue,
    Agent,
    Deal,
    View,
    derive_seed,
    forgotten_in,
    guessed,
    win_chance,
)

SEARCHES = 8
_GUESSES = 32  # at forgotten cards, each with a search
_REACH = 300  # about what a hand scores in a deal
_CLEAR_POINTS, _CLEAR_CHANCE = 2, 0.005
# The time limit matters only in the last stock tricks, where the search solves the playoff of every world.
ANALYST = "champion:iterations=1200,ms=400"


@dataclass(frozen=True)
class Appraisal:
    action: Action
    points: Estimate  # the mover's margin in the rest of the deal
    win: Estimate  # their chance to win the match
    behind: Estimate  # the first in the ranking, in what the ranking is by


class Searches:
    """Their values are the margin still to come, or the chance to win the match."""

    def __init__(self, spec: str, seen: View | Deal, seed: int, count: int = SEARCHES) -> None:
        forgets = isinstance(seen, View) and forgotten_in(seen) > 0

        def search(number: int) -> tuple[list[ActionValue], int]:
            luck = derive_seed(seed, number)
            shown = guessed(seen, luck) if isinstance(seen, View) else seen
            agent = Agent(spec, luck)
            known = _view_of(shown).margin if agent.options["objective"] == "points" else 0
            return agent.analyse(shown).actions, known

        self._values: list[dict[Action, float]] = []
        numbers = range(1, (_GUESSES if forgets else count) + 1)
        for found, known in in_threads(search, numbers, wanted=is_short(spec)):
            self._exact = not self._values and not forgets and all(one.error == 0 for one in found)
            self._values.append({one.action: one.value - known for one in found if one.visits})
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


def _view_of(seen: View | Deal) -> View:
    return seen if isinstance(seen, View) else seen.view(seen.player)


def needs_match_search(view: View) -> bool:
    """Far from the target, the chance to win follows from the points. The playoff is exact, and quick."""
    return is_match_at_stake(view) or view.upcard is None


def chance_gained(view: View, points: Estimate, over: float) -> Estimate:
    """What these points, on top of a margin to come of `over`, add to the chance to win the match."""
    if math.isnan(points.mean + over):
        return points
    slope = (win_chance(view, over + points.mean + 5) - win_chance(view, over + points.mean - 5)) / 10
    error = points.error * slope if math.isfinite(points.error) else math.inf
    return Estimate(win_chance(view, over + points.mean) - win_chance(view, over), error)


def is_match_at_stake(view: View) -> bool:
    return bool(max(view.scores) + _REACH >= view.rules.options["target"])


def searcher(spec: str, objective: str = "points") -> Agent:
    if names_a_file(spec) or "objective" not in Agent(spec, 0).options:
        raise ValueError(f"{spec} is not a built-in search, so it gives no values; try champion or ismcts")
    return Agent(with_options(spec, {"objective": objective}), 0)


def appraise(seen: View | Deal, spec: str = ANALYST, *, by: str = "points", seed: int = 0) -> list[Appraisal]:
    """The legal actions, the best first. Only an agent that cheats takes the Deal."""
    view, points = _view_of(seen), Searches(searcher(spec, "points").spec, seen, seed)
    match = (
        Searches(searcher(spec, "match").spec, seen, seed)
        if by == "match" or needs_match_search(view)
        else None
    )
    first = match if match and by == "match" else points

    def win(action: Action) -> Estimate:
        if match:
            return match.value(action)
        gained = chance_gained(view, points.value(action), 0)
        return gained._replace(mean=win_chance(view, 0) + gained.mean)

    def merit(action: Action) -> list[float]:
        means = first.value(action).mean, (win(action) if by == "points" else points.value(action)).mean
        return [math.inf if math.isnan(mean) else -mean for mean in means]

    ranking = sorted(first.actions, key=merit)
    return [Appraisal(one, points.value(one), win(one), first.lead(ranking[0], one)) for one in ranking]


def clearly_worse(ranking: Sequence[Appraisal], by: str) -> Appraisal | None:
    """The first action that trails the best by more than noise or a trifle."""
    least = _CLEAR_POINTS if by == "points" else _CLEAR_CHANCE
    return next((one for one in ranking if one.behind.mean > max(one.behind.error, least)), None)


def why_best(view: View, ranking: Sequence[Appraisal], by: str, seed: int = 0) -> Why | None:
    """Over the first action that is clearly worse."""
    if (worse := clearly_worse(ranking, by)) is None:
        return None
    gain = worse.behind if by == "points" and not is_match_at_stake(view) else None
    return why(view, ranking[0].action, worse.action, gain, seed)
