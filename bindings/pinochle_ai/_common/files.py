"""Writing a file whole or not at all."""

import fcntl
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(path: Path, *, source: Path | None = None, ours: bytes = b"") -> Iterator[Path]:
    """A draft to write, which then takes the place of `path`, with its mode and owners.

    `source` must not be overwritten. Where we chose the name, `ours` is how a file starts that may be.
    """
    if source is not None and path.exists() and path.samefile(source):
        raise ValueError(f"{path} is the file being read; choose another name")
    if path.exists() and not path.is_file():  # a device or a pipe
        yield path
        return
    target = path.resolve()  # through a link, not over it
    draft = target.with_name(f".{target.name}.{os.getpid()}.pinochle.part")
    try:
        before = target.stat() if target.exists() else None
        if before and ours:
            with target.open("rb") as file:
                if file.read(len(ours)) != ours:
                    raise ValueError(f"{path} exists, and is not ours to replace; choose another name")
        _remove_abandoned(target.parent)
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT, 0o600 if before else 0o666), "wb") as held:
            with suppress(OSError):
                fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)  # shows that its writer is alive
            try:
                yield draft
                if before:
                    _copy_rights(before, draft)
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        if error.errno is None and isinstance(error, ValueError):  # what is being read is damaged
            raise
        raise OSError(f"cannot write {path}: {error.strerror or error}") from error


def _copy_rights(before: os.stat_result, draft: Path) -> None:
    for owners in ((-1, before.st_gid), (before.st_uid, -1)):
        with suppress(OSError):
            os.chown(draft, *owners)
    barred = 0 if draft.stat().st_gid == before.st_gid else stat.S_IRWXG  # rights meant for another group
    with suppress(PermissionError):  # a disk without modes
        draft.chmod(stat.S_IMODE(before.st_mode) & ~barred)


def _remove_abandoned(folder: Path) -> None:
    """The drafts that killed commands left."""
    for draft in filter(Path.is_file, folder.glob(".*.pinochle.part")):
        with suppress(OSError), draft.open("rb+") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            draft.unlink()
