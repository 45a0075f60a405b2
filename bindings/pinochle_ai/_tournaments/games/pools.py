"""Where batches are played: processes on this machine, or a Dask cluster."""

import os
import queue
import resource
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from typing import Protocol

from pinochle_ai._agents.child import Child
from pinochle_ai._agents.command import Command
from pinochle_ai._agents.engine import SECONDS_TO_END, let_finish
from pinochle_ai._agents.process import ATTEMPTS, ChildDiedError
from pinochle_ai._common.numbers import cores, whole_number
from pinochle_ai._storage.store import Played
from pinochle_ai._tournaments.games.referee import Batch, play_batch

MOST_WORKERS = 1024
_FILES_A_WORKER = 2  # its channel and its log
_SPARE_FILES = 64


class Pool(Protocol):
    batch_seconds: float  # how long a batch must take for its overhead not to matter
    backlog_seconds: float  # how much work it wants to see waiting for each worker

    def workers(self) -> int: ...
    def submit(self, batch: Batch) -> Future[tuple[Played, float]]: ...
    def close(self) -> None: ...


@contextmanager
def open_pool(workers: int | None, scheduler: str | None) -> Iterator[Pool]:
    pool: Pool
    if scheduler is None:
        pool = LocalPool(cores() if workers is None else whole_number("workers", workers, 1, MOST_WORKERS))
    elif workers is None:
        from pinochle_ai._tournaments.games.cluster import ClusterPool

        pool = ClusterPool(scheduler)
    else:
        raise ValueError("give workers or a scheduler, not both: a cluster brings its own workers")
    with closing(pool):
        yield pool


def _allow_files(workers: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = len(os.listdir("/dev/fd")) + _SPARE_FILES + _FILES_A_WORKER * workers  # noqa: PTH208
    if hard != resource.RLIM_INFINITY and needed > hard:
        raise ValueError(
            f"{workers:,} workers need {needed:,} open files, and the limit is {hard:,}: "
            "use fewer, or have the limit raised (ulimit -n)"
        )
    if soft != resource.RLIM_INFINITY and needed > soft:
        resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))


def _end_on_signal() -> None:
    """In a worker."""
    signal.signal(signal.SIGUSR1, lambda *_: os._exit(not let_finish()))


class LocalPool:
    """Processes rather than threads, because only a process can be stopped in the middle of a search."""

    batch_seconds = 0.1
    backlog_seconds = 0.0

    def __init__(self, workers: int) -> None:
        _allow_files(workers)
        self._workers = workers
        self._threads = ThreadPoolExecutor(workers)  # each waits for one child
        self._idle: queue.SimpleQueue[Child] = queue.SimpleQueue()
        self._children: list[Child] = []
        self._starting = threading.Lock()  # as that takes more files for a moment
        self._closed = self._has_engines = False

    def workers(self) -> int:
        return self._workers

    def submit(self, batch: Batch) -> Future[tuple[Played, float]]:
        self._has_engines |= any(isinstance(entrant.code, Command) for entrant in batch.entrants)
        return self._threads.submit(self._play, batch)

    def close(self) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        try:
            deadline = time.monotonic() + SECONDS_TO_END + 1
            for child in (finishing := self._children[:] if self._has_engines else []):
                child.send_signal(signal.SIGUSR1)
            for child in finishing:
                child.ends_by(deadline)
        finally:
            for child in self._children[:]:
                child.kill()
            self._threads.shutdown()
            for child in self._children:
                child.close()

    def _play(self, batch: Batch) -> tuple[Played, float]:
        ending = "stopped"
        for _ in range(ATTEMPTS):
            child = self._living_child()
            if (
                child is None or self._closed
            ):  # checked after the child is listed, so that `close` cannot miss it
                break
            try:
                child.call(_end_on_signal)
                played = child.call(play_batch, batch)
            except ChildDiedError as error:
                ending = str(error)
            else:
                self._idle.put(child)
                return played
        a, b = batch.entrants
        raise RuntimeError(f"a worker died {ATTEMPTS} times ({ending}) playing {a.name} against {b.name}")

    def _living_child(self) -> Child | None:
        with suppress(queue.Empty):
            while not (child := self._idle.get_nowait()).alive:
                pass
            return child
        with self._starting:
            if self._closed:
                return None
            self._children.append(child := Child())
        return child
