"""An SQLite file of ours: created for one configuration, and never written if it holds anything else.

Nothing but SQLite may open one. Closing any other handle on the file would drop every lock that this process
holds on it (sqlite.org/howtocorrupt.html, 2.2).
"""

import json
import os
import sqlite3
import weakref
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pinochle_ai._storage import configs

_SECONDS_TO_WAIT_FOR_A_LOCK = 120
_NO_LOCKS = {
    sqlite3.SQLITE_IOERR_LOCK,
    sqlite3.SQLITE_IOERR_RDLOCK,
    sqlite3.SQLITE_IOERR_UNLOCK,
    sqlite3.SQLITE_IOERR_CHECKRESERVEDLOCK,
}
# SQLITE_ERROR is a missing table or column. No code at all is text that is not UTF-8.
_DAMAGE = {
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,
    sqlite3.SQLITE_CONSTRAINT,
    None,
}


class DamagedError(OSError, ValueError):
    """Both, as it is the fault of a disk and of an argument."""


class AnotherRunError(ValueError):
    def __str__(self) -> str:
        return "{}. Choose another {}".format(*self.args)


@dataclass(frozen=True)
class Format:
    name: str
    application_id: bytes
    version: int
    tables: Sequence[str]  # of the latest version, which has only added tables to the earlier ones


def application_id(path: Path) -> bytes | None:
    """None for anything but a database. It takes no lock and reads no journal, so it never writes."""
    if not path.is_file():
        return None
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as connection:
            connection.execute("PRAGMA writable_schema = ON")  # accepts a file that is growing, or cut short
            [(number,)] = connection.execute("PRAGMA application_id")
            [(changes,)] = connection.execute("PRAGMA schema_version")
    except sqlite3.DatabaseError:
        return None
    return int(number).to_bytes(4, signed=True) if number or changes else None


