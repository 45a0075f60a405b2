"""A person's games are saved after every move, in their data folder unless they name a file."""

import secrets
from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from pathlib import Path

from platformdirs import user_data_path

from pinochle_ai._common.files import replacing


def games_folder() -> Path:
    return user_data_path("pinochle-ai", appauthor=False) / "games"


def _made_folder() -> Path:
    games_folder().mkdir(0o700, parents=True, exist_ok=True)  # a match's file shows its decks
    return games_folder()


def _contents(file: Path) -> bytes | None:
    return file.read_bytes() if file.is_file() else None


class Autosave:
    """Where its file cannot be written, or someone else has changed it, it goes on in a new one."""

    def __init__(self, suffix: str, file: Path | None = None) -> None:
        self.file, self._suffix = file if file and file.is_file() else None, suffix
        self._known = self.file and _contents(self.file)
        self._notice = ""
        self.is_current = self.file is not None

    def take_notice(self) -> str:
        """What the person has yet to be told."""
        notice, self._notice = self._notice, ""
        return notice

    def move_to(self, file: Path, text: str) -> None:
        old = self.file if self.file and _contents(self.file) == self._known else None
        self._write(file, text)
        if old and old.resolve().parent == games_folder().resolve() and old != file:
            old.unlink(missing_ok=True)

    def write(self, text: str) -> None:
        """A failure is no error, so that play goes on. The next move tries again."""
        trouble = ""
        try:
            if self.file and _contents(self.file) in (self._known, None):
                return self._write(self.file, text)
            trouble = "its file was changed elsewhere" if self.file else ""
        except OSError as error:
            trouble = str(error)
        try:
            name = f"{datetime.now():%Y-%m-%d-%H%M}-{secrets.token_hex(4)}{self._suffix}"
            self._write(_made_folder() / name, text)
            self._notice = (
                trouble and f"This game goes on in the new file {name} of your data folder: {trouble}."
            )
        except OSError as error:
            self._notice, self.is_current = f"This game is NOT saved: {error}", False
        return None

    def _write(self, file: Path, text: str) -> None:
        with replacing(file) as draft:
            draft.write_bytes(text.encode())
        self.file, self._known, self.is_current = file, text.encode(), True
        if (target := file.resolve()).parent != games_folder().resolve():
            link = sha256(bytes(target)).hexdigest()[:16] + self._suffix  # so that it is offered again too
            with suppress(OSError):
                (_made_folder() / link).symlink_to(target)
