"""A run of the large networks from start to finish: rounds, the learning curve, and teaching small ones."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pinochle_ai import _engine
from pinochle_ai._agents.specs import agent, agent_with_weights, names_a_file
from pinochle_ai._common.extras import require
from pinochle_ai._common.intervals import SWING, mean_of
from pinochle_ai._engine import Agent, Deal, Rules, View, derive_seed
from pinochle_ai._training.curve import (
    CURVE_FORMAT,
    Point,
    beside,
    curve_fields,
    refuse_to_overwrite,
    write_curve,
)
from pinochle_ai._training.recipe import Recipe, Shape

torch = require("torch", extra="train")
require("safetensors", extra="train")

from pinochle_ai._training import processes, weights_file  # noqa: E402
from pinochle_ai._training.run import Opponent, Run  # noqa: E402

_POINTS_OF_THE_CURVE = 10
_YARDSTICKS = ("policy:weights=standard-1", "greedy:solver=on")
_PRESETS = ("standard", "classic", "american")
_MEASURING_STREAM = 2**64 - 1
_MOST_INSTANCES = 50_000  # of a Python opponent; those of deals that ended long ago go first
_DEFAULT_SHAPE = Shape(width=64, critic_width=32, blocks=2)


@dataclass(frozen=True)
class Settings:
    """The command's options. None stands for a default."""

    deals: int
    seed: int
    rules: str | None
    against: str | None
    start: str | None
    width: int | None
    critic_width: int | None
    blocks: int | None
    batch: int
    teach: int | None
    device: str
    compiled: bool


class LargeTraining:
    def __init__(self, out: Path, settings: Settings) -> None:
        self._out = out
        self._checkpoint, self._curve_file = beside(out)
        self._teach = settings.deals // 5 if settings.teach is None else settings.teach
        self._base = agent_with_weights(settings.start or "standard-1")
        start = Path(os.fsdecode(self._base._weights_file))
        shape, parameters = weights_file.read_large(start) if self._base.name == "network" else (None, None)
        opponent = _opponent(settings.against)
        device = processes.device_named(settings.device)
        rank, count = processes.join(device)
        if settings.batch % count:
            raise ValueError(f"the batch of {settings.batch} cannot be shared by {count} processes")
        recipe = Recipe(
            _shape(settings, shape),
            settings.deals,
            settings.batch,
            settings.seed,
            None if settings.rules is None else str(Rules(settings.rules)),
            settings.against,
            self._base.options["checksum"],
            count,
        )
        if (first := processes.from_first(lambda: recipe)) != recipe:
            raise ValueError(f"the first process trains by {first}, and this one by {recipe}")
        self._run = Run(recipe, self._base, opponent, rank, device, settings.compiled)
        if (checkpoint := processes.from_first(self._read_checkpoint)) is not None:
            self._run.resume(checkpoint, self._checkpoint)
        elif parameters is not None:
            self._run.learner.load_state_dict(
                {name: torch.tensor(value) for name, value in parameters.items()}
            )
        self.is_first = rank == 0  # the only process that writes and speaks

    @property
    def curves(self) -> dict[str, list[Point]]:
        return {
            name: [Point(int(deals), *rest) for deals, *rest in points]
            for name, points in self._run.curves.items()
        }

    def run(self, threads: int, pairs: int, progress: Callable[[int], None]) -> None:
        run, recipe = self._run, self._run.recipe
        torch.set_num_threads(threads)
        if self.is_first:
            self._save()  # an unwritable place shows before any work is lost
        while run.updates < recipe.updates:
            stage = _POINTS_OF_THE_CURVE * run.updates // recipe.updates
            run.play_round(threads)
            if self.is_first:
                self._save()
                if _POINTS_OF_THE_CURVE * run.updates // recipe.updates > stage:
                    self._measure(pairs)
                progress(run.deals)
        processes.leave()
        if self.is_first:
            if not any(points[-1].deals == recipe.deals for points in self.curves.values()):
                self._measure(pairs)  # it was stopped just before that
            self._teach_small_networks()

    def to_dict(self) -> dict[str, object]:
        first, *others = [curve_fields(*curve) for curve in self.curves.items()] or [
            curve_fields(_YARDSTICKS[0], [])
        ]
        return {"format": CURVE_FORMAT, **first, "others": others}

    def _read_checkpoint(self) -> bytes | None:
        if self._checkpoint.exists():
            return self._checkpoint.read_bytes()
        refuse_to_overwrite(self._out)
        return None

    def _save(self) -> None:
        write_curve(self._curve_file, self.to_dict())
        self._run.save(self._checkpoint)
        self._write_weights([])

    def _write_weights(self, taught: list[weights_file.SmallNetworks]) -> None:
        large = {name: tensor.cpu().numpy() for name, tensor in self._run.learner.state_dict().items()}
        notes = {"deals_so_far": self._run.deals, "teach": self._teach if taught else 0}
        weights_file.write(
            self._out, self._run.recipe, notes, large, [*_engine.small_networks(self._base), *taught]
        )

    def _lead(self, learner: Agent, other: Opponent, rules: str, pairs: int) -> tuple[float, float]:
        """Points a deal and their error, on the same decks each time and without the luck of the draws."""
        stream, played = derive_seed(self._run.recipe.seed, _MEASURING_STREAM), Rules(rules, target=30_000)
        margins = [
            sum(_margin(learner, other, seat, derive_seed(stream, pair), played) for seat in (0, 1)) / 2
            for pair in range(pairs)
        ]
        return mean_of(margins, SWING)

    def _measure(self, pairs: int) -> None:
        recipe, learner = self._run.recipe, agent_with_weights(self._out)
        for name in [recipe.against] if recipe.against else _YARDSTICKS:
            lead = self._lead(learner, _opponent(name), recipe.rules or "standard", pairs)
            self._run.curves.setdefault(name, []).append([self._run.deals, *lead])
        self._save()

    def _teach_small_networks(self) -> None:
        """For the rules that have none yet. A pupil is no better than small networks that know them."""
        recipe = self._run.recipe
        known = [Rules(rules, target=1000) for rules, _ in _engine.small_networks(self._base)]
        wanted = [recipe.rules] if recipe.rules else _PRESETS
        new = [Rules(rules) for rules in wanted if Rules(rules, target=1000) not in known]
        if self._teach and new:
            self._write_weights(
                _engine.taught_networks(agent_with_weights(self._out), new, self._teach, recipe.seed)
            )


