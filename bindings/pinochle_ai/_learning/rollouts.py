"""Given worlds, played to their ends."""

import os
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from pinochle_ai._agents.specs import agent_with_weights
from pinochle_ai._engine import Agent, Deal, rolled_out
from pinochle_ai._learning.arguments import ActionLike, actions_in

_PLAYERS = ("random", "greedy", "policy", "network")


def rollouts(
    worlds: Iterable[Deal],
    actions: Iterable[ActionLike] | None = None,
    how: str = "policy",
    seed: int | None = None,
    *,
    solver: bool = False,
    weights: str | os.PathLike[str] | None = None,
) -> NDArray[np.float32]:
    """(worlds, actions): the mover's margin to come, if they take each action in each world.

    Args:
        worlds: Deals, as from `view.worlds()`. They are not changed, and need not fit one view.
        actions: Each must be legal in every world. Without any, the worlds are played on as they stand, and
            the result is (worlds,).
        how: Who plays both sides: "random", "greedy", "policy" or "network". The last two leave the playoff
            to `greedy`.
        seed: Decides the random choices, which are the same along a row.
        solver: Plays the playoff exactly instead.
        weights: For "policy" and "network": a file, or shipped weights by name.
    """
    forced = [] if actions is None else actions_in(actions)
    if actions is not None and not forced:
        raise ValueError("actions is empty")
    if not isinstance(weights, str | os.PathLike | None):
        raise TypeError(f"weights names the networks' file, and is no {type(weights).__name__}")
    networks = networks_for(how, weights or "")
    if weights and not networks:
        raise ValueError(f"weights are given, but {how} rollouts use no network")
    to_come = rolled_out(worlds, forced, how == "random", networks, bool(solver), seed)
    return to_come if forced else to_come[:, 0]


def networks_for(how: str, weights: str | os.PathLike[str]) -> Agent | None:
    """The agent whose networks play these rollouts."""
    if not isinstance(how, str) or how not in _PLAYERS:
        raise ValueError(f"unknown rollout {how!r}; the rollouts are {', '.join(_PLAYERS)}")
    if how in ("random", "greedy"):
        return None
    agent = agent_with_weights(weights, small=how == "policy")
    if agent.name != how:
        raise ValueError(f"the weights {os.fspath(weights)} have no large networks, so use 'policy'")
    return agent
