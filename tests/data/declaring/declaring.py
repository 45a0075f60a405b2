"""The sample database beside it holds the checksums of this folder's files."""

from pathlib import Path

import picking

import pinochle_ai as pa

HERE = Path(__file__).parent
LAST = int((HERE / "undeclared.txt").read_text())


class Declaring:
    uses_files = "models"

    def __init__(self, every=2):
        self.every, self.notes = every, {"a", "b"}

    def act(self, view):
        if view.trick % self.every:
            return pa.agent("greedy", 0).act(view)
        return picking.pick(view, LAST if view.phase == "meld" else int((HERE / "models/1.txt").read_text()))
