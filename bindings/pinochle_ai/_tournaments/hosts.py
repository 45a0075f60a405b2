"""A user's agent plays from a process of its own, which is sent views and nothing else.

So whatever it does there, the referee lives on and knows whose fault it was.
"""

import pickle
import random
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pinochle_ai._agents import AgentFile, construct
from pinochle_ai._engine import Action, View
from pinochle_ai._text import printable
from pinochle_ai._tournaments.child import Child, ChildDiedError
from pinochle_ai._tournaments.entrants import Entrant

_T = TypeVar("_T")

_SECONDS_TO_LOAD = 60  # on top of the timeout: imports can be slow
_LONGEST_REASON = 400
_MOST_IDLE_HOSTS = 8  # for each thread that plays


class ForfeitError(Exception):
    """Its text is the reason, to follow the agent's name."""


class Host:
    def __init__(self, entrant: Entrant, timeout: float) -> None:
        self._entrant = entrant
        self._timeout = timeout
        self._child: Child | None = None

    def start_game(self, seed: int) -> None:
        """Makes a new agent, so that no game depends on which games this worker played before."""
        if self._child is None or not self._child.alive:
            self.close()
            self._child = Child()
            try:
                self._call(_load, self._entrant.code, timeout=self._timeout + _SECONDS_TO_LOAD)
            except ForfeitError as error:  # a fault in the set-up, which no game should be lost for
                self.close()
                raise ValueError(f"cannot load the agent {self._entrant.name}: it {error}") from None
        self._call(_start_game, seed, timeout=self._timeout)

    def act(self, view: View) -> tuple[int, float]:
        """The action's id, and the seconds that the agent itself took."""
        return self._call(_act, view, timeout=self._timeout)

    def close(self) -> None:
        if self._child is not None:
            self._child.close()
            self._child = None

    def _call(self, function: Callable[[Any], _T], argument: object, *, timeout: float) -> _T:
        assert self._child is not None
        try:
            return self._child.call(function, argument, timeout=timeout)
        except TimeoutError:
            raise ForfeitError(f"gave no answer within {timeout:g} s") from None
        except ChildDiedError as ending:
            raise ForfeitError(f"ended its process ({ending})") from None


def check(entrant: Entrant, timeout: float) -> None:
    """Raises ValueError for an agent that could not play at all, before anything is stored."""
    host = Host(entrant, timeout)
    try:
        host.start_game(0)
    except ForfeitError as error:
        raise ValueError(f"cannot start the agent {entrant.name}: it {error}") from None
    finally:
        host.close()


# A worker keeps its hosts between batches, oldest first, under their run, entrant and thread.
_idle: dict[tuple[str, str, int], Host] = {}
_idle_lock = threading.Lock()


@contextmanager
def hosted(run: str, entrant: Entrant, timeout: float) -> Iterator[Host]:
    key = (run, entrant.name, threading.get_ident())
    with _idle_lock:
        host = _idle.pop(key, None) or Host(entrant, timeout)
    try:
        yield host
    finally:
        with _idle_lock:
            _idle[key] = host
            for stale in [other for other in _idle if other[2] == key[2]][:-_MOST_IDLE_HOSTS]:
                _idle.pop(stale).close()


def close_idle() -> None:
    with _idle_lock:
        while _idle:
            _idle.popitem()[1].close()


# The rest runs in the agent's process.

_make_agent: Callable[[int], Any]
_agent: Any


@contextmanager
def _at_the_agents_risk() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        what = traceback.format_exception_only(error)[-1].strip()[:_LONGEST_REASON]
        frames = traceback.extract_tb(error.__traceback__)[2:]
        package = Path(__file__).parents[1]
        places = [(Path(frame.filename), frame.lineno) for frame in frames]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((Path(error.filename), error.lineno))
        own = [f" ({path.name}, line {line})" for path, line in places if not path.is_relative_to(package)]
        raise ForfeitError(printable(f"raised {what}{own[-1] if own else ''}")) from None


def _load(code: AgentFile | bytes) -> None:
    global _make_agent
    with _at_the_agents_risk():
        loaded, options = (
            (code.load(), code.options) if isinstance(code, AgentFile) else (pickle.loads(code), {})
        )

    def make_agent(seed: int) -> Any:
        if isinstance(code, bytes) and not isinstance(loaded, type):
            return pickle.loads(code)
        return construct(loaded, options, seed)

    _make_agent = make_agent


def _start_game(seed: int) -> None:
    global _agent
    random.seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed % 2**32)
    with _at_the_agents_risk():
        _agent = _make_agent(seed)


def _act(view: View) -> tuple[int, float]:
    with _at_the_agents_risk():
        start = time.perf_counter()
        answer = _agent.act(view)
        seconds = time.perf_counter() - start
    try:
        return int(Action(answer)), seconds
    except (TypeError, ValueError):
        shown = repr(answer) if isinstance(answer, str | int | float | None) else f"a {type(answer).__name__}"
        raise ForfeitError(printable(f"returned {shown[:_LONGEST_REASON]}, which is no action")) from None
