"""Pinochle for other libraries: the modules `pettingzoo` and `openspiel`, with the extra `interop`."""

import importlib as _importlib
from typing import TYPE_CHECKING as _TYPE_CHECKING

if _TYPE_CHECKING:
    from pinochle_ai.interop import openspiel, pettingzoo  # noqa: F401
else:

    def __getattr__(name: str) -> object:
        if name in ("openspiel", "pettingzoo"):
            return _importlib.import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
