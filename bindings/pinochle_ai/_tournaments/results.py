"""What a tournament gives back."""

import json
import math
import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from pinochle_ai._common.extras import require
from pinochle_ai._common.numbers import seed_fields
from pinochle_ai._storage import export
from pinochle_ai._storage.configs import MOST_PAIRS
from pinochle_ai._storage.store import Store
from pinochle_ai._tournaments.statistics.findings import Findings, Forfeit, Pairing, Rating

if TYPE_CHECKING:
    import pandas

_JSON_FORMAT = 1
_TIMING = ("ms_per_action", "iterations_per_move", "processor_ms_per_move")


class Results:
    """What a tournament found. Printing it gives its tables, and so does showing it in a notebook.

    Attributes:
        pairings: The result of each two agents that have met.
        ratings: Each agent's rating from all the games together, the best first.
        forfeits: The games that agents lost by their own faults, with the reasons.
        skipped: By name, why each agent that `skip_broken` left out could not start. It is not stored.
    """

    def __init__(
        self, store: Store, pairs: int = MOST_PAIRS, anchor: str | None = None, parts: Sequence[Path] = ()
    ) -> None:
        self._findings, self._pairs = Findings.read(store, pairs, anchor), pairs
        # A file is opened again when needed; a temporary database lasts as long as this object.
        self._source: Path | Store | None = store.path.absolute() if store.path else None if parts else store
        self._files = [path.absolute() for path in parts or filter(None, [store.path])]
        self.pairings: list[Pairing] = list(self._findings.played.values())
        self.ratings: list[Rating] = self._findings.ratings
        self.forfeits: list[Forfeit] = self._findings.forfeits
        self.skipped: dict[str, str] = {}

    def report(self, path: str | os.PathLike[str]) -> None:
        """Writes a report, of the kind that the file's name ends in.

        `.html` gives one self-contained page. `.md` and `.tex` give tables of the pairings and the ratings;
        LaTeX needs `booktabs`, and a Unicode engine for names beyond Latin letters. `.svg` and `.pdf` give a
        figure of the ratings, and need the extra `plots`.
        """
        self._report(Path(path).expanduser())

    def _report(self, path: Path, ours: bytes = b"") -> None:
        from pinochle_ai._tournaments.reports.writing import write_report

        if not self.pairings:
            raise ValueError(f"{self._files[0]} holds no finished pair yet")
        write_report(self._findings, path, self._files, ours)

    def export(self, path: str | os.PathLike[str]) -> None:
        """Writes a line or row for each deal: `.jsonl`, `.csv`, or with the extra `data`, `.parquet`."""
        with self._opened() as store:
            export.export(store, Path(path).expanduser(), self._pairs)

    def to_dict(self) -> dict[str, Any]:
        """What `pinochle tournament --json` prints. An interval is a list of its two ends.

        - `format` is 1. `version` is the release that began the run, and `behaviour` the version of its
          dealing and scoring.
        - `seed`, `unit`, `scores`, `gauntlet` and `timeout` are the settings. `seed_text` is for readers that
          round 64-bit numbers. `timeout` is null without a Python agent or an engine. Given `decks` have
          their `count` and `checksum`.
        - `rules` has the `spec`, all `options`, and the `changes` from `standard`.
        - `agents` has each one's `name`, `spec`, all `options` and `cheats`. A built-in one has its
          `behaviour`. A Python agent has the `checksum` of its source, and as its `identity` a digest for
          each of its modules and declared files. Older files lack `behaviour` and `identity`.
        - `pairings`, `ratings` and `forfeits` have the fields of those classes, and `forfeit_points` is what
          a forfeit costs. `skipped` is there if any agent was.
        - `timing` has all that depends on the machine: the `seconds` of all runs, each pairing's three timed
          fields, and any `warnings` about them.
        """
        pairings = [dict(vars(pairing)) for pairing in self.pairings]
        times = [{"a": p["a"], "b": p["b"], **{key: p.pop(key) for key in _TIMING}} for p in pairings]
        summary = {
            "format": _JSON_FORMAT,
            **self._findings.config,
            **seed_fields(self._findings.config["seed"]),
            "pairings": pairings,
            "ratings": [asdict(rating) for rating in self.ratings],
            "forfeits": [asdict(forfeit) for forfeit in self.forfeits],
            **({"skipped": self.skipped} if self.skipped else {}),
            "forfeit_points": self._findings.forfeit_points,
            "timing": {
                "seconds": sum((run.seconds for run in self._findings.runs), 0.0),
                "pairings": times,
                "warnings": self._findings.time_warnings(),
            },
        }
        return dict(json.loads(json.dumps(summary, allow_nan=False)))

    def to_frame(self, table: str = "deals") -> "pandas.DataFrame":
        """A pandas frame of the "deals" (with an export's columns), the "pairings" or the "ratings".

        It needs the extra `data`. An interval also has its ends as numbers, such as `elo_low`. An open
        end is infinite. In the deals, `deal` counts from 0 within each game.
        """
        if table not in ("deals", "pairings", "ratings"):
            raise ValueError(f"unknown table {table!r}; the tables are deals, pairings and ratings")
        if table != "deals":
            frame = require("pandas", extra="data").DataFrame(getattr(self, table))
            for column in [name for name in frame if name.endswith("_interval")]:
                name = column.removesuffix("_interval")
                for end, (suffix, side) in enumerate((("_low", "below"), ("_high", "above"))):
                    frame[name + suffix] = [
                        interval[end] if interval else math.nan for interval in frame[column]
                    ]
                    if f"{name}_unbounded" in frame:
                        is_open = frame[f"{name}_unbounded"].isin([side, "both"])
                        frame.loc[is_open, name + suffix] = math.inf if end else -math.inf
            return cast("pandas.DataFrame", frame)
        with self._opened() as store:
            return cast("pandas.DataFrame", export.frame(store, self._pairs))

    def _opened(self) -> AbstractContextManager[Store]:
        if len(self._files) > 1:
            raise ValueError("the results of several files have no deals; load one file at a time for those")
        if self._source is None:
            raise ValueError("a copy of the results has the deals only if the tournament was given a db")
        return nullcontext(self._source) if isinstance(self._source, Store) else closing(Store(self._source))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | ({"_source": None} if isinstance(self._source, Store) else {})

    def __repr__(self) -> str:
        from pinochle_ai._tournaments.reports.tables import as_text, summary

        return as_text(summary(self._findings, self.skipped))

    def _repr_html_(self) -> str:
        from pinochle_ai._tournaments.reports.paper import html

        return html(self._findings, self.skipped)
