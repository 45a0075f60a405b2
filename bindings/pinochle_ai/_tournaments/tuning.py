"""Searching an agent's options with Optuna.

The best of many noisy trials looks better than it is. So the leading trials play again on other decks to
choose the winner, and the winner's reported strength comes from a third set that chose nothing.

The database is SQLite, with the `application_id` PINT:

| Table | A row holds |
| --- | --- |
| `config` | `json`: as for a tournament, with the `ranges`, a trial's `pairs`, and any `files`' checksums |
| `trials` | a `trial`'s number, and its `options` as JSON |
| `measurements` | `options`, a `seed` and a number of `pairs`, with their `result`: a pairing, as JSON |
| `sample` | the `options` and `seed` of one measurement, and its first 128 `pairs`, to check a resume by |

Version 1 lacks the last table, and gains it with its next measurement. A result that has `forfeits` but no
`forfeited` is measured again.
"""

import json
import os
import warnings
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from pinochle_ai._agents.entrant import Entrant, entrant_of
from pinochle_ai._agents.needs import checksum
from pinochle_ai._agents.specs import names_an_engine, with_options
from pinochle_ai._agents.survey import survey
from pinochle_ai._common.deal_row import DealRow
from pinochle_ai._common.extras import require
from pinochle_ai._common.numbers import seed_fields, whole_number
from pinochle_ai._engine import derive_seed
from pinochle_ai._storage.configs import MOST_PAIRS
from pinochle_ai._storage.database import Database, Format
from pinochle_ai._storage.store import Store, forfeit_points
from pinochle_ai._tournaments.games.coordinator import Coordinator
from pinochle_ai._tournaments.games.pools import Pool
from pinochle_ai._tournaments.plan import Plan
from pinochle_ai._tournaments.ranges import Range
from pinochle_ai._tournaments.results import Results
from pinochle_ai._tournaments.resuming import check_play

_FORMAT = Format(
    name="tuning",
    application_id=b"PINT",
    version=2,
    tables=(
        "trials (trial INTEGER PRIMARY KEY, options TEXT)",
        "measurements (options TEXT, seed TEXT, pairs INT, result TEXT, PRIMARY KEY (options, seed, pairs))",
        "sample (options TEXT, seed TEXT, pairs TEXT)",
    ),
)
_JSON_FORMAT = 1
_SAMPLE_PAIRS = 128  # whose games are kept, for a resume to check the agents by
_MOST_TRIALS = 100_000
_FINALISTS = 5
_TRIAL_DECKS, _SAMPLER, _FINAL_DECKS, _CONFIRMING_DECKS = range(4)  # streams under the seed

_Options = dict[str, Any]
_Result = dict[str, Any]
_RESULT: dict[str, Any] = {"pairs": int, "score": float, "score_interval": list, "forfeits": list}
_RESULT |= {"points_per_deal": float, "points_per_deal_interval": list}


