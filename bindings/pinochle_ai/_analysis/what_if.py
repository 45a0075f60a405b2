"""One action against another, in the same worlds."""

from dataclasses import dataclass

from pinochle_ai._engine import Action, Agent, Card, Deal, View, what_if_endings
from pinochle_ai._intervals import SWING, Interval, mean_of

_WIN_SWING = 0.25  # about what SWING points are worth in the chance to win


@dataclass(frozen=True)
class WhatIf:
    """What an action gains over another for its player, with 95% intervals over the worlds."""

    gain: float  # in the deal's margin of points
    gain_interval: Interval
    win_gain: float  # in the chance to win the match
    win_gain_interval: Interval
    points: tuple[float, float]  # the mean margin after each of the two
    worlds: int


def what_if(
    view: View | Deal,
    action: Action | Card | int | str,
    instead_of: Action | Card | int | str,
    *,
    agent: Agent | str = "policy",
    opponent: Agent | str | None = None,
    worlds: int = 1000,
    seed: int = 0,
) -> WhatIf:
    """Forces `action`, and then `instead_of`, in the same worlds, and lets built-in agents finish the deal.

    Args:
        view: Its unseen cards are dealt uniformly. A `Deal` keeps both hands, and shuffles the stock.
        agent: Plays on for the player to act, and sees only what that player may know.
        opponent: Plays the other side; by default the same agent.
        seed: Decides the worlds and the agents' luck.
    """
    own = _built_in(agent)
    other = own if opponent is None else _built_in(opponent)
    (margins, chances), (other_margins, other_chances) = what_if_endings(
        view, [action, instead_of], own, other, worlds, seed
    )
    # No world can hold a surprise once nothing is left to draw, nor can an action differ from itself.
    seen = view if isinstance(view, View) else view.view(view.player)
    chancy = seen.trick < 12 and Action(action) != Action(instead_of)
    gain = mean_of((a - b for a, b in zip(margins, other_margins, strict=True)), chancy * SWING)
    win_gain = mean_of((a - b for a, b in zip(chances, other_chances, strict=True)), chancy * _WIN_SWING)
    points = (mean_of(margins).mean, mean_of(other_margins).mean)
    return WhatIf(gain.mean, gain.interval, win_gain.mean, win_gain.interval, points, len(margins))


def _built_in(agent: object) -> Agent:
    if isinstance(agent, Agent):
        return agent
    if not isinstance(agent, str) or "::" in agent:
        raise TypeError(f"a what-if is played by built-in agents, such as 'policy', not {agent!r}")
    return Agent(agent, 0)
