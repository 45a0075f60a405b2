"""What runs in the process of a user's agent, be that a tournament's or `pinochle engine`."""

import errno
import inspect
import itertools
import os
import re
import sys
import time
import traceback
import warnings
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from pinochle_ai._agents import specs
from pinochle_ai._agents.entrant import Entrant, with_texts
from pinochle_ai._agents.folders import folder_at
from pinochle_ai._agents.needs import moved
from pinochle_ai._agents.pickled import Pickled
from pinochle_ai._agents.process import ATTEMPTS
from pinochle_ai._agents.reporting import take_reports
from pinochle_ai._agents.seeding import Seeder
from pinochle_ai._agents.shapes import FromFunction, class_of, is_agent_function
from pinochle_ai._agents.sources import Sources, declared_files, own_modules, resident_megabytes
from pinochle_ai._common.text import printable
from pinochle_ai._engine import Action, View, unpacked_views

# For each view an action's id or the reason for a forfeit; the seconds that the agent itself took; and if it
# reported any searches, their moves, iterations, seconds and processor seconds.
Answers = tuple[list[int | str], float, tuple[int, int, float, float] | None]

SIGNALLED = "signalled"  # a file in the scratch folder, once the agent has sent a signal itself
LONGEST_REASON = 400
_MOST_CAUSES = 10
_DISK_TROUBLE = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.ESTALE}


class ForfeitError(Exception):
    """Its text is the reason, to follow the agent's name."""


class MachineError(RuntimeError):
    """The same, for what is not the agent's fault."""

    @classmethod
    def of(cls, name: str, reason: object) -> "MachineError":
        return cls(f"the machine failed {name}, which {reason}. That game was not stored")

    @classmethod
    def killed(cls, name: str, ending: object) -> "MachineError":
        return cls(
            f"the process of {name} was killed {ATTEMPTS} times in one game ({ending}), "
            "perhaps for want of memory. That game was not stored"
        )


