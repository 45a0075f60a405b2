"""How strong the levels of `pinochle play` and `pinochle serve` are."""

from _duels import FIRST_POLICY, Experiment, share

from pinochle_ai._analysis.levels import LEVELS

PAIRS = 600

if __name__ == "__main__":
    experiment = Experiment(__doc__)
    rows = []
    for level, spec in LEVELS.items():
        duel = experiment.duel(spec, FIRST_POLICY, PAIRS)
        rows.append([level, f"`{spec}`", duel.pairing.pairs, duel.net, share(duel.pairing)])
    experiment.publish("table.md", "levels", ["Level", "Agent", "Pairs", "Points a deal", "Deals won"], rows)
