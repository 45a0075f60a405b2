"""The files that an agent plays from, known by their checksums, and where a worker finds them."""

import hashlib
import os
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

_copying = threading.Lock()  # a Dask worker's threads share its copies


class ChangedFileError(ValueError):
    def __str__(self) -> str:
        name, path = self.args
        return (
            f"{path}, which {name} plays from, is not as it was when the run began. "
            "No game was stored after that: put it back to resume"
        )


def checksum(path: Path) -> str | None:
    """None for a file that cannot be read."""
    try:
        status = path.stat()
        return _checksum(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    except OSError:
        return None


def known_checksum(path: Path) -> str:
    if (found := checksum(path)) is None:
        raise ValueError(f"cannot read {path}")
    return found


@lru_cache(maxsize=100_000)
def _checksum(path: Path, *_unless_these_change: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_in(path: Path, db: Path | None) -> Iterator[Path]:
    """A file itself, or all below a folder but for bytecode and the run's own database."""
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        is_the_runs = db is not None and str(file.resolve()) in (str(db), f"{db}-journal")
        if file.is_file() and "__pycache__" not in file.parts and not is_the_runs:
            yield file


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
    declared: tuple[Path, ...] = ()  # the files and folders that hold `files`
    import_roots: tuple[Path, ...] = ()
    db: Path | None = None

    @property
    def checksums(self) -> dict[Path, str]:
        return {**self.files, **self.modules}

    def place(self, name: str, sent: Sent | None) -> Path | None:
        """None if they are in their own places here. Otherwise the root of a tree with copies of them."""
        wrong = self._wrong(self.checksums, None) or (None if self.folder.is_dir() else self.folder)
        if wrong is None:
            return None
        if sent is None:
            raise ChangedFileError(name, wrong)
        root = sent.scratch / hashlib.sha256(repr((self.folder, self.checksums)).encode()).hexdigest()[:16]
        with _copying:
            for folder in {self.folder, *self.declared} - self.files.keys():
                moved(folder, root).mkdir(parents=True, exist_ok=True)
            for path, wanted in self.checksums.items():
                _copy(name, path, wanted, moved(path, root), sent)
        return root

    def verify(self, name: str, root: Path | None) -> None:
        """An agent may read its files in any game, so a change would mix two agents."""
        if wrong := self._wrong(self.files, root):
            raise ChangedFileError(name, wrong)

    def _wrong(self, checksums: Mapping[Path, str], root: Path | None) -> Path | None:
        wanted = {moved(path, root): digest for path, digest in checksums.items()}
        listed = (file for path in self.declared for file in files_in(moved(path, root), self.db))
        return next((path for path in (*wanted, *listed) if checksum(path) != wanted.get(path, "")), None)


def moved(path: Path, root: Path | None) -> Path:
    """The tree repeats the coordinator's folders, so that the files keep their places beside each other."""
    return path if root is None else root / os.path.normpath(path).lstrip("/")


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
