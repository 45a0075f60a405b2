"""Measures our speed beside OpenSpiel's and beside our own slower paths, all in one run.

Needs the installed package with its `interop` extra, and a quiet machine.
"""

import os
import random
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from statistics import median
from typing import Any

import click
import numpy as np
import pyspiel
from figures import row, start_table

import pinochle_ai as pa
from pinochle_ai import _bench
from pinochle_ai._engine import INSTRUCTION_SETS

PEER_GAME = "oh_hell(players=4,num_tricks_fixed=12)"
PEER_MOVES = 48  # from the first lead to the end
HALVING = "ismcts:root=halving,expand=300"
ITERATIONS = 10_000

# Takes a seed, and gives nanoseconds a unit of work.
Timed = Callable[[int], float]


def compare(title: str, rounds: int, slow: Timed, fast: Timed) -> None:
    """The two take turns, and the median of the rounds' ratios counts."""
    times = [(slow(seed), fast(seed)) for seed in range(rounds)]
    ratios = sorted(a / b for a, b in times)
    spread = f"{ratios[0]:.3g} to {ratios[-1]:.3g}"
    row(title, f"{median(ratios):.3g}", spread)


def peer_start(seed: int, bids: int = 0) -> Any:
    luck, state = random.Random(seed), pyspiel.load_game(PEER_GAME).new_initial_state()
    while state.is_chance_node():
        state.apply_action(luck.choice(state.legal_actions()))
    for _ in range(bids):
        state.apply_action(luck.choice(state.legal_actions()))
    return state


def peer_search(seed: int) -> float:
    state = peer_start(seed, bids=4)
    bot = pyspiel.ISMCTSBot(seed, pyspiel.RandomRolloutEvaluator(1, seed), 2.0, ITERATIONS)
    start = time.perf_counter_ns()
    bot.step(state)
    return (time.perf_counter_ns() - start) / (ITERATIONS * PEER_MOVES)


def our_search(spec: str, per: str = "moves", searches: int = 10, rules: str = "standard") -> Timed:
    def timed(seed: int) -> float:
        agent, view = pa.agent(spec, seed), pa.Deal(seed, rules=rules).view(0)
        start = time.perf_counter_ns()
        work: int = sum(getattr(agent.analyse(view), per) for _ in range(searches))
        return (time.perf_counter_ns() - start) / work

    return timed


def our_searches_many_roots(seed: int) -> float:
    """The moves are counted by the same searches, one at a time."""
    agent, views = pa.agent("ismcts", seed), [pa.Deal(16 * seed + deal).view(0) for deal in range(16)]
    start = time.perf_counter_ns()
    actions = agent.act_batch(views)
    spent = time.perf_counter_ns() - start
    alone = [agent.analyse(view) for view in views]
    if actions != [analysis.best for analysis in alone]:
        raise RuntimeError("searches of many roots chose other moves")
    return spent / sum(analysis.moves for analysis in alone)


def peer_steps(seed: int) -> float:
    """An action, then the next player's tensor and legal mask. Dealing and choosing are not timed."""
    spent = steps = 0
    for deal in range(40):
        state = peer_start(seed * 100 + deal)
        trial, luck, actions = state.clone(), random.Random(deal), []
        while not trial.is_terminal():
            actions.append(luck.choice(trial.legal_actions()))
            trial.apply_action(actions[-1])
        start = time.perf_counter_ns()
        for action in actions:
            state.information_state_tensor()
            state.legal_actions_mask()
            state.apply_action(action)
            state.rewards()
        spent += time.perf_counter_ns() - start
        steps += len(actions)
    return spent / steps


def peer_bare_steps(seed: int) -> float:
    """The same with no tensor, and a list of legal actions for the mask."""
    states = [peer_start(seed * 100 + deal) for deal in range(40)]
    start, steps = time.perf_counter_ns(), 0
    for state in states:
        while legal := state.legal_actions():
            state.apply_action(legal[0])
            steps += 1
    return (time.perf_counter_ns() - start) / steps


