"""The public functions."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, nullcontext

from pinochle_ai._common.numbers import whole_number
from pinochle_ai._common.progress import progress_bar
from pinochle_ai._engine import Rules
from pinochle_ai._storage.configs import MOST_PAIRS
from pinochle_ai._storage.store import Store
from pinochle_ai._tournaments.decks import decks_from
from pinochle_ai._tournaments.plan import Plan
from pinochle_ai._tournaments.results import Results
from pinochle_ai._tournaments.run import opened
from pinochle_ai._tournaments.statistics.findings import anchor_index


def tournament(
    agents: Iterable[object] | Mapping[str, object],
    *,
    pairs: int | None = None,
    unit: str | None = None,
    rules: Rules | str | None = None,
    scores: Sequence[int] = (0, 0),
    seed: int = 0,
    gauntlet: bool = False,
    anchor: str | None = None,
    timeout: float = 30,
    db: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    luck: bool = False,
    decks: Iterable[object] | str | os.PathLike[str] | None = None,
) -> Results:
    """Plays mirrored pairs of games (the same decks, seats swapped) between each two agents.

    Args:
        agents: Specs, `Agent` objects, or classes or objects with `act(view)`; a dict also names them.
        pairs: For each pairing: by default 100, or one for each of `decks`.
        unit: What a game is: a "match", or a single "deal". The first is the default, except with `decks`.
        rules: `Rules` or their spec: by default "standard", or those of a file of `decks`.
        scores: The starting scores, by seat.
        seed: Decides every deck and every agent's seed, whatever the number of workers.
        gauntlet: Play only the first agent against each of the others.
        anchor: The name of the agent rated 0; by default the last, unless only sweeps link it to the rest.
        timeout: Seconds that a Python agent may take over an action before it forfeits the game.
        db: An SQLite file for the deals. The same call resumes it, and more `pairs` or agents extend it.
        workers: Processes on this machine; by default one for each core.
        scheduler: The address of a Dask scheduler to play on instead.
        progress: Show progress on standard error.
        luck: Also give the points a deal with the luck of the cards taken out.
        decks: One for each pair's first deal, as `Deal`s or their decks; or a file of decks or of deals.
    """
    given, rules = ([], rules) if decks is None else decks_from(decks, rules)
    pairs = whole_number("pairs", (len(given) or 100) if pairs is None else pairs, 1, MOST_PAIRS)
    if given and pairs > len(given):
        raise ValueError(f"{pairs:,} pairs need as many decks, and there are {len(given):,}")
    plan = Plan.checked(
        agents,
        unit=("deal" if given else "match") if unit is None else unit,
        rules=rules,
        scores=scores,
        seed=seed,
        timeout=timeout,
        gauntlet=gauntlet,
        luck=luck,
        decks=given,
    )
    anchor_index([entrant.name for entrant in plan.entrants], anchor)
    with opened(plan, db, workers, scheduler) as run, progress_bar() if progress else nullcontext() as bar:
        return run.play(pairs, bar, anchor)


def load_results(db: str | os.PathLike[str], *, anchor: str | None = None) -> Results:
    """The results of all that a tournament's database holds, even while it is being played."""
    with closing(Store(db)) as store:
        return Results(store, anchor=anchor)
