"""A run's files, and its learning curve."""

import json
from pathlib import Path
from typing import NamedTuple

from pinochle_ai._common.files import replacing

CURVE_FORMAT = 1


class Point(NamedTuple):
    """The policy's margin a deal over an opponent, with half its 95% interval."""

    deals: int
    points_per_deal: float
    error: float


def beside(out: Path) -> tuple[Path, Path]:
    """The checkpoint and the curve that go with a weights file."""
    return out.with_name(out.name + ".checkpoint"), out.with_name(out.name + ".curve.json")


def refuse_to_overwrite(out: Path) -> None:
    if out.exists():
        raise ValueError(
            f"{out} exists, and has no checkpoint to resume from; remove it or choose another name"
        )


def write_curve(file: Path, curve: dict[str, object]) -> None:
    with replacing(file, ours=b'{"format": 1, "against"') as draft:
        draft.write_text(json.dumps(curve))


def curve_fields(opponent: str, points: list[Point]) -> dict[str, object]:
    return {"against": opponent, "curve": [point._asdict() for point in points]}
