"""A search that your own loop drives. docs/extending.md walks through it."""

import ctypes
import warnings
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pinochle_ai._agents.specs import changed_options
from pinochle_ai._engine import Agent, Analysis, Deal, OpenLeaves, OpenSearch, View
from pinochle_ai._learning.tree import Tree

_ACTIONS = 42
_ROLLOUTS = ("random", "greedy", "policy")
# The rest of an agent's options say how long to search and how to value leaves, which is up to the caller.
_OPTIONS = {
    "objective",
    "selection",
    "exploration",
    "memory",
    "enumerate",
    "inference",
    "expand",
    "depth",
    "particles",
    "prior",
    "weights",
}
_SIGNATURE = "score(mean, visits, availability, log_availability, prior, variance), all of them doubles"


class Leaves:
    """The positions that a `select` has reached. Each array has a row a leaf, for its player to act."""

    def __init__(self, search: OpenSearch, leaves: OpenLeaves, count: int) -> None:
        self._search, self._leaves, self._count = search, leaves, count

    def __len__(self) -> int:
        return self._count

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
        """(n, 87, 2), as from `view.events()`. The opponent's past is made up to fit each world."""
        return self._leaves.events()

    @cached_property
    def hidden(self) -> NDArray[np.int16]:
        """(n, 24): the copies of each card that the other player conceals in that world."""
        return self._leaves.hidden()

    def rollout(self, policy: str = "random") -> NDArray[np.float32]:
        """The margin still to come for each leaf's player, when "random", "greedy" or "policy" plays on."""
        if policy not in _ROLLOUTS:
            raise ValueError(f"unknown rollout {policy!r}; the rollouts are {', '.join(_ROLLOUTS)}")
        return self._search.roll_out(self._leaves, _ROLLOUTS.index(policy))

    def __repr__(self) -> str:
        return f"<{self._count:,} leaves>"


class Search:
    """ISMCTS on a view, a batch at a time: `select` leaves, value them as you like, and `backup`.

    Args:
        view: Of the player to act.
        spec: `ismcts` with its options for the tree and the worlds.
        seed: The same seed and the same calls give the same search.
        worlds: Deals that fit the view, to search in instead of sampled ones.
        weights: How often each of those worlds should come.
        selection: A rule of your own, as a Numba `cfunc` or a ctypes function: from a child's mean, visits,
            availability, the log of that, prior and variance to its score, all doubles.
    """

    def __init__(
        self,
        view: View,
        spec: str = "ismcts",
        seed: int | None = None,
        *,
        worlds: Iterable[Deal] | None = None,
        weights: ArrayLike | None = None,
        selection: object = None,
    ) -> None:
        agent = Agent(spec, seed)
        self._selection = selection  # its code must live as long as the search
        self._search = OpenSearch(view, agent, *_own_worlds(worlds, weights), _address_of(selection))
        self._leaves: Leaves | None = None
        if unused := sorted(changed_options(agent).keys() - _OPTIONS):
            warnings.warn(
                f"a Search makes no use of {', '.join(unused)}: your loop decides that", stacklevel=2
            )

    @property
    def leaves(self) -> Leaves | None:
        """Those that wait for their backup."""
        return self._leaves

    def select(self, count: int) -> Leaves:
        """Descends so many times, each in a new world and away from the leaves that wait for a value."""
        self._leaves = Leaves(self._search, self._search.select(count), int(count))
        return self._leaves

    def backup(self, values: ArrayLike, priors: ArrayLike | None = None) -> None:
        """Takes the points still to come for each leaf's player, and for PUCT an (n, 42) array of chances."""
        if self._leaves is None:
            raise ValueError("no leaves wait for a backup: call select() first")
        count = len(self._leaves)
        margins = _numbers(values, "values", (count,))
        chances = _NO_PRIORS if priors is None else _numbers(priors, "priors", (count, _ACTIONS))
        if priors is not None and not self._search.uses_priors():
            warnings.warn("priors count only with selection=puct, or a rule of your own", stacklevel=2)
        self._search.back_up(margins, chances)
        self._leaves = None

    def follow(
        self, view: View, *, worlds: Iterable[Deal] | None = None, weights: ArrayLike | None = None
    ) -> None:
        """Moves on to a later view of the same player, and keeps the subtree of the actions taken since."""
        self._search.follow(view, *_own_worlds(worlds, weights))

    def analysis(self) -> Analysis:
        """What it has found so far, as from `agent.analyse`."""
        return self._search.analysis()

    def tree(self) -> Tree:
        """A copy of the tree, as arrays by node."""
        return Tree(*self._search.tree())

    def __repr__(self) -> str:
        found = self.analysis()
        return f"<Search of {found.iterations:,} iterations, {found.nodes:,} nodes>"


_NO_PRIORS = np.zeros(0, np.float32)


def _numbers(given: ArrayLike, what: str, shape: tuple[int, ...]) -> NDArray[Any]:
    array = np.asarray(given)
    if array.dtype.kind not in "fiub":
        raise TypeError(f"{what} must be numbers, not {array.dtype}")
    if array.shape != shape:
        raise ValueError(f"{what} must have the shape {shape}, not {array.shape}")
    return array


def _own_worlds(worlds: Iterable[Deal] | None, weights: ArrayLike | None) -> tuple[list[Deal], list[float]]:
    if worlds is None:
        if weights is not None:
            raise ValueError("weights are for worlds of your own; the networks' weights go in the spec")
        return [], []
    if not (deals := list(worlds)):
        raise ValueError("worlds is empty")
    return deals, [] if weights is None else _numbers(weights, "weights", (len(deals),)).astype(
        float
    ).tolist()


def _address_of(selection: object) -> int:
    if selection is None:
        return 0
    function: Any = getattr(selection, "function", selection)  # in SciPy's LowLevelCallable
    function = getattr(function, "ctypes", function)  # in Numba's cfunc
    if not isinstance(function, ctypes._CFuncPtr):  # type: ignore[attr-defined]
        raise TypeError(
            f"selection must be a Numba cfunc or a ctypes function, not {type(selection).__name__}; "
            "a built-in rule goes in the spec, as in ismcts:selection=puct"
        )
    if function.restype is not ctypes.c_double or tuple(function.argtypes or ()) != (ctypes.c_double,) * 6:
        raise TypeError(f"selection must have the signature {_SIGNATURE}")
    if not (address := ctypes.cast(function, ctypes.c_void_p).value):
        raise ValueError("selection is a null pointer")
    return address
