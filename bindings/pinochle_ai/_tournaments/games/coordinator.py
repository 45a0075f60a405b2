"""Keeps a pool busy with batches of pairs, and stores them in order whatever order they finish in."""

import heapq
import time
import uuid
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field

from pinochle_ai._common.progress import Progress
from pinochle_ai._storage.store import Played, Store
from pinochle_ai._tournaments.games.lockstep import pairs_in_lockstep
from pinochle_ai._tournaments.games.pools import Pool
from pinochle_ai._tournaments.games.referee import Batch
from pinochle_ai._tournaments.plan import Plan

# Shown each batch in order. It may end the run by returning how many of the pairing's pairs to keep.
StopRule = Callable[[Played], int | None]

_SECONDS_BETWEEN_COMMITS = 0.25
_MOST_DEALS_A_BATCH = 4000
# Searches that share the vector lanes need so many pairs at once, which may take so long.
_PAIRS_AT_ONCE, _MOST_SECONDS_AT_ONCE = 8, 10.0
_MOST_DEALS_WAITING = 50_000  # behind a slow batch; this is what keeps memory flat
_MOST_DEALS_IN_BACKLOG = 300_000
_MOST_BATCHES_A_WORKER = 64
# A worker keeps the processes of users' agents, two for each, while they are known to fit in this.
_MEGABYTES_OF_HOSTS = 1000
_FEWEST_HOSTS, _MOST_HOSTS = 8, 48


def _hosts_kept(plan: Plan) -> int:
    largest = max(
        [1, *(entrant.megabytes or _MEGABYTES_OF_HOSTS for entrant in plan.entrants if entrant.code)]
    )
    return max(_FEWEST_HOSTS, min(int(_MEGABYTES_OF_HOSTS / largest), _MOST_HOSTS))


def _stages(plan: Plan, kept: int) -> list[tuple[int, int]]:
    """When each pairing is played. If a worker cannot keep every agent, two groups of them meet at a time.

    Otherwise each round of pairs would load them all again.
    """
    hosted = [number for number, entrant in enumerate(plan.entrants) if entrant.code]
    if plan.decks and hosted:  # each pairing has processes of its own
        return [(number * 4 // kept, 0) for number in range(len(plan.pairings))]
    size = kept // 4 if 2 * len(hosted) > kept else kept
    groups = {number: place // size for place, number in enumerate(hosted)}
    sides = ([groups[agent] for agent in pairing if agent in groups] or [0] for pairing in plan.pairings)
    return [(min(side), max(side)) for side in sides]


@dataclass
class _Lane:
    """One pairing's way from the pool to the store."""

    in_order: int  # pairs with no gap before them
    batch_size: int = 1
    waiting: dict[int, Played] = field(default_factory=dict)  # by first pair


class Coordinator:
    def __init__(self, plan: Plan, store: Store, pool: Pool, pairs: int) -> None:
        self._plan, self._store, self._pool, self._pairs = plan, store, pool, pairs
        self._run = uuid.uuid4().hex
        self._lanes = [_Lane(min(pairs, store.stored_pairs(n))) for n in range(len(plan.pairings))]
        self._hosts_kept = _hosts_kept(plan)
        self._many_roots = [
            not entrant.code and entrant.built_in()._searches_many_roots() for entrant in plan.entrants
        ]
        stages = _stages(plan, self._hosts_kept)
        # Each unfinished pairing's next pair, least first: a run that is cut short is still balanced.
        self._next = sorted(
            (stages[n], lane.in_order, n) for n, lane in enumerate(self._lanes) if lane.in_order < pairs
        )
        self._done = self._issued = sum(lane.in_order for lane in self._lanes)
        self._total = pairs * len(self._lanes)
        self._playing: dict[Future[tuple[Played, float]], Batch] = {}
        self._deals_waiting = 0
        self._unsaved: list[Played] = []
        self._workers = 0
        self._usual_seconds, self._usual_deals = pool.batch_seconds, 1.0  # of recent batches

    def run(self, progress: Progress | None = None, stop_rule: StopRule | None = None) -> None:
        committed = time.monotonic()
        try:
            while self._next or self._playing:
                self._workers = self._pool.workers()
                self._submit()
                if progress:
                    progress(self._done, self._total, self._workers)
                if time.monotonic() - committed >= _SECONDS_BETWEEN_COMMITS:
                    self._commit()
                    committed = time.monotonic()
                for future in wait(self._playing, _SECONDS_BETWEEN_COMMITS, FIRST_COMPLETED).done:
                    if self._receive(self._playing.pop(future), *future.result(), stop_rule):
                        return
        finally:
            self._commit()

    def _submit(self) -> None:
        workers = max(1, self._workers)
        backlog = workers * min(self._pool.backlog_seconds / self._usual_seconds, _MOST_BATCHES_A_WORKER)
        wanted = max(2 * workers, min(backlog, _MOST_DEALS_IN_BACKLOG / self._usual_deals))
        while self._next and len(self._playing) < wanted:
            if self._playing and self._deals_waiting > _MOST_DEALS_WAITING:
                return
            stage, start, pairing = heapq.heappop(self._next)
            fair_share = max(1, (self._total - self._issued) // workers)  # so that all finish together
            plan = self._plan
            a, b = (plan.entrants[index] for index in plan.pairings[pairing])
            step, size = pairs_in_lockstep((a, b)), min(self._lanes[pairing].batch_size, fair_share)
            stop = min(self._pairs, start + size + -(start + size) % step)
            if stop < self._pairs:
                heapq.heappush(self._next, (stage, stop, pairing))
            self._issued += stop - start
            batch = Batch(
                self._run,
                plan.conditions,
                (a, b),
                pairing,
                plan.pairing_seed(pairing),
                range(start, stop),
                self._hosts_kept,
                plan.decks[start - start % step : stop],
            )
            self._playing[self._pool.submit(batch)] = batch

    def _receive(self, batch: Batch, played: Played, seconds: float, stop_rule: StopRule | None) -> bool:
        """True when the stop rule ends the run."""
        lane, size = self._lanes[batch.pairing], len(batch.pairs)
        growth = min(8, self._pool.batch_seconds / seconds, _MOST_DEALS_A_BATCH / (len(played.deals) + 1))
        lane.batch_size = max(1, int(size * growth))
        many_roots = any(self._many_roots[agent] for agent in self._plan.pairings[batch.pairing])
        if many_roots and seconds / size * _PAIRS_AT_ONCE < _MOST_SECONDS_AT_ONCE:
            lane.batch_size += -lane.batch_size % _PAIRS_AT_ONCE
        self._usual_seconds += (seconds - self._usual_seconds) / 4
        self._usual_deals += (len(played.deals) + 1 - self._usual_deals) / 4
        lane.waiting[batch.pairs.start] = played
        self._deals_waiting += len(played.deals)
        self._done += size
        while (ready := lane.waiting.pop(lane.in_order, None)) is not None:
            self._deals_waiting -= len(ready.deals)
            if stop_rule and (keep := stop_rule(ready)) is not None:
                self._unsaved.append(ready.between(0, keep))
                return True
            self._unsaved.append(ready)
            lane.in_order += len(ready.pairs)
        return False

    def _commit(self) -> None:
        if self._unsaved:
            self._store.append(self._unsaved, self._workers)
            self._unsaved = []
