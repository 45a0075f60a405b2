"""A user's agent plays from a process of its own, which is sent views and nothing else.

So whatever it does there, the referee lives on and knows whose fault it was.
"""

import tempfile
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from pinochle_ai._agents import guest
from pinochle_ai._agents.child import Child
from pinochle_ai._agents.command import Command
from pinochle_ai._agents.engine import Engine
from pinochle_ai._agents.entrant import Entrant
from pinochle_ai._agents.guest import ForfeitError, MachineError
from pinochle_ai._agents.needs import ChangedFileError, Sent, checksum
from pinochle_ai._agents.process import ATTEMPTS, SECONDS_TO_START, ChildDiedError, StartAgainError
from pinochle_ai._agents.sources import Sources

_T = TypeVar("_T")


class Host:
    def __init__(self, entrant: Entrant, timeout: float) -> None:
        self._entrant, self._timeout = entrant, timeout
        self._child: Child | None = None
        self._scratch = Path()
        self._root: Path | None = None  # of the copies of its files, if it plays from copies
        self._kills = 0  # in this game
        self.sent: Sent | None = None

    def start_game(self, seed: int) -> None:
        """Or all the games of a call of `act_batch`, by the seed of the first."""
        if is_new := self._child is None or not self._child.alive:
            self.start()
        self._call(guest.start_game, seed, timeout=self._timeout)
        if is_new and self.sent is not None and self._entrant.needs.files:
            self._refuse_namesakes()

    def answer(self, packed: bytes) -> guest.Answers:
        return self._call(guest.answer, packed, timeout=self._timeout)

    def end_game(self) -> None:
        self._kills = 0

    def sources(self) -> Sources:
        return self._call(guest.sources, timeout=self._timeout + SECONDS_TO_START)

    def verify(self) -> None:
        self._entrant.needs.verify(self._entrant.name, self._root)

    def close(self) -> None:
        if self._child is not None:
            self._child.close()
            self._child = None

    def start(self) -> None:
        self.close()
        self._root = self._entrant.needs.place(self._entrant.name, self.sent)
        self._scratch = Path(tempfile.mkdtemp(prefix="pinochle-"))
        self._child = Child(self._scratch)
        where = self._root, self._scratch, self.sent is not None, self._kills > 0
        try:
            self._call(guest.load, self._entrant, *where, timeout=self._timeout + SECONDS_TO_START)
        except ForfeitError as error:  # a fault in the set-up, which no game should be lost for
            self.close()
            raise ValueError(f"cannot load the agent {self._entrant.name}: it {error}") from None

    def _refuse_namesakes(self) -> None:
        """An absolute path in its code may lead to another file on this machine."""
        identity = self._entrant.identity or {}
        for name, path in self.sources().files(self._entrant.needs.db).items():
            if f"file {name}" in identity and checksum(path) != identity[f"file {name}"]:
                raise ChangedFileError(self._entrant.name, f"{path} on a worker")

    def _call(self, function: Callable[..., _T], *arguments: object, timeout: float) -> _T:
        assert self._child is not None
        name = self._entrant.name
        try:
            return self._child.call(function, *arguments, timeout=timeout)
        except TimeoutError:
            raise ForfeitError(f"gave no answer within {timeout:g} s") from None
        except MachineError as error:
            raise MachineError.of(name, error) from None
        except ChildDiedError as ending:
            if ending.is_from_outside:
                self._kills += 1
                if self._kills < ATTEMPTS:
                    raise StartAgainError from None
                if not (self._scratch / guest.SIGNALLED).exists():
                    raise MachineError.killed(name, ending) from None
            raise ForfeitError(f"ended its process ({ending})") from None


def host_of(entrant: Entrant, timeout: float) -> Host | Engine:
    return (Engine if isinstance(entrant.code, Command) else Host)(entrant, timeout)


def despite_kills(play: Callable[[], _T]) -> _T:
    """A host gives up by itself after `ATTEMPTS`."""
    while True:
        try:
            return play()
        except StartAgainError:
            continue


# A worker keeps its hosts between batches, oldest first, under their thread and their purpose.
_idle: dict[tuple[int, Hashable], Host | Engine] = {}
_idle_lock = threading.Lock()


@contextmanager
def hosted(
    purpose: Hashable, entrant: Entrant, timeout: float, kept: int, sent: Sent | None
) -> Iterator[Host | Engine]:
    """The host that last served this purpose, or a new one. This thread then keeps its latest `kept`."""
    key = threading.get_ident(), purpose
    with _idle_lock:
        host = _idle.pop(key, None) or host_of(entrant, timeout)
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
        stale = [_idle.pop(other) for other in [other for other in _idle if other[0] == key[0]][:-kept]]
    for host in stale:
        host.close()


def close_idle() -> None:
    with _idle_lock:
        while _idle:
            _idle.popitem()[1].close()
