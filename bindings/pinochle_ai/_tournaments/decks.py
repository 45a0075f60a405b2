"""Decks to play in place of shuffled ones."""

import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pinochle_ai._engine import Deal, Rules
from pinochle_ai._storage.records import rules_of
from pinochle_ai._storage.rows import NoHeaderError, field_name, is_typed, plain_lines, rows_of

MOST_DECKS = 1_000_000


def decks_from(
    given: Iterable[object] | str | os.PathLike[str], rules: Rules | str | None = None
) -> tuple[list[str], Rules | str | None]:
    """With the rules to play them under: those given, which must be the ones that a file states."""
    stated = set[Rules]()
    if isinstance(given, str | os.PathLike):
        found = _in_file(Path(given).expanduser(), stated)
    elif isinstance(given, Iterable) and not isinstance(given, set | frozenset):
        found = (_checked(deck, f"deck {number}") for number, deck in enumerate(given, 1))
    else:
        raise TypeError(f"decks must be a list of decks or Deals, or a file; got {given!r}")
    decks = list(itertools.islice(found, MOST_DECKS + 1))
    if not 1 <= len(decks) <= MOST_DECKS:
        raise ValueError(f"there must be 1 to {MOST_DECKS:,} decks; got {'more' if decks else 'none'}")
    if len(named := stated | ({Deal(0, rules=rules).rules} if rules is not None else set())) > 1:
        raise ValueError(
            f"the decks of {given} were played under {' and '.join(sorted(map(str, stated)))}, and a run "
            "has one set of rules. To choose others, give the decks alone, one to a line"
        )
    return decks, next(iter(named), None)


def _in_file(path: Path, stated: set[Rules]) -> Iterator[str]:
    """Each deck once, as a tournament stores it for both games of a pair. Adds any rules to `stated`."""
    seen = set[str]()
    for place, row in _rows(path):
        fields = (
            {field_name(name): value for name, value in row.items()}
            if isinstance(row, dict)
            else {"deck": row}
        )
        if (deck := _checked(fields.get("deck"), f"{path}, {place}")) not in seen:
            seen.add(deck)
            yield deck
        try:
            stated.update([rules_of(fields)] if fields.get("rules") not in (None, "") else [])
        except (ValueError, TypeError) as error:
            raise ValueError(f"{path}, {place}: {error}") from None


def _rows(path: Path) -> Iterator[tuple[str, object]]:
    try:
        if not is_typed(path):
            yield from rows_of(path)
            return
    except NoHeaderError:  # a spreadsheet of decks alone
        pass
    for number, line in plain_lines(path):
        if (deck := line.partition("#")[0].strip(" \t\"',;")) and field_name(deck) not in ("deck", "decks"):
            yield f"line {number}", deck


def _checked(deck: Any, where: str) -> str:
    try:
        return deck.deck if isinstance(deck, Deal) else Deal(deck="" if deck is None else deck).deck
    except (ValueError, TypeError) as error:
        raise ValueError(f"{where}: {error}") from None
