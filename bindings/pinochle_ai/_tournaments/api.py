"""The public functions."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, closing

from pinochle_ai._engine import Rules
from pinochle_ai._tournaments.entrants.plan import MOST_PAIRS, Plan, whole_number
from pinochle_ai._tournaments.games.coordinator import Coordinator
from pinochle_ai._tournaments.games.pools import open_pool
from pinochle_ai._tournaments.games.survey import surveyed
from pinochle_ai._tournaments.results import Results
from pinochle_ai._tournaments.statistics.findings import anchor_index
from pinochle_ai._tournaments.store.store import Store


def tournament(
    agents: Iterable[object] | Mapping[str, object],
    *,
    pairs: int = 100,
    unit: str = "match",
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
) -> Results:
    """Plays mirrored pairs of games (the same decks, seats swapped) between each two agents.

    Args:
        agents: Specs, `Agent` objects, or classes or objects with `act(view)`; a dict also names them.
        pairs: For each pairing.
        unit: What a game is: a "match" or a single "deal".
        rules: `Rules` or their spec.
        scores: The starting scores, by seat.
        seed: Decides every deck and every agent's seed, whatever the number of workers.
        gauntlet: Play only the first agent against each of the others.
        anchor: The name of the agent rated 0; by default the last, and in tables the last of the best linked.
        timeout: Seconds that a Python agent may take over an action before it forfeits the game.
        db: An SQLite file for the deals. The same call resumes it, and more `pairs` extend it.
        workers: Processes on this machine; by default one for each core.
        scheduler: The address of a Dask scheduler to play on instead.
        progress: Show progress on standard error.
    """
    pairs = whole_number("pairs", pairs, 1, MOST_PAIRS)
    plan = Plan.checked(
        agents, unit=unit, rules=rules, scores=scores, seed=seed, timeout=timeout, gauntlet=gauntlet
    )
    anchor_index([entrant.name for entrant in plan.entrants], anchor)
    plan = surveyed(plan)
    with ExitStack() as stack:
        pool = stack.enter_context(open_pool(workers, scheduler))
        store = Store(db, plan.description())
        if db is not None:  # a temporary one is left to the results
            stack.callback(store.close)
        bar = None
        if progress:
            from pinochle_ai._tournaments.reports.progress import progress_bar

            bar = stack.enter_context(progress_bar())
        Coordinator(plan, store, pool, pairs).run(bar)
        return Results(store, pairs, anchor)


def load_results(db: str | os.PathLike[str], *, anchor: str | None = None) -> Results:
    """The results of all that a tournament's database holds, even while it is being played."""
    with closing(Store(db)) as store:
        return Results(store, anchor=anchor)
