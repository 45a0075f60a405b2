"""The agents of a tournament, in a form that can be stored and sent to a worker."""

import hashlib
import inspect
import itertools
import json
import os
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from pinochle_ai._agents.command import Command
from pinochle_ai._agents.needs import Needs, Sent, known_checksum, moved
from pinochle_ai._agents.pickled import Pickled
from pinochle_ai._agents.shapes import is_agent_function, unwrapped
from pinochle_ai._agents.specs import AgentFile, changed_options, names_a_file, names_an_engine, with_options
from pinochle_ai._common.text import printable
from pinochle_ai._engine import Agent, agent_catalogue, weights_file

MOST_AGENTS = 200
_LONGEST_STORED_OPTION = 1000


@dataclass(frozen=True)
class Entrant:
    name: str
    spec: str
    options: dict[str, Any]
    cheats: bool = False
    checksum: str | None = None  # of a user's source code
    behaviour: int | None = None  # a built-in agent's
    # A digest of each of a user's agent's modules and declared files, by what a message would call it.
    identity: dict[str, str] | None = None
    code: AgentFile | Pickled | Command | None = field(default=None, repr=False)  # None for a built-in agent
    needs: Needs = field(default_factory=Needs)
    megabytes: float | None = None  # of the process that it plays from, if that is known
    batches: bool = False  # it takes many views at once
    finishes: bool = False  # it is shown how each deal ends
    in_folder: bool = False  # it was entered with all of its folder
    unreadable: str | None = None  # why its file could not be read

    def description(self) -> dict[str, Any]:
        keys = ("name", "spec", "options", "cheats", "checksum", "behaviour", "identity")
        return {key: getattr(self, key) for key in keys}

    def built_in(self, sent: Sent | None = None) -> Agent:
        """The agent, with the very weights that it was entered with."""
        own = [moved(path, self.needs.place(self.name, sent)) for path in self.needs.files]
        agent = Agent._located(self.spec, 0, lambda named: own[0] if own else weights_file(named))
        if (agent.options, agent._behaviour) != (self.options, self.behaviour):
            raise ValueError(f"{self.name} has other options or weights now than when it was made")
        return agent


class Placed(NamedTuple):
    """A spec, and the folder that its paths start from."""

    spec: str
    folder: Path


def enter(agents: Iterable[object] | Mapping[str, object]) -> tuple[Entrant, ...]:
    """Entrants with distinct names, from all that a tournament takes as agents."""
    if isinstance(agents, str | set | frozenset) or not isinstance(agents, Iterable):
        raise TypeError(f"agents must be a list such as ['ismcts', 'greedy'], or a dict; got {agents!r}")
    pairs = agents.items() if isinstance(agents, Mapping) else zip(itertools.repeat(None), agents)
    each = (entrant for name, agent in pairs for entrant in _entrants_of(agent, name))
    entrants = list(itertools.islice(each, MOST_AGENTS + 1))
    if not 2 <= len(entrants) <= MOST_AGENTS:
        count = len(entrants) if len(entrants) < 2 else "more"
        raise ValueError(f"a tournament needs 2 to {MOST_AGENTS} agents; got {count}")
    named: dict[str, Entrant] = {}
    for entrant in entrants:
        if not (name := printable(entrant.name)).strip():
            raise ValueError(f"the name of the agent {entrant.spec} is blank")
        name = unused_name(name, named)
        named[name] = replace(entrant, name=name)
    return tuple(named.values())


def _entrants_of(agent: object, name: object) -> Iterator[Entrant]:
    if (folder := _folder_named(agent)) is None:
        entrant = entrant_of(agent)
        yield entrant if name is None else replace(entrant, name=str(name))
        return
    files = sorted(path for path in folder.glob("*.py") if path.name[0] not in "._" and not path.is_dir())
    if not files:
        raise ValueError(f"the folder {folder} has no Python file to enter")
    start = agent.folder if isinstance(agent, Placed) else Path()
    for path in files:
        own = path.stem if name is None else f"{name}/{path.stem}"
        try:
            yield replace(_python_file(own, AgentFile.at(path), start), in_folder=True)
        except ValueError as error:
            yield Entrant(own, path.name, {}, in_folder=True, unreadable=str(error))


def _folder_named(agent: object) -> Path | None:
    """A built-in agent's name means that agent, whatever folders there are."""
    if isinstance(agent, os.PathLike):
        path = Path(agent)
    elif isinstance(agent, str | Placed):
        spec, start = Placed(agent, Path()) if isinstance(agent, str) else agent
        if not spec.strip() or spec.strip().lower() in (name for name, _, _ in agent_catalogue()):
            return None
        path = start / os.path.expanduser(spec)  # noqa: PTH111 (it never raises)
    else:
        return None
    return path if os.path.isdir(path) else None  # noqa: PTH112 (nor does this, for a spec that is no path)


