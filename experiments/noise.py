"""Draws the manual's picture of how mirroring, and taking out the luck, narrow an interval."""

import numpy as np
from _duels import DOCS, FRESH_SEED, Experiment
from matplotlib.figure import Figure

import pinochle_ai as pa
from pinochle_ai._common.intervals import SWING, mean_of

if __name__ == "__main__":
    experiment = Experiment(__doc__)
    pairs = experiment.pairs(100)
    results = pa.tournament(
        ["network", "policy:solver=off"],
        pairs=pairs,
        unit="deal",
        seed=FRESH_SEED,
        luck=True,
        workers=experiment.workers,
    )
    [pairing], deals = results.pairings, results.to_frame()
    margins = np.where(deals.game == 0, 1, -1) * (deals.final_scores_0 - deals.final_scores_1)
    intervals = {
        "taken as single deals": mean_of(margins, SWING).interval,
        "as mirrored pairs": pairing.points_per_deal_interval,
        "with the luck taken out": pairing.points_less_luck_interval or (0, 0),
    }
    figure = Figure(figsize=(7, 2.2), layout="constrained")
    axes = figure.subplots()
    for name, (low, high) in intervals.items():
        axes.errorbar((low + high) / 2, name, xerr=(high - low) / 2, fmt="o", capsize=4, color="C0")
        print(f"{name}: {low:.1f} to {high:.1f}")
    axes.axvline(0, color="grey", linewidth=0.8)
    axes.set(
        xlabel=f"one agent's advantage in the same {2 * pairs} deals: points a deal, with the 95% interval",
        ylim=(2.5, -0.5),
    )
    if not experiment.quick:
        figure.savefig(DOCS / "pictures/statistics.png", dpi=110)
