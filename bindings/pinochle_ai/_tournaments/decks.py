"""Decks to play in place of shuffled ones."""

import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pinochle_ai._analysis.rows import NoDealsError, field_name, plain_lines, rows_of
from pinochle_ai._engine import Deal, View

MOST_DECKS = 1_000_000


def decks_from(given: Iterable[object] | str | os.PathLike[str]) -> list[str]:
    if isinstance(given, str | os.PathLike):
        found = _in_file(Path(given).expanduser())
    elif isinstance(given, Iterable) and not isinstance(given, set | frozenset):
        found = (_checked(deck, f"deck {number}") for number, deck in enumerate(given, 1))
    else:
        raise TypeError(f"decks must be a list of decks or Deals, or a file; got {given!r}")
    decks = list(itertools.islice(found, MOST_DECKS + 1))
    if not 1 <= len(decks) <= MOST_DECKS:
        raise ValueError(f"there must be 1 to {MOST_DECKS:,} decks; got {'more' if decks else 'none'}")
    return decks


def _in_file(path: Path) -> Iterator[str]:
    """Each deck once, as a tournament stores it for both games of a pair."""
    seen = set[str]()
    for place, written in _written(path):
        if (deck := _checked(written, f"{path}, {place}")) not in seen:
            seen.add(deck)
            yield deck


def _written(path: Path) -> Iterator[tuple[str, object]]:
    try:
        for place, row in rows_of(path):
            if isinstance(row, View):
                raise ValueError(f"{path} is one player's record, which has no deck")
            fields = {field_name(name): value for name, value in row.items()} if isinstance(row, dict) else {}
            yield place, fields.get("deck", row if isinstance(row, str | list) else "")
    except NoDealsError:
        for number, line in plain_lines(path):
            if (deck := line.partition("#")[0].strip(" \t\"',;")) and field_name(deck) not in (
                "deck",
                "decks",
            ):
                yield f"line {number}", deck


def _checked(deck: Any, where: str) -> str:
    try:
        return deck.deck if isinstance(deck, Deal) else Deal(deck="" if deck is None else deck).deck
    except (ValueError, TypeError) as error:
        raise ValueError(f"{where}: {error}") from None
