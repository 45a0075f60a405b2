"""The positions that a search has reached, for your code to value."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pinochle_ai._engine import Agent, Deal, OpenLeaves, OpenSearch


class Leaves:
    """The positions that a `select` has reached. Each array has a row a leaf, for its player to act."""

    def __init__(
        self, search: OpenSearch, leaves: OpenLeaves, networks_for: Callable[[str], Agent | None]
    ) -> None:
        self._search, self._leaves, self._networks_for = search, leaves, networks_for

    def __len__(self) -> int:
        return self._leaves.size()

    @cached_property
    def observations(self) -> NDArray[np.int16]:
        """(n, 352), as from `view.observation()`."""
        return self._leaves.observations()

    @cached_property
    def legal(self) -> NDArray[np.bool_]:
        """(n, 42). Where the deal is over no action is legal, and a backup uses the real result."""
        return self._leaves.legal()

    @cached_property
    def players(self) -> NDArray[np.int8]:
        """(n,), 0 or 1."""
        return self._leaves.players()

    @cached_property
    def events(self) -> NDArray[np.int8]:
        """(n, 87, 2), as from `view.events()`. In a sampled world the opponent's past is made up."""
        return self._leaves.events()

    @cached_property
    def hidden(self) -> NDArray[np.int16]:
        """(n, 24): the copies of each card that the other player conceals in that world."""
        return self._leaves.hidden()

    @cached_property
    def roots(self) -> NDArray[np.int32]:
        """(n,): the place of each leaf's root among the search's views."""
        return self._leaves.roots()

    @cached_property
    def root_actions(self) -> NDArray[np.int32]:
        """(n,): the id of the first action on the way to each leaf, or -1 where it is the root itself."""
        return self._leaves.root_actions()

    def rollout(self, how: str = "random", *, solver: bool = False) -> NDArray[np.float32]:
        """(n,): each leaf's player's margin to come in one rollout, as `pa.rollouts` plays it."""
        return self._search.roll_out(self._leaves, how == "random", self._networks_for(how), bool(solver))

    def value(self) -> NDArray[np.float32]:
        """(n,): that margin by the value network, which sees both hands. In the playoff, the solver's."""
        return self._leaves.value(self._networks_for("policy"))

    def deals(self) -> list[Deal]:
        """A whole deal for each leaf, to play on in `pa.BatchEnv.from_deals` or by hand."""
        return self._leaves.deals()

    def __repr__(self) -> str:
        return f"<{len(self):,} leaves>"
