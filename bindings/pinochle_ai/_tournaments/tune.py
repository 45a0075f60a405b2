"""`tune`: a search of an agent's options, and what it found."""

import itertools
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from pinochle_ai._agents.specs import spec_of
from pinochle_ai._common.intervals import Interval
from pinochle_ai._common.progress import progress_bar
from pinochle_ai._common.text import printable
from pinochle_ai._engine import Agent, Rules
from pinochle_ai._tournaments.games.pools import open_pool
from pinochle_ai._tournaments.plan import Plan
from pinochle_ai._tournaments.ranges import range_texts
from pinochle_ai._tournaments.reports import tables
from pinochle_ai._tournaments.tuning import Tuning


@dataclass(frozen=True, repr=False)
class TuneResult:
    """What `tune` found. Printing it gives the tables.

    Attributes:
        winner: The spec of the agent with the best options.
        options: Those options, by name.
        points_per_deal: The winner's margin over the opponent, on fresh seeds that chose nothing.
        points_per_deal_interval: Its 95% interval.
        trials: Each trial's options, and what was maximised. The best of these look better than they are.
    """

    winner: str
    options: dict[str, Any]
    points_per_deal: float
    points_per_deal_interval: Interval
    trials: list[tuple[dict[str, Any], float]]
    _found: dict[str, Any] = field(compare=False)

    def to_dict(self) -> dict[str, Any]:
        """What `pinochle tune --json` prints.

        It has a tournament's settings, `rules` and `agents`; then `ranges`, `pairs`, `luck` if it was on,
        `trials` (each one's `options`, `value` and games `forfeited`), `forfeit_points`, `winner` and
        `options`. `confirmation` has a `seed`, and a pairing each for the `winner` and the untuned `start`.
        """
        return dict(json.loads(json.dumps(self._found)))

    def _tables(self) -> RenderableType:
        found = self._found
        start, opponent = found["agents"]
        options = tables.table("Option", "Start", "Winner")
        for name, value in self.options.items():
            options.add_row(
                *(Text(printable(str(cell))) for cell in (name, start["options"].get(name, "-"), value))
            )
        luck = ["Luck-adjusted"] if found.get("luck") else []
        strength = tables.table("On fresh seeds", "Pairs", "Wins, %", "Points a deal", *luck, "Forfeits")
        confirmed = {who: found["confirmation"][who] for who in ("winner", "start")}
        for who, result in confirmed.items():
            strength.add_row(
                tables.label(who, start["cheats"]),
                f"{result['pairs']:,}",
                tables.share(result["score"], result["score_interval"]),
                tables.estimate(result["points_per_deal"], result["points_per_deal_interval"], "+z.1f"),
                *(
                    tables.estimate(result["points_less_luck"], result["points_less_luck_interval"], "+z.1f")
                    for _ in luck
                ),
                "{:,}\nagainst {:,}".format(*result["forfeited"]),
            )
        name = start["name"] if opponent["name"] == f"{start['name']}#2" else opponent["name"]
        title = f"{len(self.trials):,} trials against {tables.label(name, opponent['cheats'])}"
        if forfeited := sum(sum(result["forfeited"]) for result in [*found["trials"], *confirmed.values()]):
            title += f". {tables.forfeit_note(forfeited, found['forfeit_points'])}"
        return Group(Text(f"{title}\n{tables.heading(found)}; 95% intervals"), options, strength)

    def __repr__(self) -> str:
        return f"{tables.as_text(self._tables())}\n{printable(self.winner)}"


def tune(
    agent: str | os.PathLike[str] | Agent,
    vary: Mapping[str, str | tuple[float, float] | list[Any]] | Iterable[str],
    *,
    against: object = None,
    trials: int = 100,
    pairs: int = 1000,
    confirm_pairs: int | None = None,
    unit: str = "deal",
    rules: Rules | str | None = None,
    scores: Sequence[int] = (0, 0),
    seed: int = 0,
    luck: bool = False,
    timeout: float = 30,
    db: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> TuneResult:
    """Searches an agent's options for the best values, with Optuna. It needs the extra `tune`.

    It maximises points a deal, less the luck with `luck`, or under `unit="match"` the share of wins. The
    best of many noisy trials looks better than it is, so there are three steps:

    1. Optuna's TPE sampler proposes settings, starting with the agent's own. All play the same decks.
    2. The best five play half of `confirm_pairs` on other decks, which picks the winner.
    3. The winner and the untuned agent play `confirm_pairs` on fresh seeds. Only this result is reported.

    The keywords that are not listed here are those of `tournament`.

    Args:
        agent: A built-in agent or its spec, or the spec of your own in a file.
        vary: For each option a pair `(low, high)`, a list of choices, or a text such as "0.1..2:log". Or
            texts such as "tempo=0..40", as the command takes them.
        against: The opponent, which is any agent that `tournament` takes. By default, `agent` as it is given.
        trials: The settings to try.
        pairs: The mirrored pairs of each trial.
        confirm_pairs: The pairs that confirm the winner: by default ten times `pairs`.
        db: An SQLite file. The same call resumes at the unfinished trial, and more `trials` extend it.
    """
    spec = spec_of(agent, "tune")
    sides = [spec, spec if against is None else against]
    plan = Plan.checked(
        sides, unit=unit, rules=rules, scores=scores, seed=seed, timeout=timeout, luck=luck
    ).of_two()
    tuning = Tuning(
        plan.surveyed(db), spec, range_texts(vary), trials=trials, pairs=pairs, confirm_pairs=confirm_pairs
    )
    steps = itertools.count(1)
    with open_pool(workers, scheduler) as pool, progress_bar("settings", shown=progress) as bar:
        bar(0, tuning.steps, pool.workers())
        found = tuning.run(db, pool, lambda: bar(next(steps), tuning.steps, pool.workers()))
    confirmed = found["confirmation"]["winner"]
    low, high = confirmed["points_per_deal_interval"]
    tried = [(trial["options"], trial["value"]) for trial in found["trials"]]
    return TuneResult(
        found["winner"], found["options"], confirmed["points_per_deal"], (low, high), tried, found
    )
