"""A pool on Dask distributed, whose scheduler plays a lost worker's batches again elsewhere."""

import contextlib
import logging
import time
from concurrent.futures import Future
from typing import Any

from pinochle_ai._extras import require
from pinochle_ai._tournaments.hosts import close_idle
from pinochle_ai._tournaments.referee import Batch, Played, play_batch

_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_COUNTS = 2


class ClusterPool:
    batch_seconds = 1.0

    def __init__(self, address: str) -> None:
        distributed = require("distributed", extra="dask")
        self._address = address
        try:
            self._client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ConnectionError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._workers, self._counted = 0, -float("inf")

    def workers(self) -> int:
        """Counted again and again, because a batch system starts and ends workers as it likes."""
        if time.monotonic() - self._counted > _SECONDS_BETWEEN_COUNTS:
            try:
                if self._client.status != "running":
                    raise OSError(f"the connection is {self._client.status}")
                self._workers = sum(self._client.nthreads().values())
            except (OSError, AttributeError) as error:  # a client that is reconnecting has no scheduler
                raise ConnectionError(f"lost the Dask scheduler at {self._address}") from error
            self._counted = time.monotonic()
        return self._workers

    def submit(self, batch: Batch) -> Future[tuple[Played, float]]:
        future: Future[tuple[Played, float]] = Future()

        def deliver(task: Any) -> None:
            try:
                future.set_result(task.result())
            except ValueError as error:
                future.set_exception(error)
            except BaseException as error:
                failure = f"the Dask cluster at {self._address} failed: {type(error).__name__}: {error}"
                future.set_exception(RuntimeError(failure))

        task = self._client.submit(play_batch, batch, pure=False)
        task.add_done_callback(deliver)
        return future

    def close(self) -> None:
        if self._client.status == "running":
            with contextlib.suppress(Exception):  # a worker that has gone has no agents left to stop
                self._client.run(close_idle, callback_timeout=1, on_error="ignore")
        # Closing a client that is trying to reconnect logs a traceback, and we report the loss ourselves.
        logger = logging.getLogger("distributed.client")
        disabled, logger.disabled = logger.disabled, True
        try:
            self._client.close()
        finally:
            logger.disabled = disabled
