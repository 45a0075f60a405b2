"""A user's class or object, pickled for the workers."""

import importlib
import io
import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path, PurePath
from types import FunctionType, ModuleType
from typing import Any, Self

from pinochle_ai._agents.folders import FOLDERS, folder_at, is_users
from pinochle_ai._agents.needs import moved
from pinochle_ai._agents.specs import LOADED, AgentFile
from pinochle_ai._engine import Agent

# A module's agent file, or its folder and its name; and the name of a class or function in it.
_Address = tuple[AgentFile | Path, str, str]
_ATOMS = (type(None), bool, int, float, complex, str, bytes)


@dataclass(frozen=True)
class Pickled:
    agent: bytes
    settings: bytes  # its classes' attributes: an edit made since their import is in no file

    @classmethod
    def of(cls, agent: object) -> Self:
        kind = agent if isinstance(agent, type) else type(agent)
        settings = [(base, _settings(base)) for base in kind.__mro__ if _is_in_a_users_file(base)]
        try:
            return cls(_dumped(agent), _dumped(settings))
        except Exception as error:
            raise ValueError(
                f"{kind.__name__} cannot be pickled for the workers ({error}); "
                "enter its class, and build what cannot be pickled in __init__"
            ) from error

    def apply_settings(self, root: Path | None, relocated: Callable[[Any], Any]) -> None:
        for base, settings in replace(self, agent=self.settings).load(root, relocated):
            for name, value in settings.items():
                if pickle.dumps(_settings(base).get(name, ...)) != pickle.dumps(value):
                    setattr(base, name, value)

    def load(self, root: Path | None, relocated: Callable[[Any], Any]) -> Any:
        """`root` has any copies of its files, and `relocated` leads a path to them."""

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, reference: bytes) -> object:
                if not isinstance(found := pickle.loads(reference), tuple):
                    return relocated(found)
                home, name, qualified = found
                if isinstance(home, AgentFile):
                    file = replace(home, path=moved(home.path, root))
                    if isinstance(named := _named(file.module(), qualified), type):
                        file.folder.hold_methods(named)  # one object may hold agents of several folders
                    return named
                with folder_at(moved(home, root)).entered():
                    return _named(importlib.import_module(name), qualified)

        return Unpickler(io.BytesIO(self.agent)).load()


def _dumped(value: object) -> bytes:
    import cloudpickle  # unlike pickle, it can send a class defined in a script or a notebook

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        persistent_id = staticmethod(_reference)

        def reducer_override(self, part: object) -> Any:
            if not (isinstance(part, Agent) and part._seed_was_drawn):
                return super().reducer_override(part)
            # It draws again in each game. With the one seed it would seem to change from run to run.
            return _unseeded, (pickle.dumps(part),)

    if "__mp_main__" in sys.modules:  # a script as multiprocessing runs it, which no worker can import
        cloudpickle.register_pickle_by_value(sys.modules["__mp_main__"])
    Pickler(data := io.BytesIO()).dump(value)
    return data.getvalue()


def _unseeded(stored: bytes) -> Agent:
    agent: Agent = pickle.loads(stored)
    return agent._with_drawn_seed()


def _reference(value: object) -> bytes | None:
    """For what a worker may keep elsewhere: an absolute path, or what an agent's folder defines."""
    if type(value) is str or isinstance(value, PurePath):
        return pickle.dumps(value) if str(value).startswith(("/", "~/")) else None
    address = _address(value) if isinstance(value, type | FunctionType | ModuleType) else None
    return address and pickle.dumps(address)


def _address(thing: Any) -> _Address | None:
    is_module = isinstance(thing, ModuleType)
    name, qualified = (thing.__name__, "") if is_module else (thing.__module__, thing.__qualname__)
    if name in LOADED and _named(sys.modules.get(name), qualified) is thing:
        return LOADED[name], name, qualified
    homes = (path for path, one in FOLDERS.items() if _named(one.modules.get(name), qualified) is thing)
    return next(((path, name, qualified) for path in homes), None)


def _named(module: object, qualified: str) -> object:
    return reduce(lambda found, name: getattr(found, name, None), filter(None, qualified.split(".")), module)


def _is_in_a_users_file(cls: type) -> bool:
    """As opposed to a library's, or to a script's, which is sent whole."""
    module = None if cls.__module__.endswith("main__") else sys.modules.get(cls.__module__)
    file = getattr(module, "__file__", None) if _named(module, cls.__qualname__) is cls else None
    return bool(_address(cls) or (file and is_users(Path(file))))


def _settings(cls: type) -> dict[str, object]:
    return {name: value for name, value in vars(cls).items() if name[:2] != "__" and _is_plain(value)}


def _is_plain(value: Any) -> bool:
    if type(value) in (tuple, list, set, frozenset, dict):
        return all(map(_is_plain, value.items() if type(value) is dict else value))
    is_array = type(value).__module__ == "numpy" and hasattr(value, "dtype") and not value.dtype.hasobject
    return type(value) in _ATOMS or isinstance(value, PurePath) or is_array
