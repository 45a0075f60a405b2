"""The rows of a file of deals, whichever kind it is: JSON Lines, CSV, Parquet, a database or a record."""

import csv
import itertools
import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from pinochle_ai._analysis.typed import LONGEST_TEXT
from pinochle_ai._engine import View, parse_record
from pinochle_ai._extras import require
from pinochle_ai._text import decoded, unguarded

LONGEST_LINE = 65_536
LARGEST_DOCUMENT = 16_000_000  # JSON that is not one deal to a line has to be read whole
_MOST_TITLE_LINES = 20
_A_HAND = re.compile(r"(?i)\bhand\W{0,8}[:=]")

# Where in the file, and the fields; or from a record, a View.
Row = tuple[str, Any]
_Lines = Iterator[tuple[int, str]]


class NoDealsError(ValueError):
    """The file is text of some other kind."""


class RecordError(ValueError):
    """The file has a hand, but is no record."""


def field_name(name: object) -> str:
    return re.sub(r"[\s-]+", "_", str(name).strip().lower())


def is_database(path: Path) -> bool:
    """SQLite is asked first, as nothing else may open one."""
    from pinochle_ai._tournaments.store.database import application_id

    return application_id(path) is not None


def is_typed(path: Path) -> bool:
    """Whether it is a position or a record, sound or not, rather than a file that a program wrote."""
    try:
        return isinstance(next(rows_of(path), ("", None))[1], View)
    except (NoDealsError, RecordError):
        return True


def rows_of(path: Path) -> Iterator[Row]:
    if is_database(path):
        yield from _database_rows(path)
        return
    try:
        file = path.open("rb")
    except OSError as error:
        raise OSError(f"cannot read {path}: {error.strerror}") from None
    with file:
        start = file.peek(16)
        if start.startswith(b"SQLite format 3"):
            raise ValueError(f"{path} is a database that is damaged, or comes through a pipe")
        if start.startswith(b"PAR1"):
            yield from _parquet_rows(path)
        elif start.startswith((b"PK\3\4", b"\x1f\x8b")):
            raise ValueError(f"{path} is compressed or a workbook: unpack it, or save it as CSV")
        else:
            # Only names can hold more than ASCII and suit signs, so a stray byte need not stop the reading.
            with decoded(file, start) as text:
                yield from _text_rows(path, _lines(path, text))


def plain_lines(path: Path) -> _Lines:
    with path.open("rb") as file, decoded(file, file.peek(16)) as text:
        yield from _lines(path, text)


def _lines(path: Path, text: TextIOWrapper) -> _Lines:
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
        if len(line) > LONGEST_LINE:
            raise ValueError(f"{path}, line {number}: a line may have at most {LONGEST_LINE:,} characters")
        line = line.strip(" \n\ufeff\x1a")  # joined files have a byte order mark each
        if line.strip() and not line.startswith(("# ", "//", "```")):  # but #REF! starts a row
            yield number, line


def _text_rows(path: Path, lines: _Lines) -> Iterator[Row]:
    passed = []
    for first in itertools.islice(lines, _MOST_TITLE_LINES):
        passed.append(first)
        if first[1].startswith("{\\rtf"):
            raise ValueError(f"{path} is rich text (RTF): save it as plain text")
        if first[1].lstrip().startswith(("{", "[")) or '"deck":' in first[1]:
            return _json_rows(path, first, lines)
        for delimiter in ",;\t|":
            names = [field_name(name) for name in next(csv.reader([first[1]], delimiter=delimiter))]
            if "deck" in names and len(names) > 1:
                return _csv_rows(path, names, delimiter, lines)
    if any(_A_HAND.search(unicodedata.normalize("NFKC", line)) for _, line in passed):
        return _record_rows(path, itertools.chain(passed, lines))
    raise NoDealsError(
        f"{path} holds no deals: it is not a record, an export, a saved match or a tournament's database"
    )


def _record_rows(path: Path, lines: _Lines) -> Iterator[Row]:
    text = _whole_text(lines, LONGEST_TEXT, f"{path}: a record may have at most {LONGEST_TEXT:,} bytes")
    try:
        views = parse_record(text)
    except ValueError as error:
        raise RecordError(f"{path}, {error}") from None
    return ((f"deal {number}", view) for number, view in enumerate(views, 1))


def _whole_text(lines: _Lines, longest: int, too_long: str) -> str:
    """Each line keeps its number."""
    kept, size, last = [], 0, 1
    for number, line in lines:
        if (size := size + len(line) + number - last) > longest:
            raise ValueError(too_long)
        kept.append("\n" * (number - last) + line)
        last = number
    return "".join(kept)


def _json_rows(path: Path, first: tuple[int, str], lines: _Lines) -> Iterator[Row]:
    every = itertools.chain([first], lines)
    if first[1].strip() == "{" or first[1].lstrip().startswith("["):
        yield from _document_rows(path, every)
        return
    for number, line in every:
        try:
            yield f"line {number}", json.loads(line.rstrip().removesuffix(","))
        except (ValueError, RecursionError) as error:
            raise ValueError(f"{path}, line {number}: not JSON: {getattr(error, 'msg', error)}") from None


def _document_rows(path: Path, lines: _Lines) -> Iterator[Row]:
    """Indented objects one after another, or an array of them."""
    too_long = f"{path} is over {LARGEST_DOCUMENT:,} characters: write one deal to a line"
    text, at, line_number = _whole_text(lines, LARGEST_DOCUMENT, too_long), 0, 1
    while start := re.compile(r"[^\s,\[\]]").search(text, at):
        line_number += text.count("\n", at, start.start())
        try:
            fields, at = json.JSONDecoder().raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            place = f"line {getattr(error, 'lineno', line_number)}"
            raise ValueError(f"{path}, {place}: not JSON: {getattr(error, 'msg', error)}") from None
        yield f"line {line_number}", fields
        line_number += text.count("\n", start.start(), at)


def _csv_rows(path: Path, names: list[str], delimiter: str, lines: _Lines) -> Iterator[Row]:
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise ValueError(f"{path} has two columns named {twice[0]!r}")
    place = ""

    def texts() -> Iterator[str]:
        nonlocal place
        for number, line in lines:
            place = f"line {number}"
            yield line + "\n"

    try:
        for cells in csv.reader(texts(), delimiter=delimiter, skipinitialspace=True):
            if any(map(str.strip, cells)) and [field_name(cell) for cell in cells] != names:
                yield place, dict(zip(names, map(unguarded, cells), strict=False))
    except csv.Error as error:
        raise ValueError(f"{path}, {place}: not CSV: {error}") from None


def _parquet_rows(path: Path) -> Iterator[Row]:
    with require("pyarrow.parquet", extra="data").ParquetFile(path) as file:
        rows = (row for batch in file.iter_batches(1000) for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            yield f"row {number}", row


def _database_rows(path: Path) -> Iterator[Row]:
    from pinochle_ai._tournaments.store.export import named_rows
    from pinochle_ai._tournaments.store.store import Store

    with closing(Store(path)) as store:
        for number, row in enumerate(named_rows(store), 1):
            yield f"deal {number}", row
