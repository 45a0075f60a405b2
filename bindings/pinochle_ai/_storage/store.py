"""A tournament's database: SQLite, with the `application_id` PINO. A deal takes about 500 bytes.

| Table | A row holds |
| --- | --- |
| `config` | `json`: the settings, `rules` and `agents` of `Results.to_dict`, and a test's hypotheses |
| `pairings` | a `pairing`'s number, and the names `a` and `b` |
| `runs` | one command's time `started`, its `seconds`, `workers`, and its `instruction_set` |
| `pairs` | a pair's `seed` for `pa.Match`, as text; a's `half_wins` (0 to 4) and `margin`; and see below |
| `deals` | an export's columns from `pairing` on |
| `forfeits` | the `seat` at fault, the `reason`, and the broken deal with its `actions` so far |
| `luck` | a's luck in a pair, in `points`, once it has been worked out |
| `searches` | a search's `moves`, `iterations`, `seconds` and `processor_seconds` in a pair; `side` 0 is a |

A row of `pairs` also says whether a game was `forfeited`, and has its `deals` and each agent's points,
`seconds` and `actions`. A pairing's pairs are stored whole and in order, so their number says where to
resume. More agents renumber the pairings, to what they would be had all been there from the start. Version 1
lacks the last two tables, and gains them with its next write.

Every reader checks the file's length, the configuration, and that the pairs are complete and add up. An
export or a replay also replays each deal, and a resume runs SQLite's `quick_check`.

The disk must have working locks. After a crash, keep a `-journal` file with its database until the next
command has opened them. A process that has it open must not also open it as a plain file, as closing that
drops SQLite's locks. Two runs on one file are safe, but both play the same pairs.
"""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from pinochle_ai._common.deal_row import DealRow
from pinochle_ai._engine import INSTRUCTION_SET, Rules, record
from pinochle_ai._storage.configs import MOST_PAIRS, pairings_of
from pinochle_ai._storage.database import Database, Format

Row = tuple[Any, ...]
Games = Sequence[Sequence[DealRow]]  # a pair's finished deals: the first agent is player 0, and then player 1

_FORMAT = Format(
    name="tournament",
    application_id=b"PINO",
    version=2,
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
        "luck (pairing INT, pair INT, points REAL, PRIMARY KEY (pairing, pair)) WITHOUT ROWID",
        """searches (
            pairing INT, pair INT, side INT, moves INT, iterations INT, seconds REAL, processor_seconds REAL,
            PRIMARY KEY (pairing, pair, side)) WITHOUT ROWID""",
    ),
)
_ROWS_A_READ = 10_000


# A row's figures vouch for each other, so that a few stray bytes show.
_SOUND_PAIR = """pair >= 0 AND half_wins IN (0, 1, 2, 3, 4) AND forfeited IN (0, 1)
    AND typeof(deals) = 'integer' AND deals >= 2 - 2 * forfeited AND typeof(margin) = 'integer'
    AND margin = meld_points_a + dix_points_a + card_points_a - meld_points_b - dix_points_b - card_points_b
    AND seconds_a + seconds_b BETWEEN 0 AND 1e12 AND actions_a + actions_b >= 0"""
_SOUND_FORFEIT = "game IN (0, 1) AND seat IN (0, 1) AND typeof(reason) = 'text'"
# The length of a text ends at its first zero byte, and that of a blob does not.
_SOUND_DEAL = """game IN (0, 1) AND typeof(deck) = 'text' AND length(deck) = 143
    AND length(actions) = length(CAST(actions AS BLOB))
    AND final_scores_0 - scores_0 = meld_points_0 + dix_points_0 + card_points_0
    AND final_scores_1 - scores_1 = meld_points_1 + dix_points_1 + card_points_1"""


