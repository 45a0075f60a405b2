"""Starts each user's agent once before anything is stored, to see that it can play and what it plays from."""

import contextlib
import os
import time
import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from pinochle_ai._engine import SHIPPED_WEIGHTS, Deal
from pinochle_ai._tournaments.entrants.entrant import Entrant
from pinochle_ai._tournaments.entrants.needs import Needs, checksum, existing_file
from pinochle_ai._tournaments.entrants.plan import Conditions, Plan
from pinochle_ai._tournaments.games.guest import ForfeitError
from pinochle_ai._tournaments.games.hosts import Host, despite_kills, parts_of
from pinochle_ai._tournaments.games.sources import Sources
from pinochle_ai._tournaments.store.database import application_id

_SECONDS_OF_REHEARSAL = 2


def surveyed(plan: Plan) -> Plan:
    """With each identity complete. Raises ValueError for an agent that could not play at all."""
    return replace(plan, entrants=tuple(survey(entrant, plan.conditions) for entrant in plan.entrants))


def survey(entrant: Entrant, conditions: Conditions) -> Entrant:
    if not entrant.code:
        return entrant
    with contextlib.closing(Host(entrant, conditions.timeout, watched=True)) as host:
        try:
            sources, inputs = despite_kills(lambda: _look(host, entrant, conditions))
        except ForfeitError as error:
            raise ValueError(f"cannot start the agent {entrant.name}: it {error}") from None
    for text in entrant.named.keys() & inputs.keys():
        if not existing_file(text, entrant.folder):
            warnings.warn(
                f"{entrant.name} finds {text} in the working directory, not in {entrant.folder}", stacklevel=1
            )
    parts = {part: path for part, path in parts_of(replace(sources, named=inputs)).items() if path.is_file()}
    weights = [Path(os.fsdecode(file)) for _, _, file, _ in sources.built_ins if file]
    files = [
        *inputs.values(),
        *sources.files.values(),
        *(path for path in weights if path != SHIPPED_WEIGHTS),
    ]
    modules = {name: path for name, path in sources.modules.items() if path.is_file()}
    needs = Needs(
        files={path: _checksum(path) for path in sorted(files)},
        modules={path: _checksum(path) for path in modules.values()},
        import_roots=tuple(sorted({_import_root(name, path) for name, path in modules.items()})),
    )
    identity = {**(entrant.identity or {}), **{part: _checksum(path) for part, path in parts.items()}}
    for name in sorted({name for name, *_ in sources.built_ins}):
        kinds = {
            f"{behaviour} {sums or ''}".strip()
            for own, behaviour, _, sums in sources.built_ins
            if own == name
        }
        identity[f"inner {name}"] = ", ".join(sorted(kinds))
    return replace(entrant, identity=identity, needs=needs, megabytes=sources.megabytes)


def _look(host: Host, entrant: Entrant, conditions: Conditions) -> tuple[Sources, dict[str, Path]]:
    """Its sources, and those of the named files that it does not write, as it would a log."""
    before = {path: _stamp(path) for path in entrant.named.values()}
    host.start_game(0)
    sources = host.sources()
    # A database of results is not read from outside SQLite, and grows while the agent plays.
    named = {
        text: path
        for text, path in {**sources.named, **entrant.named}.items()
        if not (application_id(path) or b"").startswith(b"PIN")
    }
    if not named:
        return sources, {}
    before = {path: _stamp(path) for path in named.values()} | before
    written = host.written() | _rehearse(host, conditions)
    return sources, _unwritten(named, before, written)


def _rehearse(host: Host, conditions: Conditions) -> set[str]:
    """The files that it opens to write in the start of a deal, which is not stored."""
    deal, end, written = Deal(0, rules=conditions.rules), time.monotonic() + _SECONDS_OF_REHEARSAL, set[str]()
    with contextlib.suppress(ForfeitError):
        while not deal.is_over and time.monotonic() < end:
            if deal.player == 0:
                host.act(deal.view(0), min(conditions.timeout, 5 * _SECONDS_OF_REHEARSAL))
                written = host.written()
            deal.apply(deal.legal_actions()[0])
    return written


def _unwritten(
    named: Mapping[str, Path], before: Mapping[Path, object], written: set[str]
) -> dict[str, Path]:
    return {
        text: path
        for text, path in named.items()
        if _stamp(path) == before[path] and str(path.resolve()) not in written
    }


def _stamp(path: Path) -> object:
    with contextlib.suppress(OSError):
        return path.stat().st_size, path.stat().st_mtime_ns
    return None


def _checksum(path: Path) -> str:
    if (found := checksum(path)) is None:
        raise ValueError(f"cannot read {path}")
    return found


def _import_root(name: str, path: Path) -> Path:
    return path.parents[min(name.count(".") + (path.stem == "__init__"), len(path.parents) - 1)]