def unused_name(wanted: str, taken: Container[str]) -> str:
    names = itertools.chain([wanted], (f"{wanted}#{copies}" for copies in itertools.count(2)))
    return next(name for name in names if name not in taken)


def entrant_of(agent: object) -> Entrant:
    if isinstance(agent, Agent):
        return _built_in(with_options(agent.name, changed_options(agent)), agent)
    if isinstance(agent, os.PathLike):
        return _python_file(os.fspath(agent), AgentFile.at(Path(agent).expanduser()), Path())
    if not isinstance(agent, str | Placed):
        return _python_object(agent)
    spec, folder = Placed(agent, Path()) if isinstance(agent, str) else agent
    if names_an_engine(spec):
        return _engine(spec.strip(), folder)
    if names_a_file(spec):
        return _python_file(spec, AgentFile.read(spec, folder), folder)
    return _built_in(spec.strip(), Agent._located(spec, 0, lambda named: weights_file(named, folder)))


def with_texts(value: Any, change: Callable[[Any], Any]) -> Any:
    """An option's value, with `change` applied to each string or path in it."""
    if isinstance(value, str | PurePath):
        return change(value)
    if type(value) is dict:
        return {key: with_texts(item, change) for key, item in value.items()}
    return type(value)(with_texts(item, change) for item in value) if type(value) in (list, tuple) else value


def _built_in(name: str, agent: Agent) -> Entrant:
    own = [Path(os.fsdecode(agent._weights_file))] if agent.options.get("weights") else []
    needs = Needs(files={path: known_checksum(path) for path in own})
    return Entrant(name, agent.spec, agent.options, agent.cheats, behaviour=agent._behaviour, needs=needs)


def _engine(spec: str, folder: Path) -> Entrant:
    command = Command.parse(spec, folder)
    executable, *scripts = command.checksums.items()
    identity = {f"file {path.name}": digest for path, digest in scripts}
    return Entrant(spec, spec, {}, checksum=executable[1], identity=identity, code=command, finishes=True)


def _python_file(name: str, file: AgentFile, folder: Path) -> Entrant:
    spec = with_options(f"{file.path.name}::{file.name}", file.options).replace(
        "::", "::" if file.name else "", 1
    )
    options = with_texts(file.options, lambda text: str(Path.home()) + text[1:] if text[:2] == "~/" else text)
    code, needs = replace(file, options=options), Needs(folder.absolute())
    return Entrant(name, spec, _storable(file.options), checksum=file.checksum, code=code, needs=needs)


def _python_object(agent: object) -> Entrant:
    if not callable(getattr(agent, "act", None)):
        if is_agent_function(agent):
            return _python_function(agent)
        raise TypeError(
            f"{agent!r} is no agent: give a spec, a function of a view, "
            "or a class or object with a method act(view)"
        )
    cls, name = agent if isinstance(agent, type) else type(agent), getattr(agent, "name", None)
    return Entrant(
        name=name if isinstance(name, str) else cls.__name__,
        spec=cls.__qualname__,
        options={} if agent is cls else _storable(_options_of(agent)),
        checksum=_source_checksum(cls, vars(cls).values()),
        code=Pickled.of(agent),
    )


def _python_function(function: Any) -> Entrant:
    inner = unwrapped(function)
    name = getattr(inner, "__name__", "function").strip("<>")
    options = _storable(getattr(function, "keywords", {}))
    return Entrant(name, name, options, checksum=_source_checksum(inner, [inner]), code=Pickled.of(function))


def _options_of(agent: object) -> dict[str, object]:
    """As in scikit-learn, its attributes that have the names of its constructor's parameters."""
    ignored = getattr(agent, "identity_ignores", ())
    names = inspect.signature(type(agent).__init__).parameters.keys() - (
        {ignored} if isinstance(ignored, str) else set(ignored)
    )
    found = {name: getattr(agent, name) for name in sorted(names) if hasattr(agent, name)}
    return found | {
        f"{name}.spec": entrant_of(one).name for name, one in found.items() if isinstance(one, Agent)
    }


def _source_checksum(defined: Any, members: Iterable[object]) -> str:
    try:
        return _digest(inspect.getsource(defined))
    except (OSError, TypeError):  # typed at a prompt, so only its compiled methods are left
        methods = [method.__code__ for method in members if inspect.isfunction(method)]
        constants = [c for code in methods for c in code.co_consts if isinstance(c, int | float | str)]
        return _digest(repr(([(code.co_code, code.co_names) for code in methods], constants)))


def _storable(options: Mapping[str, object]) -> dict[str, Any]:
    """Those that JSON can hold, with a digest for a long one."""
    stored = {}
    for key, value in options.items():
        with suppress(TypeError, ValueError, RecursionError):
            text = json.dumps(value, allow_nan=False)
            stored[key] = (
                json.loads(text) if len(text) <= _LONGEST_STORED_OPTION else f"sha256:{_digest(text)}"
            )
    return stored


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
