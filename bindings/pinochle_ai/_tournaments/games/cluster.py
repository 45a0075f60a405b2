"""A pool on Dask distributed."""

import contextlib
import hashlib
import itertools
import logging
import time
import warnings
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

from pinochle_ai._agents.engine import SECONDS_TO_END
from pinochle_ai._agents.entrant import Entrant
from pinochle_ai._agents.host import close_idle
from pinochle_ai._agents.needs import ChangedFileError, Sent
from pinochle_ai._common.extras import require
from pinochle_ai._common.text import say
from pinochle_ai._storage.store import Played
from pinochle_ai._tournaments.games.referee import Batch, play_batch

_ATTEMPTS = 5  # at a batch that the scheduler gives up, as it does when a few workers have died with it
_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_COUNTS = 2
_LARGEST_SENT_FILE = 256 << 20  # the scheduler holds each one


class ClusterPool:
    batch_seconds = 1.0

    def __init__(self, address: str) -> None:
        distributed = require("distributed", extra="dask")
        self._address, self._killed_worker = address, distributed.KilledWorker
        try:
            self._client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ConnectionError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._workers, self._counted = -1, -float("inf")
        # An adaptive cluster grows only while its workers have more waiting than its target duration.
        dask = require("dask", extra="dask")
        target = dask.utils.parse_timedelta(dask.config.get("distributed.adaptive.target-duration"))
        self.backlog_seconds: float = 2.5 * target
        self._files: dict[str, Any] = {}  # the tasks that hold them, by checksum
        self._order = itertools.count()

    def workers(self) -> int:
        """Counted again and again, because a batch system starts and ends workers as it likes."""
        if time.monotonic() - self._counted > _SECONDS_BETWEEN_COUNTS:
            try:
                if self._client.status != "running":
                    raise OSError(f"the connection is {self._client.status}")
                workers = sum(self._client.nthreads().values())
            except (OSError, AttributeError) as error:  # a client that is reconnecting has no scheduler
                raise ConnectionError(f"lost the Dask scheduler at {self._address}") from error
            if workers == 0 and self._workers != 0:
                say(f"The scheduler at {self._address} has no workers; waiting for some.")
            self._workers, self._counted = workers, time.monotonic()
        return self._workers

    def submit(self, batch: Batch) -> Future[tuple[Played, float]]:
        future: Future[tuple[Played, float]] = Future()

        priority = -next(self._order)  # the oldest first, as pairs are stored in order
        files = {key: task for entrant in batch.entrants for key, task in self._sent(entrant).items()}

        def send(attempt: int) -> None:
            task = self._client.submit(
                _play, batch, list(files), *files.values(), pure=False, priority=priority
            )
            task.add_done_callback(partial(deliver, attempt))

        def deliver(attempt: int, task: Any) -> None:
            try:
                try:
                    future.set_result(task.result())
                except self._killed_worker:
                    if attempt == _ATTEMPTS:
                        raise RuntimeError(f"a batch lost its worker {_ATTEMPTS} times") from None
                    self._client.retry([file for file in files.values() if file.status == "error"])
                    send(attempt + 1)
            except ValueError as error:
                future.set_exception(error)
            except BaseException as error:
                failure = f"the Dask cluster at {self._address} failed: {type(error).__name__}: {error}"
                future.set_exception(RuntimeError(failure))

        send(1)
        return future

    def _sent(self, entrant: Entrant) -> dict[str, Any]:
        """Each file is a task, not scattered data, so that it outlives the workers that have it."""
        checksums = entrant.needs.checksums
        for path, checksum in checksums.items():
            if checksum not in self._files:
                self._files[checksum] = self._send(entrant, path, checksum)
        return {checksum: self._files[checksum] for checksum in checksums.values() if self._files[checksum]}

    def _send(self, entrant: Entrant, path: Path, checksum: str) -> Any:
        try:
            if path.stat().st_size > _LARGEST_SENT_FILE:
                return None
            contents = path.read_bytes()
        except OSError:
            raise ChangedFileError(entrant.name, path) from None
        if hashlib.sha256(contents).hexdigest() != checksum:
            raise ChangedFileError(entrant.name, path)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(bytes, contents, key=f"file-{checksum}")

    def close(self) -> None:
        if self._client.status == "running":
            with contextlib.suppress(Exception):  # a worker that has gone has no agents left to stop
                self._client.run(close_idle, callback_timeout=2 * SECONDS_TO_END, on_error="ignore")
        # Closing a client that is trying to reconnect logs a traceback, and we report the loss ourselves.
        logger = logging.getLogger("distributed.client")
        disabled, logger.disabled = logger.disabled, True
        try:
            self._client.close()
        finally:
            logger.disabled = disabled


def _play(batch: Batch, checksums: list[str], *contents: bytes) -> tuple[Played, float]:
    scratch = Path(require("distributed", extra="dask").get_worker().local_directory, "pinochle")
    return play_batch(batch, Sent(dict(zip(checksums, contents, strict=True)), scratch.absolute()))
