"""What the tests of the engine's Python face share."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

import pinochle_ai as pa
from pinochle_ai import _engine

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests/data"
# `./dev test` builds only the one in use.
EACH_INSTRUCTION_SET = [
    pytest.param(level, marks=[] if level == _engine.INSTRUCTION_SET else pytest.mark.slow)
    for level in _engine.INSTRUCTION_SETS
]


def vectors(name):
    return [json.loads(line) for line in (DATA / f"{name}.jsonl").read_text().splitlines()]


def moments(game, seed=0):
    """Plays the game at random, and yields it before each action and at the end."""
    rng = random.Random(seed)
    while not game.is_over:
        yield game
        actions = game.legal_actions()
        game.apply(rng.choice([action for action in actions if str(action) != "pass"] or actions))
    yield game


def deal_at(trick, seed=0, **terms):
    """A deal at the lead of this trick."""
    return next(deal for deal in moments(pa.Deal(seed, **terms), seed) if deal.view(0).trick == trick)


def python(script, *arguments, **options):
    """What the script prints in a new interpreter, where a crash fails one test and not all."""
    command = [sys.executable, "-X", "faulthandler", "-c", script, *map(str, arguments)]
    finished = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def to_come(deal, spec, action=None):
    """The mover's margin to come, the slow way: an agent plays both sides of a copy without a target."""
    played = pa.Deal(deck=deal.deck, rules=pa.Rules(str(deal.rules), target=30_000), dealer=deal.dealer)
    for _, taken in deal.history:
        played.apply(taken)
    agent, before = pa.agent(spec), played.view(played.player)
    if action is not None:
        played.apply(action)
    while not played.is_over:
        played.apply(agent.act(played.view(played.player)))
    return played.view(before.player).margin - before.margin


def views_of(seeds, every=7, **terms):
    """Of players to act, from all parts of some deals."""
    return [
        deal.view(deal.player)
        for seed in seeds
        for number, deal in enumerate(moments(pa.Deal(seed, **terms), seed), seed)
        if number % every == 0 and not deal.is_over
    ]
