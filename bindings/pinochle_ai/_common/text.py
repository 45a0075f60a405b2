"""Reads users' text, keeps it from acting on whatever shows it, and otherwise leaves it as typed."""

import contextlib
import json
import re
import sys
from io import TextIOWrapper
from typing import BinaryIO

# Controls, line breaks, the marks that reverse the text after them, and surrogates, which have no bytes.
_HARMFUL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Apostrophes that were typed before a formula count as part of it, so that the guard can be taken off again.
_FORMULA = re.compile(r"'*\s*[=+\-@]")


def decoded(file: BinaryIO, start: bytes, errors: str = "replace") -> TextIOWrapper:
    """UTF-8, or the UTF-16 that Windows' editors and shells write. `start` is the file's first few bytes."""
    return TextIOWrapper(file, json.detect_encoding(start), errors)


def printable(text: str) -> str:
    """One line, with whatever could harm a terminal spelled out."""
    return _HARMFUL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def spreadsheet_text(text: str) -> str:
    """A cell that no spreadsheet takes for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    """Undoes `spreadsheet_text`."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def say(notice: str) -> None:
    """A line on standard error. A log that is full or closed stops no work."""
    if sys.stderr is not None:
        with contextlib.suppress(OSError, ValueError):
            print(printable(notice), file=sys.stderr, flush=True)
