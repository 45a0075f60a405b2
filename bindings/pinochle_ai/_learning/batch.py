"""Thousands of deals stepped in one call."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pinochle_ai._engine import Agent, Card, Deal, DealBatch, Rules
from pinochle_ai._learning.arguments import listed

_PICKLE_FORMAT = 2


class _Fields(NamedTuple):
    observations: NDArray[np.int16]
    legal: NDArray[np.bool_]
    players: NDArray[np.int8]
    rewards: NDArray[np.int32]
    done: NDArray[np.bool_]


class Step(_Fields):
    """What a `BatchEnv` shows, with a row for each deal. It unpacks as its first five attributes.

    Where `done` is set, all that is for the player to act already shows the next deal. The arrays are new at
    each step.

    Attributes:
        observations: (size, 352): what the player to act knows, as from `View.observation`.
        legal: (size, 42): whether each action is legal for them.
        players: Who that is, 0 or 1. A player often acts twice or more in a row.
        rewards: (size, 2): the points that players 0 and 1 have just added to their scores. A turned dix
            comes with a deal's first step.
        done: Whether the deal has just ended.
        winners: Who has just won the match, or -1.
        events: (size, 87, 2), as from `View.events`, or None without `events=True`.
        hidden: (size, 24): the copies of each card that the other player conceals, or None without
            `hidden=True`.
    """

    winners: NDArray[np.int8]
    events: NDArray[np.int8] | None
    hidden: NDArray[np.int16] | None
    _endings: NDArray[np.int16]

    @cached_property
    def final_observations(self) -> NDArray[np.int16]:
        """Where `done` is set, the end of that deal for whoever took this step. Zeros elsewhere."""
        final = np.zeros_like(self.observations)
        final[self.done] = self._endings
        return final


def _step(fields: tuple[Any, ...], *more: Any) -> Step:
    step = Step(*fields)
    step.winners, step.events, step.hidden, step._endings = more
    return step


class BatchEnv:
    """`size` deals side by side. When one ends, the next takes its place.

    A pickle of it goes on exactly where it was.

    Args:
        size: The number of rows, up to a million.
        rules: `Rules` or their spec.
        events: Give each step the history of the player to act, as `step.events`.
        hidden: Give each step the cards that the other player conceals, as `step.hidden`, for a critic.
        opponent: A built-in agent or its spec, to play seat 1. Each step is then player 0's, and the two deal
            in turn. Without one you play both seats, and player 1 deals.
        decks: Deal these in turn, and then again, instead of shuffling.
        scores: Start each deal from these two, or each row's from its own two, and play to the target.
            Without them a deal starts from 0-0 and is played out.
        threads: To share the rows. The results are the same with any number.
    """

    __module__ = "pinochle_ai"  # so that its pickles outlast any move of this file

    def __init__(
        self,
        size: int,
        *,
        rules: Rules | str | None = None,
        events: bool = False,
        hidden: bool = False,
        opponent: Agent | str | None = None,
        decks: Iterable[str | Iterable[Card | str]] | None = None,
        scores: ArrayLike | None = None,
        threads: int = 1,
    ) -> None:
        if not isinstance(opponent, Agent | str | None):
            raise TypeError(f"opponent must be a built-in agent or its spec, not {type(opponent).__name__}")
        agent = Agent(opponent, 0) if isinstance(opponent, str) else opponent
        self._settings: tuple[Any, ...] = (
            size,
            rules,
            agent,
            _decks(decks),
            _scores(scores),
            threads,
            bool(events),
            bool(hidden),
            None,
        )
        self._batch = DealBatch(*self._settings)

    @classmethod
    def from_deals(
        cls, deals: Iterable[Deal], *, events: bool = False, hidden: bool = False, threads: int = 1
    ) -> Self:
        """Plays copies of these deals on from where they stand, whatever the target.

        The rewards count cards as they are won, so that they add up to the margin to come. A deal that has
        ended stays `done`, shows `pass` as legal and ignores its action. `reset` starts them all again.
        """
        starts = listed(deals, "deals", "Deals")
        for row, deal in enumerate(starts):
            if not isinstance(deal, Deal):
                raise TypeError(f"deal {row} must be a Deal, not {type(deal).__name__}")
        if not starts:
            raise ValueError("deals is empty")
        copies, batch = [deal.copy() for deal in starts], cls.__new__(cls)
        batch._settings = (
            len(copies),
            copies[0].rules,
            None,
            [],
            [],
            threads,
            bool(events),
            bool(hidden),
            copies,
        )
        batch._batch = DealBatch(*batch._settings)
        return batch

    def reset(self, seed: int | None = None) -> Step:
        """Deals afresh. The seed decides every deck, and the opponent's own luck, from here on."""
        return _step(*self._batch.reset(seed))

    def step(self, actions: ArrayLike) -> Step:
        """Takes one action id for each deal. If any is illegal, raises ValueError and changes nothing."""
        ids = np.asarray(actions)
        if ids.dtype.kind not in "iu" or ids.ndim != 1:
            raise ValueError(
                f"actions must be a flat array of integers, not {ids.dtype} of shape {ids.shape}"
            )
        return _step(*self._batch.step(ids))

    def __getstate__(self) -> tuple[Any, ...]:
        return _PICKLE_FORMAT, self._settings, self._batch.progress()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if state[0] not in (1, _PICKLE_FORMAT):
            raise ValueError(
                f"this pickle has format version {state[0]}, and this release reads 1 to {_PICKLE_FORMAT}"
            )
        version, settings, progress = state
        self._settings = (*settings, None) if version == 1 else settings
        self._batch = DealBatch(*self._settings)
        if progress is not None:
            self._batch.resume(*progress)


def _decks(decks: Iterable[str | Iterable[Card | str]] | None) -> list[str]:
    if decks is None:
        return []
    texts = []
    for number, deck in enumerate([decks] if isinstance(decks, str) else decks):
        try:
            texts.append(Deal(deck="" if deck is None else deck).deck)
        except ValueError as error:
            raise ValueError(f"deck {number}: {error}") from None
    if not texts:
        raise ValueError("decks is empty")
    return texts


def _scores(scores: ArrayLike | None) -> list[list[int]]:
    if scores is None:
        return []
    rows = np.asarray(scores)
    if rows.ndim not in (1, 2) or rows.shape[-1] != 2 or not rows.size:
        raise ValueError(f"scores must be two whole numbers, or two for each row, not of shape {rows.shape}")
    return list(rows.reshape(-1, 2).tolist())
