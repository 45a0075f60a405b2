"""A built-in agent's deals against itself, as targets for a learner."""

import os
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import overload

import numpy as np
from numpy.typing import NDArray

from pinochle_ai._agents.specs import changed_options, named_options, names_a_file, with_options
from pinochle_ai._common.files import replacing
from pinochle_ai._common.numbers import cores, whole_number
from pinochle_ai._common.progress import progress_bar
from pinochle_ai._engine import Agent, Deal, Rules, self_played

_FORMAT = 1
_MOST_DEALS_AT_ONCE = 100_000  # which take 8 GB


@dataclass(frozen=True, eq=False, repr=False)
class SelfPlay:
    """A row for each action, in the order of play, from the side of the player who took it.

    A forced action is not searched, and `random`, `greedy`, `policy` and `network` search none. Such a row
    has all of its `policy` on the action, and only NaN in `values`.

    Attributes:
        observations: (n, 352), as from `View.observation`.
        events: (n, 87, 2), as from `View.events`.
        legal: (n, 42): whether each action was legal.
        hidden: (n, 24): the copies of each card that the opponent really concealed.
        actions: The id of the action taken.
        policy: (n, 42): the search's chance for each action, as in `Analysis.policy`.
        values: (n, 42): each action's margin to come, in points, as in `Analysis.values`.
        to_come: The margin that really came, in points.
        players: Who acted, 0 or 1.
        deals: The deal's number, from 0. Split data by it, as the rows of one deal share their result.
        spec: The agent, with every option.
        rules: The rules' spec.
        seed: The seed that was given, or else drawn.
    """

    __module__ = "pinochle_ai"  # so that its pickles outlast any move of this file

    observations: NDArray[np.int16]
    events: NDArray[np.int8]
    legal: NDArray[np.bool_]
    hidden: NDArray[np.int16]
    actions: NDArray[np.int64]
    policy: NDArray[np.float32]
    values: NDArray[np.float32]
    to_come: NDArray[np.float32]
    players: NDArray[np.int8]
    deals: NDArray[np.int64]
    spec: str
    rules: str
    seed: int

    def __len__(self) -> int:
        return len(self.actions)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes every attribute by its name, and a `format` of 1, as a compressed .npz file."""
        contents = {field.name: getattr(self, field.name) for field in fields(self)}
        contents |= {"format": _FORMAT, "seed": np.uint64(self.seed)}
        with replacing(Path(path).expanduser()) as draft, draft.open("wb") as file:
            np.savez_compressed(file, **contents)

    def __repr__(self) -> str:
        return f"<SelfPlay: {len(self):,} actions of deals {self.deals[0]:,} to {self.deals[-1]:,}>"


@overload
def self_play(
    agent: str | Agent,
    deals: int = ...,
    seed: int | None = ...,
    *,
    rules: Rules | str | None = ...,
    workers: int | None = ...,
    progress: bool = ...,
    chunk: None = ...,
) -> SelfPlay: ...
@overload
def self_play(
    agent: str | Agent,
    deals: int = ...,
    seed: int | None = ...,
    *,
    rules: Rules | str | None = ...,
    workers: int | None = ...,
    progress: bool = ...,
    chunk: int,
) -> Iterator[SelfPlay]: ...
def self_play(
    agent: str | Agent,
    deals: int = 1000,
    seed: int | None = None,
    *,
    rules: Rules | str | None = None,
    workers: int | None = None,
    progress: bool = True,
    chunk: int | None = None,
) -> SelfPlay | Iterator[SelfPlay]:
    """Has a built-in agent play both sides of single deals, for points, and gives what it saw and found.

    Args:
        agent: Or its spec.
        deals: Each starts from 0-0, and is played out whatever the target.
        seed: Decides the decks and the agent's luck. Under an iteration budget, nothing else does.
        workers: Threads; by default one for each core.
        progress: Show it on standard error.
        chunk: Gives an iterator instead, which plays so many deals at a time. A deal takes 80 kB.
    """
    player, terms = _playing_for_points(agent), Deal(0, rules=rules).rules
    total = whole_number("deals", deals, 1, 10**12)
    size = total if chunk is None else whole_number("chunk", chunk, 1, _MOST_DEALS_AT_ONCE)
    if size > _MOST_DEALS_AT_ONCE:
        raise ValueError(f"{total:,} deals are too many to hold at once: pass chunk=1000, and loop over them")
    luck = secrets.randbits(64) if seed is None else whole_number("seed", seed, 0, 2**64 - 1)
    threads = cores() if workers is None else whole_number("workers", workers, 1, 1024)

    def chunks() -> Iterator[SelfPlay]:
        with progress_bar("deals", shown=progress) as show:
            for first in range(0, total, size):

                def tell(done: int, before: int = first) -> None:
                    show(before + done, total, threads)

                count = min(size, total - first)
                yield SelfPlay(
                    *self_played(player, terms, luck, first, count, threads, tell),
                    player.spec,
                    str(terms),
                    luck,
                )

    if chunk is not None:
        return chunks()
    [whole] = chunks()
    return whole


def _playing_for_points(given: str | Agent) -> Agent:
    if not isinstance(given, str | Agent) or (isinstance(given, str) and names_a_file(given)):
        raise TypeError(f"self_play takes a built-in agent or its spec, not {given!r}")
    agent = Agent(given, 0) if isinstance(given, str) else given
    if agent.options.get("objective", "points") == "points":
        return agent
    if "objective" in (named_options(given) if isinstance(given, str) else changed_options(agent)):
        raise ValueError("self_play plays single deals for points, so it takes no objective=match")
    weights = Path(os.fsdecode(agent._weights_file))
    return Agent._located(with_options(agent.spec, {"objective": "points"}), 0, lambda _: weights)