def _shape(settings: Settings, started: Shape | None) -> Shape:
    usual = started or _DEFAULT_SHAPE
    shape = Shape(
        settings.width or usual.width,
        settings.critic_width or usual.critic_width,
        settings.blocks or usual.blocks,
    )
    if shape.width % 16 or shape.critic_width % 16:
        raise ValueError("a width must be a multiple of 16")
    if started and shape != started:
        raise ValueError(f"{settings.start} has {started}, which a run that starts from it keeps")
    return shape


def _opponent(spec: str | None) -> Opponent:
    if spec is None or not names_a_file(spec):
        return None if spec is None else Agent(spec, 0)
    agent(spec, 0)  # a fault in its file or its options shows now
    by_deal: dict[int, Any] = {}

    def act(view: View, seed: int) -> object:
        """As in a tournament, each deal gets an instance of its own."""
        own = by_deal.pop(seed, None) or agent(spec, seed)
        by_deal[seed] = own
        if len(by_deal) > _MOST_INSTANCES:
            del by_deal[next(iter(by_deal))]
        try:
            return own.act(view)
        except Exception as error:
            raise RuntimeError(f"the opponent {spec} raised {type(error).__name__}: {error}") from error

    return act


def _margin(learner: Agent, other: Opponent, seat: int, seed: int, rules: Rules) -> float:
    assert other is not None
    deal = Deal(seed, rules=rules)
    sees_stock = isinstance(other, Agent) and other.cheats
    while not deal.is_over:
        view = deal.view(deal.player)
        if deal.player == seat:
            deal.apply(learner.act(view))
        elif isinstance(other, Agent):
            deal.apply(other.act(deal if sees_stock else view))
        else:
            deal.apply(other(view, seed ^ seat))  # type: ignore[arg-type]
    return (1 - 2 * seat) * (deal.scores[0] - deal.scores[1] - (0 if sees_stock else _engine.luck(deal)))