class Database:
    """It keeps SQLite's rollback journal, which unlike WAL works on a cluster's network disks."""

    def __init__(
        self, path: str | os.PathLike[str] | None, kind: Format, config: dict[str, Any] | None
    ) -> None:
        """Opens the file to `adopt` `config`, or with None to read. No path gives a temporary database."""
        self.path = None if path is None else Path(path).expanduser()
        self._kind = kind
        self._name = "the temporary database" if path is None else str(path)
        self._is_outdated = False
        self.version = kind.version  # an earlier one is brought up to date by the first write
        self._check_kind(must_exist=config is None)
        with self._explained():
            self._connection = sqlite3.connect(
                "" if self.path is None else self.path.absolute(),
                timeout=_SECONDS_TO_WAIT_FOR_A_LOCK,
                isolation_level=None,
                check_same_thread=False,
            )
        self.close = weakref.finalize(self, self._connection.close)
        try:
            self.query("PRAGMA cell_size_check = ON")
            self._check_length()
            if config is not None and self._is_empty():
                self._create(config)
            self.config = self._wanted = self._stored_config()
            if config is not None:
                self._compare(json.loads(json.dumps(config)))
        except BaseException:
            self.close()
            raise

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self._explained():
            return self._connection.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._explained(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            self._before_writing()
            if self.version < self._kind.version:
                for table in self._kind.tables:
                    self._connection.execute(f"CREATE TABLE IF NOT EXISTS {table}")
                self._connection.execute(f"PRAGMA user_version = {self._kind.version}")
            if self._is_outdated:
                self._connection.execute("UPDATE config SET json = ?", [json.dumps(self.config)])
            yield self._connection
        self._is_outdated, self.version = False, self._kind.version

    def _before_writing(self) -> None:
        """With the lock held."""

    def adopt(self) -> None:
        """The configuration that it was opened for goes in with the next write."""
        self.config, self._is_outdated = self._wanted, self._wanted != self.config

    def refusal(self, change: str) -> ValueError:
        return AnotherRunError(f"{self._name} holds another {self._kind.name}: {change}", "file")

    def damaged(self, how: str) -> DamagedError:
        return DamagedError(f"{self._name} is damaged: {how}")

    def _check_kind(self, must_exist: bool) -> None:
        """Before it is opened for good, which may write to another program's database."""
        if self.path is None:
            return
        if not self.path.exists():
            if must_exist:
                raise FileNotFoundError(f"{self._name} does not exist")
            if not self.path.parent.is_dir():
                raise FileNotFoundError(f"cannot create {self._name}: there is no folder {self.path.parent}")
            return
        if not self.path.is_file():
            raise ValueError(f"{self._name} is not a file")
        if not os.access(self.path, os.R_OK):
            raise PermissionError(f"cannot read {self._name}: Permission denied")
        if self.path.stat().st_size and (found := application_id(self.path)) != self._kind.application_id:
            doubt = ", or its first page is damaged" if found is None else ""
            raise ValueError(f"{self._name} is not a pinochle {self._kind.name} database{doubt}")

    def _check_length(self) -> None:
        """SQLite reads the missing end of a last page as zeros, and says nothing."""
        if self.path is None:
            return
        with self._explained(), self._connection:
            self._connection.execute("BEGIN")  # so that no other run writes between the two looks
            [(pages,)], [(size,)] = (self.query(f"PRAGMA {name}") for name in ("page_count", "page_size"))
            if (length := self.path.stat().st_size) < pages * size:
                raise self.damaged(f"it is cut short, to {length:,} of its {pages * size:,} bytes")

    def _is_empty(self) -> bool:
        return not self.query("SELECT 1 FROM sqlite_master LIMIT 1")

    def _create(self, config: dict[str, Any]) -> None:
        self.query("PRAGMA page_size = 16384")  # a deal's row is over 400 bytes
        with self.transaction() as connection:
            if not self._is_empty():  # another run was quicker
                return
            connection.execute(f"PRAGMA application_id = {int.from_bytes(self._kind.application_id)}")
            connection.execute(f"PRAGMA user_version = {self._kind.version}")
            for table in ("config (json TEXT NOT NULL)", *self._kind.tables):
                connection.execute(f"CREATE TABLE {table}")
            connection.execute("INSERT INTO config VALUES (?)", [json.dumps(config)])

    def _stored_config(self) -> dict[str, Any]:
        if self._is_empty():
            raise ValueError(f"{self._name} is empty: it holds no {self._kind.name}")
        [(self.version,)] = self.query("PRAGMA user_version")
        if not 1 <= self.version <= (latest := self._kind.version):
            read = f"formats 1 to {latest}" if latest > 1 else "format 1"
            raise ValueError(f"{self._name} has format {self.version}, and this pinochle-ai reads {read}")
        rows = self.query("SELECT json FROM config")
        try:
            return configs.read(rows[0][0] if len(rows) == 1 else None)
        except ValueError as error:
            raise self.damaged(f"its configuration {error}") from None

    def _compare(self, wanted: dict[str, Any]) -> None:
        """A plain tournament takes more agents after those that it has."""
        known = len(self.config["agents"])
        grows = known < len(wanted["agents"]) and "sprt" not in wanted
        # Built-in agents had no use for a timeout.
        as_before = {
            "agents": wanted["agents"][:known],
            "timeout": self.config["timeout"] and wanted["timeout"],
        }
        if change := configs.difference(self.config, wanted | as_before if grows else wanted):
            raise self.refusal(
                change + ". New agents go after those that it has" * (grows and "agents[" in change)
            )
        if (verdict := self.query("PRAGMA quick_check(1)")[0][0]) != "ok":
            raise self.damaged(verdict.splitlines()[-1])
        self._wanted = wanted | {"version": self.config["version"]}

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError:  # in SQLite's own message, which quotes the file
            raise self.damaged("its tables cannot be read") from None
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.DatabaseError as error:
            raise self._explanation(error, getattr(error, "sqlite_errorcode", None)) from error

    def _explanation(self, error: Exception, code: int | None) -> OSError:
        primary = code and code & 0xFF
        if primary in _DAMAGE:
            return self.damaged(str(error)[:200])
        if code in _NO_LOCKS:
            return OSError(
                f"cannot lock {self._name}: its disk has no working locks. Keep it on another disk"
            )
        if primary == sqlite3.SQLITE_BUSY:
            return OSError(
                f"cannot lock {self._name} after {_SECONDS_TO_WAIT_FOR_A_LOCK} s: "
                "another program holds it, or its disk has no working locks"
            )
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE):  # the second is also a full quota
            safe = " What was stored is safe, and the same command resumes" if self._is_whole() else ""
            return OSError(f"cannot write {self._name}: {error}; is the disk full?{safe}")
        return OSError(f"cannot use {self._name}: {error}")

    def _is_whole(self) -> bool:
        try:
            self._connection.rollback()
            return self.path is not None and self._connection.execute("PRAGMA quick_check(1)").fetchall() == [
                ("ok",)
            ]
        except sqlite3.DatabaseError:
            return False
