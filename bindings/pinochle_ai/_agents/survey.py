"""Starts a user's agent once before anything is stored, to see that it can play and what it plays from."""

import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from pinochle_ai._agents.command import Command
from pinochle_ai._agents.engine import Engine
from pinochle_ai._agents.entrant import Entrant
from pinochle_ai._agents.folders import is_users
from pinochle_ai._agents.guest import ForfeitError
from pinochle_ai._agents.host import Host, despite_kills
from pinochle_ai._agents.needs import known_checksum
from pinochle_ai._agents.sources import Sources


def survey(entrant: Entrant, timeout: float, db: Path | None) -> Entrant:
    """With its identity complete. Raises ValueError for an agent that could not play at all."""
    if entrant.unreadable:
        raise ValueError(f"cannot start the agent {entrant.name}: {entrant.unreadable}")
    if not entrant.code:
        return entrant
    if isinstance(entrant.code, Command):
        with closing(Engine(entrant, timeout)) as engine:
            return replace(entrant, identity={**(entrant.identity or {}), "version": engine.start()})

    def look() -> Sources:
        host.start_game(0)
        return host.sources()

    with closing(Host(entrant, timeout)) as host:
        try:
            sources = despite_kills(look)
        except ForfeitError as error:
            raise ValueError(f"cannot start the agent {entrant.name}: it {error}") from None
    db = db and db.expanduser().resolve()
    needs = replace(
        entrant.needs,
        files={path: known_checksum(path) for path in sources.files(db).values()},
        modules={path: known_checksum(path) for path in sources.modules.values()},
        declared=tuple(sources.declared),
        import_roots=tuple(filter(is_users, (Path(entry).absolute() for entry in sys.path))),
        db=db,
    )
    traits = {"megabytes": sources.megabytes, "batches": sources.batches, "finishes": sources.finishes}
    return replace(entrant, identity=sources.identity(db), needs=needs, **traits)  # type: ignore[arg-type]
