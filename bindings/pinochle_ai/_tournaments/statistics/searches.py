"""What the searches did with their budgets."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pinochle_ai._storage.store import Store

_MOST_OVERRUN = 1.1
_LEAST_SHARE_OF_A_CORE = 0.8
_FEWEST_SECONDS = 0.5  # in less, one pause of the machine would look like either fault


class Searches(NamedTuple):
    moves: float
    iterations: float
    seconds: float
    processor_seconds: float  # of each search's first thread

    @property
    def iterations_per_move(self) -> float:
        return self.iterations / self.moves

    @property
    def processor_ms_per_move(self) -> float:
        return 1000 * self.processor_seconds / self.moves

    def plus(self, other: "Searches | None") -> "Searches":
        return Searches(*(one + more for one, more in zip(self, other, strict=True))) if other else self

    def warnings(self, agent: Mapping[str, Any]) -> list[str]:
        """Of what makes a comparison at equal time unfair."""
        name, budget_ms = agent["name"], budget_of(agent)
        if not budget_text(agent) or self.seconds < _FEWEST_SECONDS:
            return []
        found, ms = [], 1000 * self.seconds / self.moves
        if budget_ms and ms > _MOST_OVERRUN * budget_ms:
            found.append(f"{name} overran its budget of {budget_ms:g} ms, with {ms:.3g} ms a move")
        if (share := self.processor_seconds / self.seconds) < _LEAST_SHARE_OF_A_CORE:
            found.append(
                f"{name} had a core for only {share:.0%} of its time, as the machine was oversubscribed. "
                "With fewer workers or threads it searches more"
            )
        return found


def budget_text(agent: Mapping[str, Any]) -> str:
    """In milliseconds, or nothing for an agent without a clock."""
    limits = ((budget_of(agent), ""), (budget_of(agent, "deal_ms"), " a deal"))
    return ", ".join(f"{ms:g}{unit}" for ms, unit in limits if ms)


def budget_of(agent: Mapping[str, Any], option: str = "ms") -> float | None:
    """In milliseconds. A user's option may have the same name and another meaning."""
    ms = None if agent.get("checksum") else agent["options"].get(option)
    return ms if ms and isinstance(ms, int | float) else None


def searches_in(store: Store, pairing: int, stop: int) -> tuple[Searches | None, ...]:
    """Of each side."""
    found = {
        side: Searches(*sums)
        for side, *sums in store.query(
            f"""SELECT side, total(moves), total(iterations), total(seconds), total(processor_seconds)
            FROM {store.table("searches")} WHERE pairing = ? AND pair < ? GROUP BY side""",
            [pairing, stop],
        )
    }
    if not all(own.moves >= 1 and all(0 <= figure < 1e30 for figure in own) for own in found.values()):
        raise store.damaged("its searches cannot be read")
    return found.get(0), found.get(1)
