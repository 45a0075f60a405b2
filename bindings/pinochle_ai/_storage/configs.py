"""A stored configuration: whether it is whole, and whether a run would play the same games."""

import itertools
import json
from contextlib import suppress
from typing import Any

from pinochle_ai._agents.entrant import MOST_AGENTS
from pinochle_ai._engine import Agent, Rules

UNITS = ("match", "deal")
MOST_PAIRS = 10**9

_NONE = type(None)
_AGENT = {"name": str, "spec": str, "options": dict, "cheats": bool, "checksum": (str, _NONE)}
_AGENT |= {"behaviour": (int, _NONE), "identity": (dict, _NONE)}
_SHAPE = {
    "version": str,
    "agents": [_AGENT],
    "gauntlet": bool,
    "unit": str,
    "rules": {"spec": str, "options": dict, "changes": dict},
    "scores": [int],
    "seed": int,
    "timeout": (int, float, _NONE),
}


def pairings_of(agents: int, gauntlet: bool) -> list[tuple[int, int]]:
    return [(a, b) for a, b in itertools.combinations(range(agents), 2) if a == 0 or not gauntlet]


def read(text: object) -> dict[str, Any]:
    """Raises ValueError, with words that follow "its configuration"."""
    try:
        config: dict[str, Any] = json.loads(text)  # type: ignore[arg-type]
        json.dumps(config, allow_nan=False)
    except (TypeError, ValueError, RecursionError):
        raise ValueError("cannot be read") from None
    _check_shape(config, _SHAPE, "")
    names = [agent["name"] for agent in config["agents"]]
    for key, is_sound in {
        "agents": 2 <= len(set(names)) == len(names) <= MOST_AGENTS,
        "unit": config["unit"] in UNITS,
        "scores": len(config["scores"]) == 2,
        "seed": config.get("seed_text", str(config["seed"])) == str(config["seed"]),
        "decks": isinstance(config.get("decks", {}), dict),
        "rules": _rules_agree(config["rules"]),
    }.items():
        if not is_sound:
            raise ValueError(f"has no valid {key}")
    return config


def _check_shape(value: Any, shape: Any, where: str) -> None:
    if not isinstance(value, type(shape) if isinstance(shape, dict | list) else shape):
        raise ValueError(f"has no valid {where.lstrip('.')}" if where else "cannot be read")
    if isinstance(shape, dict):
        for key, inner in shape.items():
            _check_shape(dict(value).get(key), inner, f"{where}.{key}")
    elif isinstance(shape, list):
        for index, item in enumerate(value):
            _check_shape(item, shape[0], f"{where}[{index}]")


def _rules_agree(rules: dict[str, Any]) -> bool:
    try:
        return Rules(rules["spec"]) == Rules(**rules["changes"]) == Rules(**rules["options"])
    except (TypeError, ValueError):
        return False


def difference(stored: dict[str, Any], wanted: dict[str, Any]) -> str | None:
    """The first thing that would make their games differ, in words. A release's number is no such thing."""
    if len(stored["agents"]) != len(wanted["agents"]):
        return f"it has {len(stored['agents'])} agents, not {len(wanted['agents'])}"
    for index, agents in enumerate(zip(stored["agents"], wanted["agents"], strict=True)):
        if change := _agent_difference(*agents, where=f"agents[{index}]"):
            return change
    skipped = ("version", "agents", "seed_text")
    first, second = (
        {key: value for key, value in _comparable(config).items() if key not in skipped}
        for config in (stored, wanted)
    )
    return _first_difference(first, second)


def difference_in_conditions(one: dict[str, Any], other: dict[str, Any]) -> str | None:
    """What would make the same agents' games differ in kind."""
    keys = ("unit", "scores", "decks", "rules", "behaviour")
    first, second = ({key: _comparable(config).get(key) for key in keys} for config in (one, other))
    return _first_difference(first, second)


def _comparable(config: dict[str, Any]) -> dict[str, Any]:
    """Rule options that came after it was stored are at their defaults."""
    return {"behaviour": 1} | config | {"rules": str(Rules(config["rules"]["spec"]))}


def are_one(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """Of two stored agents. A user's may depend on more than is stored, so only its name can vouch for it."""
    if one["checksum"] is None:
        other = other | {"name": one["name"]}
    return not (_agent_difference(one, other, "") or _agent_difference(other, one, ""))


def _agent_difference(stored: dict[str, Any], wanted: dict[str, Any], where: str) -> str | None:
    if stored["name"] == wanted["name"] and stored["checksum"] is wanted["checksum"] is None:
        before, now = _built_in(stored), _built_in(wanted)
        if before["spec"] == now["spec"] and before["behaviour"] != now["behaviour"]:
            return f"{now['spec']} plays in another way in this release than in the one that stored it"
        return _first_difference(before, now, where)
    if stored["name"] == wanted["name"] and stored["checksum"] != wanted["checksum"]:
        return f"the code of its agent {wanted['name']} has changed"
    shared = stored["options"].keys() & wanted["options"].keys()
    before, now = (
        {key: agent[key] for key in ("name", "spec")}
        | {"options": {key: agent["options"][key] for key in sorted(shared)}}
        for agent in (stored, wanted)
    )
    if (change := _first_difference(before, now, where)) or (parts := stored.get("identity")) is None:
        return change
    for part, digest in (wanted.get("identity") or {}).items():
        if part in parts and parts[part] != digest:
            return f"the {part} of its agent {wanted['name']} has changed"
        if part not in parts and part.startswith("file ") and "version" not in parts:  # in a declared folder
            return f"the {part} of its agent {wanted['name']} is new"
    return None


def _built_in(agent: dict[str, Any]) -> dict[str, Any]:
    """An option that came later was at its default. Weights are known by their checksum, not their place."""
    kind, later = agent["spec"].partition(":")[0], dict[str, Any]()
    with suppress(ValueError):  # an agent of another build
        later = {name: value for name, value in Agent(kind, 0).options.items() if name != "checksum"}
    options = later | agent["options"] | {"weights": ""}
    if not options.get("inference"):
        options.pop("recall", None)  # an option of release 0.1, which then did nothing
    return {"spec": kind, "behaviour": agent.get("behaviour") or 1, "options": options}


def _first_difference(stored: Any, wanted: Any, where: str = "") -> str | None:
    if stored == wanted:
        return None
    if isinstance(stored, dict) and isinstance(wanted, dict):
        key = next(key for key in stored | wanted if stored.get(key, ...) != wanted.get(key, ...))
        inner = f"{where}.{key}" if where else key
        return _first_difference(stored.get(key), wanted.get(key), inner) or f"its {inner} differs"
    if isinstance(stored, list) and isinstance(wanted, list) and stored and isinstance(stored[0], dict):
        if len(stored) != len(wanted):
            return f"it has {len(stored)} {where}, not {len(wanted)}"
        index = next(index for index, item in enumerate(stored) if item != wanted[index])
        return _first_difference(stored[index], wanted[index], f"{where}[{index}]")
    before, now = (json.dumps(value, ensure_ascii=False) for value in (stored, wanted))
    return f"its {where} is {before}, not {now}"
