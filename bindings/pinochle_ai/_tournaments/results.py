"""What a tournament gives back."""

import json
import math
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
    """A tournament's `pairings`, `ratings` (best first) and `forfeits`. Printing it gives the table."""

    def __init__(self, store: Store, pairs: int = MOST_PAIRS, anchor: str | None = None) -> None:
        self._findings, self._pairs = Findings.read(store, pairs, anchor), pairs
        # A file is opened again when needed; a temporary database lasts as long as this object.
        self._source: Path | Store | None = store.path.absolute() if store.path else store
        self.pairings: list[Pairing] = list(self._findings.played.values())
        self.ratings: list[Rating] = self._findings.ratings
        self.forfeits: list[Forfeit] = self._findings.forfeits

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. Only its `timing` depends on the machine."""
        pairings = [dict(vars(pairing)) for pairing in self.pairings]
        times = [{"a": p["a"], "b": p["b"], **{key: p.pop(key) for key in _TIMING}} for p in pairings]
        summary = {
            "format": _JSON_FORMAT,
            **self._findings.config,
            **seed_fields(self._findings.config["seed"]),
            "pairings": pairings,
            "ratings": [asdict(rating) for rating in self.ratings],
            "forfeits": [asdict(forfeit) for forfeit in self.forfeits],
            "forfeit_points": self._findings.forfeit_points,
            "timing": {
                "seconds": sum((run.seconds for run in self._findings.runs), 0.0),
                "pairings": times,
                "warnings": self._findings.time_warnings(),
            },
        }
        return dict(json.loads(json.dumps(summary, allow_nan=False)))

    def to_frame(self, table: str = "deals") -> "pandas.DataFrame":
        """A pandas frame of the "deals" (with an export's columns), the "pairings" or the "ratings"."""
        if table not in ("deals", "pairings", "ratings"):
            raise ValueError(f"unknown table {table!r}; the tables are deals, pairings and ratings")
        if table != "deals":
            frame = require("pandas", extra="data").DataFrame(getattr(self, table))
            for column in [name for name in frame if name.endswith("_interval")]:
                for end, suffix in enumerate(("_low", "_high")):
                    ends = [interval[end] if interval else math.nan for interval in frame[column]]
                    frame[column.removesuffix("_interval") + suffix] = ends
            return cast("pandas.DataFrame", frame)
        with self._opened() as store:
            return cast("pandas.DataFrame", export.frame(store, self._pairs))

    def _opened(self) -> AbstractContextManager[Store]:
        if self._source is None:
            raise ValueError("a copy of the results has the deals only if the tournament was given a db")
        return nullcontext(self._source) if isinstance(self._source, Store) else closing(Store(self._source))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | ({"_source": None} if isinstance(self._source, Store) else {})

    def __repr__(self) -> str:
        from pinochle_ai._tournaments.reports.tables import as_text

        return as_text(self._findings)
