"""The agents of a tournament, in a form that can be stored and sent to a worker."""

import hashlib
import inspect
import json
import pickle
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from pinochle_ai._agents import MODULE_PREFIX, AgentFile, names_a_file, with_options
from pinochle_ai._engine import Agent
from pinochle_ai._text import printable

MOST_AGENTS = 200
_LONGEST_STORED_OPTION = 1000


@dataclass(frozen=True)
class Entrant:
    name: str
    spec: str
    options: dict[str, Any]
    cheats: bool = False
    checksum: str | None = None  # of a user's source code
    # A user's file, or their pickled class or object. None for a built-in agent.
    code: AgentFile | bytes | None = field(default=None, repr=False)

    def description(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("name", "spec", "options", "cheats", "checksum")}


class Placed(NamedTuple):
    """The spec of a user's agent, and the folder that its path starts from."""

    spec: str
    folder: Path


def enter(agents: Iterable[object] | Mapping[str, object]) -> tuple[Entrant, ...]:
    """Entrants with distinct names, from specs, classes and objects, or from a mapping of names to them."""
    if isinstance(agents, str | set | frozenset) or not isinstance(agents, Iterable):
        raise TypeError(f"agents must be a list such as ['ismcts', 'greedy'], or a dict; got {agents!r}")
    if isinstance(agents, Mapping):
        entrants = [replace(entrant_of(agent), name=str(name)) for name, agent in agents.items()]
    else:
        entrants = [entrant_of(agent) for agent in agents]
    if not 2 <= len(entrants) <= MOST_AGENTS:
        raise ValueError(f"a tournament needs 2 to {MOST_AGENTS} agents; got {len(entrants)}")
    named: dict[str, Entrant] = {}
    for entrant in entrants:
        name = given = printable(entrant.name)
        if not name.strip():
            raise ValueError(f"the name of the agent {entrant.spec} is blank")
        copies = 1
        while name in named:
            copies += 1
            name = f"{given}#{copies}"
        named[name] = replace(entrant, name=name)
    return tuple(named.values())


def entrant_of(agent: object) -> Entrant:
    if isinstance(agent, Agent):
        defaults = Agent(agent.name, 0).options
        changes = {k: v for k, v in agent.options.items() if v != defaults.get(k) and k != "checksum"}
        return _built_in(with_options(agent.name, changes), agent)
    if isinstance(agent, str):
        return (
            _python_file(agent, Path()) if names_a_file(agent) else _built_in(agent.strip(), Agent(agent, 0))
        )
    return _python_file(*agent) if isinstance(agent, Placed) else _python_object(agent)


def _python_file(name: str, folder: Path) -> Entrant:
    file = AgentFile.read(name, folder)
    spec = with_options(f"{file.path.name}::{file.class_name}", file.options)
    return Entrant(name, spec, _storable(file.options), checksum=file.checksum, code=file)


def _built_in(name: str, agent: Agent) -> Entrant:
    return Entrant(name, agent.spec, agent.options, agent.cheats)


def _python_object(agent: object) -> Entrant:
    import cloudpickle  # unlike pickle, it can send a class defined in a script or a notebook

    if not callable(getattr(agent, "act", None)):
        raise TypeError(f"{agent!r} is no agent: give a spec, or a class or object with a method act(view)")
    cls = agent if isinstance(agent, type) else type(agent)
    # No worker can import these: an agent file that was loaded here, and a script under multiprocessing.
    for key, module in list(sys.modules.items()):
        if key.startswith((MODULE_PREFIX, "__mp_main__")):
            cloudpickle.register_pickle_by_value(module)
    try:
        code = cloudpickle.dumps(agent)
    except Exception as error:
        raise ValueError(
            f"{cls.__name__} cannot be pickled for the workers ({error}); "
            "enter its class, and build what cannot be pickled in __init__"
        ) from error
    name = getattr(agent, "name", None)
    return Entrant(
        name=name if isinstance(name, str) else cls.__name__,
        spec=cls.__qualname__,
        options={} if agent is cls else _storable(getattr(agent, "__dict__", {})),
        checksum=_class_checksum(cls),
        code=code,
    )


def _class_checksum(cls: type) -> str:
    try:
        return _digest(inspect.getsource(cls).encode())
    except (OSError, TypeError):  # typed at a prompt, so only its compiled methods are left
        methods = [method.__code__ for method in vars(cls).values() if inspect.isfunction(method)]
        constants = [c for code in methods for c in code.co_consts if isinstance(c, int | float | str)]
        return _digest(repr(([(code.co_code, code.co_names) for code in methods], constants)).encode())


def _storable(options: Mapping[str, object]) -> dict[str, Any]:
    """Options as JSON that is the same in every run, with a digest standing for whatever is not JSON."""
    stored = {}
    for key, value in options.items():
        try:
            text = json.dumps(value, default=_stand_in, allow_nan=False)
        except (TypeError, ValueError):
            text = json.dumps(_stand_in(value))
        short = len(text) <= _LONGEST_STORED_OPTION
        stored[key] = json.loads(text) if short else f"sha256:{_digest(text.encode())}"
    return stored


def _stand_in(value: object) -> object:
    if isinstance(value, Agent):
        return value.spec
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    try:
        return f"{type(value).__name__} sha256:{_digest(pickle.dumps(value, protocol=5))}"
    except Exception:
        return type(value).__name__


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
