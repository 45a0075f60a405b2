"""Text that may be a position or a record."""

import re

from pinochle_ai._engine import View, parse_position, parse_record

LONGEST_TEXT = 1_000_000
# This decides only whose error to show.
_A_TRICK = re.compile(r"(?im)(^|;)[-*\u2022 \t]{0,8}(trick ?\d|\d\d?[.)])|\bdr[ae]w\b")


def position_or_record(text: str) -> View | list[View]:
    try:
        return parse_position(text)
    except ValueError as as_position:
        try:
            return parse_record(text)
        except ValueError as as_record:
            raise (
                as_record if _A_TRICK.search(re.sub("#.*", "", text[:LONGEST_TEXT])) else as_position
            ) from None
