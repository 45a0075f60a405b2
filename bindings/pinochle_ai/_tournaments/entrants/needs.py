"""The files that an agent plays from, known by their checksums, and where a worker finds them."""

import hashlib
import inspect
import os
import sysconfig
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

_copying = threading.Lock()  # a Dask worker's threads share its copies


class ChangedFileError(ValueError):
    pass


def checksum(path: Path) -> str | None:
    """None for a file that cannot be read."""
    try:
        status = path.stat()
        return _checksum(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    except OSError:
        return None


@lru_cache(maxsize=4096)
def _checksum(path: Path, *_unless_these_change: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def existing_file(text: str, folder: Path) -> Path | None:
    """The file that some text names, if it names one."""
    try:
        path = (folder / Path(text).expanduser()).absolute()
        return path if path.is_file() else None
    except (OSError, ValueError, RuntimeError):  # too long for a name, say
        return None


def is_own_module(module: ModuleType) -> bool:
    """The user's own, as opposed to Python's, ours, or an installed package's."""
    file, name = (inspect.getattr_static(module, key, "") for key in ("__file__", "__name__"))
    return isinstance(file, str) and str(name).partition(".")[0] != "pinochle_ai" and is_own_file(Path(file))


def is_own_file(path: Path) -> bool:
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    return path.is_absolute() and not installed and not path.is_relative_to(sysconfig.get_path("stdlib"))


class Sent(NamedTuple):
    """What a cluster's worker gets with a batch."""

    contents: Mapping[str, bytes]  # by checksum
    scratch: Path


@dataclass(frozen=True)
class Needs:
    """By absolute path on the coordinator's machine."""

    folder: Path = field(default_factory=Path.cwd)  # where relative paths start
    files: Mapping[Path, str] = field(default_factory=dict)
    modules: Mapping[Path, str] = field(default_factory=dict)
    import_roots: tuple[Path, ...] = ()
    guessed: frozenset[Path] = frozenset()  # those of the files that may yet prove to be its output
    marks: Path | None = None  # a folder in which its processes say so

    @property
    def checksums(self) -> dict[Path, str]:
        return {**self.files, **self.modules}

    def mark_of(self, path: Path) -> Path:
        assert self.marks is not None
        return self.marks / hashlib.sha256(bytes(path)).hexdigest()

    def is_output(self, path: Path) -> bool:
        return path in self.guessed and self.mark_of(path).exists()

    def place(self, name: str, sent: Sent | None) -> Path | None:
        """None if they are in their own places here. Otherwise the root of a tree with copies of them."""
        wrong = [
            path
            for path, wanted in self.checksums.items()
            if checksum(path) != wanted and not self.is_output(path)
        ]
        if not wrong and (sent is None or not self.files or self.folder.is_dir()):
            return None
        if sent is None:
            raise changed(name, wrong[0])
        root = sent.scratch / hashlib.sha256(repr((self.folder, self.checksums)).encode()).hexdigest()[:16]
        moved(self.folder, root).mkdir(parents=True, exist_ok=True)
        with _copying:
            for path, wanted in self.checksums.items():
                _copy(name, path, wanted, moved(path, root), sent)
        return root

    def verify(self, name: str, root: Path | None) -> None:
        """An agent may read its files in any game, so a change would mix two agents."""
        for path, wanted in self.files.items():
            if checksum(moved(path, root)) != wanted and not self.is_output(path):
                raise changed(name, path)


def changed(name: str, path: Path) -> ChangedFileError:
    return ChangedFileError(
        f"{path}, which {name} plays from, has changed or gone since the run began. "
        "No game was stored after that: put it back to resume, or list it in the agent's identity_ignores"
    )


def moved(path: Path, root: Path | None) -> Path:
    """The tree repeats the coordinator's folders, so that the files keep their places beside each other."""
    if root is None:
        return path
    return root / os.path.normpath(path).lstrip("/")


def _copy(name: str, path: Path, wanted: str, copy: Path, sent: Sent) -> None:
    if checksum(copy) == wanted:
        return
    copy.parent.mkdir(parents=True, exist_ok=True)
    if wanted in sent.contents:
        copy.write_bytes(sent.contents[wanted])
    elif checksum(path) == wanted:
        copy.symlink_to(path)
    if checksum(copy) != wanted:
        raise ValueError(
            f"a worker lacks {path}, which {name} needs. It is too large to send: share its disk"
        )