class Tuning:
    """Of the first agent of `plan`, whose spec is `spec`, against the second."""

    def __init__(
        self,
        plan: Plan,
        spec: str,
        vary: Sequence[str],
        *,
        trials: int,
        pairs: int,
        confirm_pairs: int | None,
    ) -> None:
        self._optuna = require("optuna", extra="tune")
        if names_an_engine(spec):
            raise ValueError("an engine has no options to tune, though it may be the opponent")
        self._plan, self._spec = plan, spec
        self._trials = whole_number("trials", trials, 1, _MOST_TRIALS)
        self._pairs = whole_number("pairs", pairs, 1, MOST_PAIRS)
        confirm_pairs = min(10 * pairs, MOST_PAIRS) if confirm_pairs is None else confirm_pairs
        self._confirm_pairs = whole_number("confirm-pairs", confirm_pairs, 1, MOST_PAIRS)
        self._ranges: dict[str, Range] = {}
        for values in (Range.parse(text, plan.entrants[0].options) for text in vary):
            if self._ranges.setdefault(values.option, values) is not values:
                raise ValueError(f"the option {values.option} is varied twice")
        # A bad name or end is refused now, not in the middle of the night.
        self._files: dict[str, str | None] = {}  # the checksums of those that only the ranges name
        for values in self._ranges.values():
            for value in values.values:
                candidate = entrant_of(with_options(spec, {values.option: value}))
                if values.kind == "choice":
                    for path in candidate.needs.files or [Path(value).expanduser()]:
                        self._files |= (
                            {value: checksum(path)} if path.name in value and checksum(path) else {}
                        )
        self._candidate({name: values.values[0] for name, values in self._ranges.items()})
        self.steps = self._trials + _FINALISTS + 2

    def run(self, db: str | os.PathLike[str] | None, pool: Pool, step: Callable[[], None]) -> dict[str, Any]:
        """Calls `step` after each measurement, at most `steps` times."""
        config = self._plan.description() | {
            "ranges": [asdict(values) for values in self._ranges.values()],
            "pairs": self._pairs,
            **({"files": self._files} if self._files else {}),
            **({"luck": True} if self._plan.conditions.luck else {}),
        }
        with closing(Database(db, _FORMAT, config)) as database:
            self._check_play(database)
            database.adopt()

            def measure(options: _Options, seed: int, pairs: int) -> _Result:
                result = self._measure(database, pool, options, seed, pairs)
                step()
                return result

            trials = self._search(database, measure)
            # The seeds depend on the number of trials, so that a longer search is confirmed afresh.
            final, fresh = (self._seed(stream, self._trials) for stream in (_FINAL_DECKS, _CONFIRMING_DECKS))
            finalists = self._ranked(trials)[:_FINALISTS]
            rematch_pairs = max(1, self._confirm_pairs // 2)
            winner = self._ranked(
                [(options, measure(options, final, rematch_pairs)) for options in finalists]
            )[0]
            return {
                "format": _JSON_FORMAT,
                **config,
                "trials": [
                    {"options": options, "value": self._value(result), "forfeited": result["forfeited"]}
                    for options, result in trials
                ],
                "forfeit_points": forfeit_points(self._plan.conditions.rules),
                "winner": with_options(self._spec, winner),
                "options": winner,
                "confirmation": {
                    **seed_fields(fresh),
                    "winner": measure(winner, fresh, self._confirm_pairs),
                    "start": measure({}, fresh, self._confirm_pairs),
                },
            }

    def _search(
        self, database: Database, measure: Callable[[_Options, int, int], _Result]
    ) -> list[tuple[_Options, _Result]]:
        optuna = self._optuna
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        study = optuna.create_study(direction="maximize")
        space = {name: values.distribution(optuna) for name, values in self._ranges.items()}
        trials = []
        for number in range(self._trials):
            if not (stored := database.query("SELECT options FROM trials WHERE trial = ?", [number])):
                proposal = json.dumps(self._propose(study, space, number))
                with database.transaction() as connection:
                    connection.execute("INSERT OR IGNORE INTO trials VALUES (?, ?)", [number, proposal])
                stored = database.query("SELECT options FROM trials WHERE trial = ?", [number])
            options = _read(
                database, stored, f"trial {number}", dict.fromkeys(self._ranges, str | int | float)
            )
            # Every trial gets the same decks, so that differences between them are not the cards' doing.
            result = measure(options, self._seed(_TRIAL_DECKS, 0), self._pairs)
            study.add_trial(
                optuna.trial.create_trial(params=options, distributions=space, value=self._value(result))
            )
            trials.append((options, result))
        return trials

    def _propose(self, study: Any, space: dict[str, Any], number: int) -> _Options:
        """It depends only on the seed and the finished trials, so a resumed search is the same search."""
        current = self._plan.entrants[0].options
        start = {name: values.find(current.get(name)) for name, values in self._ranges.items()}
        if number == 0 and None not in start.values():
            return start
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", self._optuna.exceptions.ExperimentalWarning)
            seed = self._seed(_SAMPLER, number) % 2**32
            study.sampler = self._optuna.samplers.TPESampler(seed=seed, multivariate=True)
        trial = study.ask(space)
        study.tell(trial, state=self._optuna.trial.TrialState.FAIL)  # the sampler ignores failed trials
        return {name: _tidy(value, self._ranges[name]) for name, value in trial.params.items()}

    def _check_play(self, database: Database) -> None:
        if database.version == 1 or not (sample := database.query("SELECT * FROM sample")):
            if any(one.code for one in self._plan.entrants) and database.query("SELECT 1 FROM measurements"):
                warnings.warn(
                    "this tuning has no games stored to replay, so only its agents' sources, options and "
                    "declared files were checked",
                    stacklevel=1,
                )
            return
        try:
            [(options, seed, text)] = sample
            pairs = [[[DealRow(*row) for row in game] for game in pair] for pair in json.loads(text)]
            options, seed = dict(json.loads(options)), int(seed)
        except (TypeError, ValueError):
            raise database.damaged("its sample of games cannot be read") from None
        plan = self._plan_of(options, seed)
        if change := check_play(plan, [len(pairs)], lambda _, some: pairs[some.start : some.stop]):
            raise database.refusal(change)

    def _measure(self, database: Database, pool: Pool, options: _Options, seed: int, pairs: int) -> _Result:
        key = [json.dumps(options), str(seed), pairs]
        # A result without a count of its forfeits has left them out of its points.
        lookup = """SELECT result FROM measurements WHERE options = ? AND seed = ? AND pairs = ?
            AND (result LIKE '%"forfeited": [%' OR result NOT LIKE '%"forfeits": [{%')"""
        if not database.query(lookup, key):
            plan = self._plan_of(options, seed)
            with closing(Store(None, plan.description())) as store:
                Coordinator(plan, store, pool, pairs).run()
                summary = Results(store).to_dict()
                result = summary["pairings"][0] | {"forfeits": summary["forfeits"]}
                with database.transaction() as connection:
                    connection.execute(
                        "INSERT OR REPLACE INTO measurements VALUES (?, ?, ?, ?)", [*key, json.dumps(result)]
                    )
                    if not database.query("SELECT 1 FROM sample"):
                        games = store.games(0, range(min(pairs, _SAMPLE_PAIRS)))
                        connection.execute(
                            "INSERT INTO sample VALUES (?, ?, ?)", [*key[:2], json.dumps(games)]
                        )
        types = _RESULT | ({"points_less_luck": float} if self._plan.conditions.luck else {})
        return {"forfeited": [0, 0]} | _read(
            database, database.query(lookup, key), f"the result of {key[0]}", types
        )

    def _plan_of(self, options: _Options, seed: int) -> Plan:
        return replace(self._plan, entrants=(self._candidate(options), self._plan.entrants[1]), seed=seed)

    def _candidate(self, options: _Options) -> Entrant:
        start = self._plan.entrants[0]
        candidate = survey(
            entrant_of(with_options(self._spec, options)), self._plan.conditions.timeout, start.needs.db
        )
        before = start.needs.checksums
        changed = [path for path, now in candidate.needs.checksums.items() if before.get(path, now) != now]
        if changed or candidate.checksum != start.checksum:
            raise ValueError(f"{changed[0] if changed else start.name} has changed since the tuning began")
        return replace(candidate, name=start.name)

    def _seed(self, stream: int, index: int) -> int:
        return derive_seed(derive_seed(self._plan.seed, stream), index)

    def _value(self, result: _Result) -> float:
        measure = "points_per_deal" if self._plan.conditions.unit == "deal" else "score"
        return float(result["points_less_luck" if self._plan.conditions.luck else measure])

    def _ranked(self, trials: Sequence[tuple[_Options, _Result]]) -> list[_Options]:
        values = {json.dumps(options): self._value(result) for options, result in trials}
        return [json.loads(options) for options in sorted(values, key=lambda options: -values[options])]


def _read(database: Database, rows: list[Any], what: str, types: dict[str, Any]) -> dict[str, Any]:
    with suppress(LookupError, TypeError, ValueError):
        found = dict(json.loads(rows[0][0]))
        if all(isinstance(found[key], kind) for key, kind in types.items()):
            return found
    raise database.damaged(f"{what} cannot be read")


def _tidy(value: Any, values: Range) -> Any:
    """Four digits are all that games can tell apart, and they make a spec that one can read."""
    if not isinstance(value, float):
        return value
    rounded = values.find(float(f"{value:.4g}"))
    return value if rounded is None else rounded
