"""Agents from their specs: built-in ones, and users' own in Python files."""

import ast
import contextlib
import hashlib
import inspect
import os
import sys
import types
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pinochle_ai._agents.folders import Folder, folder_at
from pinochle_ai._agents.shapes import agents_defined_in, class_of, is_agent_class, is_agent_function
from pinochle_ai._engine import Agent, has_large_networks, split_options, weights_file

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory

# By the name of its module, each file that has been run.
LOADED: dict[str, "AgentFile"] = {}
stubs: Path | None = None  # a folder that is removed after this process, even if that is killed


def agent(spec: str, seed: int | None = None, **options: object) -> Agent | Any:
    """Makes an agent: a built-in one, or your own from a Python file.

    Args:
        spec: A built-in agent's name, such as "ismcts". Or a file with one agent in it, such as "mine.py", or
            one of several in a file, as in "mine.py::Cautious". Options may follow, as in
            "ismcts:root=halving,iterations=2000".
        seed: Decides its random choices; by default it draws one. Your own agent gets it if it has a
            parameter `seed`.
        **options: Further options, which replace any of the same name in the spec.
    """
    if not isinstance(spec, str):
        raise TypeError(f"an agent's spec is text such as 'greedy', not {spec!r}")
    if names_an_engine(spec):
        raise ValueError("an engine plays only in a tournament, a sequential test or an exploit")
    if not names_a_file(spec):
        for name, value in options.items():
            if _split_options(f"{name}={value}").keys() != {name}:
                raise ValueError(f"the value of {name} would be read as further options: {value}")
        return Agent(with_options(spec, options) if options else spec, seed)
    file = AgentFile.read(spec)
    file = replace(file, options=file.options | _respelled(options, file.options))
    file.folder.hold_methods(file.load())
    return file.make(seed)


def spec_of(given: object, function: str) -> str:
    """For a function that makes the agent again and again, and so cannot take an object."""
    if isinstance(given, Agent):
        return with_options(given.name, changed_options(given))
    if not isinstance(given, str | os.PathLike):
        raise TypeError(
            f"{function} takes a spec, not {given!r}; put your agent in a file, and give its name"
        )
    return os.fspath(given)


def agent_with_weights(weights: str | os.PathLike[str], *, small: bool = False) -> Agent:
    """One that plays by the file's strongest networks. A path may hold what a spec would read otherwise."""
    text = os.fspath(weights)
    shown = "" if not text else f":weights={text.replace(',', ' ')}" if text.isprintable() else ":weights=?"
    quick = Agent._located(f"policy{shown}", 0, lambda _: weights_file(text))
    if small or not has_large_networks(quick):
        return quick
    return Agent._located(f"network{shown}", 0, lambda _: weights_file(text))


def names_an_engine(spec: str) -> bool:
    return "::" not in spec[: len("engine::")] and spec.partition(":")[0].strip().lower() == "engine"


def names_a_file(spec: str) -> bool:
    return "::" in spec or spec.partition(":")[0].endswith(".py")


def with_options(spec: str, options: Mapping[str, object]) -> str:
    """The spec with these options added, or replacing its own."""
    path, separator, rest = spec.rpartition("::")
    name, _, own = rest.partition(":")
    typed = _split_options(own)
    merged = typed | {key: _option_text(value) for key, value in _respelled(options, typed).items()}
    listed = ",".join(f"{key}={value}" for key, value in merged.items())
    return path + separator + name + (f":{listed}" if listed else "")


def named_options(spec: str) -> set[str]:
    """Of a built-in agent."""
    return {name.lower() for name in _split_options(spec.partition(":")[2])}


def changed_options(agent: Agent) -> dict[str, Any]:
    defaults = Agent(agent.name, 0).options
    return {
        name: value
        for name, value in agent.options.items()
        if value != defaults.get(name) and name != "checksum"
    }


def construct(cls: type, options: Mapping[str, object], seed: int | None) -> Any:
    try:
        signature = inspect.signature(cls)
    except ValueError:  # a class from an extension module
        return cls(**options)
    if not any(one.kind is one.VAR_KEYWORD for one in signature.parameters.values()):
        options = _respelled(options, signature.parameters)
    if seed is not None and "seed" in signature.parameters:
        options = {"seed": seed, **options}
    try:
        signature.bind(**options)
    except TypeError as error:
        allowed = ", ".join(signature.parameters) or "none"
        raise ValueError(f"{cls.__name__}: {error}; its options: {allowed}") from None
    return cls(**options)


