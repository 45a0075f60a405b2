"""Digests of all that an object carries to a worker, which are the same in every process.

A pickle's bytes are not: they hold line numbers, addresses, and sets in the order of their hashes.
"""

import argparse
import dis
import hashlib
import inspect
import itertools
import sys
import types
import typing
from collections import ChainMap, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import PurePath
from typing import Any

from pinochle_ai._agents import MODULE_PREFIX, changed_options
from pinochle_ai._engine import Agent
from pinochle_ai._tournaments.entrants.needs import is_own_module

_ATOMS = (type(None), bool, int, float, complex, str, bytes)
# What Python itself keeps in a class, some of it only after a first use.
_BOOKKEEPING = {
    *("__dict__", "__weakref__", "__module__", "__doc__", "__slotnames__", "__annotations__"),
    *("__firstlineno__", "__static_attributes__", "__annotate_func__", "__annotations_cache__", "_abc_impl"),
    "identity_ignores",
}


_Seen = ChainMap[int, tuple[int, object]]


class Fingerprints:
    """`parts` has one for each attribute, field and global, so that a change can be named or ignored."""

    def __init__(self, agent: object, ignored: Collection[str]) -> None:
        self.texts: set[str] = set()  # each string and path that is held as data, since any may name a file
        self._ignored = ignored
        self._globals: dict[tuple[str, str], object] = {}  # by module and name
        cls = agent if isinstance(agent, type) else type(agent)
        named: dict[str, object] = {"class": (cls.__qualname__.encode(), cls.__bases__)}
        members = settings_of(cls) if is_imported(cls) else _members_of(cls)
        named |= {f"attribute {name}": value for name, value in members.items() if name not in ignored}
        if agent is not cls:
            recipe = _reduced(agent)
            if len(recipe) > 2 and type(fields := recipe[2]) is dict:
                named |= {f"field {name}": value for name, value in fields.items() if name not in ignored}
                recipe[2] = None
            named["object"] = recipe
        self._known = {id(cls): (-1, cls), id(agent): (-2, agent)}
        self.parts = {part: self._hexadecimal(value) for part, value in named.items()}
        self._add_globals()

    def _add_globals(self) -> None:
        digests, done = defaultdict[str, list[str]](list), set[tuple[str, str]]()
        while waiting := self._globals.keys() - done:
            done.add(key := min(waiting))
            digests[f"global {key[1]}"].append(self._hexadecimal(self._globals[key]))
        self.parts |= {part: " ".join(sorted(own)) for part, own in sorted(digests.items())}

    def _hexadecimal(self, value: object) -> str:
        return self._digest(value, ChainMap({}, self._known), self.texts).hex()[:16]

    def _digest(self, root: object, seen: _Seen, texts: set[str]) -> bytes:
        """Without recursion, as a linked structure may be deeper than Python's stack."""
        digest, stack, visited = hashlib.sha256(), [(root, texts)], 0
        while stack:
            value, found = stack.pop()
            kind = type(value)
            if isinstance(value, str | PurePath):
                found.add(str(value))
            if kind in _ATOMS:
                text = value if isinstance(value, bytes) else _text_of(value).encode()
                digest.update(b"%s %d:%s" % (kind.__name__.encode(), len(text), text))
            elif id(value) in seen:
                digest.update(b"again %d;" % seen[id(value)][0])
            else:
                # Equal constants may or may not be one object.
                if kind not in (tuple, frozenset, types.CodeType):
                    visited += 1
                    seen[id(value)] = visited, value  # kept alive, so that its id stays its own
                parts = self._parts(value, seen)
                digest.update(b"%s %d;" % (kind.__name__.encode(), len(parts)))
                # A path that is written in code may be anything, such as a log.
                inner = set() if kind is types.CodeType else found
                stack += [(part, inner) for part in reversed(parts)]
        return digest.digest()

    def _in_order(self, items: Iterable[object], seen: _Seen) -> list[object]:
        items = list(items)
        if all(type(item) in _ATOMS for item in items):
            return sorted(items, key=lambda item: (type(item).__name__, _text_of(item)))
        return sorted(items, key=lambda item: self._digest(item, seen.new_child(), set()))

    def _parts(self, value: Any, seen: _Seen) -> list[object]:
        if type(value) in (list, tuple):
            return list(value)
        if type(value) in (set, frozenset):
            return self._in_order(value, seen)
        if type(value) is dict:
            # Not in its own order, which differs in each process if it was made from a set.
            return [part for key in self._in_order(value, seen) for part in (_hidden(key), value[key])]
        if isinstance(value, Agent):
            options = {name: option for name, option in changed_options(value).items() if name != "weights"}
            seed = None if value._seed_was_drawn else value.seed
            return [
                repr((value.name, value._behaviour, options, value.options.get("checksum"), seed)).encode()
            ]
        if isinstance(value, types.ModuleType | typing.TypeVar):
            return [value.__name__.encode()]
        if isinstance(value, type | types.FunctionType):
            return self._definition(value)
        if isinstance(value, types.CodeType):
            return [
                value.co_code,
                value.co_consts,
                value.co_names,
                value.co_argcount,
                value.co_exceptiontable,
            ]
        torch = sys.modules.get("torch")
        if torch and isinstance(value, torch.Tensor):  # its pickle holds its address
            flat = value.detach().to_dense().cpu().contiguous().reshape(-1)
            return [str(value.dtype).encode(), tuple(value.shape), flat.view(torch.uint8).numpy().tobytes()]
        return _reduced(value)

    def _definition(self, thing: type | types.FunctionType) -> list[object]:
        if is_imported(thing):  # its module's file is checked on its own
            own = isinstance(thing, type) and is_own_module(sys.modules[thing.__module__])
            bases = thing.__bases__ if own and isinstance(thing, type) else ()
            name = (
                f"{thing.__module__.partition('.')[0]} {thing.__qualname__}"  # libraries move their modules
            )
            settings = settings_of(thing) if bases and isinstance(thing, type) else {}
            return [name.encode(), bases, self._heeded(settings)]
        if isinstance(thing, type):
            return [thing.__name__.encode(), thing.__bases__, self._heeded(_members_of(thing))]
        for name, attribute in _globals_of(thing.__code__):
            if name in thing.__globals__ and name not in self._ignored:
                value = thing.__globals__[name]
                # A script's arguments also say how long to play, and where to store it.
                if type(value) is argparse.Namespace and attribute in vars(value):
                    name, value = f"{name}.{attribute}", vars(value)[attribute]
                self._globals[str(thing.__module__), name] = value
        cells = [_contents(cell) for cell in thing.__closure__ or ()]
        return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, cells, vars(thing)]

    def _heeded(self, members: Mapping[str, object]) -> dict[str, object]:
        return {name: value for name, value in members.items() if name not in self._ignored}


