"""The shipped networks against `standard-1`, under each preset and near the end of a match."""

from _duels import FIRST_POLICY, Experiment, share

PRESETS = ("standard", "classic", "american")
PAIRS = {"network": 10_000, "network:weights=presets-1": 5_000, "policy": 2_500}


if __name__ == "__main__":
    experiment = Experiment(__doc__)
    rows = []
    for spec, pairs in PAIRS.items():
        duels = [experiment.quick_duel(spec, FIRST_POLICY, pairs, rules) for rules in PRESETS]
        [matches] = experiment.play(spec, FIRST_POLICY, pairs, scores=(900, 900)).pairings
        rows.append([f"`{spec}`", f"{matches.pairs:,}", *duels, share(matches)])
    header = ["Over `standard-1`", "Pairs", *(f"`{rules}`" for rules in PRESETS), "Matches won from 900-900"]
    experiment.publish("strength.md", "networks", header, rows)
