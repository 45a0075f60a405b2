"""A user's agent plays from a process of its own, which is sent views and nothing else.

So whatever it does there, the referee lives on and knows whose fault it was.
"""

import signal
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from pinochle_ai._engine import View
from pinochle_ai._tournaments.entrants.entrant import Entrant
from pinochle_ai._tournaments.entrants.needs import ChangedFileError, Sent, checksum
from pinochle_ai._tournaments.games import guest
from pinochle_ai._tournaments.games.child import Child, ChildDiedError
from pinochle_ai._tournaments.games.guest import ForfeitError, MachineError
from pinochle_ai._tournaments.games.sources import Sources

_T = TypeVar("_T")

ATTEMPTS = 3  # at a game whose agent is killed from outside
_SECONDS_TO_LOAD = 60  # on top of the timeout: imports can be slow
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


class KilledError(RuntimeError):
    """The game has to be played again."""


class Host:
    def __init__(self, entrant: Entrant, timeout: float, *, watched: bool = False) -> None:
        self._entrant, self._timeout, self._watched = entrant, timeout, watched
        self._child: Child | None = None
        self._scratch: Path | None = None
        self._root: Path | None = None  # of the copies of its files, if it plays from copies
        self._is_checked = False
        self._kills = 0  # in this game
        self.sent: Sent | None = None

    def start_game(self, seed: int) -> None:
        """Makes a new agent, so that no game depends on which games this worker played before."""
        if self._child is None or not self._child.alive:
            self._load()
        self._call(guest.start_game, seed, timeout=self._timeout)
        if not self._is_checked:
            self._check_sources()

    def act(self, view: View, timeout: float | None = None) -> tuple[int, float]:
        """The action's id, and the seconds that the agent itself took."""
        return self._call(guest.act, view, timeout=timeout or self._timeout)

    def end_game(self) -> None:
        self._kills = 0

    def sources(self) -> Sources:
        return self._call(guest.sources, timeout=self._timeout + _SECONDS_TO_LOAD)

    def written(self) -> set[str]:
        return self._call(guest.written, timeout=self._timeout)

    def verify(self) -> None:
        self._entrant.needs.verify(self._entrant.name, self._root)

    def close(self) -> None:
        if self._child is not None:
            self._child.close()
            self._child = None

    def _load(self) -> None:
        self.close()
        self._root = self._entrant.needs.place(self._entrant.name, self.sent)
        self._scratch = Path(tempfile.mkdtemp(prefix="pinochle-"))
        self._child, self._is_checked = Child(self._scratch), False
        timeout = self._timeout + _SECONDS_TO_LOAD
        try:
            if self._watched or self._kills:
                self._call(guest.watch, self._scratch, timeout=timeout)
            self._call(
                guest.load, self._entrant, self._root, self._scratch, self.sent is not None, timeout=timeout
            )
        except ForfeitError as error:  # a fault in the set-up, which no game should be lost for
            self.close()
            raise ValueError(f"cannot load the agent {self._entrant.name}: it {error}") from None

    def _check_sources(self) -> None:
        """It may have found a namesake of one of its files or modules on this machine."""
        self._is_checked = True
        if not (identity := self._entrant.identity) or not self._entrant.needs.checksums:
            return
        for part, path in parts_of(self.sources()).items():
            if (
                part in identity
                and path not in self._entrant.needs.guessed
                and checksum(path) != identity[part]
            ):
                raise ChangedFileError(
                    f"a worker finds the {part} of {self._entrant.name} at {path}, "
                    "which is not the one that the run began with"
                )

    def _call(self, function: Callable[..., _T], *arguments: object, timeout: float) -> _T:
        assert self._child is not None
        assert self._scratch is not None
        name = self._entrant.name
        try:
            return self._child.call(function, *arguments, timeout=timeout)
        except TimeoutError:
            raise ForfeitError(f"gave no answer within {timeout:g} s") from None
        except MachineError as error:
            raise MachineError(
                f"the machine failed {name}, which {error}. That game was not stored"
            ) from None
        except ChildDiedError as ending:
            if ending.status < 0 and -ending.status not in _CRASHES:
                self._kills += 1
                if self._kills < ATTEMPTS:
                    raise KilledError from None
                if not (self._scratch / guest.SIGNALLED).exists():
                    raise MachineError(
                        f"the process of {name} was killed {ATTEMPTS} times in one game ({ending}), "
                        "perhaps for want of memory. That game was not stored"
                    ) from None
            raise ForfeitError(f"ended its process ({ending})") from None


def parts_of(sources: Sources) -> dict[str, Path]:
    """By their names in an identity."""
    files = {f"file {name}": path for name, path in (sources.named | sources.files).items()}
    return files | {f"module {name}": path for name, path in sources.modules.items()}


def despite_kills(play: Callable[[], _T]) -> _T:
    """A host gives up by itself after `ATTEMPTS`."""
    while True:
        try:
            return play()
        except KilledError:
            continue


# A worker keeps its hosts between batches, oldest first, under their run, entrant and thread.
_idle: dict[tuple[str, str, int], Host] = {}
_idle_lock = threading.Lock()


@contextmanager
def hosted(run: str, entrant: Entrant, timeout: float, kept: int, sent: Sent | None) -> Iterator[Host]:
    """Afterwards this thread keeps its latest `kept` hosts."""
    key = (run, entrant.name, threading.get_ident())
    with _idle_lock:
        host = _idle.pop(key, None) or Host(entrant, timeout)
    host.sent = sent
    try:
        try:
            yield host
        except MachineError:
            host.verify()  # a missing file may be one that has just gone
            raise
        host.verify()
    except BaseException:
        host.close()
        raise
    with _idle_lock:
        _idle[key] = host
        for stale in [other for other in _idle if other[2] == key[2]][:-kept]:
            _idle.pop(stale).close()


def close_idle() -> None:
    with _idle_lock:
        while _idle:
            _idle.popitem()[1].close()
