"""Loads the build of the C++ engine that suits this processor. Its names are listed in _engine.pyi."""

import importlib
import os
from pathlib import Path
from types import ModuleType
from typing import Any

_LEVELS = ("baseline", "avx2", "avx512")
_VARIABLE = "PINOCHLE_INSTRUCTION_SET"

_cpu = importlib.import_module("pinochle_ai._native.cpu")
NATIVE_FOLDER = Path(str(_cpu.__file__)).parent

# Those that are built and that this processor runs, lowest first.
INSTRUCTION_SETS = [level for level in _LEVELS[: _cpu.HIGHEST_LEVEL + 1] if (NATIVE_FOLDER / level).is_dir()]
SHIPPED_WEIGHTS = Path(__file__).with_name("weights") / "presets-2.safetensors"


def _choose() -> str:
    if not INSTRUCTION_SETS:
        built = ", ".join(level for level in _LEVELS if (NATIVE_FOLDER / level).is_dir()) or "nothing"
        raise ImportError(
            f"this installation was built for {built}, and this processor goes no higher than "
            f"{_LEVELS[_cpu.HIGHEST_LEVEL]}: install it again on this machine, with pip's --force-reinstall "
            "and --no-cache-dir. With PINOCHLE_LEVELS=all set, it then runs on any processor"
        )
    wanted = os.environ.get(_VARIABLE, "").strip().lower()
    if not wanted:
        return INSTRUCTION_SETS[0 if _cpu.SLOW_PDEP else -1]
    if wanted not in INSTRUCTION_SETS:
        raise ImportError(f"{_VARIABLE} is {wanted!r}; this machine offers {', '.join(INSTRUCTION_SETS)}")
    return wanted


def weights_file(named: str, folder: Path = Path()) -> Path:
    """Where an agent's option `weights` leads."""
    if shipped := _engine.shipped_file(named.encode(errors="replace")):
        return SHIPPED_WEIGHTS.with_name(shipped)
    return (folder / Path(named).expanduser()).absolute() if named else SHIPPED_WEIGHTS


def restore(cls: Any, state: object) -> object:
    """Pickles call this with a class and a state: a tuple of the version and the fields below.

    Every protocol works, under any instruction set. The fields are checked like any input, and actions are
    replayed. As with all pickles, load only those that you trust. They name this function, so it must stay
    here.

    - `Card` and `Action`: the id. `Rules`: the spec.
    - `Deal` and `Match`: the deck's text (for a match, its seed), the rules' spec, the first dealer, the
      starting scores, and the actions' ids as bytes.
    - `View`: those of a deal sampled from the view alone, and then the player. So it holds no hidden card.
    - `Agent`: the spec with every option, and the seed. Version 2 adds the weights' checksum, and whether the
      seed was drawn. The weights are read again from their file, and refused if they have changed. One that
      was pickled while other weights were the default gets those. A `champion` without `particles` gets none.
      A stored `recall` is dropped, and `recall=0` becomes `particles=0`.
    - `ActionValue`: the action's id, `value`, `error` and `visits`.
    - `Analysis`: the best action's id, `actions`, `iterations`, `moves`, `nodes`, `depth` and `seconds`.
      Version 2 adds the `policy` and the margin so far. From version 1, all of `policy` is on the best
      action, and `values` is NaN.
    - `Solution`: `points`, `other_points`, `cards`, and the `line` as text.

    A `BatchEnv` has a state of its own: the version, its arguments (which in version 2 end with any given
    deals), and how far each row has come. `Results` can be pickled only for the same release: the database is
    their lasting form.
    """
    return cls._restore(state)


INSTRUCTION_SET = _choose()
_engine: ModuleType = importlib.import_module(f"pinochle_ai._native.{INSTRUCTION_SET}.engine")
globals().update({name: value for name, value in vars(_engine).items() if not name.startswith("__")})
