"""Checks that the learners' functions share."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pinochle_ai._engine import Action, Card

ActionLike = Action | Card | int | str


def numbers(given: ArrayLike, what: str, shape: tuple[int, ...]) -> NDArray[Any]:
    array = np.asarray(given)
    if array.dtype.kind not in "fiub":
        raise TypeError(f"{what} must be numbers, not {array.dtype}")
    if array.shape != shape:
        raise ValueError(f"{what} must have the shape {shape}, not {array.shape}")
    return array


def listed(given: object, what: str, items: str) -> list[Any]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise TypeError(f"{what} must be a list of {items}, not {type(given).__name__}")
    return list(given)


def actions_in(given: Iterable[ActionLike]) -> list[Action]:
    actions = []
    for row, action in enumerate(listed(given, "actions", "actions")):
        try:
            actions.append(Action(action))
        except (TypeError, ValueError) as error:
            raise type(error)(f"row {row} of the actions: {error}") from None
    return actions
