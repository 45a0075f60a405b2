"""Every search against `greedy` at 1, 10 and 100 ms a move."""

import matplotlib.pyplot as plt
from _duels import DOCS, Experiment, Margin

PAIRS = {1: 300, 10: 100, 100: 50}  # by milliseconds a move
SEARCHES = ["ismcts", "mo-ismcts", "det-uct", "flat", "pimc", "champion", "oracle"]


def label(search: str) -> str:
    return f"{search} (cheats)" if search == "oracle" else search


def plot(margins: dict[str, list[Margin]]) -> None:
    figure, axes = plt.subplots(figsize=(7.5, 4.5), layout="constrained")
    for place, (search, points) in enumerate(margins.items()):
        times = [ms * 1.05 ** (place - 3) for ms in PAIRS]  # side by side, so that the bars can be told apart
        axes.errorbar(
            times,
            [p.mean for p in points],
            [p.error for p in points],
            marker="o",
            capsize=2,
            label=label(search),
        )
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.set(
        xscale="log", xlabel="milliseconds a move", ylabel="points a deal over greedy, with 95% intervals"
    )
    axes.set_xticks(list(PAIRS), [str(ms) for ms in PAIRS])
    figure.legend(loc="outside right upper", frameon=False)
    figure.savefig(DOCS / "strength.png", dpi=110)


if __name__ == "__main__":
    experiment = Experiment(__doc__)
    duels = {
        search: [experiment.duel(f"{search}:ms={ms}", "greedy", pairs) for ms, pairs in PAIRS.items()]
        for search in SEARCHES
    }
    header = [
        "Search",
        *(f"{ms} ms, {duel.pairing.pairs} pairs" for ms, duel in zip(PAIRS, duels["ismcts"], strict=True)),
    ]
    rows = ([label(search), *(duel.net for duel in row)] for search, row in duels.items())
    experiment.publish("strength.md", "searches", header, rows)
    if not experiment.quick:
        plot({search: [duel.net for duel in row] for search, row in duels.items()})
