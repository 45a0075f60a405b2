"""A Python process that runs the functions sent to it, and that can be killed at any moment.

multiprocessing's own processes would not do: they run the user's script again, outlive a killed parent,
and cannot be started from a Dask worker.
"""

import contextlib
import os
import pickle
import select
import signal
import socket
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pinochle_ai._agents.process import Process, lifeline, soon_ready

_T = TypeVar("_T")

_START = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import serve; serve()"
# A function takes longer to name and to look up than the rest of a short message does.
_pickled, _unpickled = cache(pickle.dumps), cache(pickle.loads)


class _Channel:
    """multiprocessing's Connection takes several times as long over a short message."""

    def __init__(self, own: socket.socket) -> None:
        own.setblocking(True)  # whatever default a user has set
        self.socket, self._reader = own, os.fdopen(own.fileno(), "rb", closefd=False)

    def send(self, message: object) -> None:
        self.socket.sendall(pickle.dumps(message))

    def receive(self) -> Any:
        return pickle.load(self._reader)

    def close(self) -> None:
        self._reader.close()
        self.socket.close()


class Child(Process):
    def __init__(self, scratch: Path | None = None) -> None:
        lifeline()
        own, theirs = socket.socketpair()
        self._channel = _Channel(own)
        with theirs:
            super().__init__(
                [sys.executable, "-c", _START, str(theirs.fileno()), *map(os.path.abspath, sys.path)],
                scratch,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=os.environ | {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1"},
            )
        self._expect_answers_from(own.fileno())

    def call(self, function: Callable[..., _T], *arguments: Any, timeout: float | None = None) -> _T:
        """What the function returns or raises there. After TimeoutError or ChildDiedError it is gone."""
        try:
            self._channel.send((_pickled(function), arguments))
            answer = self._channel.receive() if self._answers_within(timeout) else None
        except (EOFError, OSError, pickle.UnpicklingError):
            self._died()
        if answer is None:
            self._timed_out()
        result: _T
        result, error = answer
        if error is not None:
            raise error
        return result

    def close(self) -> None:
        super().close()
        self._channel.close()


def serve() -> None:
    channel = _Channel(socket.socket(fileno=int(sys.argv[1])))
    channel.socket.set_inheritable(False)
    # Or an agent's own children would hide its death.
    os.register_at_fork(after_in_child=lambda: _forget(channel.socket))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # as an exception, it would seem the agent's own
    del sys.argv[1:]
    (events := select.poll()).register(channel.socket, select.POLLIN)
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            soon_ready(events)
            function, arguments = channel.receive()
            answer: tuple[object, Exception | None]
            try:
                answer = _unpickled(function)(*arguments), None
            except Exception as error:
                answer = None, error
            channel.send(answer)
    os._exit(0)


def _forget(own: socket.socket) -> None:
    """Without the reader's lock, which a thread that was not forked may hold."""
    if (descriptor := own.detach()) >= 0:
        os.close(descriptor)
