"""What the tests of the engine's Python face share."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pinochle_ai as pa

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests/data"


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
