"""A run of the learner in rounds, on one process or several, with a checkpoint between any two."""

import io
import pickle
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from pinochle_ai._common.files import replacing
from pinochle_ai._engine import Agent, Practice, Rules, View, derive_seed, features_hash
from pinochle_ai._training.learner import Learner
from pinochle_ai._training.recipe import Recipe

_FORMAT = 1
# Each round has deals and luck of its own, so that a resumed run is the same run.
_UPDATES_A_ROUND = 250

Opponent = Agent | Callable[[View, int], object] | None


class Run:
    def __init__(
        self, recipe: Recipe, base: Agent, opponent: Opponent, rank: int, device: torch.device, compiled: bool
    ) -> None:
        self.recipe, self._base, self._opponent = recipe, base, opponent
        self._rank = rank
        self.updates = 0
        self.curves: dict[str, list[list[float]]] = {}
        with torch.random.fork_rng([]):
            torch.manual_seed(recipe.seed % 2**63)
            self.learner = Learner(recipe.shape, device, compiled=compiled, fine_tunes=base.name == "network")

    @property
    def deals(self) -> int:
        return self.recipe.deals * self.updates // self.recipe.updates

    def play_round(self, threads: int) -> None:
        recipe = self.recipe
        seed = derive_seed(derive_seed(recipe.seed, self.updates), self._rank)
        rules = None if recipe.rules is None else Rules(recipe.rules)
        deals = Practice(self._base, rules, self._opponent, seed, recipe.batch // recipe.processes, threads)
        end = min(self.updates + _UPDATES_A_ROUND, recipe.updates)
        self.learner.practise(
            deals, [(n + 0.5) / recipe.updates for n in range(self.updates, end)], seed % 2**63
        )
        self.updates = end

    def save(self, path: Path) -> None:
        state = {
            "format": _FORMAT,
            "recipe": asdict(self.recipe),
            "features": features_hash(),
            "updates": self.updates,
            "curves": self.curves,
            "networks": self.learner.state_dict(),
            "optimisers": [optimiser.state_dict() for optimiser in self.learner.optimisers],
        }
        with replacing(path) as draft:
            torch.save(state, draft)

    def resume(self, checkpoint: bytes, path: Path) -> None:
        try:
            self._restore(torch.load(io.BytesIO(checkpoint), "cpu", weights_only=True))
        except (pickle.UnpicklingError, RuntimeError, EOFError, LookupError, TypeError):
            raise ValueError(
                f"cannot resume from {path}: it is damaged, or not of the large networks"
            ) from None
        except ValueError as error:
            raise ValueError(f"cannot resume from {path}: {error}") from None

    def _restore(self, state: dict[str, Any]) -> None:
        if state["format"] != _FORMAT:
            raise ValueError(f"it has format {state['format']!r}, and this release reads {_FORMAT}")
        if state["features"] != features_hash():
            raise ValueError("its networks have other inputs than this release's")
        for name, wanted in asdict(self.recipe).items():
            if state["recipe"][name] != wanted:
                raise ValueError(
                    f"it belongs to another run: its {name} is {state['recipe'][name]}, not {wanted}"
                )
        self.learner.load_state_dict(state["networks"])
        for optimiser, saved in zip(self.learner.optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)
        self.updates, self.curves = int(state["updates"]), dict(state["curves"])
