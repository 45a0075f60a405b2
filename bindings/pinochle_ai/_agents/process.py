"""A process that can be killed at any moment with all that it has started, and that never outlives us."""

import contextlib
import os
import select
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

# Its input ends when the parent does. A thread in the child would not do: native code may hang with the GIL.
_WATCHDOG = 'trap "" HUP INT TERM; read -r nothing; [ -z "$1" ] || rm -rf -- "$1"; kill -s KILL 0'
_STANDARD_ERROR = 2
_TICK = 0.05  # seconds
_SECONDS_AWAKE = 0.0003
ATTEMPTS = 3  # at a game whose agent is killed from outside
SECONDS_TO_START = 60  # on top of the timeout: imports and weights can be slow
# What a program does to itself. Any other signal may be a scheduler's, or the kernel's for want of memory.
_CRASHES = {
    signal.SIGSEGV,
    signal.SIGABRT,
    signal.SIGFPE,
    signal.SIGILL,
    signal.SIGTRAP,
    signal.SIGALRM,
    signal.SIGPIPE,
}


class StartAgainError(RuntimeError):
    """The game has to be played again."""


class ChildDiedError(RuntimeError):
    def __init__(self, status: int) -> None:
        super().__init__(status)
        self.status = status

    @property
    def is_from_outside(self) -> bool:
        return self.status < 0 and -self.status not in _CRASHES

    def __str__(self) -> str:
        return f"exit status {self.status}" if self.status >= 0 else f"signal {-self.status}"


class Process:
    """What it logs is passed on by us, so that it stays out of --json and never meets a log that is full."""

    _answers: int  # the descriptor that they come from
    _waited = 0.0  # for the latest, as far as that counts

    def __init__(self, command: Sequence[str], scratch: Path | None = None, **options: Any) -> None:
        """`scratch` is a folder to remove after it. Its standard error goes where its log does."""
        self._scratch = scratch
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, "pinochle-watchdog", scratch or ""],
            stdin=lifeline(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,  # Ctrl-C is for the coordinator alone
        )
        try:
            self._process = subprocess.Popen(command, process_group=self._watchdog.pid, **options)
        except BaseException:
            self._watchdog.kill()
            self._watchdog.wait()
            raise
        output = self._process.stderr or self._process.stdout
        assert output is not None
        self._output = output
        os.set_blocking(output.fileno(), False)
        self._events = select.poll()
        self._events.register(output, select.POLLIN)

    def _expect_answers_from(self, descriptor: int) -> None:
        self._answers = descriptor
        self._events.register(descriptor, select.POLLIN)

    def _died(self) -> NoReturn:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)  # let it end with its own status
        self.kill()
        raise ChildDiedError(self._process.wait()) from None

    def _timed_out(self) -> NoReturn:
        is_stopped = self._is_stopped()
        self.kill()
        self._process.wait()
        raise ChildDiedError(-signal.SIGSTOP) if is_stopped else TimeoutError

    def _answers_within(self, timeout: float | None) -> bool:
        """Only time in which the child could work counts: not a suspension, nor a wait for the log."""
        running = stopped = self._waited = 0.0
        if soon_ready(self._events) == [(self._answers, select.POLLIN)]:
            return True
        while timeout is None or max(running, stopped) < timeout:
            start = time.monotonic()
            ready = dict(self._events.poll(None if timeout is None else 1000 * min(_TICK, timeout)))
            waited = time.monotonic() - start
            if self._output.fileno() in ready:
                self._pass_on_output()
            if self._answers in ready:
                self._waited = running + min(waited, _TICK)
                return True
            if not self.alive and self._answers not in dict(self._events.poll(0)):
                self._died()  # though a child of its own may still hold the pipe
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

    def ends_by(self, deadline: float) -> bool:
        """Waits for it until that time of the monotonic clock, and passes on its log meanwhile."""
        while self.alive and time.monotonic() < deadline:
            self._pass_on_output()
            time.sleep(0.002)
        self._pass_on_output()
        return not self.alive

    def send_signal(self, number: int) -> None:
        self._process.send_signal(number)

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
        self._watchdog.wait()
        self._pass_on_output()
        self._output.close()
        if self._scratch is not None:
            shutil.rmtree(self._scratch, ignore_errors=True)


def soon_ready(events: "select.poll") -> list[tuple[int, int]]:
    """Waking a sleeping core can take longer than a quick player's move, so we stay awake that long."""
    end = time.monotonic() + _SECONDS_AWAKE
    while not (ready := events.poll(0)) and time.monotonic() < end:
        os.sched_yield()
    return ready


@cache
def lifeline() -> int:
    """The watchdogs' input, which nobody writes to. Call it before making any other pipe."""
    # Or a new pipe would take the place of a standard stream that is closed.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= _STANDARD_ERROR:
        pass
    os.close(descriptor)
    return os.pipe()[0]
