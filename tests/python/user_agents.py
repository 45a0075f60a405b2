"""Agents as users write them, good and bad."""

import os
import random
import re
import signal
import sys
import time
from pathlib import Path

import pinochle_ai as pa


class Lowest:
    def act(self, view):
        return view.legal_actions()[0]


class Dice:
    """Uses the global generator, its own seed and a memory: all three must start afresh in each game."""

    def __init__(self, seed):
        self.own = random.Random(seed)
        self.turns = 0

    def act(self, view):
        self.turns += 1
        actions = view.legal_actions()
        return str(actions[(random.randrange(99) + self.own.randrange(99) + self.turns) % len(actions)])


class Wrapper:
    def __init__(self, inner="greedy", seed=0):
        self.inner = pa.agent(inner, seed=seed)

    def act(self, view):
        assert type(view) is pa.View
        assert view.turn == view.player
        return self.inner.act(view)


class Careless(Wrapper):
    """Greedy, but for a share of its actions."""

    def __init__(self, slips=0.5, seed=0):
        super().__init__(seed=seed)
        self.slips = slips

    def act(self, view):
        return random.choice(view.legal_actions()) if random.random() < self.slips else super().act(view)


class Chatty(Lowest):
    def act(self, view):
        print("thinking")
        return super().act(view)


class Faulty(Lowest):
    """Goes wrong at the third trick of the games in which it sits in seat 0."""

    def __init__(self, fault):
        self.fault = fault

    def act(self, view):
        if view.player == 1 or view.trick < 3:
            return super().act(view)
        return {
            "raise": lambda: 1 / 0,
            "markup": lambda: {}["[/b]\x1b[2J<script>alert(1)</script>"],
            "exit": lambda: sys.exit(2),
            "die": lambda: os._exit(3),
            "signal": lambda: os.kill(os.getpid(), signal.SIGKILL),
            "sleep": lambda: time.sleep(1000),
            "spin": lambda: re.match("(a+)+$", "a" * 99 + "b"),  # holds the GIL
            "illegal": lambda: "double-aces",
            "nothing": lambda: None,
        }[self.fault]()


class Sleeper:
    def __init__(self, pid_file):
        self.pid_file = Path(pid_file)

    def act(self, view):
        self.pid_file.write_text(str(os.getpid()))
        time.sleep(1000)
