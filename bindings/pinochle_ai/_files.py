"""Writing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path, *, source: Path | None = None) -> Iterator[Path]:
    """A draft to write, which then takes the place of `path`. `source` is what must not be overwritten."""
    if source is not None and path.exists() and path.samefile(source):
        raise ValueError(f"{path} is the file being read; choose another name")
    target = path.resolve()  # through a link, not over it
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        draft.touch()
        try:
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror or error}") from error