def our_steps(seed: int, size: int = 1024, steps: int = 130) -> float:
    """Dealing is timed, choosing is not."""
    env, luck, spent = pa.BatchEnv(size), np.random.default_rng(seed), 0
    step = env.reset(seed)
    for _ in range(steps):
        actions = np.argmax(step.legal * (1 + luck.random(step.legal.shape)), axis=1)
        start = time.perf_counter_ns()
        step = env.step(actions)
        spent += time.perf_counter_ns() - start
    return spent / (size * steps)


def vector_playouts(rounds: int) -> None:
    def timed(name: str) -> Timed:
        workload = _bench.workloads()[name]
        return lambda _: timeit.timeit(workload.run, number=1) / workload.units

    for policy in ("random", "greedy"):
        title = f"a {policy} rollout, alone against in vector lanes"
        compare(title, rounds, timed(f"{policy}_playouts"), timed(f"{policy}_vector_playouts"))


def long_search(seed: int, threads: int = 1) -> float:
    return our_search(f"ismcts:iterations={100_000 * threads},threads={threads}", "iterations", 3)(seed)


def whole_deal(spec: str) -> Timed:
    """All of one player's moves against `greedy`, which are the same on any number of threads."""

    def timed(seed: int) -> float:
        agents, deal = (pa.agent(spec, seed), pa.agent("greedy")), pa.Deal(seed)
        start = time.perf_counter_ns()
        while not deal.is_over:
            deal.apply(agents[deal.player].act(deal.view(deal.player)))
        return time.perf_counter_ns() - start

    return timed


def searches(rounds: int) -> None:
    ours = {f"`{spec}`": our_search(spec) for spec in ("ismcts", "ismcts:batch=16", HALVING, "adaptive")}
    for name, timed in (ours | {"16 of `ismcts` at once": our_searches_many_roots}).items():
        compare(f"{name}, `{pa.INSTRUCTION_SET}`", rounds, peer_search, timed)


@click.command(help=__doc__)
@click.option("--rounds", default=15)
@click.option("--searches-only", is_flag=True, hidden=True)
def main(rounds: int, searches_only: bool) -> None:
    if searches_only:
        searches(rounds)
        return
    print(f"Instruction set {pa.INSTRUCTION_SET}, OpenSpiel {pyspiel.__version__}")
    start_table("searches beside OpenSpiel", "Our search", "Times as fast as OpenSpiel's", "Range")
    for level in [level for level in INSTRUCTION_SETS if level != "baseline"][::-1] or ["baseline"]:
        command = [sys.executable, __file__, f"--rounds={rounds}", "--searches-only"]
        subprocess.run(command, env=os.environ | {"PINOCHLE_INSTRUCTION_SET": level}, check=True)
    start_table("presets", "Simulated moves a second, as a share of `standard`", "Share", "Range")
    for spec in ("ismcts", HALVING, "flat"):
        for rules in ("classic", "american"):
            compare(f"`{spec}`, `{rules}`", rounds, our_search(spec), our_search(spec, rules=rules))
    start_table("ratios", "Time for", "Ratio", "Range")
    vector_playouts(rounds)
    compare("a step from Python, OpenSpiel against `BatchEnv`", rounds, peer_steps, our_steps)
    compare("the same where OpenSpiel makes no observation", rounds, peer_bare_steps, our_steps)
    million, usual = (
        our_search("ismcts:iterations=1000000", "iterations", 1),
        our_search("ismcts", "iterations"),
    )
    compare("an iteration, of 1,000,000 against of 10,000", rounds, million, usual)
    compare("an iteration, one thread against two", rounds, long_search, lambda seed: long_search(seed, 2))
    for spec in ("champion:iterations=3000", "adaptive:iterations=100000"):
        compare(f"the same for a deal of `{spec}`", rounds, whole_deal(spec), whole_deal(f"{spec},threads=2"))
    with ProcessPoolExecutor(2) as pool:

        def apart(seed: int) -> float:
            return max(pool.map(long_search, [seed] * 2)) / 2

        compare("an iteration, one process against two", rounds, long_search, apart)


if __name__ == "__main__":
    main()
