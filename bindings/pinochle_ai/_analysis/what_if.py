"""One action against another, in the same worlds."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from pinochle_ai._agents.shapes import class_of, is_agent_class, is_agent_function
from pinochle_ai._agents.specs import AgentFile, construct, names_a_file
from pinochle_ai._agents.specs import agent as agent_of
from pinochle_ai._analysis.why import Why, why_from
from pinochle_ai._common.intervals import SWING, Interval, mean_of
from pinochle_ai._common.numbers import whole_number
from pinochle_ai._engine import Action, Agent, Card, Deal, View, best_other, derive_seed, what_if_endings

_WIN_SWING = 0.25  # about what SWING points are worth in the chance to win
_WORLDS = 1000
_FEWEST_WORLDS = 10
# The worlds of one inference are not independent, so an interval is over several inferences.
_INFERENCES = 16

_ActionLike = Action | Card | int | str


@dataclass(frozen=True)
class WhatIf:
    """What an action gains over another, for the player who takes it.

    Attributes:
        gain: In points of the deal's final margin. A deal stops when a player reaches the target, so near it
            read `win_gain`.
        gain_interval: Its 95% interval, as (low, high). For one position it is over the worlds. For several
            it is over the positions, which it takes to be independent, so take few from each deal.
        win_gain: In the chance to win the match, from -1 to 1.
        win_gain_interval: Its 95% interval.
        points: The mean final margin after each of the two actions.
        worlds: The number of worlds, of all the positions together.
        instead_of: The other action, for each position.
        gains: The gain in points, for each position. All weigh the same in `gain`.
        why: How much of `gain` comes from each side's melds, from the cards, and from the playoff.
    """

    gain: float
    gain_interval: Interval
    win_gain: float
    win_gain_interval: Interval
    points: tuple[float, float]
    worlds: int
    instead_of: tuple[Action, ...] = field(default=(), repr=False)
    gains: tuple[float, ...] = field(default=(), repr=False)
    why: Why = field(default=cast(Why, None), repr=False)  # an earlier release's pickle has none


def what_if(
    view: View | Deal | Iterable[View | Deal],
    action: _ActionLike | Iterable[_ActionLike],
    instead_of: _ActionLike | Iterable[_ActionLike] | None = None,
    *,
    agent: object = "policy",
    opponent: object = None,
    worlds: int | Iterable[Deal] | Iterable[Iterable[Deal]] | None = None,
    inference: bool = False,
    seed: int = 0,
    luck: bool = False,
) -> WhatIf:
    """Forces `action`, and then `instead_of`, in the same worlds, and lets agents finish the deal.

    Each player draws the same cards after both actions, whoever wins the tricks, which cancels much luck.

    Args:
        view: A position, or a list of them to pool. A `Deal` keeps both hands, and shuffles the stock.
        action: One for all the positions, or one for each.
        instead_of: The same. By default, what `champion` would play for points if `action` were barred.
        agent: Plays on for the player to act, and sees only what that player may know. A spec, an `Agent`, a
            function, a class that is made anew for each playout, or an object that plays them all. Your own
            runs in this process, is first asked in mid-deal, and gets no `finish`.
        opponent: Plays the other side; by default the same agent.
        worlds: How many for each position; by default 1,000 in all, and at least 10 each. Or deals that fit
            the view, and for a list of views a list of those for each.
        inference: Deals the unseen cards by what the opponent's play says of their hand, not uniformly. The
            worlds of one inference are not independent, so the interval is then over 16 inferences.
        seed: Decides the worlds and the agents' luck.
        luck: Takes the luck of the draws out of the points, which narrows their interval. It needs a history.
    """
    is_list = _is_list(view)
    starts: list[Any] = list(cast(Iterable[Any], view)) if is_list else [view]
    if not starts:
        raise ValueError("there are no positions")
    own = _side(agent)
    sides = own, own if opponent is None else _side(opponent)
    worlds = max(_WORLDS // len(starts), _FEWEST_WORLDS) if worlds is None else worlds
    rows = zip(
        starts,
        _for_each(action, "actions", len(starts)),
        _for_each(instead_of, "instead_of", len(starts)),
        _for_each(worlds, "lists of worlds", len(starts)) if is_list else [worlds],
        strict=True,
    )
    positions = []
    for row, given in enumerate(rows):
        with _naming(row, is_list):
            positions.append(_Position(*given, bool(inference), derive_seed(seed, row) if row else seed))
    found = []
    for row, position in enumerate(positions):
        with _naming(row, is_list):
            found.append(position.play(sides, bool(luck)))
    means = np.array([figures.mean(axis=0) for figures, _ in found])
    samples = found[0][0] if len(found) == 1 else means
    gains = samples[:, 0] - samples[:, 1]
    # An action cannot differ from itself. Once nothing is left to draw, only another position can surprise.
    chancy = any(one.action != one.other and (one.trick < 12 or len(positions) > 1) for one in positions)
    gain = mean_of(gains[:, 0].tolist(), chancy * SWING)
    win_gain = mean_of(gains[:, 1].tolist(), chancy * _WIN_SWING)
    first, second = samples[:, :, 0].mean(axis=0).tolist()
    declared = np.concatenate([declared for _, declared in found])
    return WhatIf(
        gain.mean,
        gain.interval,
        win_gain.mean,
        win_gain.within(-1, 1),
        (first, second),
        sum(position.count for position in positions),
        tuple(position.other for position in positions),
        tuple((means[:, 0, 0] - means[:, 1, 0]).tolist()),
        why_from([one.view for one in positions], gains[:, 2:], declared, gain if luck else None),
    )


class _Position:
    """The actions of all are checked before any is played."""

    def __init__(self, start: object, action: Any, other: Any, worlds: Any, infers: bool, seed: int) -> None:
        if not isinstance(start, View | Deal):
            raise TypeError(f"the start of a what-if must be a View or a Deal, not {type(start).__name__}")
        if isinstance(start, Deal) and (infers or _is_list(worlds)):
            raise ValueError("a Deal keeps both hands, so give a view to choose the worlds")
        if infers and _is_list(worlds):
            raise ValueError("give worlds of your own or ask for inference, not both")
        self._start, self._infers, self._seed = start, infers, seed
        self._worlds = list(worlds) if _is_list(worlds) else whole_number("worlds", worlds, 1, 1_000_000)
        self.count = self._worlds if isinstance(self._worlds, int) else len(self._worlds)
        if not self.count:
            raise ValueError("worlds is empty")
        self.view = start if isinstance(start, View) else start.view(start.player)
        if not (legal := self.view.legal_actions()):
            raise ValueError("the deal is over" if start.is_over else "it is not this player's turn")
        self.action = Action(action)
        for one in [self.action] + ([] if other is None else [Action(other)]):
            if one not in legal:
                raise ValueError(f"{one} is not legal: choose from {' '.join(map(str, legal))}")
        self.other = best_other(self.view, self.action, seed) if other is None else Action(other)
        self.trick = self.view.trick

    def play(self, sides: tuple[Any, Any], luck: bool) -> tuple[NDArray[Any], NDArray[Any]]:
        """As `what_if_endings`, but the figures are by independent samples."""

        def endings(worlds: int | list[Deal], seed: int) -> tuple[NDArray[Any], NDArray[Any]]:
            return what_if_endings(self._start, [self.action, self.other], *sides, worlds, seed, luck)

        if not self._infers:
            return endings(self._worlds, self._seed)
        found = []
        for number in range(runs := min(self.count, _INFERENCES)):
            seed = derive_seed(derive_seed(self._seed, 0), number)
            worlds = self.view.worlds(len(range(number, self.count, runs)), seed, inference=True)
            found.append(endings(worlds, seed))
        means = np.array([figures.mean(axis=0) for figures, _ in found])
        return means, np.concatenate([declared for _, declared in found])


def _is_list(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | bytes)


def _for_each(given: Any, what: str, positions: int) -> list[Any]:
    each = list(given) if _is_list(given) else [given] * positions
    if len(each) != positions:
        raise ValueError(f"got {len(each)} {what} for {positions} positions")
    return each


@contextmanager
def _naming(row: int, is_list: bool) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        if not is_list or type(error) not in (TypeError, ValueError):
            raise
        raise type(error)(f"position {row}: {error}") from error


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
    if callable(agent) and is_agent_function(agent):
        return partial(construct, class_of(agent), {})
    raise TypeError(
        f"an agent is a spec such as 'policy', a function of a view, "
        f"or a class or object with act(view), not {agent!r}"
    )
