"""What a file or a text turns out to hold."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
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

Deals = Callable[[int], Record]  # by number
# A position, an unfinished match, or deals.
Contents = View | Game | Deals


def deals_of(views: Sequence[View]) -> Deals:
    def numbered(number: int) -> Record:
        if not 1 <= number <= len(views):
            raise ValueError(f"there is no deal {number}: the last is {len(views)}")
        return record_of(number, views[number - 1])

    return numbered


def contents_of_text(text: str) -> Contents:
    found = position_or_record(text)
    return found if isinstance(found, View) else deals_of(found)


def contents_of(file: Path) -> Contents:
    def numbered(number: int) -> Record:
        [record] = read_records(file, [range(number, number + 1)])
        return record

    if is_typed(file):
        with file.open("rb") as source, decoded(source, source.peek(16)) as text:
            return contents_of_text(text.read(LONGEST_TEXT + 1))
    if "seed" in numbered(1).fields:
        with suppress(ValueError):
            match, seed, spec = load_match(file)
            if not match.is_over:  # a file's spec could ask for any budget, or name code
                return Game(match, seed, LEVELS[level_of(spec) or "champion"])
    return numbered


def contents_of_upload(name: str, data: bytes) -> Contents:
    folder = TemporaryDirectory(prefix="pinochle-")
    file = Path(folder.name, "upload" + re.sub(r"[^.a-z]", "", Path(name).suffix.lower())[:10])
    file.write_bytes(data)

    def as_the_user_knows_it(error: ValueError) -> ValueError:  # it also keeps the folder alive
        return ValueError(str(error).replace(str(Path(folder.name, file.name)), "the file"))

    try:
        found = contents_of(file)
    except ValueError as error:
        raise as_the_user_knows_it(error) from None
    if isinstance(found, View | Game):
        return found

    def numbered(number: int) -> Record:
        try:
            return found(number)
        except ValueError as error:
            raise as_the_user_knows_it(error) from None

    return numbered
