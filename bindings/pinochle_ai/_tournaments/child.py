"""A Python process that runs the functions sent to it, and that can be killed at any moment.

multiprocessing's own processes would not do: they run the user's script again, outlive a killed parent,
and cannot be started from a Dask worker.
"""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection, Pipe
from typing import Any, TypeVar

_T = TypeVar("_T")

_START = f"import sys; sys.path[:] = sys.argv[3:]; from {__name__} import serve; serve()"
_STANDARD_ERROR = 2


class ChildDiedError(RuntimeError):
    """Its text is how the process ended."""


class Child:
    def __init__(self) -> None:
        self._connection, theirs = Pipe()
        lifeline, self._lifeline = Pipe(duplex=False)
        with theirs, lifeline:
            descriptors = (theirs.fileno(), lifeline.fileno())
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, *map(str, descriptors), *map(str, sys.path)],
                pass_fds=descriptors,
                stdin=subprocess.DEVNULL,
                stdout=_STANDARD_ERROR,  # an agent's print() must not end up in --json
                env=os.environ | {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1"},
                process_group=0,  # Ctrl-C is for the coordinator alone
            )

    def call(self, function: Callable[..., _T], *arguments: Any, timeout: float | None = None) -> _T:
        """What the function returns or raises there. After TimeoutError or ChildDiedError it is gone."""
        try:
            self._connection.send((function, arguments, timeout))
            answer = self._connection.recv() if self._answers_within(timeout) else None
        except (EOFError, OSError):
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(1)  # let it end with its own status
            self.close()
            raise ChildDiedError(_ending(self._process.returncode)) from None
        if answer is None:
            self.close()
            raise TimeoutError
        result: _T
        result, error = answer
        if error is not None:
            raise error
        return result

    def _answers_within(self, timeout: float | None) -> bool:
        return timeout is None or self._connection.poll(timeout)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        """Safe while another thread is in `call`, which then raises ChildDiedError."""
        if self._process.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._connection.close()
        self._lifeline.close()


def _ending(status: int) -> str:
    return f"exit status {status}" if status >= 0 else f"signal {-status}"


def serve() -> None:
    connection, lifeline = Connection(int(sys.argv[1])), int(sys.argv[2])
    os.set_inheritable(connection.fileno(), False)
    os.register_at_fork(after_in_child=connection.close)  # or an agent's own children would hide its death
    del sys.argv[1:]
    threading.Thread(target=_die_with_parent, args=(lifeline,), daemon=True).start()
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            function, arguments, timeout = connection.recv()
            # Native code that hangs with the GIL stops the lifeline's thread too, but not the kernel's timer.
            signal.setitimer(signal.ITIMER_REAL, timeout + 5 if timeout else 0)
            answer: tuple[object, Exception | None]
            try:
                answer = function(*arguments), None
            except Exception as error:
                answer = None, error
            signal.setitimer(signal.ITIMER_REAL, 0)
            connection.send(answer)
    _die_with_parent(lifeline)


def _die_with_parent(lifeline: int) -> None:
    os.read(lifeline, 1)  # nothing is ever written: this returns when the parent's end closes
    os.killpg(0, signal.SIGKILL)
