"""Writing a file whole or not at all."""

import fcntl
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_SECONDS_WITHOUT_LOCKS = 86_400  # after which a draft that cannot be locked counts as abandoned


@contextmanager
def replacing(path: Path, *, source: Path | None = None) -> Iterator[Path]:
    """A draft to write, which then takes the place of `path`. `source` is what must not be overwritten."""
    if source is not None and path.exists() and path.samefile(source):
        raise ValueError(f"{path} is the file being read; choose another name")
    target = path.resolve()  # through a link, not over it
    draft = target.with_name(f".{target.name}.{os.getpid()}.pinochle.part")
    try:
        _remove_abandoned(target)
        with draft.open("wb") as held:
            with suppress(OSError):
                fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)  # shows that its writer is alive
            try:
                yield draft
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        if error.errno is None and isinstance(error, ValueError):  # what is being read is damaged
            raise
        raise OSError(f"cannot write {path}: {error.strerror or error}") from error


def _remove_abandoned(target: Path) -> None:
    """The drafts that killed commands left in the folder. Unmarked ones are ours only under this name."""
    ours = re.compile(rf"\.(.*\.\d+\.pinochle|{re.escape(target.name)}\.\d+)\.part")
    for draft in target.parent.glob(".*.part"):
        with suppress(OSError):
            if ours.fullmatch(draft.name) and draft.is_file() and _is_abandoned(draft):
                draft.unlink()


def _is_abandoned(draft: Path) -> bool:
    with draft.open("rb+") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        except OSError:
            return time.time() - draft.stat().st_mtime > _SECONDS_WITHOUT_LOCKS
    return True
