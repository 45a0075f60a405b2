"""What each part of `champion` adds: it plays `policy` with one part changed at a time."""

from _duels import Experiment

BUDGET = "ms=5,objective=points"
CHANGES = {
    "nothing": "",
    "no inference": "inference=off",
    "no prior: every action, and the best mean": "prior=off",
    "no value network: every rollout to the playoff": "horizon=12",
    "no rollouts: the value network after this trick": "horizon=0",
    "greedy rollouts": "rollout=greedy",
    "no list of worlds, and so no solver, at trick 12": "enumerate=off",
    "no solver at all": "solver=off",
}
OTHERS = [
    ("the full 50 ms, but the belief network alone", "champion:recall=0", 250),
    ("`policy` without its solver", "policy:solver=off", 1000),
    ("`greedy` with the solver", "greedy:solver=on", 1000),
]

if __name__ == "__main__":
    experiment = Experiment(__doc__)
    rows = []
    for change, option in CHANGES.items():
        duel = experiment.duel(f"champion:{BUDGET},{option}".rstrip(","), "policy", 300)
        rows.append([change, f"`{option}`" if option else "", duel.pairing.pairs, duel.net])
    for change, spec, pairs in OTHERS:
        duel = experiment.duel(spec, "policy", pairs)
        rows.append([change, f"`{spec}`", duel.pairing.pairs, duel.net])
    experiment.publish(
        "strength.md", "ingredients", ["Changed", "Option", "Pairs", "Points a deal over `policy`"], rows
    )
