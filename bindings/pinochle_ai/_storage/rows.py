"""The rows of a file of deals. Its first bytes or its name's ending say which kind it is."""

import csv
import itertools
import json
import re
from collections.abc import Iterator
from contextlib import closing
from io import BufferedReader, TextIOWrapper
from pathlib import Path
from typing import Any

from pinochle_ai._common.extras import require
from pinochle_ai._common.text import decoded, unguarded
from pinochle_ai._engine import parse_record
from pinochle_ai._storage.database import application_id
from pinochle_ai._storage.export import named_rows
from pinochle_ai._storage.store import Store
from pinochle_ai._storage.typed import LONGEST_TEXT

LONGEST_LINE = 65_536
LARGEST_DOCUMENT = 16_000_000  # JSON that is not one deal to a line has to be read whole
READ_AS_TYPED = "Stored deals are read from a name that ends in .jsonl, .json, .csv or .tsv"
_MOST_TITLE_LINES = 20
_ENDINGS = {".json": "json", ".jsonl": "json", ".ndjson": "json", ".csv": "csv", ".tsv": "csv"}
# The last two begin our own exports and saved matches, which may have any name or come through a pipe.
_MAGIC = {
    b"SQLite format 3": "pipe",
    b"PAR1": "parquet",
    b"PK\3\4": "packed",
    b"\x1f\x8b": "packed",
    b"{\\rtf": "rtf",
    b'{"format":': "json",
    b"format,rules,": "csv",
}
_REFUSALS = {
    "pipe": "is a database that is damaged, or comes through a pipe",
    "packed": "is compressed or a workbook: unpack it, or save it as CSV",
    "rtf": "is rich text (RTF): save it as plain text",
}

# Where in the file, and the fields; or from a record, a View.
Row = tuple[str, Any]
_Lines = Iterator[tuple[int, str]]


class NoHeaderError(ValueError):
    pass


def field_name(name: object) -> str:
    return re.sub(r"[\s-]+", "_", str(name).strip().lower())


def kind_of(name: Path, start: bytes) -> str:
    """Whatever is of no other kind is "typed": a position, a record or a list of decks."""
    by_ending = _ENDINGS.get(name.suffix.lower(), "typed")
    kind = next((kind for magic, kind in _MAGIC.items() if start.startswith(magic)), by_ending)
    if kind in _REFUSALS:
        raise ValueError(f"{name} {_REFUSALS[kind]}")
    return kind


def is_typed(path: Path) -> bool:
    if application_id(path) is not None:  # SQLite is asked first, as nothing else may open a database
        return False
    if path.exists() and not path.is_file():  # a look into a pipe would take from it
        return kind_of(path, b"") == "typed"
    with _opened(path) as file:
        return kind_of(path, file.peek(16)) == "typed"


def rows_of(path: Path, kind: str | None = None) -> Iterator[Row]:
    """`kind` stands in for the name's ending, where a file can be of one kind only."""
    if application_id(path) is not None:
        with closing(Store(path)) as store:
            yield from ((f"deal {number}", row) for number, row in enumerate(named_rows(store), 1))
        return
    with _opened(path) as file:
        if (kind := kind or kind_of(path, file.peek(16))) == "parquet":
            yield from _parquet_rows(path)
            return
        # Only names can hold more than ASCII and suit signs, so a stray byte need not stop the reading.
        with decoded(file, file.peek(16)) as text:
            yield from {"json": _json_rows, "csv": _csv_rows, "typed": _record_rows}[kind](
                path, _lines(path, text)
            )


def plain_lines(path: Path) -> _Lines:
    with _opened(path) as file, decoded(file, file.peek(16)) as text:
        yield from _lines(path, text)


def _opened(path: Path) -> BufferedReader:
    try:
        return path.open("rb")
    except OSError as error:
        raise OSError(f"cannot read {path}: {error.strerror}") from None


def _lines(path: Path, text: TextIOWrapper) -> _Lines:
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
        if len(line) > LONGEST_LINE:
            raise ValueError(f"{path}, line {number}: a line may have at most {LONGEST_LINE:,} characters")
        line = line.strip(" \n\ufeff\x1a")  # joined files have a byte order mark each
        if line.strip() and not line.startswith(("# ", "//", "```")):  # but #REF! starts a row
            yield number, line


def _record_rows(path: Path, lines: _Lines) -> Iterator[Row]:
    text = _whole_text(lines, LONGEST_TEXT, f"{path}: a record may have at most {LONGEST_TEXT:,} bytes")
    try:
        views = parse_record(text)
    except ValueError as error:
        raise ValueError(f"{path}, {error}. {READ_AS_TYPED}") from None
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


def _json_rows(path: Path, lines: _Lines) -> Iterator[Row]:
    if (first := next(lines, None)) is None:
        return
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


def _header(path: Path, lines: _Lines) -> tuple[list[str], str]:
    """The columns' names and their delimiter, below any title."""
    for (_, line), delimiter in (
        (line, one) for line in itertools.islice(lines, _MOST_TITLE_LINES) for one in ",;\t|"
    ):
        names = [field_name(name) for name in next(csv.reader([line], delimiter=delimiter))]
        if "deck" in names and len(names) > 1:
            return names, delimiter
    raise NoHeaderError(f"{path} holds no deals: it has no row of column names with a deck and actions")


def _csv_rows(path: Path, lines: _Lines) -> Iterator[Row]:
    names, delimiter = _header(path, lines)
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
