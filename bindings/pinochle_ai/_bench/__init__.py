"""The speed of this build on this machine, and a signature of the work that was timed.

A saved run is JSON with the `format`, `version`, `cpu` and `instruction_set`; the build's `commit`,
`compiler` and `flags`; the best rates `per_second`, and every one in `rounds`; `thread_scaling`,
`tree_bytes`, `peak_bytes` and the `signature`. It may have `ratios` to another saved run, or a `comparison`
with each row's `ratio`, `interval` and `verdict`.
"""

import json
import platform
import resource
import sys
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pinochle_ai
from pinochle_ai import _engine
from pinochle_ai._engine import Agent, Deal
from pinochle_ai._learning.networks import Networks
from pinochle_ai._learning.search import Search

FORMAT = 1
_NODE_BYTES = 32
_LARGEST_FILE = 1 << 20


class Workload(NamedTuple):
    title: str
    units: int
    run: Callable[[], int]  # gives a count that depends on all of its results
    signed: bool = True  # whether that count is part of the signature


def _search(title: str, spec: str, iterations: int = 10_000, rules: str = "standard") -> Workload:
    agent = Agent(f"{spec},iterations={iterations}", 1)
    views = [Deal(seed, rules=rules).view(0) for seed in range(4)]

    def run() -> int:
        found = [agent.analyse(view) for view in views]
        return sum(
            one.moves + one.nodes + sum(int(v.action) * v.visits for v in one.actions) + int(one.best)
            for one in found
        )

    return Workload(title, iterations * len(views), run)


def _playouts(title: str, count: int, *, greedy: bool, in_lanes: bool) -> Workload:
    return Workload(title, count, lambda: _engine.run_playouts(count, greedy, in_lanes))


def workloads() -> dict[str, Workload]:
    """A saved run's signature stays comparable only while it sums up the same work."""
    halving = "ismcts:root=halving,expand=300"
    unsigned = {
        "american_iterations": _search(
            "ismcts iterations under american", "ismcts:threads=1", rules="american"
        ),
        "halving_iterations": _search("halving iterations", halving),
        "american_halving_iterations": _search("  under american", halving, rules="american"),
        "adaptive_iterations": _search("adaptive iterations", "adaptive:threads=1"),
    }
    return {
        "deals": Workload("random deals", 50_000, lambda: _engine.run_random_deals(50_000)),
        "random_playouts": _playouts("random playouts", 50_000, greedy=False, in_lanes=False),
        "random_vector_playouts": _playouts("  in vector lanes", 200_000, greedy=False, in_lanes=True),
        "greedy_playouts": _playouts("greedy playouts", 5_000, greedy=True, in_lanes=False),
        "greedy_vector_playouts": _playouts("  in vector lanes", 50_000, greedy=True, in_lanes=True),
        "iterations": _search("ismcts iterations", "ismcts:threads=1"),
        "batched_iterations": _search("  with batch=16", "ismcts:batch=16"),
        "long_iterations": _search("  in long searches", "ismcts:threads=1", 50_000),
        "two_thread_iterations": _search("  in long searches on two threads", "ismcts:threads=2", 100_000),
        "solves": Workload("solved 12-trick playoffs", 200, lambda: _engine.run_solves(200)),
    } | {name: workload._replace(signed=False) for name, workload in unsigned.items()}


def signature(counts: dict[str, int]) -> int:
    return zlib.crc32(json.dumps(counts, sort_keys=True).encode())


def _network(title: str, batch: int) -> Workload:
    def run() -> int:
        return _engine.run_network_decisions(512, batch)

    return Workload(title, run(), run)


def network_workloads() -> dict[str, Workload]:
    """They stay out of the signature, so that new weights leave it alone."""
    champion, networks, deal = Agent("champion:iterations=1000", 1), Networks(), Deal(1)
    views = [Deal(seed).view(0) for seed in range(1024)]
    while deal.view(0).trick < 6:
        deal.apply(Agent("greedy").act(deal.view(deal.player)))
    middle = deal.view(deal.player)

    def stepwise() -> int:
        search = Search(views[0], "ismcts", seed=1)
        for _ in range(80):
            search.backup(search.select(256).rollout("random"))
        return 0

    return {
        "network_decisions": _network("network decisions", 1),
        "batched_network_decisions": _network("  64 at a time", 64),
        "large_network_decisions": Workload(
            "large network decisions", len(views), lambda: len(networks.policy(views))
        ),
        "champion_iterations": Workload(
            "champion iterations at trick 6",
            1000,
            lambda: champion.analyse(middle).iterations,
        ),
        "stepwise_iterations": Workload("pa.Search iterations", 80 * 256, stepwise),
    }


def build_facts() -> dict[str, str]:
    lines = (_engine.NATIVE_FOLDER / "build.txt").read_text("utf-8").splitlines()
    facts = dict(line.partition("=")[::2] for line in lines)
    flags = f"{facts['flags']} {facts[_engine.INSTRUCTION_SET]}"
    return {"commit": facts["commit"], "compiler": facts["compiler"], "flags": " ".join(flags.split())}


def cpu_name() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor() or platform.machine())


def measure(rounds: int) -> dict[str, Any]:
    """The best of some rounds. Each goes through all workloads, so that a slow spell hits them alike."""
    plain = workloads()
    timed = plain | network_workloads()
    by_round: dict[str, list[float]] = {name: [] for name in timed}
    counts = {}
    for _ in range(rounds):
        for name, workload in timed.items():
            start = time.perf_counter()
            counts[name] = workload.run()
            by_round[name].append(workload.units / (time.perf_counter() - start))
    rates = {name: max(by_round[name]) for name in timed}
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {
        "format": FORMAT,
        "version": pinochle_ai.__version__,
        "cpu": cpu_name(),
        "instruction_set": _engine.INSTRUCTION_SET,
        **build_facts(),
        "signature": signature({name: counts[name] for name, workload in plain.items() if workload.signed}),
        "per_second": rates,
        "rounds": by_round,
        "titles": {name: workload.title for name, workload in timed.items()},
        "thread_scaling": rates["two_thread_iterations"] / rates["long_iterations"],
        "tree_bytes": _NODE_BYTES * Agent("ismcts", 1).analyse(Deal(0).view(0)).nodes,
        "peak_bytes": peak,
    }


def read_saved(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        return checked_run(file.read(_LARGEST_FILE + 1), str(path))


def checked_run(data: bytes, source: str) -> dict[str, Any]:
    try:
        if len(data) > _LARGEST_FILE:
            raise ValueError("it is larger than 1 MB")
        saved: dict[str, Any] = {"rounds": {}, "commit": ""} | json.loads(data)
        if saved["format"] != FORMAT:
            raise ValueError(f"it has format {saved['format']!r}, and this release reads {FORMAT}")
        for rates in [list(saved["per_second"].values()), *saved["rounds"].values()]:
            if not rates or not all(1e-9 < rate < 1e18 for rate in rates):
                raise ValueError("a rate is not a positive number")
        return {
            key: saved[key]
            for key in ("cpu", "instruction_set", "commit", "signature", "per_second", "rounds")
        }
    except KeyError as error:
        raise ValueError(f"{source} is no saved run of `pinochle bench --json`: it lacks {error}") from None
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise ValueError(f"{source} is no saved run of `pinochle bench --json`: {error}") from None
