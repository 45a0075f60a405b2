"""A tournament described in a TOML file."""

import io
import re
import tomllib
from pathlib import Path
from typing import Any

from pinochle_ai._agents.entrant import Placed
from pinochle_ai._common.text import decoded
from pinochle_ai._engine import Rules

_FORMAT = 1
_LARGEST_FILE = 1_000_000
_LONGEST_QUOTE = 100
_MOST_KEY_PARTS = 8  # tomllib's work grows with their square
# Each alternative runs to the end of its line or text if it has to, so that nothing is read twice.
_STRING_OR_COMMENT = re.compile(
    r'''"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]|\\.)*+"?|'''
    r"""'''(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*+'?|#[^\n]*+""",
    re.DOTALL,
)

_KEYS: dict[str, tuple[tuple[type, ...], str]] = {
    "format": ((int,), "a whole number"),
    "agents": ((list, dict), "a list of specs, or a table of names and specs"),
    "pairs": ((int,), "a whole number"),
    "unit": ((str,), '"match" or "deal"'),
    "rules": ((str, dict), "a spec, or a table of a preset and options"),
    "scores": ((list,), "a list of two scores"),
    "seed": ((int,), "a whole number"),
    "gauntlet": ((bool,), "true or false"),
    "anchor": ((str,), "an agent's name"),
    "timeout": ((int, float), "a number of seconds"),
    "db": ((str,), "a file's name"),
    "luck": ((bool,), "true or false"),
    "decks": ((str,), "a file's name"),
    "skip_broken": ((bool,), "true or false"),
    "workers": ((int,), "a whole number"),
    "scheduler": ((str,), "an address"),
}
_ALSO_NAMES = {"luck", "decks", "skip_broken"}  # which format 1 allows for agents


def read_config(path: Path) -> dict[str, Any]:
    """Keyword arguments for `tournament`. Every path in it is found from the file's folder."""
    try:
        return _settings(_parsed(_text(path)), path.parent)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    except RecursionError:
        raise ValueError(f"{path}: its brackets are nested too deeply") from None
    except (ValueError, TypeError) as error:
        raise ValueError(f"{path}: {error}") from None


def _text(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(_LARGEST_FILE + 1)
    if len(data) > _LARGEST_FILE:
        raise ValueError(f"a tournament's file may have at most {_LARGEST_FILE:,} bytes")
    try:
        return decoded(io.BytesIO(data), data, "strict").read() + "\n"  # so the last line's errors name it
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is not UTF-8; save the file in that encoding") from None


def _parsed(text: str) -> dict[str, Any]:
    bare = _STRING_OR_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
    if long := re.search(rf"(?:\.[^.=,\n]*+){{{_MOST_KEY_PARTS}}}", bare):
        number = bare.count("\n", 0, long.start()) + 1
        raise ValueError(
            f"line {number}: a key may have at most {_MOST_KEY_PARTS} parts; put a name with dots in quotes"
        )
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        if not (place := re.search(r"at line (\d+)", str(error))):
            raise
        line = text.split("\n")[int(place[1]) - 1]
        # Escaped, because the fault may be a pasted no-break space or curly quote.
        raise ValueError(f"{error}: {line[:_LONGEST_QUOTE]!a}") from None


def _settings(settings: dict[str, Any], folder: Path) -> dict[str, Any]:
    if (version := settings.pop("format", _FORMAT)) != _FORMAT:
        raise ValueError(f"it has format {version!r}, and this pinochle-ai reads format {_FORMAT}")
    for key, value in settings.items():
        if key not in _KEYS:
            raise ValueError(f"unknown key {key!r}; the keys are {', '.join(_KEYS)}")
        types, meaning = _KEYS[key]
        if type(value) not in types:
            raise ValueError(f"{key} must be {meaning}; got {value!r}")
    if any(type(score) is not int for score in settings.get("scores", ())):
        raise ValueError(f"scores must be whole numbers; got {settings['scores']!r}")
    if "agents" in settings:
        settings["agents"] = _agents(settings["agents"], folder)
    if isinstance(settings.get("rules"), dict):
        settings["rules"] = Rules(**settings["rules"])
    if "unit" in settings:
        settings["unit"] = settings["unit"].lower()
    for key in settings.keys() & {"db", "decks"}:
        settings[key] = folder / Path(settings[key]).expanduser()
    return settings


def _agents(agents: list[Any] | dict[str, Any], folder: Path) -> list[Any] | dict[str, Any]:
    def located(spec: object, where: str) -> object:
        if not isinstance(spec, str):
            raise ValueError(f"{where} must be an agent's spec in quotes; got {spec!r}")
        return Placed(spec, folder)

    if isinstance(agents, list):
        return [located(spec, "each of agents") for spec in agents]
    if misplaced := [
        name
        for name in agents
        if name in _KEYS.keys() - _ALSO_NAMES or (name in _ALSO_NAMES and agents[name] is True)
    ]:
        raise ValueError(f"{misplaced[0]} is a setting, not an agent's name: move it above [agents]")
    return {name: located(spec, f"agents.{name}") for name, spec in agents.items()}
