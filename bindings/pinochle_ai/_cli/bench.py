import json
from pathlib import Path
from typing import Any

import click
from rich.console import Group
from rich.text import Text

from pinochle_ai import _bench
from pinochle_ai._cli import _options
from pinochle_ai._files import replacing
from pinochle_ai._text import printable
from pinochle_ai._tournaments.reports import tables


@click.command("bench")
@click.option(
    "--json",
    "save",
    metavar="[FILE]",
    is_flag=False,
    flag_value="-",
    help="Save the run to FILE, or print it, as JSON.",
)
@click.option("--compare", type=_options.FILE, help="A saved run to set this one beside.")
@click.option("--rounds", type=click.IntRange(1, 1000), default=5, help="The best one counts.")
def command(save: str | None, compare: Path | None, rounds: int) -> None:
    """Measure the engine, the searches and the solver on this machine.

    The signature sums up the work's results: a change that only speeds things up leaves it alone.
    """
    saved = _bench.read_saved(compare) if compare else None
    run = _bench.measure(rounds)
    titles = run.pop("titles")
    if saved:
        before = saved["per_second"]
        run["ratios"] = {
            name: rate / before[name] for name, rate in run["per_second"].items() if name in before
        }
    if save == "-":
        _options.print_json(run)
        return
    _show(run, titles, saved)
    if save:
        with replacing(Path(save), source=compare) as draft:
            draft.write_text(json.dumps(run, indent=2) + "\n")


def _show(run: dict[str, Any], titles: dict[str, str], saved: dict[str, Any] | None) -> None:
    rows = tables.table("Work", "A second", *(["Times the saved run"] if saved else []))
    for name, rate in run["per_second"].items():
        ratio = run.get("ratios", {}).get(name)
        rows.add_row(titles[name], f"{rate:,.0f}", *([f"{ratio:.2f}" if ratio else "-"] if saved else []))
    notes = [
        f"Two threads do {run['thread_scaling']:.2f} times the work of one.",
        f"Memory: {run['tree_bytes'] / 1e6:.2f} MB of nodes at 10,000 iterations; "
        f"{run['peak_bytes'] / 1e6:.0f} MB for this process.",
        f"Signature: {run['signature']}",
    ]
    if saved:
        verdict = "the same" if saved["signature"] == run["signature"] else "ANOTHER"
        notes.append(
            printable(f"The saved run ({saved['cpu']}, {saved['instruction_set']}) has {verdict} signature.")
        )
    title = f"pinochle-ai {run['version']} on {run['cpu']}, instruction set {run['instruction_set']}"
    tables.show(Group(Text(title), rows, Text("\n".join(notes))))
