"""A run of the small networks in stages. Each leaves weights, a checkpoint and a point of the curve.

The weights (version 1) and the checkpoint are both an ASCII magic word, a u32 version, the fields below, and
a u64 FNV-1a checksum of all bytes before it. Numbers are little-endian. A text is a u32 length and that many
bytes of UTF-8. Parameters are f32 of size at most a million, for four networks in this order: policy, value,
playoff and belief. `search/src/networks/network.hpp` describes a network's layers.

`PINOCHLE-WEIGHTS` has:

- a text and a u64: the spec of the rules trained for, and the number of deals trained on;
- for each network, six u32 and its parameters: its inputs, suit units, deal units, head units, outputs and
  heads, which the version fixes.

`PINOCHLE-CHECKPOINT` has:

- a text and a u64: a description of the run, which must match for it to resume, and the deals so far;
- the parameters three times: the weights, Adam's means, and its squares;
- a u64: the number of playoffs solved so far;
- 15 bytes for each one kept, at most 400,000: the leader's and then the other's hand, each as two 24-bit
  masks (first copies, second copies); a u8 trump; and an i16 margin.

The learning curve is JSON: `format`, `against`, and a `curve` of `deals`, `points_per_deal` and `error` (half
the 95% interval). `others` may list the same for further opponents.
"""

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
