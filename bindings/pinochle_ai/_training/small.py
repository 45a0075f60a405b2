"""A run of the small networks in stages. Each leaves weights, a checkpoint and a point of the curve."""

import json
from collections.abc import Callable
from pathlib import Path

from pinochle_ai._agents.specs import changed_options
from pinochle_ai._common.files import replacing
from pinochle_ai._common.intervals import SWING, mean_of
from pinochle_ai._engine import Agent, Rules, Trainer
from pinochle_ai._training.curve import (
    CURVE_FORMAT,
    Point,
    beside,
    curve_fields,
    refuse_to_overwrite,
    write_curve,
)

_FEWEST_STAGES = 10
_LONGEST_STAGE = 200_000
_DEALS_PER_UPDATE = 960  # of the progress bar
_LARGEST_FILE = 64 << 20


class Training:
    def __init__(
        self, out: Path, *, deals: int, seed: int, rules: Rules, against: str | None, start: str | None
    ) -> None:
        self._out, self._deals = out, deals
        self._checkpoint, self._curve_file = beside(out)
        self.opponent = against or "greedy"
        if "," in str(start):
            raise ValueError(f"the path of a weights file may hold no comma: {start}")
        first = Agent(f"policy:weights={start}", 0) if start else None
        self._trainer = Trainer(rules, seed, deals, _frozen(against) if against else None, first)
        self.curve: list[Point] = []
        if self._checkpoint.exists():
            self._resume()
        else:
            refuse_to_overwrite(out)

    @property
    def curves(self) -> dict[str, list[Point]]:
        return {self.opponent: self.curve}

    def run(self, threads: int, pairs: int, progress: Callable[[int], None]) -> None:
        trainer = self._trainer
        stage = min(_LONGEST_STAGE, -(-self._deals // _FEWEST_STAGES))
        self._save()  # an unwritable place shows before any work is lost
        while trainer.deals < self._deals:
            end = min((trainer.deals // stage + 1) * stage, self._deals)
            while trainer.deals < end:
                trainer.train_until(min(trainer.deals + _DEALS_PER_UPDATE, end), threads)
                progress(min(trainer.deals, self._deals))
            self.curve.append(Point(trainer.deals, *mean_of(trainer.measure(pairs), SWING)))
            self._save()

    def to_dict(self) -> dict[str, object]:
        return {"format": CURVE_FORMAT, **curve_fields(self.opponent, self.curve)}

    def _save(self) -> None:
        # In this order, a kill between two files leaves a run that resumes.
        write_curve(self._curve_file, self.to_dict())
        for path, content in (
            (self._checkpoint, self._trainer.checkpoint()),
            (self._out, self._trainer.weights()),
        ):
            with replacing(path) as draft:
                draft.write_bytes(content)

    def _resume(self) -> None:
        try:
            self._trainer.resume(_read(self._checkpoint))
        except ValueError as error:
            raise ValueError(f"cannot resume from {self._checkpoint}: {error}") from None
        if not self._curve_file.exists():
            return
        try:
            saved = json.loads(_read(self._curve_file))
            if saved["format"] != CURVE_FORMAT:
                raise ValueError(f"it has format {saved['format']!r}, and this release reads {CURVE_FORMAT}")
            points = [
                Point(int(p["deals"]), float(p["points_per_deal"]), float(p["error"])) for p in saved["curve"]
            ]
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
            raise ValueError(
                f"cannot read {self._curve_file} ({error}); remove it to resume without its points"
            ) from None
        self.curve = [point for point in points if point.deals <= self._trainer.deals]


def _read(path: Path) -> bytes:
    if path.stat().st_size > _LARGEST_FILE:
        raise ValueError("it is larger than 64 MB")
    return path.read_bytes()


def is_frozen_opponent(agent: Agent) -> bool:
    return agent.name in ("greedy", "policy") and changed_options(agent).keys() <= {"weights"}


def _frozen(spec: str) -> Agent:
    if not is_frozen_opponent(agent := Agent(spec, 0)):
        raise ValueError(f"a frozen opponent is greedy, policy or policy:weights=FILE, not {spec!r}")
    return agent
