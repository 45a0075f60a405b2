"""What `champion` makes of more time."""

import math

import matplotlib.pyplot as plt
from _duels import DOCS, FIRST_POLICY, Experiment, Margin

PAIRS = {5: 1000, 50: 600, 500: 350}  # by milliseconds a move


def plot(margins: list[Margin]) -> None:
    figure, axes = plt.subplots(figsize=(5.5, 3.5), layout="constrained")
    axes.errorbar(list(PAIRS), [m.mean for m in margins], [m.error for m in margins], marker="o", capsize=3)
    axes.set(xscale="log", xlabel="milliseconds a move, at most", ylabel="points a deal, with 95% intervals")
    axes.set(title=f"champion over {FIRST_POLICY}", ylim=(0, None))
    axes.set_xticks(list(PAIRS), [str(ms) for ms in PAIRS])
    figure.savefig(DOCS / "longer_search.png", dpi=110)


if __name__ == "__main__":
    experiment = Experiment(__doc__)
    rows, margins = [], list[Margin]()
    for ms, pairs in PAIRS.items():
        # The default goes by its bare name, so that its games are those of champion.py.
        spec = "champion" if ms == 50 else f"champion:ms={ms}"
        duel = experiment.duel(spec, FIRST_POLICY, pairs)
        net, last = duel.net, margins[-1] if margins else None
        gain = Margin(net.mean - last.mean, math.hypot(net.error, last.error)) if last else ""
        rows.append([ms, f"{duel.pairing.pairs:,}", net, gain])
        margins.append(net)
    header = ["`ms`", "Pairs", "Points a deal", "Gain over the row above"]
    experiment.publish("strength.md", "longer", header, rows)
    if not experiment.quick:
        plot(margins)
