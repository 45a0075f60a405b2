"""An SQLite file of ours: created for one configuration, and never written if it holds anything else."""

import json
import os
import sqlite3
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_SECONDS_TO_WAIT_FOR_A_LOCK = 120
_APPLICATION_ID = slice(68, 72)  # in SQLite's file header


@dataclass(frozen=True)
class Format:
    name: str
    application_id: bytes
    version: int
    tables: Sequence[str]


class Database:
    """It keeps SQLite's rollback journal, which unlike WAL works on a cluster's network disks."""

    def __init__(
        self, path: str | os.PathLike[str] | None, kind: Format, config: dict[str, Any] | None
    ) -> None:
        """Opens the file for `config`, or with None only to read. No path gives a temporary database."""
        self.path = None if path is None else Path(path).expanduser()
        self._kind = kind
        self._name = "the temporary database" if path is None else str(path)
        self._check_header(must_exist=config is None)
        with self._explained():
            self._connection = sqlite3.connect(
                "" if self.path is None else self.path.absolute(),
                timeout=_SECONDS_TO_WAIT_FOR_A_LOCK,
                isolation_level=None,
                check_same_thread=False,
            )
        self.close = weakref.finalize(self, self._connection.close)
        try:
            if config is not None and self._is_empty():
                self._create(config)
            self.config = self._stored_config()
            if config is not None and (change := _difference(self.config, json.loads(json.dumps(config)))):
                raise ValueError(f"{self._name} holds another {kind.name}: {change}. Choose another file")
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
            yield self._connection

    def _check_header(self, must_exist: bool) -> None:
        """Without SQLite, whose mere opening of another program's database may write to it."""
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
        with self.path.open("rb") as file:
            header = file.read(100)
        if header and header[_APPLICATION_ID] != self._kind.application_id:
            raise ValueError(f"{self._name} is not a pinochle {self._kind.name} database")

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
        [(version,)] = self.query("PRAGMA user_version")
        if version != self._kind.version:
            raise ValueError(
                f"{self._name} has format {version}, and this pinochle-ai reads format {self._kind.version}"
            )
        try:
            [(text,)] = self.query("SELECT json FROM config")
            return dict(json.loads(text))
        except (TypeError, ValueError):
            raise ValueError(f"{self._name} is damaged: its configuration cannot be read") from None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                advice = "; is the disk full? What was stored is safe, and the same command resumes"
                raise OSError(f"cannot write {self._name}: {error}{advice if self.path else ''}") from error
            raise OSError(f"cannot use {self._name}: {error}") from error


def _difference(stored: Any, wanted: Any, where: str = "") -> str | None:
    """The first thing that differs, in words."""
    if stored == wanted:
        return None
    if isinstance(stored, dict) and isinstance(wanted, dict):
        key = next(key for key in stored | wanted if stored.get(key, ...) != wanted.get(key, ...))
        inner = f"{where}.{key}" if where else key
        return _difference(stored.get(key), wanted.get(key), inner) or f"its {inner} differs"
    if isinstance(stored, list) and isinstance(wanted, list) and stored and isinstance(stored[0], dict):
        if len(stored) != len(wanted):
            return f"it has {len(stored)} {where}, not {len(wanted)}"
        index = next(index for index, item in enumerate(stored) if item != wanted[index])
        return _difference(stored[index], wanted[index], f"{where}[{index}]")
    return f"its {where} is {json.dumps(stored)}, not {json.dumps(wanted)}"
