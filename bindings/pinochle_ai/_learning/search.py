"""A search that your own loop drives. docs/tasks/own-search.md walks through it."""

import ctypes
import os
import warnings
from collections.abc import Iterable
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pinochle_ai._agents.specs import changed_options, named_options
from pinochle_ai._engine import Agent, Analysis, Deal, OpenSearch, View
from pinochle_ai._learning.arguments import ActionLike, actions_in, listed, numbers
from pinochle_ai._learning.leaves import Leaves
from pinochle_ai._learning.rollouts import networks_for
from pinochle_ai._learning.tree import Tree

_ACTIONS = 42
# The rest of an agent's options say how to value leaves and how to spend time, which is up to the caller.
_OPTIONS = {"iterations", "objective", "root", "considered", "selection", "exploration", "memory"}
_OPTIONS |= {"enumerate", "inference", "expand", "depth", "particles", "prior", "weights"}
_SIGNATURE = "score(mean, visits, availability, log_availability, prior, variance), all of them doubles"
_NO_PRIORS = np.zeros(0, np.float32)

_Worlds = Iterable[Deal] | Iterable[Iterable[Deal]]


class Search:
    """ISMCTS on one view or many, a batch at a time: `select` leaves, value them as you like, and `backup`.

    Args:
        view: Of the player to act, or a list of such views. Each is a root, whose result does not depend on
            the others. There may be 100,000.
        spec: `ismcts` with its options for the root, the tree and the worlds. `iterations` is each root's
            budget. Under `root=select` there is none unless you name it. It takes `root`, `considered`,
            `iterations`, `selection`, `exploration`, `objective`, `memory`, `expand`, `depth`, `enumerate`,
            `inference`, `particles`, `prior` and `weights`. Your loop decides the rest.
        seed: The same seed and the same calls give the same search.
        worlds: Deals that fit the view, to search in instead of sampled ones. For many views, a list each.
        weights: How often each of those worlds should come.
        selection: A rule of your own, as a Numba `cfunc` or a ctypes function: from a child's mean, visits,
            availability, the log of that, prior and variance to its score, all doubles. The mean is in
            points. Each action is tried once before the rule is asked, unless the spec has `selection=puct`:
            an untried action then has no visits and its siblings' mean. A score of NaN never wins.
    """

    def __init__(
        self,
        view: View | Iterable[View],
        spec: str = "ismcts",
        seed: int | None = None,
        *,
        worlds: _Worlds | None = None,
        weights: ArrayLike | None = None,
        selection: object = None,
    ) -> None:
        agent = Agent(spec, seed)
        views, given = _roots(view, worlds, weights)
        self._selection = selection  # its code must live as long as the search
        has_budget = "iterations" in named_options(spec)
        self._search = OpenSearch(views, given, agent, has_budget, _address_of(selection))
        self._roots = len(views)
        self._networks_for = cache(partial(networks_for, weights=os.fsdecode(agent._weights_file)))
        self._leaves: Leaves | None = None
        if unused := sorted(changed_options(agent).keys() - _OPTIONS):
            warnings.warn(
                f"a Search makes no use of {', '.join(unused)}: your loop decides that", stacklevel=2
            )

    @property
    def leaves(self) -> Leaves | None:
        """Those that wait for their backup. After Ctrl-C in a `select`, those that it had chosen."""
        if self._leaves is None and (waiting := self._search.leaves()):
            self._leaves = Leaves(self._search, waiting, self._networks_for)
        return self._leaves

    def select(
        self,
        count: int | None = None,
        *,
        actions: ArrayLike | Iterable[ActionLike] | None = None,
        worlds: ArrayLike | None = None,
        roots: ArrayLike | None = None,
    ) -> Leaves:
        """Descends up to `count` times from each root, away from the leaves that wait for a value.

        Under `halving` and `gumbel` a root stops at the end of its round. Once its budget is spent it
        gives no leaves. One call may give 4,000,000.

        Under `gumbel`, and under `selection=puct` with `root=select`, the first leaf is the root itself, so
        that you can give it a prior. With `prior=on` the shipped policy gives the priors instead.

        Args:
            actions: In place of a count, the root action of each leaf.
            worlds: The place of each leaf's world, among those that the search was given for its root.
            roots: The place of each leaf's root, if there are several. Whichever of `actions` and `worlds`
                you leave out, the search chooses. An action's first visit to a world has the same luck as any
                other action's first, and so on.
        """
        if (count is None) == (actions is None and worlds is None and roots is None):
            raise TypeError("select takes a count, or else the leaves' actions, worlds or roots")
        if count is None and roots is None and self._roots > 1:
            raise ValueError("this search has several roots, so give each leaf's as roots=")
        if not self._leaves:  # none wait, or they are empty
            self._leaves = None
        if count is None:
            self._search.select_forced(*_columns(0 if roots is None else roots, actions, worlds))
        else:
            self._search.select(count)
        assert self.leaves is not None
        return self.leaves

    def backup(self, values: ArrayLike, priors: ArrayLike | None = None) -> NDArray[np.float32]:
        """Takes each leaf's player's margin to come, and for PUCT or Gumbel an (n, 42) array of chances.

        Returns what each leaf then means for its root's player: their margin to come from the root, or
        under `objective=match` their chance to win. A wrong shape or a NaN raises, and changes nothing.
        """
        if self.leaves is None:
            raise ValueError("no leaves wait for a backup: call select() first")
        count = len(self.leaves)
        to_come = numbers(values, "values", (count,))
        chances = _NO_PRIORS if priors is None else numbers(priors, "priors", (count, _ACTIONS))
        if priors is not None and not self._search.uses_priors():
            warnings.warn(
                "priors count only with selection=puct, root=gumbel or a rule of your own", stacklevel=2
            )
        results = self._search.back_up(to_come, chances)
        self._leaves = None
        return results

    def follow(
        self, view: View | Iterable[View], *, worlds: _Worlds | None = None, weights: ArrayLike | None = None
    ) -> None:
        """Moves each root on to a later view of its player, with a new budget and what lay below it."""
        self._search.follow(*_roots(view, worlds, weights))
        self._leaves = None

    def analyses(self) -> list[Analysis]:
        """What it has found so far at each root, as from `agent.analyse`."""
        return self._search.analyses()

    def analysis(self) -> Analysis:
        """The same, for a search of one view."""
        if self._roots > 1:
            raise ValueError(f"this search has {self._roots:,} roots: call analyses()")
        return self.analyses()[0]

    def tree(self, root: int = 0) -> Tree:
        """A copy of that root's tree, as arrays by node."""
        return Tree(*self._search.tree(root))

    def __repr__(self) -> str:
        found = self.analyses()
        roots = f"{self._roots:,} roots, " if self._roots > 1 else ""
        iterations, nodes = sum(one.iterations for one in found), sum(one.nodes for one in found)
        return f"<Search of {roots}{iterations:,} iterations, {nodes:,} nodes>"