class Played(NamedTuple):
    """Rows of the tables, in order. Each starts with its pairing and pair."""

    pairs: list[Row]
    deals: list[Row]
    forfeits: list[Row]
    luck: list[Row]
    searches: list[Row]

    def between(self, start: int, stop: int) -> "Played":
        return Played(*([row for row in rows if start <= row[1] < stop] for rows in self))

    def outcomes(self, forfeit: int) -> Iterator["Outcome"]:
        """As `Store.outcomes` has them once they are stored."""
        luck = {pair: points for _, pair, points in self.luck}
        for _, pair, _, half_wins, forfeited, deals, margin, *_ in self.pairs:
            signs = (
                [-1 if row[2] == row[3] else 1 for row in self.forfeits if row[1] == pair]
                if forfeited
                else []
            )
            yield Outcome(half_wins, deals + len(signs), margin + forfeit * sum(signs), luck.get(pair))


def forfeit_points(rules: Rules) -> int:
    """A forfeit counts as a deal lost by all that one can bring: every card, and every meld twice."""
    points = rules.options
    melds = 2 * (points["run"] + points["trump_marriage"] + 3 * points["marriage"] + points["dix"])
    melds += sum(
        max(2 * points[meld], points[f"double_{meld}"])
        for meld in ("aces", "kings", "queens", "jacks", "pinochle")
    )
    cards = 8 * sum(points["card_points"]) + 10
    return int(melds + points["dix"] + cards + -cards % 10)  # with a turned dix, and any rounding


class Outcome(NamedTuple):
    """Of one pair, for the first agent, with its forfeits counted as deals."""

    half_wins: int
    deals: int
    margin: float
    luck: float | None


class Run(NamedTuple):
    started: str
    seconds: float
    workers: int
    instruction_set: str


