"""Seeds the global generators of a user's agent, even those that it has yet to import."""

import importlib.util
import random
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

# The name of the function that seeds a library's generator, and the range of its seeds.
_LIBRARIES = {"random": ("seed", 2**64), "numpy.random": ("seed", 2**32), "torch": ("manual_seed", 2**64)}


def _seed(name: str, module: ModuleType, seed: int) -> None:
    function, seeds = _LIBRARIES[name]
    getattr(module, function)(seed % seeds)


class Seeder:
    """An import hook. Importing them beforehand would be slow, and too early for the agent's settings."""

    def __init__(self) -> None:
        self._seed = 0
        self._finding = False
        sys.meta_path.insert(0, self)

    def seed(self, seed: int) -> None:
        self._seed = seed
        for name in _LIBRARIES:
            if module := sys.modules.get(name):
                _seed(name, module, seed)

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
                _seed(name, module, self._seed)

            spec.loader.exec_module = run_and_seed  # type: ignore[method-assign]
        return spec
