"""The agents of a tournament, in a form that can be stored and sent to a worker."""

import hashlib
import inspect
import itertools
import json
import os
from collections.abc import Callable, Container, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from pinochle_ai._agents.command import Command
from pinochle_ai._agents.needs import Needs, Sent, known_checksum, moved
from pinochle_ai._agents.pickled import Pickled
from pinochle_ai._agents.specs import AgentFile, changed_options, names_a_file, names_an_engine, with_options
from pinochle_ai._common.text import printable
from pinochle_ai._engine import Agent, weights_file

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
    """Entrants with distinct names, from specs, classes and objects, or from a mapping of names to them."""
    if isinstance(agents, str | set | frozenset) or not isinstance(agents, Iterable):
        raise TypeError(f"agents must be a list such as ['ismcts', 'greedy'], or a dict; got {agents!r}")
    given = list(itertools.islice(agents, MOST_AGENTS + 1))
    if not 2 <= len(given) <= MOST_AGENTS:
        count = len(given) if len(given) < 2 else "more"
        raise ValueError(f"a tournament needs 2 to {MOST_AGENTS} agents; got {count}")
    if isinstance(agents, Mapping):
        entrants = [replace(entrant_of(agent), name=str(name)) for name, agent in agents.items()]
    else:
        entrants = [entrant_of(agent) for agent in given]
    named: dict[str, Entrant] = {}
    for entrant in entrants:
        if not (name := printable(entrant.name)).strip():
            raise ValueError(f"the name of the agent {entrant.spec} is blank")
        name = unused_name(name, named)
        named[name] = replace(entrant, name=name)
    return tuple(named.values())


def unused_name(wanted: str, taken: Container[str]) -> str:
    names = itertools.chain([wanted], (f"{wanted}#{copies}" for copies in itertools.count(2)))
    return next(name for name in names if name not in taken)


def entrant_of(agent: object) -> Entrant:
    if isinstance(agent, Agent):
        return _built_in(with_options(agent.name, changed_options(agent)), agent)
    if not isinstance(agent, str | Placed):
        return _python_object(agent)
    spec, folder = Placed(agent, Path()) if isinstance(agent, str) else agent
    if names_an_engine(spec):
        return _engine(spec.strip(), folder)
    if names_a_file(spec):
        return _python_file(spec, folder)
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


def _python_file(name: str, folder: Path) -> Entrant:
    file = AgentFile.read(name, folder)
    spec = with_options(f"{file.path.name}::{file.class_name}", file.options)
    options = with_texts(file.options, lambda text: str(Path.home()) + text[1:] if text[:2] == "~/" else text)
    code, needs = replace(file, options=options), Needs(folder.absolute())
    return Entrant(name, spec, _storable(file.options), checksum=file.checksum, code=code, needs=needs)


def _python_object(agent: object) -> Entrant:
    if not callable(getattr(agent, "act", None)):
        raise TypeError(f"{agent!r} is no agent: give a spec, or a class or object with a method act(view)")
    cls, name = agent if isinstance(agent, type) else type(agent), getattr(agent, "name", None)
    return Entrant(
        name=name if isinstance(name, str) else cls.__name__,
        spec=cls.__qualname__,
        options={} if agent is cls else _storable(_options_of(agent)),
        checksum=_class_checksum(cls),
        code=Pickled.of(agent),
    )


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


def _class_checksum(cls: type) -> str:
    try:
        return _digest(inspect.getsource(cls))
    except (OSError, TypeError):  # typed at a prompt, so only its compiled methods are left
        methods = [method.__code__ for method in vars(cls).values() if inspect.isfunction(method)]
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
