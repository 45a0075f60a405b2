"""What importing loads: the instruction set's module, and nothing heavy."""

import importlib
import os
import subprocess
import sys

import pytest
from engine_support import python

import pinochle_ai as pa
from pinochle_ai import _engine

GAMES = """
import sys
import pinochle_ai as pa

print(pa.INSTRUCTION_SET, *(name for name in sys.modules if name.endswith(".engine")))
for seed, spec in enumerate(sys.argv[1:]):
    agent, deal = pa.agent(spec, seed), pa.Deal(seed, rules=("standard", "classic", "american")[seed % 3])
    while not deal.is_over:
        deal.apply(agent.act(deal if agent.cheats else deal.view(deal.player)))
    print(spec, deal.deck, *(action for _, action in deal.history))
"""
SPECS = [
    "random",
    "greedy:solver=on",
    "ismcts:iterations=200",
    "ismcts:iterations=200,batch=16,rollout=greedy,objective=match",
    "ismcts:iterations=200,batch=32,threads=2",
    "mo-ismcts:iterations=200",
    "det-uct:iterations=200,worlds=4",
    "flat:iterations=200,rollout=random",
    "flat:iterations=200",
    "pimc:iterations=12",
    "oracle:iterations=100",
    "policy",
    "network",
    "ismcts:iterations=100,selection=exp3",
    "ismcts:iterations=20,prior=on,value=on,batch=4",
    "champion:iterations=40",
]


def forcing(level):
    return os.environ | {"PINOCHLE_INSTRUCTION_SET": level}


@pytest.mark.slow
def test_each_instruction_set_is_loaded_when_forced_and_plays_the_same_games():
    games = {}
    for level in _engine.INSTRUCTION_SETS:
        loaded, *games[level] = python(GAMES, *SPECS, env=forcing(level)).splitlines()
        assert loaded == f"{level} pinochle_ai._native.{level}.engine"
    if len(games) == 1:
        pytest.skip("only one instruction set is built and runs here")
    lowest, *others = games.values()
    assert others == [lowest] * len(others)


def test_an_unknown_instruction_set_is_refused_with_those_on_offer():
    command = [sys.executable, "-c", "import pinochle_ai"]
    message = subprocess.run(command, env=forcing("sse9"), capture_output=True, text=True).stderr
    assert f"is 'sse9'; this machine offers {', '.join(_engine.INSTRUCTION_SETS)}" in message


@pytest.mark.parametrize(
    ("script", "allowed"),
    [
        ("import pinochle_ai as pa; pa.agent('policy').act(pa.Deal().view(0)); pa.stats, pa.interop", set()),
        ("from pinochle_ai._cli import main; main(['--help'], standalone_mode=False)", {"click"}),
    ],
)
def test_importing_and_help_load_nothing_heavy(script, allowed):
    listing = f"import sys; before = set(sys.modules); {script}; print(*set(sys.modules) - before)"
    packages = {name.partition(".")[0] for name in python(listing).splitlines()[-1].split()}
    assert packages - sys.stdlib_module_names == {"pinochle_ai"} | allowed


@pytest.mark.parametrize(("ours", "theirs"), [("pettingzoo", "pettingzoo"), ("openspiel", "pyspiel")])
def test_a_missing_peer_is_reported_with_its_command(ours, theirs, monkeypatch):
    monkeypatch.setitem(sys.modules, theirs, None)
    monkeypatch.delitem(sys.modules, f"pinochle_ai.interop.{ours}", raising=False)
    with pytest.raises(ImportError, match=r'pip install "\.\[interop\]"'):
        importlib.import_module(f"pinochle_ai.interop.{ours}")


def test_missing_pandas_is_reported_with_its_command(monkeypatch):
    results = pa.tournament(["random", "random"], pairs=1, workers=1)
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[data\]"'):
        results.to_frame()


def test_a_processor_that_no_build_fits_is_explained(monkeypatch, tmp_path):
    (tmp_path / "avx512").mkdir()
    monkeypatch.setattr(_engine, "NATIVE_FOLDER", tmp_path)
    monkeypatch.setattr(_engine, "INSTRUCTION_SETS", [])
    with pytest.raises(ImportError, match="built for avx512, and this processor goes no higher than"):
        _engine._choose()
