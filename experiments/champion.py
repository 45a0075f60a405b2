"""`champion` against the baselines, and against a network that it does not model."""

import subprocess
import sys
import tempfile
from pathlib import Path

from _duels import FIRST_POLICY, Experiment

# The first agent, its opponent, the rules, and the pairs.
HEADLINES = [
    ("champion", FIRST_POLICY, "standard", 900),
    ("champion:deal_ms=175", FIRST_POLICY, "standard", 1100),
    ("champion", "network", "american", 150),
    ("champion", "ismcts", "standard", 100),
]
STRANGERS_DEALS = 3_000_000


def duels(experiment: Experiment, table: str) -> None:
    rows = []
    for a, b, rules, pairs in HEADLINES:
        duel = experiment.duel(a, b, pairs, rules)
        rows.append([f"`{a}`", f"`{b}`", f"`{rules}`", f"{duel.pairing.pairs:,}", duel.net, duel.raw])
    header = ["Agent", "Against", "Rules", "Pairs", "Points a deal", "With the luck left in"]
    experiment.publish("strength.md", table, header, rows)


def stranger(experiment: Experiment, table: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        out = (experiment.keep or Path(scratch)).absolute() / "stranger.weights"
        out.parent.mkdir(parents=True, exist_ok=True)
        options = [
            "--seed=2",
            f"--deals={96 if experiment.quick else STRANGERS_DEALS}",
            "--pairs=2",
            "--json",
        ]
        command = [sys.executable, "-m", "pinochle_ai", "train", str(out), *options]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        other = f"policy:weights={out}"
        rows = [
            [f"`{spec}`", f"{experiment.pairs(3000):,}", experiment.quick_duel(spec, other, 3000)]
            for spec in ("policy", "network")
        ]
        duel = experiment.duel("champion", other, 600)
        rows.append(["`champion`", f"{duel.pairing.pairs:,}", duel.net])
    experiment.publish("strength.md", table, ["Agent", "Pairs", "Points a deal over the stranger"], rows)


if __name__ == "__main__":
    tables = {"headlines": duels, "stranger": stranger}
    experiment = Experiment(__doc__, list(tables))
    for table in experiment.tables:
        tables[table](experiment, table)