def _roots(view: Any, worlds: Any, weights: Any) -> tuple[list[View], list[tuple[list[Deal], list[float]]]]:
    """The views, and for each any worlds with their weights."""
    is_list = isinstance(view, Iterable) and not isinstance(view, str)
    if not (views := list(view) if is_list else [view]):
        raise ValueError("there are no views to search")
    if worlds is None:
        if weights is not None:
            raise ValueError("weights are for worlds of your own; the networks' weights go in the spec")
        return views, []
    if not is_list:
        return views, [_weighted(worlds, weights, "")]
    lists = listed(worlds, "worlds", "lists of Deals")
    rows = [None] * len(lists) if weights is None else listed(weights, "weights", "lists of numbers")
    if not len(views) == len(lists) == len(rows):
        raise ValueError(f"each of the {len(views):,} views needs a list of worlds, and of any weights")
    return views, [_weighted(*both, f"root {n}'s ") for n, both in enumerate(zip(lists, rows, strict=True))]


def _weighted(worlds: object, weights: ArrayLike | None, whose: str) -> tuple[list[Deal], list[float]]:
    if not (deals := listed(worlds, f"{whose}worlds", "Deals")):
        raise ValueError(f"{whose}worlds is empty")
    if weights is None:
        return deals, []
    return deals, numbers(weights, f"{whose}weights", (len(deals),)).astype(float).tolist()


def _columns(roots: Any, actions: Any, worlds: Any) -> list[NDArray[Any]]:
    """With a row for each leaf, or empty where it is left to the search. One value stands for all rows."""
    if actions is not None and np.asarray(actions).dtype.kind not in "iu":
        is_one = isinstance(actions, str) or not isinstance(actions, Iterable)
        ids = [int(action) for action in actions_in([actions] if is_one else actions)]
        actions = ids[0] if is_one else ids
    named = {"roots": roots, "actions": actions, "worlds": worlds}
    given = {name: np.asarray(column) for name, column in named.items() if column is not None}
    for name, column in given.items():
        if column.ndim > 1 or (column.size and column.dtype.kind not in "iu"):
            raise ValueError(f"{name} must be a flat array of integers, not {column.dtype} of {column.shape}")
    lengths = {name: len(column) for name, column in given.items() if column.ndim}
    if len(set(lengths.values())) > 1:
        raise ValueError("got " + " and ".join(f"{length} {name}" for name, length in lengths.items()))
    rows = max(lengths.values(), default=1)
    return [np.broadcast_to(given[name], rows) if name in given else np.zeros(0, int) for name in named]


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
