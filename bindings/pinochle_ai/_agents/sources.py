"""What a user's agent is made of, as seen from inside its process."""

import ast
import inspect
import os
import resource
import sys
from collections.abc import Collection, Iterator
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path, PurePath
from typing import NamedTuple

from pinochle_ai._agents.entrant import unused_name
from pinochle_ai._agents.folders import FOLDERS, is_users
from pinochle_ai._agents.needs import files_in, known_checksum
from pinochle_ai._agents.specs import LOADED


class Sources(NamedTuple):
    home: Path  # the folder of its class's file
    declared: list[Path]  # its `uses_files`
    modules: dict[str, Path]
    megabytes: float
    batches: bool  # it has `act_batch`
    finishes: bool  # it has `finish`

    def files(self, db: Path | None) -> dict[str, Path]:
        """By names that stay the same when its folder moves."""
        found = [file for path in self.declared for file in files_in(path, db)]
        return {str(file).removeprefix(f"{self.home}/"): file for file in found}

    def identity(self, db: Path | None) -> dict[str, str]:
        files = self.files(db)
        parts = {f"file {name}": known_checksum(path) for name, path in files.items()}
        parts |= {f"module {name}": known_checksum(path) for name, path in self.modules.items()}
        return parts | ({"number of files": str(len(files))} if self.declared else {})


def declared_files(agent: object, home: Path) -> Iterator[Path]:
    declared = getattr(agent, "uses_files", ())
    for text in [declared] if isinstance(declared, str | PurePath) else declared:
        if not (path := home / Path(text).expanduser()).exists():
            raise FileNotFoundError(f"its uses_files names {path}, which does not exist")
        yield path


def own_modules(before: Collection[str]) -> dict[str, Path]:
    """The user's that have been imported since `before`, and those that their `import` statements name."""
    imported = [item for item in sorted(sys.modules.items()) if item[0] not in before]
    imported += [item for folder in FOLDERS.values() for item in folder.modules.items()]
    waiting = [(name, inspect.getattr_static(module, "__file__", None)) for name, module in imported]
    waiting += [found for file in LOADED.values() for found in _imports(file.source, file.path, "")]
    modules: dict[str, Path] = {}
    for name, file in waiting:  # which grows
        path = Path(os.path.normpath(file if isinstance(file, str) else ""))
        is_ours = name in LOADED or name.partition(".")[0] == "pinochle_ai"
        if not is_ours and is_users(path) and path.is_file() and path not in modules.values():
            modules[unused_name(name, modules)] = path
            package = name if path.stem == "__init__" else name.rpartition(".")[0]
            waiting += _imports(path.read_bytes(), path, package) if path.suffix == ".py" else []
    return modules


def _imports(source: bytes, path: Path, package: str) -> Iterator[tuple[str, str | None]]:
    """Each module's name and file, found without running it."""
    names = set[str]()
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # then it cannot be imported either
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            start = [package.rsplit(".", node.level - 1)[0] if node.level else None, node.module]
            names |= {".".join(filter(None, [*start, alias.name])) for alias in node.names}
    for parts in sorted(name.split(".") for name in names):
        folders = [*([] if package else [str(path.parent)]), *sys.path]
        for count, part in enumerate(parts, 1) if parts[0] not in sys.stdlib_module_names else ():
            spec = PathFinder.find_spec(part, folders) or ModuleSpec(part, None)
            folders = list(spec.submodule_search_locations or ())
            yield ".".join(parts[:count]), spec.origin


def resident_megabytes() -> float:
    if sys.platform == "linux":  # where the peak would include the parent's
        return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
