"""Reading deals from a record, a tournament's database, an export or a saved match.

A file's kind is told by its first bytes, or else by its name: `.json`, `.jsonl` and `.ndjson` are JSON,
`.csv` and `.tsv` are CSV, and any other is a record. Deals count from 1 in the file's order. Only `deck` and
`actions` are required. Each deal is played again, and one whose actions are illegal or miss its
`final_scores` is refused with its line.

A CSV may have a byte order mark, UTF-16, semicolons, tabs, title rows and a spreadsheet's numbers. A line may
have 65,536 characters. JSON that is indented or in an array may have 16 million.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pinochle_ai._common.text import printable
from pinochle_ai._engine import Deal, Rules, View
from pinochle_ai._storage.rows import field_name, rows_of

FORMAT = 1
SEATS = ("player 0", "player 1")
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Record:
    number: int  # its place in its file, from 1
    deal: Deal
    names: tuple[str, str] = SEATS  # fit to print
    fields: Mapping[str, Any] = field(default_factory=dict)
    # The player who wrote it down, if it is from one side. The cards that they did not see are made up.
    seat: int | None = None

    @property
    def seats(self) -> tuple[int, ...]:
        """The players whose cards are known."""
        return (0, 1) if self.seat is None else (self.seat,)

    def require_whole(self, purpose: str) -> None:
        if self.seat is not None:
            raise ValueError(f"{purpose} needs the cards of both players, and this is one player's record")


def parse_numbers(text: str) -> list[range]:
    """Reads "3", "3-7" or "1,4-6"."""
    spans = []
    for piece in re.split(r"[,;]", text):
        found = re.fullmatch(r"\s*(\d{1,12})\s*(?:-\s*(\d{1,12})\s*)?", piece)
        if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]):
            raise ValueError(f"{text!r} does not name deals: count them from 1, as in 3 or 3-7 or 1,4-6")
        spans.append(range(int(found[1]), int(found[2] or found[1]) + 1))
    return spans


def read_records(path: Path, numbers: list[range] | None = None, kind: str | None = None) -> Iterator[Record]:
    """In the file's order, one at a time, so that the file may be of any size."""
    last = max(span[-1] for span in numbers) if numbers else None
    count = 0
    for count, (place, fields) in enumerate(rows_of(path, kind), 1):
        if numbers is None or any(count in span for span in numbers):
            try:
                found = record_of(count, fields)
            except (ValueError, TypeError) as error:
                raise ValueError(f"{path}, {place}: {error}") from None
            yield found
        if count == last:
            return
    if count == 0:
        raise ValueError(f"{path} holds no deals")
    if last is not None:
        raise ValueError(f"{path} has no deal {last}: its last is {count}")


def record_of(number: int, row: object) -> Record:
    if isinstance(row, View):
        names = ("you", "them") if row.player == 0 else ("them", "you")
        return Record(number, row.sample(0), names, seat=row.player)
    if not isinstance(row, dict):
        raise ValueError("a deal is an object with a deck and actions")
    fields = {field_name(name): value for name, value in row.items() if not _is_blank(value)}
    if (version := _whole("format", fields.get("format", FORMAT))) != FORMAT:
        raise ValueError(f"this deal has format {version}, and this pinochle-ai reads format {FORMAT}")
    if "deck" not in fields or "actions" not in map(field_name, row):
        raise ValueError(f"this deal has no {'actions' if 'deck' in fields else 'deck'}")
    deal = Deal(
        deck=fields["deck"],
        rules=rules_of(fields),
        dealer=_whole("dealer", fields.get("dealer", 1)),
        scores=[_whole("scores", score) for score in _by_seat(fields, "scores") or (0, 0)],
    )
    _play(deal, fields.get("actions", ""))
    if stated := _by_seat(fields, "final_scores"):
        final = tuple(_whole("final_scores", score) for score in stated)
        if final != deal.scores:
            raise ValueError(f"its final_scores are {final}, but its actions lead to {deal.scores}")
    return Record(number, deal, _names(fields), fields)


def rules_of(fields: Mapping[str, Any]) -> Rules:
    rules = fields.get("rules", {})
    return Rules(**rules) if isinstance(rules, dict) else Deal(0, rules=rules).rules


def _play(deal: Deal, actions: object) -> None:
    if isinstance(actions, str):
        actions = re.findall(r"[^\s,;|]+", actions)
    if not isinstance(actions, list):
        raise ValueError("its actions must be text or a list")
    for number, action in enumerate(actions, 1):
        try:
            deal.apply(action)
        except ValueError as error:
            raise ValueError(f"action {number}: {error}") from None


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _by_seat(fields: Mapping[str, Any], name: str) -> list[Any] | None:
    values = fields.get(name, [fields[key] for key in (f"{name}_0", f"{name}_1") if key in fields])
    if not isinstance(values, list) or len(values) not in (0, 2):
        raise ValueError(f"its {name} must be two values, one for each seat")
    return values or None


def _whole(name: str, value: object) -> int:
    """Takes what spreadsheets make of a whole number too: 40.0, 40,00, 1,020 and 4E+01."""
    text = str(value).strip().lstrip("'+")
    if found := re.fullmatch(r"(\d{1,9})(?:[.,]00?)?|([1-9]\d?)[,.'\s](\d{3})(?:[.,]00?)?", text):
        return int("".join(found.groups("")))
    if re.fullmatch(r"\d(\.\d+)?[eE]\+?0?\d", text) and float(text).is_integer():
        return int(float(text))
    raise ValueError(f"its {name} must be a whole number from 0 up, not {text[:40]!r}")


def _names(fields: Mapping[str, Any]) -> tuple[str, str]:
    cheats = _by_seat(fields, "cheats") or (False, False)
    first, second = (
        printable(str(name).strip(" \t")[:_LONGEST_NAME])
        + (" (cheats)" if str(cheat).strip().lower() in ("true", "yes", "1") else "")
        for name, cheat in zip(_by_seat(fields, "agents") or SEATS, cheats, strict=True)
    )
    return (first, second) if first != second else (f"{first} (0)", f"{second} (1)")
