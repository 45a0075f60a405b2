"""Built-in agents: every option, weights files, threads and Ctrl-C."""

import itertools
import math
import random
import re
import struct
from concurrent.futures import ThreadPoolExecutor

import pytest
from engine_support import deal_at, moments, python

import pinochle_ai as pa
from pinochle_ai import _engine

CATALOGUE = {name: options for name, _, options in _engine.agent_catalogue()}
FIRST_WEIGHTS = _engine.weights_file("standard-1")
# Options that are numbers: a tiny budget, and a value on each side of wherever the code forks.
NUMBERS = {"iterations": [6], "threads": [1, 2], "batch": [1, 4], "worlds": [2], "depth": [0, 1]}


def combinations(name):
    values = {
        option: NUMBERS.get(option) or allowed.split(" or ")
        for option, _, allowed, _ in CATALOGUE[name]
        if option in NUMBERS or re.fullmatch(r"\w+( or \w+)+", allowed)
    }
    every = list(itertools.product(*values.values()))
    for chosen in random.Random(1).sample(every, min(len(every), 1000)):
        given = dict(zip(values, chosen, strict=True))
        if given.get("prior") == "on" and given.get("selection", "puct") not in ("ucb1", "puct"):
            continue  # no other rule reads a prior
        if given.get("rollout") in ("mast", "nast", "epic") and (
            given.get("value") == "on" or name == "pimc"
        ):
            continue  # they play to the end
        settings = ",".join(f"{option}={value}" for option, value in given.items())
        yield f"{name}:{settings}" if settings else name


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_combination_of_options_plays_and_analyses(name):
    games = (pa.Deal(1), pa.Deal(2, scores=(900, 850)))
    deals = [deal.copy() for game in games for deal in moments(game) if len(deal.legal_actions()) > 1]
    specs = list(combinations(name))
    for turn in range(max(len(specs), len(deals))):
        agent, deal = pa.agent(specs[turn % len(specs)], seed=turn), deals[turn % len(deals)]
        seen = deal if agent.cheats else deal.view(deal.player)
        assert pa.agent(agent.spec).options == agent.options
        assert agent.act(seen) in deal.legal_actions(), agent
        if "iterations" in agent.options:
            analysis = agent.analyse(seen)
            assert sorted(value.action for value in analysis.actions) == deal.legal_actions(), agent
            assert analysis.actions[0].action == analysis.best
            for value in analysis.actions:
                assert value.error >= 0, agent
                assert math.isfinite(value.value) or value.visits == 0, agent
                if agent.options["objective"] == "match" and value.visits:
                    assert -1e-6 <= value.value <= 1 + 1e-6, agent


def test_a_solved_analysis_is_exact():
    deal = deal_at(15)
    me, view = deal.player, deal.view(deal.player)
    solution = pa.solve_playoff(deal.hand(me), deal.hand(1 - me), deal.trump)
    banked = [score + cards for score, cards in zip(view.scores, view.card_points, strict=True)]
    left = solution.points + solution.other_points
    margins = {
        card: banked[me] - banked[1 - me] + 2 * points - left for card, points in solution.cards.items()
    }
    analysis = pa.agent("ismcts:solver=on").analyse(view)
    assert {value.action.card: value.value for value in analysis.actions} == pytest.approx(margins, abs=0.01)
    assert {value.error for value in analysis.actions} == {0}


def resealed(body):
    checksum = 0xCBF29CE484222325
    for byte in body:
        checksum = (checksum ^ byte) * 0x100000001B3 % 2**64
    return body + struct.pack("<Q", checksum)


def header(rules=b"standard"):
    return b"PINOCHLE-WEIGHTS" + struct.pack("<II", 1, len(rules)) + rules + struct.pack("<Q", 0)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda good: b"", "not a weights file"),
        (lambda good: b"my thesis", "not a weights file"),
        (lambda good: good[:18], "cut short"),
        (lambda good: good[:-1], "checksum"),
        (lambda good: good[:5000] + bytes([good[5000] ^ 1]) + good[5001:], "checksum"),
        (lambda good: good[:16] + b"\2" + good[17:], "format version 2"),
        (lambda good: resealed(header(b"modern")), "modern"),
        (lambda good: resealed(header() + bytes(24)), "another shape"),
        (
            lambda good: resealed(good[: len(header()) + 24] + struct.pack("<f", math.nan)),
            "no network can use",
        ),
    ],
)
def test_damaged_weights_are_refused_by_name(damage, cause, tmp_path):
    file = tmp_path / "My Net.weights"
    file.write_bytes(damage(FIRST_WEIGHTS.read_bytes()))
    with pytest.raises(ValueError, match=f"{re.escape(str(file))}.*{cause}"):
        pa.agent(f"policy:weights={file}")


