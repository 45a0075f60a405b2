"""Seeds the global generators of a user's agent, even those that it has yet to import."""

import importlib.util
import random
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_LIBRARIES: dict[str, Callable[[Any, int], object]] = {
    "numpy.random": lambda module, seed: module.seed(seed % 2**32),
    "torch": lambda module, seed: module.manual_seed(seed),
}


class Seeder:
    """An import hook. Importing them beforehand would be slow, and too early for the agent's settings."""

    def __init__(self) -> None:
        self._seed = 0
        self._finding = False
        sys.meta_path.insert(0, self)

    def seed(self, seed: int) -> None:
        self._seed = seed
        random.seed(seed)
        for name, apply in _LIBRARIES.items():
            if name in sys.modules:
                apply(sys.modules[name], seed)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in _LIBRARIES or self._finding:
            return None
        self._finding = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._finding = False
        if spec is not None and spec.loader is not None:
            run = spec.loader.exec_module

            def run_and_seed(module: ModuleType) -> None:
                state = random.getstate()  # only the first game would feel the import's own draws
                run(module)
                random.setstate(state)
                _LIBRARIES[name](module, self._seed)

            spec.loader.exec_module = run_and_seed  # type: ignore[method-assign]
        return spec
