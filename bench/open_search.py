"""How fast searches and rollouts are from Python, beside the built-in ones. It needs Numba and PyTorch.

With --against PYTHON, also times each built-in agent beside that interpreter's build.
"""

import argparse
import math
import os
import runpy
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from figures import row, start_table

import pinochle_ai as pa

ITERATIONS = 10_240
BATCH = 256
AGENTS = {
    "random": 600,
    "greedy": 400,
    "ismcts:iterations=2000": 1,
    "ismcts:iterations=4000,batch=16": 1,
    "mo-ismcts:iterations=1000": 1,
    "det-uct:iterations=2000": 1,
    "flat:iterations=1500": 1,
    "pimc:iterations=4": 1,
    "oracle:iterations=300": 1,
    "policy:solver=off,weights=@": 200,
    "policy:weights=@": 12,
    "ismcts:iterations=300,prior=on,weights=@": 1,
    "champion:iterations=200,weights=@": 1,
}


def ucb1(
    mean: float, visits: float, availability: float, log_n: float, prior: float, variance: float
) -> float:
    return mean + 100 * math.sqrt(log_n / visits)


def searches() -> dict[str, Callable[[pa.View], object]]:
    import numba

    compiled = numba.cfunc("f8(f8, f8, f8, f8, f8, f8)")(ucb1)
    weights = np.random.default_rng(0).normal(size=352).astype(np.float32)

    def driven(view: pa.View, value: Callable[[Any], Any], selection: object = None) -> None:
        search = pa.Search(view, seed=1, selection=selection)
        for _ in range(ITERATIONS // BATCH):
            search.backup(value(search.select(BATCH)))

    return {
        "bare `ismcts`": pa.Agent(f"ismcts:iterations={ITERATIONS}", 1).analyse,
        "`ismcts:batch=16`": pa.Agent(f"ismcts:iterations={ITERATIONS},batch=16", 1).analyse,
        "with native random rollouts": partial(driven, value=lambda leaves: leaves.rollout("random")),
        "with a NumPy linear evaluator": partial(driven, value=lambda leaves: leaves.observations @ weights),
        "with those rollouts, and UCB1 by Numba": partial(
            driven, value=lambda leaves: leaves.rollout("random"), selection=compiled
        ),
    }


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def compare_searches(rounds: int) -> None:
    views, timed = [pa.Deal(seed).view(0) for seed in range(8)], searches()
    times: dict[str, list[float]] = {name: [] for name in timed}
    for _ in range(rounds):
        for name, search in timed.items():
            times[name].append(sum(seconds(partial(search, view)) for view in views))
    yardsticks = {
        "with native random rollouts": "`ismcts:batch=16`",
        "with a NumPy linear evaluator": "bare `ismcts`",
        "with those rollouts, and UCB1 by Numba": "with native random rollouts",
    }
    start_table("open search", "`pa.Search`", "Relative speed", "Compared with")
    for name, other in yardsticks.items():
        share = statistics.median(a / b for a, b in zip(times[other], times[name], strict=True))
        row(name, f"{share:.0%}", other.replace("with", "the one with"))


def compare_rollouts(rounds: int) -> None:
    """A flat search samples its own worlds, and `pa.rollouts` is given them."""
    views = [pa.Deal(seed).view(0) for seed in range(4)]
    start_table("given rollouts", "`pa.rollouts`", "Relative speed", "Compared with")
    for how, count in (("random", 1024), ("greedy", 256), ("policy", 32)):
        shares = []
        for number, view in enumerate(views * rounds):
            worlds, actions = view.worlds(count, number), view.legal_actions()
            agent = pa.Agent(f"flat:rollout={how},iterations={count * len(actions)}", number)
            start = time.process_time()
            inside = agent.analyse(view).iterations / (time.process_time() - start)
            shares.append(count * len(actions) / seconds(partial(pa.rollouts, worlds, actions, how)) / inside)
        row(f"`how={how!r}`".replace("'", '"'), f"{statistics.median(shares):.0%}", f"`flat:rollout={how}`")


def time_alphazero(generations: int) -> None:
    """By the wall clock, as PyTorch has threads of its own."""
    example = runpy.run_path(str(Path(__file__).parents[1] / "examples/alphazero.py"))
    learner, in_network = example["Learner"](), []

    def timed(method: Callable[..., Any], *arguments: Any) -> Any:
        start = time.perf_counter()
        result = method(*arguments)
        in_network.append(time.perf_counter() - start)
        return result

    for name in ("priors", "values", "learn"):
        setattr(learner, name, partial(timed, getattr(learner, name)))
    start = time.perf_counter()
    for generation in range(generations):
        learner.learn(example["self_play"](learner, generation, 256 if generations > 1 else 4), 1e-3)
    start_table("alphazero", "Example", "The networks' share of the time, learning included")
    row("`alphazero.py`", f"{sum(in_network) / (time.perf_counter() - start):.0%}")


def serve_times(weights: str) -> None:
    """For each spec on standard input, prints its time over the decisions of one deal."""
    deal, greedy, deals = pa.Deal(1), pa.Agent("greedy", 0), []
    while not deal.is_over:
        deals.append(deal.copy())
        deal.apply(greedy.act(deal.view(deal.player)))
    agents = {spec: pa.Agent(spec.replace("@", weights), 1) for spec in AGENTS}
    for spec in map(str.strip, sys.stdin):
        agent = agents[spec]
        shown = [deal if agent.cheats else deal.view(deal.player) for deal in deals] * AGENTS[spec]
        print(seconds(partial(list, map(agent.act, shown))), flush=True)


def compare_builds(other: str, rounds: int) -> None:
    """The builds take short turns on one core, as a shared machine's speed changes by the second."""
    from pinochle_ai._engine import weights_file

    def server(python: str) -> subprocess.Popen[str]:
        command = [python, __file__, "--time-agents", str(weights_file("standard-1"))]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def timed(build: subprocess.Popen[str], spec: str) -> float:
        assert build.stdout
        print(spec, file=build.stdin, flush=True)
        return float(build.stdout.readline())

    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with server(other) as theirs, server(sys.executable) as ours:
        for spec in AGENTS:
            ratio = statistics.median(timed(theirs, spec) / timed(ours, spec) for _ in range(rounds))
            print(f"{spec.partition('weights=')[0].rstrip(',:'):40} {ratio:.2f} times as fast", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a token run")
    parser.add_argument("--against", metavar="PYTHON")
    parser.add_argument("--time-agents", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.time_agents:
        serve_times(arguments.time_agents)
        return
    compare_searches(1 if arguments.quick else 21)
    compare_rollouts(1 if arguments.quick else 11)
    time_alphazero(1 if arguments.quick else 5)
    if arguments.against:
        compare_builds(arguments.against, 1 if arguments.quick else 41)


if __name__ == "__main__":
    main()