def test_weights_are_read_from_the_file_named(tmp_path):
    file = tmp_path / "copy.weights"
    for path in (file, tmp_path):
        with pytest.raises(ValueError, match=re.escape(str(path))):
            pa.agent(f"policy:weights={path}")
    file.write_bytes(FIRST_WEIGHTS.read_bytes())
    [checksum] = struct.unpack("<Q", file.read_bytes()[-8:])
    assert pa.agent(f"policy:weights={file}").options["checksum"] == f"{checksum:016x}"
    with pytest.raises(ValueError, match="none of these options uses a network"):
        pa.agent(f"ismcts:weights={file}")


@pytest.mark.parametrize(
    "spec", ["greedy", "policy", "ismcts:iterations=2000,threads=2", "champion:iterations=30"]
)
def test_two_threads_share_one_agent(spec):
    agent = pa.agent(spec, seed=1)
    views = [deal.view(deal.player) for deal in moments(pa.Deal(1)) if not deal.is_over]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(agent.act, views)) == list(map(agent.act, views))


INTERRUPTED = """
import os, signal, sys, threading, time
import pinochle_ai as pa

signal.signal(signal.SIGINT, signal.default_int_handler)
deal = pa.Deal(1)
view = deal.view(0)
pa.Search, pa.self_play  # importing is not what is timed

def interrupt():
    global sent
    time.sleep(0.05)
    sent = time.process_time()
    os.kill(os.getpid(), signal.SIGINT)

for call in sys.argv[1:]:
    threading.Thread(target=interrupt).start()
    try:
        eval(compile(call, "call", "eval"))
    except KeyboardInterrupt:
        print(time.process_time() - sent)
"""


def test_long_calls_let_other_threads_run_and_stop_within_a_second_of_ctrl_c():
    """Each call would take hours, and the signal comes from a Python thread. Processor time ignores load."""
    specs = [f"{name}:ms=1e7" for name in CATALOGUE if "ms" in pa.agent(name).options and name != "oracle"]
    specs += ["ismcts:iterations=2000000000,threads=2,batch=16", "flat:ms=1e7,rollout=policy,inference=on"]
    # A guided search's `act` ends early once its choice is clear, but `analyse` never does.
    calls = [f"pa.agent('{spec}').analyse(view)" for spec in specs]
    calls += [
        "pa.agent('ismcts:ms=1e7').act(view)",
        "pa.agent('oracle:ms=1e7').analyse(deal)",
        "deal.perft(40)",
        "pa.self_play('ismcts:ms=1e7', workers=2)",
        "pa.rollouts([deal] * 3000, view.legal_actions() * 1000, 'network', solver=True)",
        "pa.Search([view] * 400, 'ismcts:inference=on').select(10_000)",
        "pa.Search(view).select(20_000).rollout('network', solver=True)",
    ]
    delays = dict(zip(calls, map(float, python(INTERRUPTED, *calls).split()), strict=True))
    assert {call: delay for call, delay in delays.items() if delay > 1} == {}


def test_a_win_on_the_spot_that_the_tree_never_tried_is_valued_as_a_win():
    view = pa.parse_position("hand=AH KH QH 9H AS QS JS AD JD TC KC 9C; upcard=TH; scores=990,990")
    for seed in range(5):
        first = pa.agent("ismcts:iterations=1,objective=match", seed).analyse(view).actions[0]
        assert (str(first.action), first.value) == ("9H", 1)


def test_letter_case_means_the_same_for_a_built_in_agent_and_a_users(tmp_path):
    (tmp_path / "mine.py").write_text(
        "class A:\n def __init__(self, max_depth=0): self.n = max_depth\n act = id"
    )
    assert pa.agent(f"{tmp_path}/mine.py::A:Max-Depth=3").n == 3
    assert pa.agent("ISMCTS:Iterations=3").spec == pa.agent("ismcts:iterations=3").spec
    for twice in (f"{tmp_path}/mine.py::A:max_depth=1,MAX_DEPTH=2", "ismcts:ms=1,MS=2"):
        with pytest.raises(ValueError, match="twice"):
            pa.agent(twice)


@pytest.mark.parametrize("spec", ["champion:iterations=200", "adaptive:iterations=200", "flat:prior=on"])
def test_the_best_action_of_an_analysis_is_the_one_played(spec):
    agent = pa.agent(spec, seed=1)
    for seed in range(10):
        view = pa.Deal(seed).view(0)
        assert agent.analyse(view).best == agent.act(view)


def test_weights_of_the_first_format_take_a_declaration_that_wins_the_match():
    view = pa.parse_position(
        "hand=QC KC TC QD JH QH QS QS KS KS AS; upcard=JC; turn=meld; melds=queens(QC QD QH QS); "
        "gone=9D 9D 9H 9S; won=0,0; scores=960,940; dealer=them"
    )
    assert str(pa.agent("policy:weights=standard-1", 0).act(view)) == "marriage:C"
