"""What each part of the search is worth at equal time, and every search's strength against time."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
from _duels import DOCS, FIRST_POLICY, Experiment, Margin

# An agent, its opponent, and the pairs.
DUELS = [("adaptive:ms=10", "ismcts:ms=10", 300), ("adaptive:ms=10", "greedy", 500)]
PAIRS = 300
ADDED_MS = 3
ADDED = {
    "nothing": "ismcts",
    "RAVE": "ismcts:rave=100",
    "MAST": "ismcts:rollout=mast",
    "NAST": "ismcts:rollout=nast",
    "EPIC": "ismcts:rollout=epic",
    "halving": "ismcts:root=halving",
    "late expansion": "ismcts:expand=300",
    "`adaptive`": "adaptive",
    "`adaptive`, with a textbook tree": "adaptive:expand=1",
    "`adaptive`, flat before the playoff": "adaptive:depth=1,playoff_expand=8",
    "`adaptive`, flat throughout": "adaptive:depth=1,playoff_expand=0",
}
CHANGED_MS = 10
CHANGED = {
    "nothing": "champion",
    "a tree below the root": "champion:depth=0,expand=16",
    "that tree, with PUCT at the root too": "champion:root=select,depth=0",
    "Gumbel at the root": "champion:root=gumbel",
    "no prior": "champion:prior=off",
    "the belief network instead of particles": "champion:particles=0",
    "no inference": "champion:inference=off",
    "the value network after this trick": "champion:horizon=0",
}
PAIRS_BY_MS = {1: 300, 5: 150, 25: 60}
SEARCHES = ["ismcts", "adaptive", "mo-ismcts", "det-uct", "flat", "pimc", "champion", "oracle"]


def duels(experiment: Experiment, table: str) -> None:
    rows = [
        [f"`{a}`", f"`{b}`", experiment.pairs(pairs), experiment.quick_duel(a, b, pairs)]
        for a, b, pairs in DUELS
    ]
    experiment.publish("strength.md", table, ["Agent", "Against", "Pairs", "Points a deal"], rows)


def one_at_a_time(experiment: Experiment, table: str) -> None:
    specs, ms, opponent = (
        (ADDED, ADDED_MS, "greedy") if table == "added" else (CHANGED, CHANGED_MS, FIRST_POLICY)
    )
    rows = []
    for part, spec in specs.items():
        margin = experiment.quick_duel(f"{spec}{',' if ':' in spec else ':'}ms={ms}", opponent, PAIRS)
        rows.append([part, f"`{spec}`", experiment.pairs(PAIRS), margin])
    header = [table.capitalize(), f"Agent, at {ms} ms", "Pairs", f"Points a deal over `{opponent}`"]
    experiment.publish("strength.md", table, header, rows)


def against_time(experiment: Experiment, table: str) -> None:
    margins = {
        f"{search} (cheats)" if search == "oracle" else search: [
            experiment.quick_duel(f"{search}:ms={ms}", "greedy", pairs) for ms, pairs in PAIRS_BY_MS.items()
        ]
        for search in SEARCHES
    }
    header = ["Search", *(f"{ms} ms, {experiment.pairs(pairs)} pairs" for ms, pairs in PAIRS_BY_MS.items())]
    experiment.publish("strength.md", table, header, ([name, *row] for name, row in margins.items()))
    if not experiment.quick:
        plot(margins)


def plot(margins: Mapping[str, Sequence[Margin]]) -> None:
    figure, axes = plt.subplots(figsize=(7.5, 4.5), layout="constrained")
    for place, (search, points) in enumerate(margins.items()):
        times = [ms * 1.03 ** (place - 3) for ms in PAIRS_BY_MS]  # side by side, to tell the bars apart
        means, errors = zip(*points, strict=True)
        axes.errorbar(times, means, errors, marker="o", capsize=2, label=search)
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.set(
        xscale="log", xlabel="milliseconds a move", ylabel="points a deal over greedy, with 95% intervals"
    )
    axes.set_xticks(list(PAIRS_BY_MS), [str(ms) for ms in PAIRS_BY_MS])
    figure.legend(loc="outside right upper", frameon=False)
    figure.savefig(DOCS / "pictures/strength.png", dpi=110)


if __name__ == "__main__":
    tables = {"duels": duels, "added": one_at_a_time, "changed": one_at_a_time, "searches": against_time}
    experiment = Experiment(__doc__, list(tables))
    for table in experiment.tables:
        tables[table](experiment, table)
