"""Seeded agents keep their moves and values. Running this file prints what tests/data/pinned.json holds.

An agent whose moves must change gets a new behaviour version, or stored tournaments would mix the two.
"""

import json
import warnings
import zlib
from unittest import mock

import pytest
from engine_support import DATA, moments

import pinochle_ai as pa
from pinochle_ai import _engine

SPECS = [
    "random",
    "greedy",
    "greedy:tempo=20,solver=on",
    "ismcts:iterations=60",
    "ismcts:iterations=60,threads=2,objective=match,exploration=0.5",
    "ismcts:iterations=64,batch=16,repeats=2",
    "ismcts:iterations=40,batch=8,rollout=greedy,solver=on,enumerate=on",
    "ismcts:iterations=30,never=ruff+lead-ace@1-6",
    "mo-ismcts:iterations=60",
    "det-uct:iterations=60,worlds=4",
    "det-uct:iterations=60,worlds=3,batch=4,objective=match",
    "flat:iterations=100",
    "flat:iterations=100,rollout=random,solver=off,threads=2",
    "pimc:iterations=3",
    "oracle:iterations=40",
    "policy",
    "policy:solver=off,never=jacks+lead-trump",
    "ismcts:iterations=40,prior=on",
    "ismcts:iterations=24,prior=on,value=on,horizon=2,inference=on,batch=4",
    "ismcts:iterations=16,rollout=policy,inference=on,enumerate=on",
    "mo-ismcts:iterations=16,rollout=policy",
    "det-uct:iterations=16,worlds=2,rollout=policy",
    "oracle:iterations=16,rollout=policy",
    "pimc:iterations=2,rollout=policy",
    "flat:iterations=60,rollout=policy",
    "flat:iterations=60,value=on,horizon=1,objective=match",
    "flat:iterations=60,value=on,rollout=random,horizon=3",
    "flat:iterations=100,prior=on",
    "flat:iterations=100,prior=on,value=on,rollout=random,horizon=2",
    "champion:iterations=200,particles=0",
    "champion:iterations=100,objective=points,threads=2,particles=0",
    "ismcts:iterations=60,selection=ucb1_tuned",
    "ismcts:iterations=60,selection=puct,batch=4",
    "mo-ismcts:iterations=60,selection=exp3",
    "det-uct:iterations=60,worlds=2,selection=regret_matching",
    "network:weights=presets-1",
    "policy:weights=presets-1",
    "champion:iterations=200,weights=presets-1",
    "ismcts:iterations=24,rollout=policy,inference=on,particles=4",
    "adaptive:iterations=400",
    "ismcts:iterations=100,root=halving,expand=4,threads=2",
    "ismcts:iterations=60,rollout=mast,rave=50,depth=4",
    "ismcts:iterations=60,root=gumbel,rollout=nast",
    "ismcts:iterations=60,root=halving,prior=on,value=on,horizon=2,rollout=policy,expand=2",
    "champion:iterations=32,root=gumbel",
]
TERMS = [{}, {"rules": "classic:counting=running", "scores": (840, 900), "dealer": 0}]


def seeded(spec):
    """With the networks that it was pinned with, as later ones may improve."""
    if "checksum" in pa.agent(spec).options and "weights=" not in spec:
        spec += f"{',' if ':' in spec else ':'}weights=standard-1"
    return pa.agent(spec, seed=1)


def observed(spec):
    """Its move at each moment of two deals, and a digest of its values at every third."""
    agent, moves, values = seeded(spec), [], []
    for seed, terms in enumerate(TERMS):
        for number, deal in enumerate(moments(pa.Deal(seed, **terms), seed)):
            if deal.is_over:
                break
            seen = deal if agent.cheats else deal.view(deal.player)
            moves.append(int(agent.act(seen)))
            if "iterations" in agent.options and number % 3 == seed:
                found = agent.analyse(seen)
                values.append([found.iterations, found.moves, found.nodes, found.depth])
                values += [f"{v.action} {v.value:.3f} {v.error:.3f} {v.visits}" for v in found.actions]
    behaviour = getattr(agent, "_behaviour", 1)
    return {"behaviour": behaviour, "moves": bytes(moves).hex(), "values": zlib.crc32(repr(values).encode())}


def network_outputs():
    """By way of the luck and the outlook, which use the value, playoff, policy and belief networks."""
    outputs = []
    for number, deal in enumerate(moments(pa.Deal(3), 3)):
        if number in (9, 22, 33):
            melds, concealed = _engine.outlook(deal.view(deal.player), seeded("policy"), True, 64, 1)
            with mock.patch.object(_engine, "SHIPPED_WEIGHTS", _engine.weights_file("standard-1")):
                luck = round(pa.luck(deal), 4)
            outputs += [luck, *concealed, *(declared for *_, declared in melds)]
    return outputs


def pinned():
    return json.loads((DATA / "pinned.json").read_text())


@pytest.mark.filterwarnings("ignore:the networks were trained")
@pytest.mark.parametrize("spec", SPECS)
def test_an_agent_keeps_its_moves_and_values(spec):
    assert observed(spec) == pinned()[spec]


def test_every_agent_is_pinned():
    assert {name for name, _, _ in _engine.agent_catalogue()} == {spec.partition(":")[0] for spec in SPECS}


def test_the_networks_keep_their_outputs():
    assert network_outputs() == pytest.approx(pinned()["networks"], abs=1e-3)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    found = {spec: observed(spec) for spec in SPECS} | {"networks": network_outputs()}
    print(
        "{\n" + ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in found.items()) + "\n}"
    )
