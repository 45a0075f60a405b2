"""Trains a best response to the frozen `policy`, and to `greedy` as a control."""

import subprocess
import sys
import tempfile
from pathlib import Path

from _duels import Experiment

import pinochle_ai as pa

DEALS = 500_000
PAIRS = 2000

if __name__ == "__main__":
    experiment = Experiment(__doc__)
    deals, rows = 96 if experiment.quick else DEALS, []
    policy = experiment.weighted("policy")
    start = pa.agent(policy).options["weights"] or "presets-1"
    with tempfile.TemporaryDirectory() as folder:
        for name, frozen in {"policy": "policy", "greedy": "greedy:solver=on"}.items():
            out = Path(folder, f"{name}.weights")
            options = [
                f"--against={experiment.weighted(name)}",
                f"--start={start}",
                f"--deals={deals}",
                "--pairs=2",
                "--threads=1",
                "--json",
            ]
            subprocess.run(
                [sys.executable, "-m", "pinochle_ai", "train", str(out), *options],
                check=True,
                stdout=subprocess.DEVNULL,
            )
            before, after = (
                experiment.duel(spec, frozen, PAIRS) for spec in (policy, f"policy:weights={out}")
            )
            rows.append([f"`{frozen}`", f"{deals:,}", f"{after.pairing.pairs:,}", before.net, after.net])
    experiment.publish(
        "strength.md",
        "responses",
        ["Frozen", "Deals of training", "Pairs", "`policy` wins", "Its best response wins"],
        rows,
    )
