"""A match against a person as a file, which is rewritten after every action.

It is JSON Lines with an export's `format` (1), `rules`, `agents`, `cheats`, `dealer`, `scores`, `deck`,
`actions`, `final_scores` and `winner`, and as text the match's `seed`, which deals the rest. The last deal
may be unfinished, with null `final_scores`.
"""

import json
from collections.abc import Mapping
from pathlib import Path

from pinochle_ai._analysis.moves import start_of
from pinochle_ai._engine import Deal, Match, record
from pinochle_ai._storage.records import FORMAT, read_records


def line_of(deal: Deal, players: Mapping[str, object]) -> str:
    """The deal as an export has it, with these fields about who played."""
    stored = record(deal)
    fields = {
        "format": FORMAT,
        "rules": deal.rules.changes,
        **players,
        "dealer": stored.dealer,
        "scores": stored.scores,
        "deck": stored.deck,
        "actions": stored.actions,
        "final_scores": deal.scores if deal.is_over else None,
        "winner": deal.winner,
    }
    return json.dumps(fields, separators=(",", ":")) + "\n"


def text_of(match: Match, seed: int, opponent: str, cheats: bool) -> str:
    # Many JSON readers would round a number of 64 bits.
    players = {"agents": ["you", opponent], "cheats": [False, cheats], "seed": str(seed)}
    return "".join(line_of(deal, players) for deal in match.deals)


def load_match(path: Path) -> tuple[Match, int, str]:
    """The match, its seed, and the opponent's spec."""
    match, seed, opponent = None, 0, ""
    for stored in read_records(path, kind="json"):
        if match is None:
            text, agents = str(stored.fields.get("seed", "")), stored.fields.get("agents")
            if not (text.isascii() and text.isdigit() and agents):
                raise ValueError(f"{path} was not saved by `pinochle play`: it has no seed or no agents")
            seed, opponent = int(text), str(agents[1])
            match = Match(seed, rules=stored.deal.rules)
        if match.deal != start_of(stored.deal):
            raise ValueError(
                f"{path}: deal {stored.number} does not follow from the seed and the deals before"
            )
        for _, action in stored.deal.history:
            match.apply(action)
    assert match is not None  # an empty file has been refused
    return match, seed, opponent