def settings_of(cls: type) -> dict[str, object]:
    """The plain values among a class's own attributes."""
    return {name: value for name, value in vars(cls).items() if name[:2] != "__" and _is_plain(value)}


def is_imported(thing: Any) -> bool:
    """Whether a worker gets this class or function by importing its module, rather than as a copy."""
    module = getattr(thing, "__module__", None) or "__main__"
    if module.startswith(("__main__", "__mp_main__", MODULE_PREFIX)):
        return False
    found: object = sys.modules.get(module)
    for name in thing.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is thing or (module == "builtins" and isinstance(thing, type))


def _is_plain(value: object) -> bool:
    if type(value) in (tuple, list, set, frozenset):
        return all(map(_is_plain, value))  # type: ignore[call-overload]
    if type(value) is dict:
        return all(map(_is_plain, value.items()))
    numpy = sys.modules.get("numpy")
    is_array = (
        numpy is not None and isinstance(value, numpy.ndarray | numpy.generic) and not value.dtype.hasobject
    )
    return type(value) in _ATOMS or isinstance(value, PurePath) or is_array


def _members_of(cls: type) -> dict[str, object]:
    members = {name: value for name, value in vars(cls).items() if name not in _BOOKKEEPING}
    return members | dict.fromkeys(
        name for name, value in members.items() if inspect.ismemberdescriptor(value)
    )


def _text_of(atom: object) -> str:
    return f"{atom:x}" if type(atom) is int else repr(atom)


def _hidden(key: object) -> object:
    """A table may have millions of keys, and none is taken for a file's name."""
    return key.encode("utf-8", "surrogatepass") if type(key) is str else (key,)


def _globals_of(code: types.CodeType) -> Iterator[tuple[str, str | None]]:
    """Each use of one, with the attribute that is read from it there."""
    for step, following in itertools.pairwise(dis.get_instructions(code)):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield step.argval, following.argval if following.opname == "LOAD_ATTR" else None
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _globals_of(constant)


def _contents(cell: types.CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:  # not filled yet
        return None


def _reduced(value: Any) -> list[object]:
    """What pickling would take from it."""
    import cloudpickle

    reducers: Mapping[type, Any] = cloudpickle.Pickler.dispatch_table
    try:
        recipe = reducers[type(value)](value) if type(value) in reducers else value.__reduce_ex__(4)
    except Exception:  # then no worker is sent it either
        return []
    if isinstance(recipe, str):
        return [recipe.encode()]
    return [list(part) if isinstance(part, Iterator) else part for part in recipe]
