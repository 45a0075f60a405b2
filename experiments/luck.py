"""How many pairs `--luck` saves, and how often its interval is right."""

import statistics
import tempfile
from contextlib import closing
from pathlib import Path

from _duels import FRESH_SEED, Experiment

import pinochle_ai as pa
from pinochle_ai._common.intervals import SWING, mean_of
from pinochle_ai._storage.store import Store

DUELS = [("policy", "greedy"), ("champion:ms=2", "policy")]
RUNS, PAIRS_A_RUN = 200, 10

if __name__ == "__main__":
    experiment = Experiment(__doc__)
    rows = []
    for number, (a, b) in enumerate(DUELS):
        with tempfile.TemporaryDirectory() as scratch:
            db = (experiment.keep or Path(scratch)) / f"luck-{number}.db"
            db.parent.mkdir(parents=True, exist_ok=True)
            pairs = experiment.pairs(RUNS * PAIRS_A_RUN)
            settings = {"pairs": pairs, "seed": FRESH_SEED, "workers": experiment.workers}
            pa.tournament([a, b], unit="deal", luck=True, db=db, progress=True, **settings)  # type: ignore[arg-type]
            with closing(Store(db)) as store:
                found = store.query(
                    "SELECT margin / 2.0, (margin - points) / 2 FROM pairs JOIN luck USING (pairing, pair)"
                )
        raw, net = zip(*found[:pairs], strict=True)
        runs = [mean_of(net[at : at + PAIRS_A_RUN], SWING) for at in range(0, pairs, PAIRS_A_RUN)]
        covered = statistics.fmean(abs(mean - statistics.fmean(net)) <= error for mean, error in runs)
        saving = statistics.variance(raw) / statistics.variance(net)
        rows.append([f"`{a}` against `{b}`", f"{pairs:,}", f"{saving:.1f}", f"{covered:.1%} of {len(runs)}"])
    covers = f"The interval's coverage, in runs of {PAIRS_A_RUN} pairs"
    experiment.publish("statistics.md", "luck", ["Duel", "Pairs", "Times fewer pairs needed", covers], rows)