@dataclass(frozen=True)
class AgentFile:
    """A user's agent with its file's text, so that it can be loaded where the file is not."""

    path: Path
    source: bytes
    name: str = ""  # of its class or function; none if the file has one agent only
    options: dict[str, object] = field(default_factory=dict)

    @classmethod
    def read(cls, spec: str, folder: Path = Path()) -> Self:
        file, separator, rest = spec.rpartition("::")
        name, _, options = rest.partition(":")
        if not separator:
            file, name = name, ""
        elif not name.strip().isidentifier():
            raise ValueError(f"{spec!r} names no class or function; write it as my_agents.py::Cautious")
        values = {key: _option_value(text) for key, text in _split_options(options).items()}
        return replace(cls.at(folder / Path(file).expanduser()), name=name.strip(), options=values)

    @classmethod
    def at(cls, path: Path) -> Self:
        try:
            return cls(path.parent.resolve() / path.name, path.read_bytes())
        except OSError as error:
            raise ValueError(f"cannot read the agent file {path}: {error.strerror}") from None

    @property
    def checksum(self) -> str:
        return hashlib.sha256(self.source).hexdigest()

    @property
    def folder(self) -> Folder:
        return self.module().__agent_folder__  # type: ignore[no-any-return]

    def make(self, seed: int | None) -> Any:
        cls = self.load()
        with self.folder.entered():
            return construct(cls, self.options, seed)

    def load(self) -> type:
        module = self.module()
        own = agents_defined_in(module)
        if not self.name and len(own) > 1:
            raise ValueError(
                f"{self.path.name} has several agents ({', '.join(own)}); "
                f"name one, as in {self.path.name}::{own[-1]}"
            )
        found = vars(module).get(self.name or next(iter(own), ""))
        if is_agent_function(found):
            return class_of(found)  # type: ignore[arg-type]
        if isinstance(found, type) and is_agent_class(found):
            return found
        if not self.name:
            raise ValueError(
                f"{self.path.name} has no agent: a class with a method act(view), or a function of a view"
            )
        raise ValueError(
            f"{self.path.name} has no function {self.name}, nor such a class with a method act(view); "
            f"those it has: {', '.join(own) or 'none'}"
        )

    def module(self) -> types.ModuleType:
        # Named by its place and text, so that an edited file runs again.
        name = "_pinochle_agent_" + hashlib.sha256(bytes(self.path) + self.source).hexdigest()[:16]
        if name not in LOADED or name not in sys.modules:
            with contextlib.suppress(OSError):  # only multiprocessing needs it
                self._make_importable(name)
            folder, module = folder_at(self.path.parent), types.ModuleType(name)
            vars(module).update(
                __file__=str(self.path), __builtins__=folder.builtins, __agent_folder__=folder
            )
            sys.modules[name], LOADED[name] = module, self
            try:
                with folder.entered():
                    exec(compile(self.source, self.path, "exec"), vars(module))
            except BaseException:
                del sys.modules[name], LOADED[name]
                raise
        return sys.modules[name]

    def _make_importable(self, name: str) -> None:
        """A process that multiprocessing spawns has to import whatever it is asked to run."""
        file = f"AgentFile(Path({str(self.path)!a}), {self.source!r})"
        folder = str(stubs or _scratch().name)
        Path(folder, f"{name}.py").write_text(f"from {__name__} import AgentFile, Path\n{file}.module()\n")
        if folder not in sys.path:
            sys.path.append(folder)


@cache
def _scratch() -> "TemporaryDirectory[str]":
    from tempfile import TemporaryDirectory

    return TemporaryDirectory(prefix="pinochle-")


def _split_options(text: str) -> dict[str, str]:
    settings = split_options(text.encode(errors="surrogatepass"))
    return {
        key.decode(errors="surrogatepass"): value.decode(errors="surrogatepass") for key, value in settings
    }


def _respelled(options: Mapping[str, object], known: Collection[str]) -> dict[str, object]:
    """As for a built-in agent, neither letter case nor `-` for `_` matters, unless it tells two apart."""
    spellings = {_plain(name): name for name in known}
    found = {
        key if key in known else spellings.get(_plain(key), key): value for key, value in options.items()
    }
    if len(found) < len(options):
        raise ValueError(f"one of the options {', '.join(options)} is given twice")
    return found


def _plain(option: str) -> str:
    return option.lower().replace("-", "_")


def _option_value(text: str) -> object:
    try:
        return ast.literal_eval({"true": "True", "false": "False"}.get(text, text))
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):  # the parser's own limits
        return text


def _option_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
