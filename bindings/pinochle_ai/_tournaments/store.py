"""A tournament's tables, which docs/formats.md describes.

A pairing's pairs are stored whole and in order, so their number says where to resume.
"""

import os
import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from pinochle_ai._engine import INSTRUCTION_SET
from pinochle_ai._tournaments.database import Database, Format
from pinochle_ai._tournaments.plan import MOST_PAIRS, pairings_of
from pinochle_ai._tournaments.referee import Played, Row

_FORMAT = Format(
    name="tournament",
    application_id=b"PINO",
    version=1,
    tables=(
        "pairings (pairing INTEGER PRIMARY KEY, a TEXT, b TEXT)",
        "runs (run INTEGER PRIMARY KEY, started TEXT, seconds REAL, workers INT, instruction_set TEXT)",
        """pairs (
            pairing INT, pair INT, seed TEXT, half_wins INT, forfeited INT, deals INT, margin INT,
            meld_points_a INT, meld_points_b INT, dix_points_a INT, dix_points_b INT,
            card_points_a INT, card_points_b INT,
            seconds_a REAL, seconds_b REAL, actions_a INT, actions_b INT,
            PRIMARY KEY (pairing, pair)) WITHOUT ROWID""",
        """deals (
            pairing INT, pair INT, game INT, deal INT, dealer INT, scores_0 INT, scores_1 INT,
            deck TEXT, actions TEXT, final_scores_0 INT, final_scores_1 INT, winner INT,
            meld_points_0 INT, meld_points_1 INT, dix_points_0 INT, dix_points_1 INT,
            card_points_0 INT, card_points_1 INT,
            PRIMARY KEY (pairing, pair, game, deal)) WITHOUT ROWID""",
        """forfeits (
            pairing INT, pair INT, game INT, seat INT, reason TEXT,
            dealer INT, scores_0 INT, scores_1 INT, deck TEXT, actions TEXT,
            PRIMARY KEY (pairing, pair, game)) WITHOUT ROWID""",
    ),
)
_ROWS_A_READ = 10_000


class Store(Database):
    def __init__(self, path: str | os.PathLike[str] | None, config: dict[str, Any] | None = None) -> None:
        super().__init__(path, _FORMAT, config)
        self.names: list[str] = [agent["name"] for agent in self.config["agents"]]
        self.pairings = pairings_of(len(self.names), self.config["gauntlet"])
        self._run: int | None = None
        self._opened = time.monotonic()

    def stored_pairs(self, pairing: int) -> int:
        [(last,)] = self.query("SELECT max(pair) FROM pairs WHERE pairing = ?", [pairing])
        return 0 if last is None else int(last) + 1

    def append(self, batches: Sequence[Played], workers: int) -> None:
        """Stores all or none of them, less any pairs that another run on this file has stored meanwhile."""
        with self.transaction() as connection:
            for played in batches:
                pairing, first = played.pairs[0][:2]
                if (stored := self.stored_pairs(pairing)) > first:
                    played = played.between(stored, MOST_PAIRS)
                for table, rows in zip(played._fields, played, strict=True):
                    if rows:
                        connection.executemany(f"INSERT INTO {table} VALUES ({_slots(rows[0])})", rows)
            seconds = time.monotonic() - self._opened
            run = self._run or self._new_run(seconds)
            connection.execute(
                "UPDATE runs SET seconds = ?, workers = max(workers, ?) WHERE run = ?",
                [seconds, workers, run],
            )
        self._run = run

    def _new_run(self, seconds: float) -> int:
        for pairing, (a, b) in enumerate(self.pairings):
            self.query(
                "INSERT OR IGNORE INTO pairings VALUES (?, ?, ?)", [pairing, self.names[a], self.names[b]]
            )
        started = datetime.fromtimestamp(time.time() - seconds, UTC).isoformat(timespec="seconds")
        self.query("INSERT INTO runs VALUES (NULL, ?, 0, 0, ?)", [started, INSTRUCTION_SET])
        return int(self.query("SELECT last_insert_rowid()")[0][0])

    def deals(self, pairs: int = MOST_PAIRS) -> Iterator[list[Row]]:
        """Rows in their fixed order, a few at a time, so that a running tournament is never held up."""
        for pairing in range(len(self.pairings)):
            stop, after = min(pairs, self.stored_pairs(pairing)), (-1, 0, 0)
            while rows := self.query(
                "SELECT * FROM deals WHERE pairing = ? AND (pair, game, deal) > (?, ?, ?) AND pair < ?"
                " ORDER BY pair, game, deal LIMIT ?",
                [pairing, *after, stop, _ROWS_A_READ],
            ):
                yield rows
                after = rows[-1][1:4]


def _slots(row: Row) -> str:
    return ",".join("?" * len(row))
