"""A weights file of version 2, as `pinochle train --network large` writes it. The engine reads it.

It is a safetensors file of at most 256 MB. Its metadata has one key, `pinochle`, with a JSON object:

| Key | Holds |
| --- | --- |
| `format` | 2 |
| `checksum` | the FNV-1a checksum of the tensors' bytes, as 16 hex digits |
| `architecture` | `width`, `critic_width` and `blocks` |
| `features` | a hash of the inputs for some fixed deals. A file that was trained on others is refused |
| `rules` | the spec trained for, or null for the presets and variants of them |
| `small` | the rules' spec for each set of small networks. The large networks correct the first |
| `recipe` | `deals`, `deals_so_far`, `batch`, `seed`, `against`, `processes`, `teach`, `start` (a checksum) |

The tensors `policy.*` and `critic.*` are the F16 parameters of `_training/tower.py`, under PyTorch's names.
`small.N.policy`, `.value`, `.playoff` and `.belief` are flat parameters in the order of version 1, as F16 or
F32. An agent's `options["checksum"]` is that of the header in version 2, and of the whole file in version 1.

The checkpoint beside it is a `torch.save` of `format`, `recipe`, `features`, `updates`, `curves`, `networks`
and `optimisers`. It is read with `weights_only=True`, so it can run no code.
"""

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
