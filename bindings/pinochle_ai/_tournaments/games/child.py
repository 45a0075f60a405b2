"""A Python process that runs the functions sent to it, and that can be killed at any moment.

multiprocessing's own processes would not do: they run the user's script again, outlive a killed parent,
and cannot be started from a Dask worker.
"""

import contextlib
import os
import select
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any, TypeVar

_T = TypeVar("_T")

_START = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import serve; serve()"
# Its input ends when the parent does. A thread in the child would not do: native code may hang with the GIL.
_WATCHDOG = 'trap "" HUP INT TERM; read -r nothing; [ -z "$1" ] || rm -rf -- "$1"; kill -s KILL 0'
_STANDARD_ERROR = 2
_TICK = 0.05  # seconds


class ChildDiedError(RuntimeError):
    def __init__(self, status: int) -> None:
        super().__init__(status)
        self.status = status

    def __str__(self) -> str:
        return f"exit status {self.status}" if self.status >= 0 else f"signal {-self.status}"


class Child:
    def __init__(self, scratch: Path | None = None) -> None:
        """`scratch` is a folder to remove after it."""
        _fill_standard_streams()
        self._scratch = scratch
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, "pinochle-watchdog", scratch or ""],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,  # Ctrl-C is for the coordinator alone
        )
        self._connection, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, str(theirs.fileno()), *map(str, sys.path)],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                # Passed on by us, so that print() stays out of --json and never meets a log that is full.
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=os.environ | {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1"},
                process_group=self._watchdog.pid,
            )
        assert self._process.stdout is not None
        self._output = self._process.stdout
        os.set_blocking(self._output.fileno(), False)
        self._events = select.poll()
        for source in (self._connection, self._output):
            self._events.register(source, select.POLLIN)

    def call(self, function: Callable[..., _T], *arguments: Any, timeout: float | None = None) -> _T:
        """What the function returns or raises there. After TimeoutError or ChildDiedError it is gone."""
        try:
            self._connection.send((function, arguments))
            answer = self._connection.recv() if self._answers_within(timeout) else None
        except (EOFError, OSError):
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(1)  # let it end with its own status
            self.kill()
            raise ChildDiedError(self._process.wait()) from None
        if answer is None:
            is_stopped = self._is_stopped()
            self.kill()
            self._process.wait()
            raise ChildDiedError(-signal.SIGSTOP) if is_stopped else TimeoutError
        result: _T
        result, error = answer
        if error is not None:
            raise error
        return result

    def _answers_within(self, timeout: float | None) -> bool:
        """Only time in which the child could work counts: not a suspension, nor a wait for the log."""
        running = stopped = 0.0
        while timeout is None or max(running, stopped) < timeout:
            start = time.monotonic()
            ready = dict(self._events.poll(None if timeout is None else 1000 * min(_TICK, timeout)))
            waited = time.monotonic() - start
            if self._output.fileno() in ready:
                self._pass_on_output()
            if self._connection.fileno() in ready:
                return True
            if not ready and self._is_stopped():
                stopped += _TICK
            elif waited < 2 * _TICK:  # a longer tick means that we were not running ourselves
                running += min(time.monotonic() - start, waited + 0.001)
        return False

    def _is_stopped(self) -> bool:
        with contextlib.suppress(AttributeError, ChildProcessError):  # macOS has waitid from Python 3.13
            return os.waitid(os.P_PID, self._process.pid, os.WSTOPPED | os.WNOHANG | os.WNOWAIT) is not None
        return False

    def _pass_on_output(self) -> None:
        with contextlib.suppress(OSError, KeyError):
            if not (text := os.read(self._output.fileno(), 1 << 16)):
                self._events.unregister(self._output)
            while text and sys.__stderr__ is not None:  # else the descriptor may be some file's by now
                text = text[os.write(_STANDARD_ERROR, text) :]

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        """Safe while another thread is in `call`, which then raises ChildDiedError."""
        if self._watchdog.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._watchdog.pid, signal.SIGKILL)
        self._process.kill()  # it may have left the group

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._watchdog.communicate()
        self._pass_on_output()
        self._connection.close()
        self._output.close()
        if self._scratch is not None:
            shutil.rmtree(self._scratch, ignore_errors=True)


def _fill_standard_streams() -> None:
    """Or a new pipe would take the place of a closed one."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= _STANDARD_ERROR:
        pass
    os.close(descriptor)


def serve() -> None:
    connection = Connection(int(sys.argv[1]))
    os.set_inheritable(connection.fileno(), False)
    os.register_at_fork(after_in_child=connection.close)  # or an agent's own children would hide its death
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # as an exception, it would seem the agent's own
    del sys.argv[1:]
    with contextlib.suppress(EOFError, OSError):
        while True:
            function, arguments = connection.recv()
            answer: tuple[object, Exception | None]
            try:
                answer = function(*arguments), None
            except Exception as error:
                answer = None, error
            connection.send(answer)
    os._exit(0)
