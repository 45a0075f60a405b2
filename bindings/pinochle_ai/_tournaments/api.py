"""The public functions."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from pinochle_ai._common.numbers import cores, whole_number
from pinochle_ai._common.progress import progress_bar
from pinochle_ai._engine import Rules
from pinochle_ai._storage.configs import MOST_PAIRS
from pinochle_ai._storage.merged import merged
from pinochle_ai._storage.store import Store
from pinochle_ai._tournaments.decks import decks_from
from pinochle_ai._tournaments.games.luck import add_luck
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
    skip_broken: bool = False,
) -> Results:
    """Plays mirrored pairs of games (the same decks, seats swapped) between each two agents.

    The same seed gives the same games on any workers, unless an agent has a budget in time. Agents' seeds go
    with the seats, so two copies of one agent split every pair. Each pairing has its own decks.

    Args:
        agents: From 2 to 200 specs, `Agent` objects, functions of a view, or classes or objects with
            `act(view)`. A folder enters each of its Python files whose name does not start with `_`. A dict
            also names them.
        pairs: The mirrored pairs of each two agents: by default 100, or one for each of `decks`.
        unit: What a game is: a "match", or a single "deal". The first is the default, except with `decks`. A
            deal goes to whoever reaches the target in it, or else scores more in it.
        rules: `Rules` or their spec: by default "standard", or those of a file of `decks`.
        scores: The starting scores of players 0 and 1. Player 1 deals first.
        seed: Decides every deck and every agent's seed, whatever the number of workers.
        gauntlet: Play only the first agent against each of the others.
        anchor: The name of the agent rated 0; by default the last, unless it won or lost all its games.
        timeout: Seconds that a Python agent may take over an action before it forfeits the game.
        db: An SQLite file for the deals. The same call resumes it, and more `pairs` or agents extend it.
        workers: Processes on this machine; by default one for each core.
        scheduler: The address of a Dask scheduler to play on instead.
        progress: Show progress on standard error.
        luck: Also give the points a deal with the luck of the cards taken out.
        decks: One for each pair's first deal, as `Deal`s or their decks; or a file with one deck to a line,
            an export or a database. The last two bring the rules that they were played under. A deck that a
            file repeats counts once, and there may be a million.
        skip_broken: Play on without the agents that cannot start, and warn of each.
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
    first = plan.entrants[0].name
    rearranges = skip_broken or any(entrant.in_folder for entrant in plan.entrants)
    plan, skipped = plan.without_broken(db) if skip_broken else (plan.surveyed(db), {})
    if len(plan.entrants) < 2 or (gauntlet and first in skipped):
        raise ValueError("\n".join([*skipped.values(), "That leaves no games to play."]))
    for reason in skipped.values():
        warnings.warn(f"{reason}. The others play without it", stacklevel=2)
    if rearranges and db is not None and Path(db).expanduser().exists():
        with (
            suppress(ValueError, OSError),
            closing(Store(db)) as stored,
        ):  # opening it to play says what is wrong
            plan = plan.following(
                [first, *stored.names] if gauntlet and stored.names[0] != first else stored.names
            )
    anchor_index([entrant.name for entrant in plan.entrants], anchor)
    with opened(plan, db, workers, scheduler) as run, progress_bar(shown=progress) as bar:
        results = run.play(pairs, bar, anchor)
    results.skipped = skipped
    return results


def load_results(
    db: str | os.PathLike[str],
    *more: str | os.PathLike[str],
    anchor: str | None = None,
    luck: bool = False,
    progress: bool = False,
) -> Results:
    """The results of all that a tournament's database holds, even while it is being played.

    Args:
        db: The file.
        *more: Further files, to rate together with it. They need the same rules, unit, scores and decks, and
            their order does not matter. Built-in agents with the same options are rated as one, and so are
            Python agents and engines with the same name and code. Games that two files share count once.
        anchor: The name of the agent rated 0.
        luck: Work out the luck of any deals that lack it, and store it in the files.
        progress: Show the progress of that on standard error.
    """
    with ExitStack() as stack:
        stores = [stack.enter_context(closing(Store(path))) for path in (db, *more)]
        for store in stores if luck else ():
            with progress_bar(shown=progress) as bar:
                add_luck(store, MOST_PAIRS, cores(), bar)
        if not more:
            return Results(stores[0], anchor=anchor)
        with closing(merged(stores)) as whole:
            return Results(whole, anchor=anchor, parts=[store.path for store in stores if store.path])
