"""Rebuilds the table of match chances that `objective=match` plays by. Build the package again after it.

`policy` plays itself, and each deal is kept as the order in which its points came. A match is such deals
drawn independently, so the chances follow exactly, from the smallest needs up.
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import pinochle_ai as pa

TABLE = Path(__file__).resolve().parents[1] / "search/src/common/match_table.inc"
UNIT = 5  # every score is a multiple of it
SIDE = 1000 // UNIT + 1
STEP = 25 // UNIT
NEVER = 1000


def play(seed: int, agent: pa.Agent) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each player, the non-dealer first: the moment when each need is met in mid-deal, and the total."""
    deal = pa.Deal(seed, rules="target=30000")
    met = np.full((2, SIDE), NEVER)
    while not deal.is_over:
        for player, score in enumerate(deal.scores):
            reached = met[player, : score // UNIT + 1]
            np.minimum(reached, len(deal.history), out=reached)
        deal.apply(agent.act(deal.view(deal.player)))
    return met, np.array(deal.scores) // UNIT


def chances(deals: int) -> NDArray[np.float64]:
    """The non-dealer's, by both players' needs."""
    agent = pa.agent("policy:weights=standard-1")
    met, totals = (
        np.array(column) for column in zip(*(play(seed, agent) for seed in range(deals)), strict=True)
    )
    met = np.ascontiguousarray(met.transpose(1, 2, 0))
    table = np.zeros((SIDE, SIDE))
    for both in range(2, 2 * SIDE - 1):
        for own in range(max(1, both - SIDE + 1), min(both, SIDE)):
            other = both - own
            own_left, other_left = own - totals[:, 0], other - totals[:, 1]
            counted = (1 + np.sign(other_left - own_left)) / 2  # equal totals go to the last trick
            later = 1 - table[other_left.clip(0), own_left.clip(0)]
            at_end = np.where((own_left > 0) & (other_left > 0), later, counted)
            first, second = met[0, own], met[1, other]
            table[own, other] = np.where(first == second, at_end, first < second).mean()
    return table


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a token run, which writes nothing")
    quick = parser.parse_args().quick
    needs = np.arange(0, SIDE, STEP).clip(1)
    rows = np.rint(10_000 * chances(20 if quick else 20_000)[np.ix_(needs, needs)]).astype(int)
    print(f"From 0-0 the non-dealer wins {rows[-1, -1] / 100:.1f}% of matches.")
    if not quick:
        lines = "".join(",".join(map(str, row)) + ",\n" for row in rows)
        TABLE.write_text(f"// Made by experiments/match_table.py.\n{lines}")
