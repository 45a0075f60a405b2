"""Two-handed Pinochle for AI research: an engine, search agents and tournaments."""

import importlib as _importlib
from typing import TYPE_CHECKING as _TYPE_CHECKING

from pinochle_ai._agents import agent
from pinochle_ai._engine import (
    INSTRUCTION_SET,
    Action,
    ActionValue,
    Agent,
    Analysis,
    Card,
    Deal,
    Match,
    Rules,
    Solution,
    View,
    luck,
    parse_cards,
    parse_position,
    parse_record,
    solve_playoff,
)

if _TYPE_CHECKING:
    from pinochle_ai import interop, stats  # noqa: F401
    from pinochle_ai._analysis.frame import decisions
    from pinochle_ai._analysis.what_if import WhatIf, what_if
    from pinochle_ai._batch import BatchEnv
    from pinochle_ai._networks import Networks, observe
    from pinochle_ai._search import Search
    from pinochle_ai._tournaments.api import load_results, tournament
    from pinochle_ai._tournaments.results import Results

    __version__: str

__all__ = [
    "INSTRUCTION_SET",
    "Action",
    "ActionValue",
    "Agent",
    "Analysis",
    "BatchEnv",
    "Card",
    "Deal",
    "Match",
    "Networks",
    "Results",
    "Rules",
    "Search",
    "Solution",
    "View",
    "WhatIf",
    "agent",
    "decisions",
    "load_results",
    "luck",
    "observe",
    "parse_cards",
    "parse_position",
    "parse_record",
    "solve_playoff",
    "stats",
    "tournament",
    "what_if",
]

# Imported on first use, so that importing the package loads nothing heavy.
_HOMES = {
    "BatchEnv": "_batch",
    "Networks": "_networks",
    "Results": "_tournaments.results",
    "Search": "_search",
    "WhatIf": "_analysis.what_if",
    "decisions": "_analysis.frame",
    "load_results": "_tournaments.api",
    "observe": "_networks",
    "tournament": "_tournaments.api",
    "what_if": "_analysis.what_if",
}

if not _TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in _HOMES:
            return getattr(_importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
        if name in ("interop", "stats"):
            return _importlib.import_module(f"{__name__}.{name}")
        if name == "__version__":
            return _importlib.import_module("importlib.metadata").version("pinochle-ai")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__", "interop"]
