"""The networks asked directly, and views as arrays for networks of your own."""

import os
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pinochle_ai import _engine
from pinochle_ai._agents.specs import agent_with_weights
from pinochle_ai._engine import Deal, Rules, View


class Observed(NamedTuple):
    """Views as arrays, with a row for each.

    Attributes:
        observations: (n, 352), as from `View.observation`.
        legal: (n, 42): whether each action is legal.
        events: (n, 87, 2), as from `View.events`.
    """

    observations: NDArray[np.int16]
    legal: NDArray[np.bool_]
    events: NDArray[np.int8]


def observe(views: Iterable[View]) -> Observed:
    """Each view's `observation()`, its legal actions by id, and its `events()`."""
    return Observed(*_engine.observe_views(views))


class Networks:
    """The strongest shipped networks, or those that `weights` names. Each view must be of the player to act.

    They read the rules from each view. Giving `rules` checks beforehand that they were trained for those.
    """

    def __init__(
        self, weights: str | os.PathLike[str] | None = None, rules: Rules | str | None = None
    ) -> None:
        self._weights = weights
        self._agent = agent_with_weights(weights or "")
        if rules is not None:
            _engine.warn_of_other_rules(self._agent, Deal(0, rules=rules).rules)

    def policy(self, views: Iterable[View]) -> NDArray[np.float32]:
        """(n, 42): the chance of each action. In the playoff, the solver's card has it all."""
        return _engine.predict_actions(self._agent, views)

    def value(self, views: Iterable[View]) -> NDArray[np.float32]:
        """(n,): the margin in points still to come for each view's player, if the deal is played out."""
        return _engine.predict_margins(self._agent, views)

    def conceals(self, views: Iterable[View]) -> NDArray[np.float32]:
        """(n, 24): the chance that the opponent conceals at least one copy of each card."""
        return _engine.predict_concealed(self._agent, views)

    def __repr__(self) -> str:
        return f"<Networks {self._weights or 'shipped'}, checksum {self._agent.options['checksum']}>"
