"""What counts as a user's agent: a class with `act(view)`, or a function of a view."""

import inspect
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any, Protocol, SupportsIndex, runtime_checkable

from pinochle_ai._engine import View


@runtime_checkable
class SupportsAct(Protocol):
    """An agent of your own: any object with `act(view)`. It need not inherit from this.

    A plain function of a view is an agent too. In a tournament, a class may also have any of these:

    - A parameter `seed` in `__init__`, which gets the game's seed. Other parameters are its options.
    - `finish(view)`, which is called with its view of each deal that has ended. An error in it is only
      logged.
    - `act_batch(views)`, which is called instead of `act` and returns an action for each view. One instance
      then plays one seat of 64 pairs, and is seeded once for them. They are the same pairs on any workers,
      though a run's last group may be smaller. The timeout is for one call. Against a Python agent without
      `act_batch`, or an engine, it gets one game at a time. After a fault, each game of the group is played
      again alone, so only those that cause it are lost.
    - `uses_files`, a list of the files and folders that it reads, relative to its own file. Their checksums
      are stored, a cluster is sent them, and a run stops if they change under it.
    - `identity_ignores`, a list of an object's options that may differ when a run is resumed.

    It plays in a process for each seat, so no process sees a deck from both sides. `random`, `numpy.random`
    and `torch` are seeded for each game. The modules beside its file are its own, even where another agent
    has one of the same name. It may use `multiprocessing`, and what it prints goes to standard error. It has
    a minute to load, on top of the timeout.
    """

    def act(self, view: View, /) -> SupportsIndex | str:
        """One of `view.legal_actions()`, or that action's id or text."""
        ...


def is_agent_class(value: object) -> bool:
    return isinstance(value, type) and callable(getattr(value, "act", None))


def is_agent_function(value: Any) -> bool:
    """One that can be called with a view."""
    if not (inspect.isfunction(value) or inspect.ismethod(value) or isinstance(value, partial)):
        return False
    try:
        inspect.signature(value).bind_partial(None)
    except (TypeError, ValueError):
        return False
    return True


def unwrapped(function: Any) -> Any:
    """The function that a partial one calls."""
    return function.func if isinstance(function, partial) else function


class FromFunction:
    """The base of the classes that stand for functions."""


def class_of(function: Callable[..., Any]) -> type:
    """Its further parameters are the class's options."""
    signature = inspect.signature(function)

    class Plays(FromFunction):
        __signature__ = signature.replace(parameters=list(signature.parameters.values())[1:])
        uses_files = getattr(function, "uses_files", ())

        def __init__(self, **options: object) -> None:
            self._options = options

        def act(self, view: View) -> Any:
            return function(view, **self._options)

    inner = unwrapped(function)
    Plays.__name__, Plays.__module__ = getattr(inner, "__name__", "function"), inner.__module__
    return Plays


def agents_defined_in(module: ModuleType) -> list[str]:
    """Its classes with `act`; else its function `act`; else its functions that take `view` first."""
    own = {
        name: value
        for name, value in vars(module).items()
        if not name.startswith("_")
        and (is_agent_class(value) or inspect.isfunction(value))
        and value.__module__ == module.__name__
    }
    if classes := [name for name, value in own.items() if is_agent_class(value)]:
        return classes
    if "act" in own:
        return ["act"]
    return [name for name, value in own.items() if list(inspect.signature(value).parameters)[:1] == ["view"]]
