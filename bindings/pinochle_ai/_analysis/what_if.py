"""One action against another, in the same worlds."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import cast

from pinochle_ai._agents.specs import AgentFile, construct, is_agent_class, names_a_file
from pinochle_ai._agents.specs import agent as agent_of
from pinochle_ai._common.intervals import SWING, Interval, mean_of
from pinochle_ai._engine import Action, Agent, Card, Deal, View, what_if_endings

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
    agent: object = "policy",
    opponent: object = None,
    worlds: int = 1000,
    seed: int = 0,
    luck: bool = False,
) -> WhatIf:
    """Forces `action`, and then `instead_of`, in the same worlds, and lets agents finish the deal.

    Args:
        view: Its unseen cards are dealt uniformly. A `Deal` keeps both hands, and shuffles the stock.
        agent: Plays on for the player to act, and sees only what that player may know. A spec, an
            `Agent`, a class that is made anew for each playout, or an object that plays them all.
        opponent: Plays the other side; by default the same agent.
        seed: Decides the worlds and the agents' luck.
        luck: Takes the luck of the draws out of the points, which narrows their interval.
    """
    own = _side(agent)
    other = own if opponent is None else _side(opponent)
    (margins, chances), (other_margins, other_chances) = what_if_endings(
        view, [action, instead_of], own, other, worlds, seed, bool(luck)
    )
    # No world can hold a surprise once nothing is left to draw, nor can an action differ from itself.
    seen = view if isinstance(view, View) else view.view(view.player)
    chancy = seen.trick < 12 and Action(action) != Action(instead_of)
    gain = mean_of((a - b for a, b in zip(margins, other_margins, strict=True)), chancy * SWING)
    win_gain = mean_of((a - b for a, b in zip(chances, other_chances, strict=True)), chancy * _WIN_SWING)
    points = (mean_of(margins).mean, mean_of(other_margins).mean)
    return WhatIf(gain.mean, gain.interval, win_gain.mean, win_gain.within(-1, 1), points, len(margins))


def _side(agent: object) -> Agent | Callable[[int], object]:
    """A built-in agent, or what makes a Python one for each playout."""
    if isinstance(agent, Agent):
        return agent
    if isinstance(agent, str) and names_a_file(agent):
        return AgentFile.read(agent).make
    if isinstance(agent, str):
        return cast(Agent, agent_of(agent, 0))
    if isinstance(agent, type) and is_agent_class(agent):
        return partial(construct, agent, {})
    if callable(getattr(agent, "act", None)):
        return lambda _: agent
    raise TypeError(
        f"an agent is a spec such as 'policy', or a class or object with act(view), not {agent!r}"
    )
