"""How fast tournaments are played and stored, how they scale, and where one coordinator saturates.

python bench/tournament_speed.py [--deals N] [--scheduler ADDRESS]
"""

import resource
import shlex
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import click
from figures import rounded, row, start_table

import pinochle_ai as pa

FAST = ("greedy", "random")
EXAMPLE = Path(__file__).resolve().parents[1] / "examples/engine.py"
SEARCHING = ("ismcts:iterations=300", "greedy")


class Lowest:
    def act(self, view: pa.View) -> pa.Action:
        return view.legal_actions()[0]


class AllLowest(Lowest):
    def act_batch(self, views: list[pa.View]) -> list[pa.Action]:
        return [view.legal_actions()[0] for view in views]


OUTSIDERS = {
    "a trivial Python agent": Lowest,
    "one with `act_batch`": AllLowest,
    "the example engine": f"engine:cmd={shlex.join([sys.executable, str(EXAMPLE)])}",
}


class Timing(NamedTuple):
    start: float
    end: float
    coordinator_seconds: float
    coordinator_megabytes: float
    worker_seconds: float  # of local workers alone


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(agents: tuple[object, object], deals: int, where: dict[str, Any]) -> Timing:
    pa.tournament(agents, pairs=1, unit="deal", **where)  # imports are not the tournament's time
    with tempfile.TemporaryDirectory() as folder:
        start, busy, children = time.time(), time.process_time(), children_seconds()
        pa.tournament(agents, pairs=deals // 2, unit="deal", db=Path(folder, "speed.db"), **where)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        return Timing(start, time.time(), time.process_time() - busy, peak, children_seconds() - children)


def measure(title: str, agents: tuple[object, object], deals: int, copies: int = 1, **where: Any) -> float:
    """Deals a second, of `copies` independent tournaments that share the deals between them."""
    with ProcessPoolExecutor(copies, get_context("spawn")) as pool:
        runs = [pool.submit(timed, agents, deals // copies, where) for _ in range(copies)]
        timings = [run.result() for run in runs]
    rate = deals / (max(t.end for t in timings) - min(t.start for t in timings))
    cost = 1e6 * sum(t.coordinator_seconds for t in timings) / deals
    memory = max(t.coordinator_megabytes for t in timings)
    line = f"  {title:<28}{rate:>9,.0f} deals/s   coordinator: {cost:6.1f} us a deal, {memory:4.0f} MB"
    if "workers" in where and agents[0] not in OUTSIDERS.values():  # their own process would go uncounted
        line += f"   workers: {1e6 * sum(t.worker_seconds for t in timings) / deals:,.1f} us a deal"
    print(line, flush=True)
    return rate


@click.command(help=__doc__)
@click.option("--deals", default=200_000, help="For the fast agents; slower ones play fewer.")
@click.option("--scheduler", metavar="ADDRESS", help="Measure on this Dask scheduler instead.")
def main(deals: int, scheduler: str | None) -> None:
    rates: dict[str, list[float]] = {}
    for agents, count in ((FAST, deals), (SEARCHING, max(4, deals // 100))):
        print(f"{agents[0]} against {agents[1]}, {count:,} stored deals")
        if scheduler:
            measure("Dask", agents, count, scheduler=scheduler)
            continue
        rates["`{}` against `{}`".format(*agents)] = [
            measure("one worker", agents, count, workers=1),
            measure("two workers", agents, count, workers=2),
            measure("two independent processes", agents, count, copies=2, workers=1),
        ]
    if scheduler:
        return
    count = max(4, deals // 20)
    print(f"against random on one worker, {count:,} stored deals")
    for title, agent in OUTSIDERS.items():
        rates[f"{title} against `random`"] = [measure(title, (agent, "random"), count, workers=1)]
    start_table(
        "tournament speed", "Stored deals a second", "One worker", "Two workers", "Two independent runs"
    )
    for title, found in rates.items():
        row(title, *[*(rounded(rate) for rate in found), "", ""][:3])


if __name__ == "__main__":
    main()
