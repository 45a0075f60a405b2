"""A root rule of your own, beside the built-in ones: how much does each one's choice lose?

It needs Matplotlib, and writes own_root_rule.png.
"""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import pinochle_ai as pa

BUDGETS = (50, 100, 200, 400, 800)


def race(view: pa.View, iterations: int, seed: int) -> int:
    """Racing (Maron and Moore 1993): an action drops out once it clearly trails the leader."""
    actions = np.array([int(action) for action in view.legal_actions()])
    search = pa.Search(view, "ismcts:depth=1", seed, worlds=view.worlds(iterations // 2, seed))
    results = np.zeros((0, len(actions)))  # a row for each world, and a column for each action still in
    while len(actions) > 1 and (count := min(8, iterations // len(actions))):
        # Every action meets the same new worlds, and has the same luck in each.
        worlds = len(results) + np.arange(count)
        leaves = search.select(actions=np.tile(actions, count), worlds=np.repeat(worlds, len(actions)))
        results = np.vstack([results, search.backup(leaves.rollout("greedy")).reshape(count, -1)])
        iterations -= len(leaves)
        gains = results - results[:, [results.mean(0).argmax()]]
        stays = gains.mean(0) + 1.5 * gains.std(0, ddof=1) / np.sqrt(len(gains)) >= 0
        actions, results = actions[stays], results[:, stays]
    return int(actions[results.mean(0).argmax()])


def racing(views: list[pa.View], iterations: int) -> list[int]:
    return [race(view, iterations, seed) for seed, view in enumerate(views, 1)]


def built_in(root: str, views: list[pa.View], iterations: int) -> list[int]:
    search = pa.Search(views, f"ismcts:root={root},iterations={iterations},depth=1", seed=1)
    while leaves := search.select(4):
        search.backup(leaves.rollout("greedy"))
    return [int(found.best) for found in search.analyses()]


def position(seed: int) -> pa.View:
    """A lead in one of the first ten tricks of a deal that `greedy` plays."""
    deal, greedy = pa.Deal(seed), pa.agent("greedy")
    while (view := deal.view(deal.player)).trick <= seed % 10:
        deal.apply(greedy.act(view))
    return view


def losses(view: pa.View) -> NDArray[np.float64]:
    """By action id: the points behind the best action, in far more worlds than any rule gets."""
    actions = [int(action) for action in view.legal_actions()]
    values = np.full(42, np.nan)
    values[actions] = pa.rollouts(view.worlds(2000, seed=0), actions, how="greedy").mean(0)
    return np.asarray(np.nanmax(values) - values)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=300)
    views = [position(seed) for seed in range(parser.parse_args().positions)]
    lost = np.array([losses(view) for view in views])
    rules: dict[str, Callable[[list[pa.View], int], list[int]]] = {
        "UCB1": partial(built_in, "select"),
        "halving": partial(built_in, "halving"),
        "racing": racing,
    }
    figure = Figure(figsize=(6, 3.5), layout="constrained")
    axes = figure.subplots()
    for name, rule in rules.items():
        regrets = np.array([lost[np.arange(len(views)), rule(views, budget)] for budget in BUDGETS])
        errors = 1.96 * regrets.std(1, ddof=1) / np.sqrt(len(views))
        axes.errorbar(BUDGETS, regrets.mean(1), errors, marker="o", capsize=2, label=name)
        print(f"{name:8}", *(f"{a:5.1f} ± {b:.1f}" for a, b in zip(regrets.mean(1), errors, strict=True)))
    axes.set(xscale="log", xlabel="iterations", ylabel="points lost, with 95% intervals", ylim=(0, None))
    axes.set_xticks(BUDGETS, map(str, BUDGETS))
    axes.minorticks_off()
    axes.legend(frameon=False)
    figure.savefig("own_root_rule.png", dpi=110)


if __name__ == "__main__":
    main()
