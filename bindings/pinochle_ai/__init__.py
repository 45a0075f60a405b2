"""Two-handed Pinochle for AI research: an engine, search agents and tournaments."""

import importlib as _importlib
import sys as _sys
from typing import TYPE_CHECKING as _TYPE_CHECKING

from pinochle_ai._agents.reporting import report_iterations
from pinochle_ai._agents.shapes import SupportsAct
from pinochle_ai._agents.specs import agent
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
    from pinochle_ai._analysis.why import Why
    from pinochle_ai._exploit.api import ExploitResult, exploit
    from pinochle_ai._learning.batch import BatchEnv, Step
    from pinochle_ai._learning.leaves import Leaves
    from pinochle_ai._learning.networks import Networks, Observed, observe
    from pinochle_ai._learning.rollouts import rollouts
    from pinochle_ai._learning.search import Search
    from pinochle_ai._learning.self_play import SelfPlay, self_play
    from pinochle_ai._learning.tree import Tree
    from pinochle_ai._tournaments.api import load_results, tournament
    from pinochle_ai._tournaments.results import Results
    from pinochle_ai._tournaments.sequential import SprtResult, sprt
    from pinochle_ai._tournaments.statistics.findings import Forfeit, Pairing, Rating
    from pinochle_ai._tournaments.tune import TuneResult, tune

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
    "ExploitResult",
    "Forfeit",
    "Leaves",
    "Match",
    "Networks",
    "Observed",
    "Pairing",
    "Rating",
    "Results",
    "Rules",
    "Search",
    "SelfPlay",
    "Solution",
    "SprtResult",
    "Step",
    "SupportsAct",
    "Tree",
    "TuneResult",
    "View",
    "WhatIf",
    "Why",
    "agent",
    "decisions",
    "exploit",
    "load_results",
    "luck",
    "observe",
    "parse_cards",
    "parse_position",
    "parse_record",
    "report_iterations",
    "rollouts",
    "self_play",
    "solve_playoff",
    "sprt",
    "stats",
    "tournament",
    "tune",
    "what_if",
]

# Imported on first use, so that importing the package loads nothing heavy.
_HOMES = {
    "BatchEnv": "_learning.batch",
    "ExploitResult": "_exploit.api",
    "Forfeit": "_tournaments.statistics.findings",
    "Leaves": "_learning.leaves",
    "Networks": "_learning.networks",
    "Observed": "_learning.networks",
    "Pairing": "_tournaments.statistics.findings",
    "Rating": "_tournaments.statistics.findings",
    "Results": "_tournaments.results",
    "Search": "_learning.search",
    "SelfPlay": "_learning.self_play",
    "SprtResult": "_tournaments.sequential",
    "Step": "_learning.batch",
    "Tree": "_learning.tree",
    "TuneResult": "_tournaments.tune",
    "WhatIf": "_analysis.what_if",
    "Why": "_analysis.why",
    "decisions": "_analysis.frame",
    "exploit": "_exploit.api",
    "load_results": "_tournaments.api",
    "observe": "_learning.networks",
    "rollouts": "_learning.rollouts",
    "self_play": "_learning.self_play",
    "sprt": "_tournaments.sequential",
    "tournament": "_tournaments.api",
    "tune": "_tournaments.tune",
    "what_if": "_analysis.what_if",
}

# Pickles of a BatchEnv and of its steps may name this module.
_sys.modules[f"{__name__}._batch"] = _sys.modules[__name__]

if not _TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in _HOMES:
            return getattr(_importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
        if name in ("interop", "stats"):
            return _importlib.import_module(f"{__name__}.{name}")
        if name == "__version__":
            return globals().setdefault(
                name, _importlib.import_module("importlib.metadata").version("pinochle-ai")
            )
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__", "interop"]
