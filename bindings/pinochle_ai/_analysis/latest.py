"""The games in the data folder, to go on with."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pinochle_ai._analysis.autosave import games_folder
from pinochle_ai._analysis.levels import level_of
from pinochle_ai._analysis.saved import load_match
from pinochle_ai._common.text import printable
from pinochle_ai._storage.records import read_records

MOST_GAMES = 100


@dataclass(frozen=True)
class SavedGame:
    name: str  # in the data folder, where it may be a link
    file: Path
    opponent: str | None  # a level or a spec; none for the record of a real game
    deals: int
    scores: tuple[int, int]  # the person's first
    is_over: bool
    changed: datetime

    def __str__(self) -> str:
        what = "Your record" if self.opponent is None else f"Against the {printable(self.opponent)} player"
        where = "finished" if self.is_over else f"deal {self.deals}"
        return f"{what}: {where}, {self.scores[0]:,} to {self.scores[1]:,} ({self.changed:%d %b %H:%M})"


def latest_games() -> Iterator[SavedGame]:
    """The newest first. A file that cannot be read is left out, and left alone."""
    files = []
    for file in [*games_folder().glob("*.jsonl"), *games_folder().glob("*.txt")]:
        with suppress(OSError):
            files.append((file.stat().st_mtime, file))
    for time, file in sorted(files, reverse=True)[:MOST_GAMES]:
        try:
            yield _read(file, datetime.fromtimestamp(time))
        except (ValueError, OSError):
            continue


def _read(file: Path, changed: datetime) -> SavedGame:
    if file.suffix == ".jsonl":
        match, _, spec = load_match(file)
        return SavedGame(
            file.name,
            file.resolve(),
            level_of(spec) or spec,
            len(match.deals),
            match.scores,
            match.is_over,
            changed,
        )
    *_, last = read_records(file)
    seat, scores = last.seats[0], last.deal.scores
    return SavedGame(
        file.name,
        file.resolve(),
        None,
        last.number,
        (scores[seat], scores[1 - seat]),
        last.deal.winner is not None,
        changed,
    )
