"""Runs benchmark scripts, and puts each table that they print in its place in the manual.

python bench/figures.py [SCRIPT ...]

A table follows a line `<!-- its name -->`, in their output and in the manual alike. Use a quiet machine.
"""

import re
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
SCRIPTS = (
    "side_by_side",
    "rates",
    "playoffs",
    "open_search",
    "tournament_speed",
    "planted",
    "calibration",
    "table",
)
TABLE = re.compile(r"^(<!-- .+ -->\n)(?:\|.*\n)*", re.MULTILINE)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def start_table(name: str, *header: str) -> None:
    print(f"\n<!-- {name} -->")
    row(*header)
    row(*["---"] * len(header))


def rounded(rate: float) -> str:
    return f"{float(f'{rate:.3g}'):,.0f}"


def publish(output: str, docs: Path) -> None:
    tables = {table[1]: table[0] for table in TABLE.finditer(output)}
    for page in docs.rglob("*.md"):
        page.write_text(TABLE.sub(lambda old: tables.pop(old[1], old[0]), page.read_text("utf-8")), "utf-8")
    if tables:
        raise ValueError(f"the manual has no line {next(iter(tables)).strip()}")


if __name__ == "__main__":
    for script in sys.argv[1:] or SCRIPTS:
        printed = subprocess.check_output([sys.executable, FOLDER / f"{Path(script).stem}.py"], text=True)
        print(printed, flush=True)
        publish(printed, FOLDER.parent / "docs")
