r"""Stored deals as JSON Lines, CSV, Parquet or a data frame: always the same fields in the same order.

There is one finished deal to a line or row, ordered by `pairing`, `pair`, `game` and `deal`, each counted
from 0. An export holds no times, so equal games give equal files.

| Field | Holds |
| --- | --- |
| `format` | 1 |
| `rules` | in JSON Lines the options that differ from `standard`, for `pa.Rules(**rules)`; else the spec |
| `agents`, `cheats` | by seat: the agents' names, and whether each saw every card |
| `game` | 0 when the pairing's first agent has seat 0, and 1 for the mirror |
| `dealer`, `scores` | the dealer's seat; by seat, the scores before the deal |
| `deck` | 48 cards: the non-dealer's 12, the dealer's 12, the upcard, then the stock from the top |
| `actions` | their texts, with spaces between |
| `final_scores`, `winner` | by seat, the scores after the deal; the seat that won the match in it, or null |
| `meld_points`, `dix_points`, `card_points` | by seat: the parts of `final_scores` less `scores` |

A field by seat is a list of two in JSON Lines, and elsewhere two columns such as `scores_0` and `scores_1`.

CSV is UTF-8 with all text quoted. A name that starts with `=`, `+`, `-` or `@`, also after apostrophes, gets
a `'` in front, so that no spreadsheet takes it for a formula. Our readers take that off again. Control
characters, line breaks and the marks that override the direction of text are spelled out, as in `\x1b`.
"""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pinochle_ai._common.deal_row import DealRow
from pinochle_ai._common.extras import require
from pinochle_ai._common.files import replacing
from pinochle_ai._common.text import spreadsheet_text
from pinochle_ai._storage.configs import MOST_PAIRS
from pinochle_ai._storage.store import Row, Store

_FORMAT = 1

# A name that ends in a seat is one half of a two-item list in JSON Lines.
_COLUMNS = (
    *("format", "rules", "agents_0", "agents_1", "cheats_0", "cheats_1", "pairing", "pair", "game", "deal"),
    *DealRow._fields,
)
_TYPES = dict.fromkeys(_COLUMNS, "int64")
_TYPES |= dict.fromkeys(("rules", "agents_0", "agents_1", "deck", "actions"), "string")
_TYPES |= dict.fromkeys(("cheats_0", "cheats_1"), "bool")


def export(store: Store, path: Path, pairs: int = MOST_PAIRS) -> None:
    writers = {".jsonl": _write_json_lines, ".csv": _write_csv, ".parquet": _write_parquet}
    if path.suffix.lower() not in writers:
        raise ValueError(f"cannot tell the format of {path}: its name must end in .jsonl, .csv or .parquet")
    with replacing(path, source=store.path) as draft:
        writers[path.suffix.lower()](store, draft, pairs)


def frame(store: Store, pairs: int) -> Any:
    pandas = require("pandas", extra="data")
    parts = [pandas.DataFrame(rows, columns=_COLUMNS) for rows in _rows(store, store.names, pairs)]
    whole = pandas.concat(parts, ignore_index=True) if parts else pandas.DataFrame(columns=_COLUMNS)
    return whole.astype(_TYPES | {"winner": "Int64"})


def named_rows(store: Store) -> Iterator[dict[str, Any]]:
    return (dict(zip(_COLUMNS, row, strict=True)) for rows in _rows(store, store.names) for row in rows)


def _rows(store: Store, names: list[str], pairs: int = MOST_PAIRS) -> Iterator[list[Row]]:
    rules, cheats = store.config["rules"]["spec"], [agent["cheats"] for agent in store.config["agents"]]
    for rows in store.deals(pairs):
        a, b = store.pairings[rows[0][0]]
        by_game = [(_FORMAT, rules, names[x], names[y], cheats[x], cheats[y]) for x, y in ((a, b), (b, a))]
        yield [by_game[row[2]] + row for row in rows]


def _write_json_lines(store: Store, path: Path, pairs: int) -> None:
    fields = [
        (name.removesuffix("_0"), slice(index, index + 2) if name.endswith("_0") else index)
        for index, name in enumerate(_COLUMNS)
        if not name.endswith("_1")
    ]
    encode = json.JSONEncoder(separators=(",", ":")).encode
    rules = {"rules": store.config["rules"]["changes"]}
    with path.open("w", encoding="utf-8") as file:
        for rows in _rows(store, store.names, pairs):
            file.writelines(encode({name: row[part] for name, part in fields} | rules) + "\n" for row in rows)


def _write_csv(store: Store, path: Path, pairs: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        # With all text quoted, a spreadsheet that splits at semicolons cannot start a cell inside a name.
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        file.write(",".join(_COLUMNS) + writer.dialect.lineterminator)
        for rows in _rows(store, [spreadsheet_text(name) for name in store.names], pairs):
            writer.writerows(rows)


def _write_parquet(store: Store, path: Path, pairs: int) -> None:
    arrow, parquet = require("pyarrow", extra="data"), require("pyarrow.parquet", extra="data")
    schema = arrow.schema(list(_TYPES.items()))
    with parquet.ParquetWriter(path, schema, compression="zstd") as writer:
        for rows in _rows(store, store.names, pairs):
            writer.write_table(arrow.table(list(zip(*rows, strict=True)), schema=schema))
