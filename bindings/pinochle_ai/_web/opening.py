"""What a file or a text turns out to hold."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from pinochle_ai._analysis.game import Game
from pinochle_ai._analysis.levels import LEVELS, level_of
from pinochle_ai._analysis.saved import load_match
from pinochle_ai._common.text import decoded
from pinochle_ai._engine import View
from pinochle_ai._storage.records import Record, read_records, record_of
from pinochle_ai._storage.rows import is_typed
from pinochle_ai._storage.typed import LONGEST_TEXT, position_or_record

_MOST_GRADED = 30  # deals, which take a second or two each


@dataclass(frozen=True)
class Deals:
    numbered: Callable[[int], Record]
    own: int = 0  # their number, if they are a person's own game


# A position, an unfinished match, or deals.
Contents = View | Game | Deals


def _listed(count: int, record: Callable[[int], Record], what: str) -> Deals:
    def numbered(number: int) -> Record:
        if not 1 <= number <= count:
            raise ValueError(f"there is no deal {number}: the last {what} is deal {count}")
        return record(number)

    return Deals(numbered, count if count <= _MOST_GRADED else 0)


def deals_of(views: Sequence[View]) -> Deals:
    return _listed(len(views), lambda number: record_of(number, views[number - 1]), "of them")


def finished_deals(game: Game) -> Deals:
    deals = [deal for deal in game.match.deals if deal.is_over]
    return _listed(
        len(deals), lambda number: Record(number, deals[number - 1], game.names), "deal that is over"
    )


def contents_of_text(text: str) -> Contents:
    found = position_or_record(text)
    return found if isinstance(found, View) else deals_of(found)


def contents_of(file: Path, *, stays: bool = True) -> Contents:
    """A match goes on being saved in a file that `stays`."""

    def numbered(number: int) -> Record:
        [record] = read_records(file, [range(number, number + 1)])
        return record

    if is_typed(file):
        with file.open("rb") as source, decoded(source, source.peek(16)) as text:
            return contents_of_text(text.read(LONGEST_TEXT + 1))
    if "seed" in numbered(1).fields:
        with suppress(ValueError):
            match, seed, spec = load_match(file)
            # A file's spec could ask for any budget, or name code. A match against a stand-in is a new game.
            level = level_of(spec)
            game = Game(match, seed, LEVELS[level or "champion"], file if level and stays else None)
            return finished_deals(game) if match.is_over else game
    return Deals(numbered)


def contents_of_upload(name: str, data: bytes) -> Contents:
    folder = TemporaryDirectory(prefix="pinochle-")
    file = Path(folder.name, "upload" + re.sub(r"[^.a-z]", "", Path(name).suffix.lower())[:10])
    file.write_bytes(data)

    def as_the_user_knows_it(error: ValueError) -> ValueError:  # it also keeps the folder alive
        return ValueError(str(error).replace(str(Path(folder.name, file.name)), "the file"))

    try:
        found = contents_of(file, stays=False)
    except ValueError as error:
        raise as_the_user_knows_it(error) from None
    if isinstance(found, View | Game):
        return found

    def numbered(number: int) -> Record:
        try:
            return found.numbered(number)
        except ValueError as error:
            raise as_the_user_knows_it(error) from None

    return Deals(numbered, found.own)
