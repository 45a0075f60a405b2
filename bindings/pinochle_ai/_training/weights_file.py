"""A weights file of version 2, which docs/formats.md describes. The engine reads it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from pinochle_ai._common.files import replacing
from pinochle_ai._engine import checksum_of, features_hash
from pinochle_ai._training.recipe import Recipe, Shape

_FORMAT = 2
Tensors = Mapping[str, NDArray[Any]]
# The spec of their rules, and each one's parameters.
SmallNetworks = tuple[str, Tensors]


def write(
    path: Path, recipe: Recipe, notes: Mapping[str, object], large: Tensors, small: Sequence[SmallNetworks]
) -> None:
    """The first of `small` is the base. `notes` join the recipe."""
    tensors = dict(large)
    for index, (_, networks) in enumerate(small):
        tensors |= {f"small.{index}.{name}": parameters for name, parameters in networks.items()}
    tensors = {name: tensor.astype(np.float16) for name, tensor in tensors.items()}
    bare = safetensors.numpy.save(tensors)
    description = {
        "format": _FORMAT,
        "checksum": checksum_of(bare[8 + int.from_bytes(bare[:8], "little") :]),
        "architecture": asdict(recipe.shape),
        "features": features_hash(),
        "rules": recipe.rules,
        "small": [rules for rules, _ in small],
        "recipe": {name: value for name, value in asdict(recipe).items() if name not in ("shape", "rules")}
        | dict(notes),
    }
    # One key, as several would be written in no fixed order.
    with replacing(path) as draft:
        draft.write_bytes(safetensors.numpy.save(tensors, {"pinochle": json.dumps(description)}))


def read_large(path: Path) -> tuple[Shape, Tensors]:
    """Of a file that the engine has accepted."""
    with safetensors.safe_open(path, "numpy") as file:
        shape = json.loads(file.metadata()["pinochle"])["architecture"]
        names = [name for name in file.keys() if not name.startswith("small.")]  # noqa: SIM118 (it is no dict)
        return Shape(shape["width"], shape["critic_width"], shape["blocks"]), {
            name: file.get_tensor(name) for name in names
        }
