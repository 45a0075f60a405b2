"""What each part of `champion` adds: it plays `policy` with one part changed at a time."""

from _duels import FIRST_POLICY, Experiment

MS = 10
PAIRS = 300
CHANGES = {
    "nothing": "",
    "three tricks of recall at most, and no particles": "particles=0",
    "the belief network alone": "recall=0",
    "no inference": "inference=off",
    "no prior: every action, and the best mean": "prior=off",
    "no rollouts: the value network after this trick": "horizon=0",
    "no solver at all": "solver=off",
}
# The same networks, particles and leaves, with the prior in PUCT.
TREE = (
    f"ismcts:ms={MS},prior=on,value=on,horizon=5,rollout=policy,inference=on,recall=3,particles=12,"
    "enumerate=on,solver=on,batch=8"
)
TREES = {"a tree": TREE, "a tree that explores less": f"{TREE},exploration=0.3"}

if __name__ == "__main__":
    experiment = Experiment(__doc__)
    changes = [
        (change, option, f"champion:ms={MS},{option}".rstrip(",")) for change, option in CHANGES.items()
    ]
    changes += [(change, spec.removeprefix(TREE).lstrip(","), spec) for change, spec in TREES.items()]
    rows = []
    for change, option, spec in changes:
        duel = experiment.duel(spec, FIRST_POLICY, PAIRS)
        rows.append([change, f"`{option}`" if option else "", duel.pairing.pairs, duel.net])
    header = ["Changed", "Option", "Pairs", "Points a deal over `policy`"]
    experiment.publish("strength.md", "ingredients", header, rows)