class Guest:
    def __init__(self, entrant: Entrant, root: Path | None = None, on_cluster: bool = False) -> None:
        """`root` has the copies of its files, if it plays from copies."""
        self._code, self._needs, self._root, self._on_cluster = entrant.code, entrant.needs, root, on_cluster
        self._modules_before = set(sys.modules)
        self._seeder = Seeder()
        self._seeder.seed(0)  # a table that is drawn at import is then the same in every process
        os.chdir(self._moved(entrant.needs.folder))
        if on_cluster:
            sys.path[:0] = [str(self._moved(folder)) for folder in entrant.needs.import_roots]
        with self._at_the_agents_risk():
            self._agent = self._loaded = self._load()
            self._batches = _takes_batches(self._loaded)

    def _load(self) -> Any:
        if isinstance(code := self._code, specs.AgentFile):
            file = replace(code, path=self._moved(code.path))
            self._home, self._options = file.path.parent, with_texts(code.options, self._relocated)
            folder_at(self._home).stay()
            return file.load()
        assert isinstance(code, Pickled)
        code.apply_settings(self._root, self._relocated)
        loaded, self._options = self._unpickled(code), {}
        module = sys.modules.get((loaded if isinstance(loaded, type) else type(loaded)).__module__)
        self._home = Path(path).parent if (path := getattr(module, "__file__", None)) else Path.cwd()
        if module and module.__name__ in specs.LOADED:
            folder_at(self._home).stay()
        return loaded

    def _unpickled(self, code: Pickled) -> Any:
        loaded = code.load(self._root, self._relocated)
        return class_of(loaded) if is_agent_function(loaded) and not hasattr(loaded, "act") else loaded

    def _moved(self, path: Path) -> Path:
        return moved(path, self._root)

    def _relocated(self, text: str | PurePath) -> Any:
        path = Path(os.path.expanduser(text))  # noqa: PTH111 (it never raises)
        is_sent = self._root is not None and any(map(path.is_relative_to, self._needs.declared))
        return type(text)(self._moved(path)) if is_sent else text

    def start_game(self, seed: int) -> None:
        """A new instance, so that no game depends on which games this process has played before."""
        with self._at_the_agents_risk():
            self._seeder.seed(seed)
            # A function may hold an object, as a method or a closure does.
            is_class = isinstance(self._loaded, type) and not issubclass(self._loaded, FromFunction)
            new = (
                self._unpickled(self._code)
                if isinstance(self._code, Pickled) and not is_class
                else self._loaded
            )
            self._agent = specs.construct(new, self._options, seed) if isinstance(new, type) else new

    def answer(self, views: list[View]) -> Answers:
        """The view of a finished deal is for `finish`."""
        try:  # a context manager here would cost more than a quick agent does
            start, busy = time.perf_counter(), time.thread_time()
            answers = self._in_a_batch(views) if self._batches else [self._in_turn(*views)]
            seconds = time.perf_counter() - start
        except BaseException:
            with self._at_the_agents_risk():
                raise
        moves, iterations = take_reports()
        searches = (moves, iterations, seconds, time.thread_time() - busy) if moves else None
        return list(map(_id_or_reason, answers)), seconds, searches

    def _in_turn(self, view: View) -> object:
        return _told_of_the_end(self._agent, view) if view.is_over else self._agent.act(view)

    def _in_a_batch(self, views: list[View]) -> list[object]:
        ended = {number: self._in_turn(view) for number, view in enumerate(views) if view.is_over}
        asked = [view for view in views if not view.is_over] if ended else views[:]
        count = len(asked)
        actions = list(itertools.islice(self._agent.act_batch(asked), count + 1)) if asked else []
        if len(actions) != count:
            raise ValueError(f"act_batch must give one action for each of its {count} views")
        for number, answer in ended.items():
            actions.insert(number, answer)
        return actions

    def sources(self) -> Sources:
        with self._at_the_agents_risk():
            declared, modules = (
                list(declared_files(self._agent, self._home)),
                own_modules(self._modules_before),
            )
            return Sources(
                self._home,
                declared,
                modules,
                resident_megabytes(),
                self._batches,
                _has_method(self._agent, "finish"),
            )

    @contextmanager
    def _at_the_agents_risk(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            what = printable(f"raised {_described(error)}")
            if any(map(_is_the_machines, _with_causes(error))):
                raise MachineError(what) from None
            if self._on_cluster and isinstance(error, ImportError | FileNotFoundError):
                raise MachineError(
                    f"{what} on a worker. Install it there, or list it in uses_files"
                ) from None
            raise ForfeitError(what) from None


def _has_method(agent: object, name: str) -> bool:
    """One that takes a single argument. Any other is a namesake that is not meant for us."""
    try:
        # Not by __getattr__, which would pass over a wrapper's own act.
        is_function = inspect.isfunction(inspect.getattr_static(agent, name))
        inspect.signature(getattr(agent, name)).bind(
            *[None] * (1 + (isinstance(agent, type) and is_function))
        )
    except (AttributeError, TypeError):
        return False
    except ValueError:  # a method from an extension module
        pass
    return True


def _takes_batches(agent: object) -> bool:
    """Not if a subclass has changed `act` alone."""
    classes = (agent if isinstance(agent, type) else type(agent)).__mro__
    latest = next((vars(cls) for cls in classes if vars(cls).keys() & {"act", "act_batch"}), None)
    return _has_method(agent, "act_batch") and (latest is None or "act_batch" in latest)


def _told_of_the_end(agent: Any, view: View) -> int:
    """The deal is over, and the method may be a helper of that name, so an error costs nothing."""
    try:
        agent.finish(view)
    except Exception as error:
        warnings.warn(
            printable(f"{_name_of(type(agent))}.finish raised {_described(error, 0)}"), stacklevel=1
        )
    return 0  # any action will do


def _id_or_reason(answer: Any) -> int | str:
    try:
        return int(answer if type(answer) is Action else Action(answer))
    except BaseException:  # its own methods may raise anything
        return printable(f"returned {_shown(answer)}, which is no action")


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(_MOST_CAUSES):
        if error is not None:
            yield error
            error = vars(BaseException)["__cause__"].__get__(error)  # which a subclass cannot override


def _is_the_machines(error: BaseException) -> bool:
    if not issubclass(type(error), OSError):
        return issubclass(type(error), BrokenExecutor) and error.__cause__ is None  # its worker was killed
    # NumPy says this of a full disk, and gives no number.
    is_short_write = any(
        type(text) is str and re.fullmatch(r"\d+ requested and \d+ written", text) for text in error.args
    )
    return is_short_write or getattr(error, "errno", None) in _DISK_TROUBLE


def _shown(answer: object) -> str:
    is_short = type(answer) in (str, float, bool, type(None)) or (type(answer) is int and abs(answer) < 1e30)
    return (repr(answer) if is_short else f"a {_name_of(type(answer))}")[:LONGEST_REASON]


def _name_of(cls: type) -> str:
    return str(vars(type)["__name__"].__get__(cls))  # past whatever its metaclass does


def _described(error: BaseException, own_frames: int = 2) -> str:
    try:
        summary = traceback.TracebackException(type(error), error, None)
        summary.__notes__ = None
        what = list(summary.format_exception_only())[-1].strip()[:LONGEST_REASON]
        package = Path(__file__).parents[1]
        places = [
            (Path(frame.filename), frame.lineno)
            for frame in traceback.extract_tb(error.__traceback__)[own_frames:]
        ]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((Path(error.filename), error.lineno))
        own = [f" ({path.name}, line {line})" for path, line in places if not path.is_relative_to(package)]
        return what + (own[-1] if own else "")
    except BaseException:  # an exception can be as odd as an answer
        return _name_of(type(error))


# What a host calls.
_guest: Guest


def load(entrant: Entrant, root: Path | None, scratch: Path, on_cluster: bool, was_killed: bool) -> None:
    def note(event: str, _: object) -> None:
        if event in ("os.kill", "os.killpg", "signal.pthread_kill"):
            (scratch / SIGNALLED).touch()

    if was_killed:
        sys.addaudithook(note)
    global _guest
    specs.stubs = scratch
    _guest = Guest(entrant, root, on_cluster)


def sources() -> Sources:
    return _guest.sources()


def start_game(seed: int) -> None:
    _guest.start_game(seed)


def answer(packed: bytes) -> Answers:
    return _guest.answer([view for _, view in unpacked_views(packed)])
