"""The solver beside a plain alpha-beta, from C++ and from Python. Run `./dev cpp` first."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

import click
from figures import rounded, row, start_table

import pinochle_ai as pa

BENCHMARKS = Path(__file__).resolve().parents[1] / "build/python/bench/benchmarks"
PLAYOFFS = 500  # the same as in solver.cpp

Playoff = tuple[list[pa.Card], list[pa.Card], str]


def after_greedy_play(seed: int, rules: str) -> Playoff:
    deal, greedy = pa.Deal(seed, rules=rules), pa.agent("greedy")
    while (view := deal.view(deal.player)).trick <= 12:
        deal.apply(greedy.act(view))
    return list(view.hand), list(deal.view(1 - view.player).hand), deal.trump


def from_python(playoffs: list[Playoff], rules: pa.Rules) -> tuple[float, int]:
    """Microseconds a playoff, and the sum of their values."""
    start = time.thread_time()
    points = sum(pa.solve_playoff(*playoff, rules=rules).points for playoff in playoffs)
    return 1e6 * (time.thread_time() - start) / PLAYOFFS, points


def one_round(rules: str, playoffs: list[Playoff]) -> dict[str, float]:
    command = [str(BENCHMARKS), f"--benchmark_filter=plain/{rules}", "--benchmark_format=json"]
    [run] = json.loads(subprocess.check_output(command))["benchmarks"]
    # A new thread starts with an empty solver.
    with ThreadPoolExecutor(1) as thread:
        python, points = thread.submit(partial(from_python, playoffs, pa.Rules(rules))).result()
    if points != run["points"]:
        raise RuntimeError("Python and C++ solved other playoffs")
    return {**run, "python_speedup": run["plain_us"] / python}


@click.command(help=__doc__)
@click.option("--rounds", default=15)
def main(rounds: int) -> None:
    columns = {
        "Baseline, µs": "plain_us",
        "Its positions": "plain_positions",
        "Solver, µs": "us",
        "Its own": "positions",
        "Its megabytes": "MB",
        "Times as fast": "speedup",
        "From Python": "python_speedup",
    }
    start_table("playoffs", "Rules", *columns)
    for rules in ("standard", "classic"):
        playoffs = [after_greedy_play(seed, rules) for seed in range(PLAYOFFS)]
        runs = [one_round(rules, playoffs) for _ in range(rounds)]
        medians = [median(run[name] for run in runs) for name in columns.values()]
        row(f"`{rules}`", *(rounded(one) if one >= 100 else f"{one:.1f}" for one in medians))


if __name__ == "__main__":
    main()
