import json
from pathlib import Path
from typing import Any

import click
from rich.console import Group
from rich.text import Text

from pinochle_ai import _bench
from pinochle_ai._bench import comparison
from pinochle_ai._cli import _options
from pinochle_ai._common.files import replacing
from pinochle_ai._common.text import printable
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
@click.option("--compare", type=_options.FILE, help="A saved run, for its signature and plain ratios.")
@click.option(
    "--against", metavar="PYTHON", help="An interpreter whose build is tested for being faster or slower."
)
@click.option("--same-signature", is_flag=True, help="Exit with 1 if the other's signature differs.")
@click.option("--rounds", type=click.IntRange(1, 1000), default=8, help="More give narrower intervals.")
def command(
    save: str | None, compare: Path | None, against: str | None, same_signature: bool, rounds: int
) -> None:
    """Measure the engine, the searches, the networks and the solver on this machine.

    The signature sums up the work's results: a change that only speeds things up leaves it alone.
    """
    if (compare and against) or (same_signature and not (compare or against)):
        raise click.UsageError("give one of --compare and --against")
    other = _bench.read_saved(compare) if compare else comparison.run_of(against) if against else None
    run = _bench.measure(1 if against else rounds)
    titles = run.pop("titles")
    if against:
        run["comparison"] = comparison.against_python(against, rounds)
    elif other:
        before = other["per_second"]
        run["ratios"] = {
            name: rate / before[name] for name, rate in run["per_second"].items() if name in before
        }
    if save == "-":
        _options.print_json(run)
    else:
        _show(run, titles, other, "other build" if against else "saved run")
    if save and save != "-":
        with replacing(Path(save), source=compare) as draft:
            draft.write_text(json.dumps(run, indent=2) + "\n")
    if same_signature and other and other["signature"] != run["signature"]:
        raise ValueError(f"the signature is {run['signature']}, and the other's is {other['signature']}")


def _cells(run: dict[str, Any], name: str) -> list[str]:
    """A saved run gives no verdict, as the machine may have changed its pace since."""
    if finding := run.get("comparison", {}).get(name):
        interval = "{:.2f} to {:.2f}".format(*finding["interval"]) if finding["interval"] else "?"
        return [f"{finding['ratio']:.2f}", interval, finding["verdict"]]
    return [f"{run['ratios'][name]:.2f}"] if name in run.get("ratios", {}) else []


def _show(run: dict[str, Any], titles: dict[str, str], other: dict[str, Any] | None, called: str) -> None:
    columns = [f"Times the {called}", *(["95% interval", "Verdict"] if "comparison" in run else [])]
    rows = tables.table("Work", "A second", *(columns if other else []))
    for name, rate in run["per_second"].items():
        rows.add_row(titles[name], f"{rate:,.0f}", *_cells(run, name))
    notes = [
        f"Two threads do {run['thread_scaling']:.2f} times the work of one.",
        f"Memory: {run['tree_bytes'] / 1e6:.2f} MB for 10,000 iterations in 32-byte nodes; "
        f"{run['peak_bytes'] / 1e6:.0f} MB for this process.",
        printable(f"Built from {run['commit'] or 'an unknown commit'} by {run['compiler']}: {run['flags']}"),
        f"Signature: {run['signature']}",
    ]
    if other:
        verdict = "the same" if other["signature"] == run["signature"] else "ANOTHER"
        facts = ", ".join(str(other[key]) for key in ("cpu", "instruction_set", "commit") if other[key])
        notes.append(printable(f"The {called} ({facts}) has {verdict} signature."))
    if "ratios" in run:
        notes.append(
            "These ratios include any change in the machine's pace. To test a change, use --against."
        )
    title = f"pinochle-ai {run['version']} on {run['cpu']}, instruction set {run['instruction_set']}"
    tables.show(Group(Text(title), rows, Text("\n".join(notes))))
