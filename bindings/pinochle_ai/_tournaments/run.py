"""A tournament from the checks before its first game to its results."""

import os
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from pinochle_ai._common.numbers import cores
from pinochle_ai._common.progress import Progress
from pinochle_ai._storage.store import Store
from pinochle_ai._tournaments.games.coordinator import Coordinator
from pinochle_ai._tournaments.games.luck import add_luck
from pinochle_ai._tournaments.games.pools import Pool, open_pool
from pinochle_ai._tournaments.plan import Plan
from pinochle_ai._tournaments.results import Results
from pinochle_ai._tournaments.resuming import check_play
from pinochle_ai._tournaments.statistics.sprt import SequentialTest


@dataclass(frozen=True)
class Run:
    plan: Plan
    store: Store
    pool: Pool
    threads: int
    test: SequentialTest | None

    def play(self, pairs: int, progress: Progress | None = None, anchor: str | None = None) -> Results:
        """Until each pairing has so many pairs, or the sequential test decides."""
        test = self.test
        coordinator = Coordinator(
            self.plan, self.store, self.pool, pairs
        )  # first, so that the test misses no pair
        if self.plan.conditions.luck:
            add_luck(self.store, pairs, self.threads, progress)
        if test:
            test.catch_up(self.store, pairs)
        if not (test and test.accepted):
            coordinator.run(progress, test.stop_rule(self.store) if test else None)
        if self.plan.conditions.luck and not test:  # for the pairs that another run has stored meanwhile
            add_luck(self.store, pairs, self.threads, progress)
        results = Results(self.store, test.pairs if test else pairs, anchor)
        for text in results._findings.time_warnings():
            warnings.warn(text, stacklevel=3)
        return results


@contextmanager
def opened(
    plan: Plan,
    db: str | os.PathLike[str] | None,
    workers: int | None,
    scheduler: str | None = None,
    test: SequentialTest | None = None,
) -> Iterator[Run]:
    """The plan must be surveyed. A file of other agents or settings is refused before it is written to."""
    with ExitStack() as stack:
        pool = stack.enter_context(open_pool(workers, scheduler))
        # The hypotheses are stored too: error rates do not survive moving them after a look at the games.
        store = Store(db, plan.description() | ({"sprt": test.hypotheses} if test else {}))
        if db is not None:  # a temporary one is left to the results
            stack.callback(store.close)
        earlier = plan.among_first(len(store.names))
        stored = [store.stored_pairs(pairing) for pairing in range(len(store.pairings))]
        if change := check_play(earlier, stored, store.games, len(store.runs()) - (test is None)):
            raise store.refusal(change)
        store.adopt()
        yield Run(plan, store, pool, workers or cores(), test)
