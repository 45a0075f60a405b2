"""Thousands of deals stepped in one call."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pinochle_ai._engine import DealBatch, Rules


class Step(NamedTuple):
    """One row for each deal. Where `done` is set, the first three already show the next deal."""

    observations: NDArray[np.int16]  # for the player to act; see docs/environments.md
    legal: NDArray[np.bool_]  # by action id
    players: NDArray[np.int8]  # who acts next
    rewards: NDArray[np.int32]  # the points that players 0 and 1 have just tallied
    done: NDArray[np.bool_]


class BatchEnv:
    """`size` deals side by side. Each starts from 0-0, is played out, and is then replaced by the next."""

    def __init__(self, size: int, *, rules: Rules | str | None = None) -> None:
        self._batch = DealBatch(size, rules)
        self._started = False

    def reset(self, seed: int | None = None) -> Step:
        """Deals afresh. The seed decides every deck from here on."""
        step = Step(*self._batch.reset(seed))
        self._started = True
        return step

    def step(self, actions: ArrayLike) -> Step:
        """Takes one action id for each deal. If any is illegal, raises ValueError and changes nothing."""
        if not self._started:
            raise ValueError("call reset() before step()")
        ids = np.asarray(actions)
        if ids.dtype.kind not in "iu" or ids.ndim != 1:
            raise ValueError(
                f"actions must be a flat array of integers, not {ids.dtype} of shape {ids.shape}"
            )
        return Step(*self._batch.step(ids))