class Store(Database):
    def __init__(self, path: str | os.PathLike[str] | None, config: dict[str, Any] | None = None) -> None:
        self._agents_stored: int | None = None
        super().__init__(path, _FORMAT, config)
        self.names: list[str] = [agent["name"] for agent in self.config["agents"]]
        self.pairings = pairings_of(len(self.names), self.config["gauntlet"])
        self._agents_stored = len(self.names)
        self.rules = Rules(self.config["rules"]["spec"])
        self.shares_decks = "decks" in self.config  # among its pairings
        self.stopped = {0} if "sprt" in self.config else set()  # the pairings that a sequential test ends
        self._run: int | None = None
        self._opened = time.monotonic()
        try:
            self._check_pairings()
            if config is not None:
                for (pairing,) in self.query("SELECT pairing FROM pairings"):
                    self._check_deals(pairing)
        except BaseException:
            self.close()
            raise

    def adopt(self) -> None:
        """More agents renumber the pairings, to what they would be had all been there from the start."""
        super().adopt()
        self.names = [agent["name"] for agent in self.config["agents"]]
        before, self.pairings = self.pairings, pairings_of(len(self.names), self.config["gauntlet"])
        if before != self.pairings:
            numbers = {pairing: number for number, pairing in enumerate(self.pairings)}
            with self.transaction() as connection:
                for old, pairing in reversed(list(enumerate(before))):
                    for table in Played._fields if numbers[pairing] != old else ():
                        connection.execute(
                            f"UPDATE {table} SET pairing = ? WHERE pairing = ?", [numbers[pairing], old]
                        )
                self._list_pairings()
            self._agents_stored = len(self.names)

    def _before_writing(self) -> None:
        self.check_numbering()

    def check_numbering(self) -> None:
        """A reader asks after reading."""
        if self._agents_stored is not None:
            [(agents,)] = self.query("SELECT json_array_length(json, '$.agents') FROM config")
            if agents != self._agents_stored:
                raise ValueError(f"another run has added agents to {self._name}; run this again, with them")

    def table(self, name: str) -> str:
        """For a query. A file that has not been written to since format 1 has no rows of the later tables."""
        columns = {"luck": "points", "searches": "side moves iterations seconds processor_seconds"}.get(name)
        if self.version > 1 or not columns:
            return name
        return f"(SELECT {', '.join(f'0 AS {one}' for one in ['pairing', 'pair', *columns.split()])} WHERE 0)"

    def outcomes(self) -> str:
        """For a query: each pair's `pairing`, `pair` and `seed`, and the fields of `Outcome`."""
        own = "FROM forfeits WHERE pairing = p.pairing AND pair = p.pair"
        lost = f"(SELECT {forfeit_points(self.rules)} * total(1 - 2 * (seat IS game)) {own})"
        return f"""(SELECT pairing, pair, seed, half_wins, points AS luck,
            deals + iif(forfeited, (SELECT count(*) {own}), 0) AS deals,
            margin + iif(forfeited, {lost}, 0) AS margin
            FROM pairs AS p LEFT JOIN {self.table("luck")} USING (pairing, pair))"""

    def games(self, pairing: int, pairs: range) -> list[Games]:
        found = {pair: (list[DealRow](), list[DealRow]()) for pair in pairs}
        after: Row = (-1, 0, 0)
        for row in self.query(
            "SELECT * FROM deals WHERE pairing = ? AND pair >= ? AND pair < ? ORDER BY pair, game, deal",
            [pairing, pairs.start, pairs.stop],
        ):
            after = self._checked(row, pairing, after)
            found[row[1]][row[2]].append(DealRow._make(row[4:]))
        return list(found.values())

    def add_luck(self, rows: Sequence[Row]) -> None:
        with self.transaction() as connection:
            connection.executemany("INSERT OR IGNORE INTO luck VALUES (?, ?, ?)", rows)

    def stored_pairs(self, pairing: int) -> int:
        [(last,)] = self.query("SELECT max(pair) FROM pairs WHERE pairing = ?", [pairing])
        return 0 if last is None else int(last) + 1

    def checked_pairs(self, pairing: int) -> int:
        """Their number, once they are known to be whole. Those pairs stay as they are while a run goes on."""
        [(rows, sound, last, last_dealt, forfeited, forfeits)] = self.query(
            f"""SELECT count(*), total({_SOUND_PAIR}), coalesce(max(pair), -1),
                (SELECT coalesce(max(pair), -1) FROM deals WHERE pairing = ?1), total(forfeited),
                (SELECT count(DISTINCT pair) FROM forfeits WHERE pairing = ?1 AND {_SOUND_FORFEIT})
            FROM pairs WHERE pairing = ?1""",
            [pairing],
        )
        if sound != rows or not isinstance(last, int) or not isinstance(last_dealt, int):
            raise self._damaged_in(pairing, "has rows that contradict themselves")
        if rows != (due := max(last, last_dealt) + 1):
            raise self._damaged_in(pairing, f"has {rows:,} of its {due:,} pairs")
        if forfeits != forfeited:
            raise self._damaged_in(
                pairing, f"has the reasons for {forfeits:,} of {forfeited:,.0f} forfeited pairs"
            )
        return int(rows)

    def runs(self) -> list[Run]:
        runs = [
            Run(*row) for row in self.query("SELECT started, seconds, workers, instruction_set FROM runs")
        ]
        if any(
            tuple(map(type, run)) != (str, float, int, str) or not 0 <= run.seconds < 1e12 for run in runs
        ):
            raise self.damaged("its runs cannot be read")
        if not runs and self.query(
            "SELECT 1 FROM pairs, (SELECT count(*) AS n FROM runs) WHERE n = 0 LIMIT 1"
        ):
            raise self.damaged("it has pairs, but no record of a run")
        return runs

    def append(self, batches: Sequence[Played], workers: int) -> None:
        """Stores all or none of them, less any pairs that another run on this file has stored meanwhile."""
        with self.transaction() as connection:
            for played in batches:
                pairing, first = played.pairs[0][:2]
                if (stored := self.stored_pairs(pairing)) > first:
                    played = played.between(stored, MOST_PAIRS)
                for table, rows in zip(played._fields, played, strict=True):
                    if rows:
                        connection.executemany(
                            f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows
                        )
            seconds = time.monotonic() - self._opened
            run = self._run or self._new_run(seconds)
            connection.execute(
                "UPDATE runs SET seconds = ?, workers = max(workers, ?) WHERE run = ?",
                [seconds, workers, run],
            )
        self._run = run

    def _list_pairings(self) -> None:
        for pairing, (a, b) in enumerate(self.pairings):
            self.query(
                "INSERT OR REPLACE INTO pairings VALUES (?, ?, ?)", [pairing, self.names[a], self.names[b]]
            )

    def _new_run(self, seconds: float) -> int:
        self._list_pairings()
        started = datetime.fromtimestamp(time.time() - seconds, UTC).isoformat(timespec="seconds")
        self.query("INSERT INTO runs VALUES (NULL, ?, 0, 0, ?)", [started, INSTRUCTION_SET])
        return int(self.query("SELECT last_insert_rowid()")[0][0])

    def deals(self, pairs: int = MOST_PAIRS) -> Iterator[list[Row]]:
        """Rows in their fixed order, a few at a time, so that a running tournament is never held up."""
        for pairing in range(len(self.pairings)):
            stop, found = min(pairs, self.checked_pairs(pairing)), 0
            after: Row = (-1, 0, 0)
            while rows := self.query(
                "SELECT * FROM deals WHERE pairing = ? AND (pair, game, deal) > (?, ?, ?) AND pair < ?"
                " ORDER BY pair, game, deal LIMIT ?",
                [pairing, *after, stop, _ROWS_A_READ],
            ):
                self.check_numbering()
                for row in rows:
                    after = self._checked(row, pairing, after)
                found += len(rows)
                if len(rows) < _ROWS_A_READ:  # a reader that stops early should still hear of a gap
                    self._check_count(pairing, stop, found)
                yield rows
            self._check_count(pairing, stop, found)

    def _checked(self, row: Row, pairing: int, after: Row) -> Row:
        """The deal's place, if that follows `after`, and its deck and actions lead to its result."""
        with suppress(TypeError, ValueError):
            stored, number = DealRow._make(row[4:]), after[2] + 1 if row[1:3] == after[:2] else 0
            in_place = row[0] == pairing and row[1:4] > after and row[2] in (0, 1) and row[3] == number
            if in_place and record(stored.replayed(self.rules)) == stored:
                return row[1:4]
        raise self._damaged_in(
            pairing, f"has a deal in or after pair {max(0, after[0]):,} that does not replay"
        )

    def _check_pairings(self) -> None:
        """They repeat the configuration's agents, and the games must all be theirs."""
        [(listed, stray)] = self.query(
            """SELECT (SELECT count(*) FROM pairings),
                (SELECT max(pairing) FROM pairs) >= (SELECT count(*) FROM pairings)"""
        )
        if stray or listed not in (0, len(self.pairings)):
            raise self.damaged("its pairings are not those of its configuration")

    def _check_deals(self, pairing: int) -> None:
        stop = self.checked_pairs(pairing)
        sql = f"SELECT count(*) FROM deals WHERE pairing = ? AND pair < ? AND {_SOUND_DEAL}"
        self._check_count(pairing, stop, self.query(sql, [pairing, stop])[0][0])

    def _check_count(self, pairing: int, stop: int, found: int) -> None:
        [(due,)] = self.query(
            "SELECT total(deals) FROM pairs WHERE pairing = ? AND pair < ?", [pairing, stop]
        )
        if found != due:
            raise self._damaged_in(pairing, f"has {found:,} of its {due:,.0f} deals")

    def _damaged_in(self, pairing: int, how: str) -> Exception:
        if not 0 <= pairing < len(self.pairings):
            return self.damaged("its pairings are not those of its configuration")
        return self.damaged(
            "{} against {} {}".format(*(self.names[agent] for agent in self.pairings[pairing]), how)
        )
