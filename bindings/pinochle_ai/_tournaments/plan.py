"""Everything that decides which games a tournament plays, and nothing about how they are run."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import pinochle_ai
from pinochle_ai._agents.entrant import Entrant, enter
from pinochle_ai._agents.survey import survey
from pinochle_ai._common.numbers import seed_fields, whole_number
from pinochle_ai._engine import Match, Rules, derive_seed, warn_of_other_rules
from pinochle_ai._storage.configs import UNITS, pairings_of

FIRST_DEALER = 1
LONGEST_TIMEOUT = 86_400
# Goes up if a release changes the decks, seeds or results that the same settings give.
BEHAVIOUR = 1


def seeds_of(pairing_seed: int, pair: int) -> tuple[int, int, int]:
    """Of its decks, and of its agents by seat, so that their own luck is mirrored like the cards."""
    seed = derive_seed(pairing_seed, pair)
    return derive_seed(seed, 0), derive_seed(seed, 1), derive_seed(seed, 2)


def refuse_luck_for_cheats(agents: Iterable[Mapping[str, Any]]) -> None:
    for agent in agents:
        if agent["cheats"]:
            raise ValueError(f"{agent['name']} sees the stock, so its luck cannot be taken out")


@dataclass(frozen=True)
class Conditions:
    """What all of a tournament's games share."""

    rules: Rules
    unit: str
    scores: tuple[int, int]
    timeout: float
    version: str
    luck: bool = False  # whether it is worked out; the games are the same


@dataclass(frozen=True)
class Plan:
    entrants: tuple[Entrant, ...]
    conditions: Conditions
    seed: int
    gauntlet: bool
    decks: Sequence[str] = ()  # for each pair's first deal

    @classmethod
    def checked(
        cls,
        agents: Iterable[object] | Mapping[str, object],
        *,
        unit: str,
        rules: Rules | str | None,
        scores: Sequence[int],
        seed: int,
        timeout: float,
        gauntlet: bool = False,
        luck: bool = False,
        decks: Sequence[str] = (),
    ) -> Self:
        if unit not in UNITS:
            raise ValueError(f"unknown unit {unit!r}; the units are {' and '.join(UNITS)}")
        if not isinstance(timeout, int | float) or not 0 < timeout <= LONGEST_TIMEOUT:
            raise ValueError(f"timeout must be above 0 and at most {LONGEST_TIMEOUT:,} s; got {timeout!r}")
        rules = Match(0, rules=rules, scores=scores).rules  # the engine judges both
        conditions = Conditions(
            rules, unit, (int(scores[0]), int(scores[1])), float(timeout), pinochle_ai.__version__, bool(luck)
        )
        entrants = enter(agents)
        refuse_luck_for_cheats(entrant.description() for entrant in entrants if luck)
        for entrant in entrants:
            if not entrant.code and not entrant.unreadable:
                warn_of_other_rules(entrant.built_in(), rules)
        return cls(entrants, conditions, whole_number("seed", seed, 0, 2**64 - 1), bool(gauntlet), decks)

    def of_two(self) -> Self:
        if len(self.entrants) != 2:
            raise ValueError("this takes two single agents, and no folder of them")
        return self

    def surveyed(self, db: str | os.PathLike[str] | None) -> Self:
        """Raises ValueError, which names every agent that cannot start."""
        plan, broken = self.without_broken(db)
        if broken:
            hint = ["With --skip-broken (skip_broken=True) the others play on."] * (len(plan.entrants) > 1)
            raise ValueError("\n".join([*broken.values(), *hint]))
        return plan

    def without_broken(self, db: str | os.PathLike[str] | None) -> tuple[Self, dict[str, str]]:
        """The agents that can start, surveyed; and by name, why the others cannot."""
        entrants, broken = [], {}
        for entrant in self.entrants:
            try:
                entrants.append(survey(entrant, self.conditions.timeout, None if db is None else Path(db)))
            except ValueError as error:
                broken[entrant.name] = str(error)
        return replace(self, entrants=tuple(entrants)), broken

    def following(self, stored: Sequence[str]) -> Self:
        """With the stored agents first, so that one that comes late or is mended extends the run."""
        places = {name: place for place, name in enumerate(stored)}
        return replace(
            self, entrants=tuple(sorted(self.entrants, key=lambda one: places.get(one.name, len(places))))
        )

    def among_first(self, agents: int) -> Self:
        return replace(self, entrants=self.entrants[:agents])

    @cached_property
    def pairings(self) -> list[tuple[int, int]]:
        return pairings_of(len(self.entrants), self.gauntlet)

    def pairing_seed(self, pairing: int) -> int:
        """Each pairing has its own decks, so the ratings may treat pairings as independent."""
        a, b = self.pairings[pairing]
        return derive_seed(derive_seed(self.seed, a), b)

    def description(self) -> dict[str, Any]:
        """What a database records."""
        rules, timed = self.conditions.rules, any(entrant.code for entrant in self.entrants)
        return {
            "version": self.conditions.version,
            "behaviour": BEHAVIOUR,
            "agents": [entrant.description() for entrant in self.entrants],
            "gauntlet": self.gauntlet,
            "unit": self.conditions.unit,
            "rules": {"spec": str(rules), "options": rules.options, "changes": rules.changes},
            "scores": list(self.conditions.scores),
            **seed_fields(self.seed),
            "timeout": self.conditions.timeout if timed else None,
            **({"decks": _digest_of(self.decks)} if self.decks else {}),
        }


def _digest_of(decks: Sequence[str]) -> dict[str, Any]:
    return {"count": len(decks), "checksum": hashlib.sha256("\n".join(decks).encode()).hexdigest()}
