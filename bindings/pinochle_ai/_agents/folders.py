"""The modules beside an agent's file are its own, whatever else in this process has their names.

Python has one table of modules. So a folder's modules are put into it while the agent is loaded and made,
while it acts, and for each `import` statement that its code runs at any other time.
"""

import builtins
import inspect
import itertools
import os
import sys
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

FOLDERS: dict[Path, "Folder"] = {}
_entered: list["Folder"] = []
_lock = threading.RLock()
_for_good = ExitStack()
_STDLIB = str(Path(os.__file__).parent)
_NEVER_OWN = {*sys.stdlib_module_names, "pinochle_ai", "__main__"}


def is_users(path: Path) -> bool:
    """As opposed to Python's, or an installed package's."""
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    return path.is_absolute() and not installed and not path.is_relative_to(_STDLIB)


def folder_of(agent: Any) -> AbstractContextManager[None]:
    """Entering takes far longer than a simple move, so do it once around many."""
    own = getattr(inspect.unwrap(agent.act), "__builtins__", None)
    return next((folder.entered() for folder in FOLDERS.values() if folder.builtins is own), nullcontext())


def folder_at(path: Path) -> "Folder":
    folder = FOLDERS.setdefault(path, Folder(path))
    with suppress(OSError):  # a cluster's worker may have the agent's text alone
        folder.names = {entry.name.partition(".")[0] for entry in path.iterdir()} - _NEVER_OWN
    return folder


class Folder:
    def __init__(self, path: Path) -> None:
        self.path, self.names = path, set[str]()
        self.modules: dict[str, ModuleType] = {}
        self.builtins = vars(builtins) | {"__import__": self._import}
        self._roots = [str(path)]  # and those that its code adds to sys.path
        self._outer_path: list[str] = []
        self._found = set[str]()
        self._namesakes = set[str]()  # of modules that the rest of the program would find

    @contextmanager
    def entered(self) -> Iterator[None]:
        with ExitStack() as stack:
            if _entered[-1:] != [self]:
                stack.enter_context(_lock)
                stack.enter_context(self._in_place())
            yield

    def stay(self) -> None:
        """For a process that is this agent's alone."""
        _for_good.enter_context(self._in_place())

    def hold_methods(self, cls: type) -> None:
        """In a shared process, `pickle` and `importlib` need that: they run no `import` statement."""
        for base, name in itertools.product(cls.__mro__, ("act", "act_batch", "finish")):
            method = vars(base).get(name)
            if isinstance(method, FunctionType) and method.__globals__.get("__builtins__") is self.builtins:
                setattr(base, name, self.entered()(method))

    def _import(self, *arguments: Any, **options: Any) -> ModuleType:
        if _entered[-1:] == [self]:
            return builtins.__import__(*arguments, **options)
        with self.entered():
            return builtins.__import__(*arguments, **options)

    @contextmanager
    def _in_place(self) -> Iterator[None]:
        _take_out()
        tops = {top for top in self.names & sys.modules.keys() if self._has_its_own(top)}
        tops |= self.modules.keys() & sys.modules.keys()
        hidden = {
            name: sys.modules.pop(name) for name in (list(sys.modules) if tops else ()) if _top(name) in tops
        }
        outer = self._outer_path = sys.path[:]
        # After Python's own, so that a file called random.py shadows nothing.
        standard = [entry for entry in outer if entry.startswith(_STDLIB) and "-packages" not in entry]
        sys.path[:] = [*standard, *self._roots, *outer]
        sys.meta_path.insert(0, self)
        sys.modules.update(self.modules)
        _entered.append(self)
        try:
            yield
        finally:
            _take_out()
            _entered.pop()
            sys.meta_path.remove(self)
            self._roots, sys.path[:] = self._own_roots(), outer
            sys.modules.update(hidden)
            _put_back()

    def _own_roots(self) -> list[str]:
        outer = set(self._outer_path)
        own = (entry for entry in sys.path if entry in self._roots or entry not in outer)
        return list(dict.fromkeys(map(os.path.abspath, own)))

    def _has_its_own(self, top: str) -> bool:
        """Other than the one that is imported. A bare folder never stands for an installed package."""
        own, theirs = (
            _place(PathFinder.find_spec(top, self._roots)),
            _place(getattr(sys.modules[top], "__spec__", None)),
        )
        if own is None or own == theirs:
            return False
        return own.is_file() or (own / "__init__.py").exists() or (theirs is not None and is_users(theirs))

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        """Claims the modules that the rest of the program would not find by their names."""
        if _entered[-1] is not self or _top(name) in _NEVER_OWN or (path and _top(name) not in self._found):
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or (place := _place(spec)) is None:
            return None
        if not path:
            usual = _place(PathFinder.find_spec(name, self._outer_path))
            if place == usual or str(place.parent) not in self._own_roots() or not is_users(place):
                return None
            self._namesakes.update([name] if usual else [])
        self._found.add(name)
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path, self)
        return spec


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, folder: Folder) -> None:
        super().__init__(name, path)
        self._builtins = folder.builtins

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self._builtins
        super().exec_module(module)


def _top(name: str) -> str:
    return name.partition(".")[0]


def _place(spec: ModuleSpec | None) -> Path | None:
    """A module's file, or a package's folder."""
    found = spec and next(iter(spec.submodule_search_locations or [spec.origin or ""]), None)
    return Path(os.path.abspath(found)) if found else None  # noqa: PTH100 (it also drops each ..)


def _take_out() -> None:
    for folder in _entered[-1:]:
        folder.modules = {name: sys.modules[name] for name in folder._found if name in sys.modules}
    for folder in FOLDERS.values():
        for name, module in folder.modules.items():
            if sys.modules.get(name) is module:
                del sys.modules[name]


def _put_back() -> None:
    """Outside any folder, a name that means one module alone leads to it, as `pickle` needs."""
    if _entered:
        sys.modules.update(_entered[-1].modules)
        return
    owners = Counter(name for folder in FOLDERS.values() for name in folder.modules)
    for folder in FOLDERS.values():
        for name, module in folder.modules.items():
            if owners[_top(name)] == 1 and _top(name) not in folder._namesakes:
                sys.modules.setdefault(name, module)
