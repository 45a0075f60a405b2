"""A digest of all that an object carries to a worker, which is the same in every process.

A pickle's bytes are not: they hold line numbers, addresses, and sets in the order of their hashes.
"""

import hashlib
import inspect
import sys
import types
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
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
}


def fingerprint(value: object, texts: set[str]) -> str:
    """Adds to `texts` each string and path that the value holds as data, since any may name a file."""
    return _digest(value, ChainMap(), texts).hex()[:16]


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
    return type(value) in _ATOMS or isinstance(value, PurePath)


def _digest(root: object, seen: ChainMap[int, tuple[int, object]], texts: set[str]) -> bytes:
    """Without recursion, as a linked structure may be deeper than Python's stack."""
    digest, stack, visited = hashlib.sha256(), [(root, texts)], 0
    while stack:
        value, found = stack.pop()
        kind = type(value)
        if isinstance(value, str | PurePath):
            found.add(str(value))
        if kind in _ATOMS:
            text = (
                value if isinstance(value, bytes) else (f"{value:x}" if kind is int else repr(value)).encode()
            )
            digest.update(b"%s %d:%s" % (kind.__name__.encode(), len(text), text))
        elif id(value) in seen:
            digest.update(b"again %d;" % seen[id(value)][0])
        else:
            if kind not in (tuple, frozenset, types.CodeType):  # equal constants may or may not be one object
                seen[id(value)] = (visited := visited + 1), value  # kept alive, so that its id stays its own
            parts = _parts(value, seen)
            digest.update(b"%s %d;" % (kind.__name__.encode(), len(parts)))
            # A path that is written in code may be anything, such as a log.
            inner = set() if kind is types.FunctionType else found
            stack += [(part, inner) for part in reversed(parts)]
    return digest.digest()


def _parts(value: Any, seen: ChainMap[int, tuple[int, object]]) -> list[object]:
    def in_order(keys: Iterable[object]) -> list[object]:
        keys = list(keys)
        if all(type(key) in _ATOMS for key in keys):
            return sorted(
                keys, key=lambda key: (type(key).__name__, f"{key:x}" if type(key) is int else repr(key))
            )
        return sorted(keys, key=lambda key: _digest(key, seen.new_child(), set()))

    if type(value) in (list, tuple):
        return list(value)
    if type(value) in (set, frozenset):
        return in_order(value)
    if type(value) is dict:  # its keys are hidden from `texts`: a table may have millions
        return [
            part
            for key in in_order(value)
            for part in (key.encode("utf-8", "surrogatepass") if type(key) is str else (key,), value[key])
        ]
    if isinstance(value, Agent):
        options = {name: option for name, option in changed_options(value).items() if name != "weights"}
        seed = None if value._seed_was_drawn else value.seed
        return [repr((value.name, value._behaviour, options, value.options.get("checksum"), seed)).encode()]
    if isinstance(value, types.ModuleType):
        return [value.__name__.encode()]
    if isinstance(value, type | types.FunctionType):
        return _definition(value)
    if isinstance(value, types.CodeType):
        return [value.co_code, value.co_consts, value.co_names, value.co_argcount, value.co_exceptiontable]
    torch = sys.modules.get("torch")
    if torch and isinstance(value, torch.Tensor):  # its pickle holds its address
        flat = value.detach().to_dense().cpu().contiguous().reshape(-1)
        return [str(value.dtype).encode(), tuple(value.shape), flat.view(torch.uint8).numpy().tobytes()]
    return _reduced(value)


def _definition(thing: type | types.FunctionType) -> list[object]:
    if is_imported(thing):  # its module's file is checked on its own
        own = isinstance(thing, type) and is_own_module(sys.modules[thing.__module__])
        bases = thing.__bases__ if own and isinstance(thing, type) else ()
        name = f"{thing.__module__.partition('.')[0]} {thing.__qualname__}"  # libraries move their modules
        return [name.encode(), bases, settings_of(thing) if bases and isinstance(thing, type) else None]
    if isinstance(thing, type):
        members = {name: value for name, value in vars(thing).items() if name not in _BOOKKEEPING}
        slots = [name for name, value in members.items() if inspect.ismemberdescriptor(value)]
        return [thing.__name__.encode(), thing.__bases__, members | dict.fromkeys(slots)]
    named = {
        name: thing.__globals__[name] for name in _globals_of(thing.__code__) if name in thing.__globals__
    }
    cells = [_contents(cell) for cell in thing.__closure__ or ()]
    return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, cells, named, vars(thing)]


def _globals_of(code: types.CodeType) -> Iterator[str]:
    import dis

    yield from (
        step.argval for step in dis.get_instructions(code) if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")
    )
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
